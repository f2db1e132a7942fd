"""The keys of `[tool.assertlint]`, and what each may hold."""

import keyword
import re
from collections.abc import Callable, Collection, Mapping
from typing import Any, get_args

from assertlint.codes import CODES
from assertlint.findings import CONFIDENCES, Kind
from assertlint.settings.globs import expansions
from assertlint.settings.model import ConfiguredRule, Exceptions, FixForm, Style
from assertlint.settings.selection import SELECTORS
from assertlint.settings.template import read_template

Reader = Callable[[str, Any], Any]  # takes a key's name and its value, and gives the value as the settings hold it

_TOML_TYPES = {str: "a string", int: "an integer", float: "a float", bool: "a boolean", list: "a list", dict: "a table"}


class InvalidSetting(Exception):
    def __init__(self, key: str, problem: str) -> None:
        super().__init__(f"`{key}` {problem}")


def suggestion(name: str, valid: Collection[str]) -> str:
    from difflib import get_close_matches

    by_lower_case = {choice.lower(): choice for choice in valid}
    nearest = get_close_matches(name.lower()[:100], by_lower_case, n=1, cutoff=0)[0]
    return f"the nearest valid name is `{by_lower_case[nearest]}`"


def _expect(key: str, value: object, kind: type) -> None:
    if type(value) is not kind:
        raise InvalidSetting(key, f"must be {_TOML_TYPES[kind]}, not {_TOML_TYPES.get(type(value), repr(value))}")


def _text(key: str, value: Any) -> Any:
    _expect(key, value, str)
    if not value or "\0" in value:
        raise InvalidSetting(key, "must not be empty or hold a null character")
    return value


def _positive(key: str, value: Any) -> Any:
    _expect(key, value, int)
    if value < 1:
        raise InvalidSetting(key, f"must be at least 1, not {value}")
    return value


def _one_of(choices: Collection[str]) -> Reader:
    def read(key: str, value: Any) -> Any:
        if _text(key, value) not in choices:
            raise InvalidSetting(key, f"cannot be `{value}`; {suggestion(value, choices)} (of {', '.join(choices)})")
        return value

    return read


def _selector(key: str, value: Any) -> Any:
    if _text(key, value) not in SELECTORS:
        raise InvalidSetting(key, f"names an unknown rule, `{value}`; {suggestion(value, CODES)}")
    return value


def _glob(key: str, value: Any) -> Any:
    try:
        expansions(_text(key, value))
    except ValueError as error:
        raise InvalidSetting(key, f"has a bad pattern, `{value}`: {error}") from None
    return value


def _regular_expression(key: str, value: Any) -> re.Pattern[str]:
    _expect(key, value, str)
    try:
        return re.compile(value)
    except (re.error, OverflowError, RecursionError) as error:
        raise InvalidSetting(key, f"has a bad regular expression, `{value}`: {error}") from None


def _dotted_name(key: str, value: Any) -> Any:
    # These names are written into users' code.
    if not all(part.isidentifier() and not keyword.iskeyword(part) for part in _text(key, value).split(".")):
        raise InvalidSetting(key, f"must be a dotted Python name such as `mypkg.errors`, not `{value}`")
    return value


def _template(key: str, value: Any) -> str:
    try:
        return read_template(_text(key, value))
    except ValueError as error:
        raise InvalidSetting(key, str(error)) from None


def _list_of(read_item: Reader) -> Reader:
    def read(key: str, value: Any) -> tuple[Any, ...]:
        _expect(key, value, list)
        return tuple(read_item(f"{key}[{number}]", item) for number, item in enumerate(value, 1))

    return read


def _per_file_ignores(key: str, value: Any) -> tuple[tuple[str, tuple[str, ...]], ...]:
    _expect(key, value, dict)
    return tuple((_glob(key, glob), _list_of(_selector)(f'{key}."{glob}"', codes)) for glob, codes in value.items())


def _rules(key: str, value: Any) -> tuple[ConfiguredRule, ...]:
    if isinstance(value, dict):
        raise InvalidSetting(key, f"must be a list of tables: write [[{key}]], with two brackets")
    rules = []
    for number, entry in enumerate(_list_of(_rule)(key, value), 1):
        rules.append(ConfiguredRule(number, class_name=entry.pop("class", None), **entry))
    return tuple(rules)


def _rule(key: str, value: Any) -> dict[str, Any]:
    entry = read_table(key, value, _RULE_KEYS)
    if not entry.keys() & {"kind", "exception", "fix", "failure"}:
        raise InvalidSetting(key, "decides nothing: give it a `kind`, an `exception`, a `fix` or a `failure`")
    if "failure" in entry and (others := sorted(entry.keys() & {"exception", "fix"})):
        raise InvalidSetting(key, f"has a `failure`, which is the whole statement, and so cannot have `{others[0]}`")
    if "imports" in entry and "failure" not in entry:
        raise InvalidSetting(key, "has `imports`, but no `failure` that needs them")
    return entry


_RULE_KEYS: dict[str, Reader] = {
    "path": _glob,
    "class": _glob,
    "function": _glob,
    "decorator": _glob,
    "condition": _regular_expression,
    "message": _regular_expression,
    "kind": _one_of(get_args(Kind)),
    "exception": _dotted_name,
    "fix": _one_of(get_args(FixForm)),
    "failure": _template,
    "imports": _list_of(_dotted_name),
}

KEYS: dict[str, Reader] = {
    "select": _list_of(_selector),
    "extend-select": _list_of(_selector),
    "ignore": _list_of(_selector),
    "per-file-ignores": _per_file_ignores,
    "min-confidence": _one_of(CONFIDENCES),
    "exclude": _list_of(_glob),
    "extend-exclude": _list_of(_glob),
    "test-paths": _list_of(_glob),
    "max-file-size": _positive,
    "baseline": _text,
    "answers": _text,
    "style": _one_of(get_args(Style)),
    "exceptions": _one_of(get_args(Exceptions)),
    "runtime-module": _dotted_name,
    "line-length": _positive,
    "public-api": _list_of(_glob),
    "sources": _list_of(_glob),
    "plain-decorators": _list_of(_glob),
    "rules": _rules,
}


def read_table(name: str, table: Any, keys: Mapping[str, Reader] = KEYS) -> dict[str, Any]:
    """A table's validated values. Raises InvalidSetting."""
    _expect(name, table, dict)
    prefix = f"{name}." if name else ""
    for key in table:
        if key not in keys:
            raise InvalidSetting(prefix + key, f"is an unknown key; {suggestion(key, keys)}")
    return {key: keys[key](prefix + key, value) for key, value in table.items()}

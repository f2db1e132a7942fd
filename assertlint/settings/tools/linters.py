"""Whether ruff, flake8 or pycodestyle reports long lines, from which length on, and in which files."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from assertlint.settings.globs import matches_entry
from assertlint.settings.tools.tables import Table, as_number, as_table, as_words, inherited, table_of

TOO_LONG = "E501"
# `a.py, b/*.py: E501, W291`, as flake8 lists them.
_FLAKE8_FILE_IGNORES = re.compile(r"([^:]+):((?:[\s,]*[A-Z]+\d*(?![^\s,]))*)")


class FileIgnore(NamedTuple):
    pattern: str
    root: str
    is_ignored: bool

    def matches(self, path: str) -> bool:
        with suppress(ValueError):  # a malformed pattern is the linter's to report
            return matches_entry((self.pattern.removeprefix("!"),), path, self.root) != self.pattern.startswith("!")
        return False


class LengthRule(NamedTuple):
    linter: str
    limit: int
    file_ignores: tuple[FileIgnore, ...]  # the first that matches decides

    def applies_to(self, path: str) -> bool:
        return not next((each.is_ignored for each in self.file_ignores if each.matches(path)), False)


def length_rules(ruff: Sequence[Table], folders: Sequence[str]) -> Iterator[LengthRule]:
    if ruff_selects(ruff, TOO_LONG):
        limit = as_number(inherited(ruff, "pycodestyle").get("max-line-length")) or ruff_line_length(ruff) or 88
        yield LengthRule("ruff", limit, tuple(each for each in _ruff_file_ignores(ruff) if each.is_ignored))
    table = table_of("flake8", folders) or table_of("pycodestyle", folders)
    if table and _selects(table.options, TOO_LONG, by_default=True):
        yield LengthRule("flake8", as_number(table.options.get("max-line-length")) or 79, _flake8_file_ignores(table))


def ruff_line_length(ruff: Sequence[Table]) -> int | None:
    return next(filter(None, (as_number(table.options.get("line-length")) for table in ruff)), None)


def ruff_selects(ruff: Sequence[Table], code: str) -> bool:
    """For a rule that is off by default."""
    is_selected = False
    for table in reversed(ruff):
        is_selected = _selects(table.options, code, by_default=is_selected)
    return is_selected


def _selects(options: dict[str, Any], code: str, *, by_default: bool) -> bool:
    """The longer selector wins, and `ignore` wins a tie."""
    on, off = (
        _closest([*as_words(options.get(key)), *as_words(options.get(f"extend-{key}"))], code)
        for key in ("select", "ignore")
    )
    return on > off if max(on, off) >= 0 else by_default and "select" not in options


def _closest(selectors: list[str], code: str) -> int:
    """The length of the longest that names the rule, or -1."""
    prefixes = ("" if selector == "ALL" else selector.replace("line-too-long", TOO_LONG) for selector in selectors)
    return max((len(prefix) for prefix in prefixes if code.startswith(prefix)), default=-1)


def _ruff_file_ignores(ruff: Sequence[Table]) -> Iterator[FileIgnore]:
    nearest = [(table, "per-file-ignores") for table in ruff if "per-file-ignores" in table.options][:1]
    for table, key in nearest + [(table, "extend-per-file-ignores") for table in ruff]:
        for pattern, codes in as_table(table.options.get(key)).items():
            yield FileIgnore(pattern, table.folder, _closest(as_words(codes), TOO_LONG) >= 0)


def _flake8_file_ignores(table: Table) -> tuple[FileIgnore, ...]:
    found = [
        FileIgnore(pattern, table.folder, _closest(as_words(codes), TOO_LONG) >= 0)
        for patterns, codes in _FLAKE8_FILE_IGNORES.findall(" ".join(as_words(table.options.get("per-file-ignores"))))
        for pattern in as_words(patterns)
    ]
    return tuple(sorted(found, key=lambda each: ("/" not in each.pattern, -len(each.pattern))))

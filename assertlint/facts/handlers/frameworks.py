"""Code outside the package that calls a function and catches its errors by class."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from assertlint.facts.handlers.callbacks import Receiver
from assertlint.facts.hierarchy import foreign_bases
from assertlint.program.scope import Scope


class Framework(NamedTuple):
    told_apart: frozenset[str]
    sentence: str


def _framework(classes: str, sentence: str) -> Framework:
    return Framework(frozenset(classes.split()), sentence)


_PYDANTIC = _framework(
    "AssertionError ValueError TypeError",
    "pydantic calls {}, reports a `ValueError` under another error type and lets other classes escape",
)
_OPTION_TYPE = _framework(
    "ValueError TypeError", "The option parser calls {} and replaces the message of a `ValueError` or `TypeError`"
)
_MSGSPEC = _framework("ValueError TypeError", "msgspec calls {} and wraps a `ValueError` or `TypeError`")
_CONVERTER = _framework("ValueError", "The URL router calls {} and takes a `ValueError` for no match")
_FORM = _framework("ValueError", "WTForms calls {} and takes a `ValueError` for an invalid field")
_ENUM = _framework("ValueError", "`Enum` calls {}, and its callers take a `ValueError` for an unknown value")
_ATTRIBUTE = _framework("AttributeError", "`hasattr()` and `getattr()` swallow an `AttributeError` from {}")
_SPECIAL_METHODS = {
    "__len__": _framework("TypeError", "`list()` and its kind swallow a `TypeError` from {}"),
    "__length_hint__": _framework("TypeError", "`list()` and its kind swallow a `TypeError` from {}"),
    "__getitem__": _framework("IndexError KeyError", "Loops and `get()` swallow a lookup error from {}"),
    "__next__": _framework("StopIteration", "A `StopIteration` from {} ends the loop"),
    "__getattr__": _ATTRIBUTE,
    "__getattribute__": _ATTRIBUTE,
    "_missing_": _ENUM,
}
_VALIDATOR_DECORATORS = frozenset({"validator", "root_validator", "field_validator", "model_validator"})
_VALIDATOR_CALL = re.compile(r"(?:After|Before|Plain|Wrap)Validator|.*_validator_function|(?:\w+_)?validator")
_OPTION_CALLS = frozenset({"add_argument", "addoption", "option", "argument", "Option", "Argument"})
_TYPE_KEYWORD = re.compile(r"\b(?:type|parser)\s*=\s*(?:lambda\b[^=]*|[\w.]*)$")
_FRAMEWORK_WORDS = ("add_argument", "addoption", "click", "typer", "pydantic", "msgspec", "wtforms", "to_url")


def frameworks_calling(function: Scope) -> Iterator[Framework]:
    """By the function's name, decorators and class."""
    name, module = function.name, function.module
    decorators = [module.qualify(decorator) for decorator in function.decorators]
    if any(found.rpartition(".")[2] in _VALIDATOR_DECORATORS and _is_pydantic(function, found) for found in decorators):
        yield _PYDANTIC
    if not function.owner:
        return
    if name in _SPECIAL_METHODS:
        yield _SPECIAL_METHODS[name]
    if "property" in decorators:
        yield _ATTRIBUTE
    if name in ("model_post_init", "__post_init__", "to_python") or name.startswith("validate"):
        yield from _by_class(name, function.owner)


def _is_pydantic(function: Scope, decorator: str) -> bool:
    """attrs and traitlets have validators too, written `@field.validator`, and catch nothing."""
    return "pydantic" in decorator or decorator.startswith((function.module.package.name, "sqlmodel", "ninja"))


def _by_class(name: str, cls: Scope) -> Iterator[Framework]:
    origins = " ".join([*foreign_bases(cls), *map(cls.module.qualify, cls.decorators)])
    if name == "model_post_init" or "__get_validators__" in cls.members:
        yield _PYDANTIC
    elif name == "__post_init__" and ("pydantic" in origins or "msgspec" in origins):
        yield _PYDANTIC if "pydantic" in origins else _MSGSPEC
    elif name == "to_python" and "to_url" in cls.members:
        yield _CONVERTER
    elif name.startswith("validate_") and "wtf" in origins:
        yield _FORM


def framework_given(receiver: Receiver) -> Framework | None:
    """The framework behind a call that is handed a function, or a call that makes one."""
    name = receiver.callee.rpartition(".")[2]
    if receiver.is_callback and _VALIDATOR_CALL.fullmatch(name):
        return _PYDANTIC
    return _OPTION_TYPE if name in _OPTION_CALLS and _TYPE_KEYWORD.search(receiver.arguments_before) else None


def telltale_words(classes: frozenset[str]) -> list[str]:
    """A package without any of these words has no framework that tells these classes apart."""
    special = [name for name, framework in _SPECIAL_METHODS.items() if not classes.isdisjoint(framework.told_apart)]
    return [*special, *_FRAMEWORK_WORDS, *["property"] * ("AttributeError" in classes)]

"""Functions that run somewhere other than where they are named: callbacks, decorated functions and generators."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from assertlint.facts.flow import Point, start_of
from assertlint.facts.handlers.classes import named_classes
from assertlint.facts.handlers.guards import Guard
from assertlint.facts.handlers.uses import SURE, Use, passed_to
from assertlint.facts.outline import mask
from assertlint.program.scope import Scope

_SIGNATURE = re.compile(r"\bdef \w+\((.*?)\)\s*(?:->[^:]*)?:\s", re.DOTALL)
_PARAMETER = re.compile(r"(?:^|,)\s*(\w+)")
_CALL = re.compile(r"(?<![\w.])(?<!def )(?:self\._*)?(\w+)\(")
_DECORATOR = re.compile(r"@\s*([\w.]+)\s*\(([^@]*)")
_DEFERRING = re.compile(r"\b(?:lambda\b|type\s*=)")
_TARGET = re.compile(r"\s*(?:self\.)?(\w+)\s*(?::[^=]*)?=(?!=)")


class Receiver(NamedTuple):
    """A call that a function is an argument of."""

    callee: str
    arguments_before: str
    is_callback: bool  # False if the function is called, and its result is the argument


def handed_to(use: Use) -> Receiver | None:
    before = _line_before(use)
    if use.called and not _DEFERRING.search(before):
        return None
    callee, arguments = passed_to(use)
    if callee.rpartition(".")[2] == "partial":
        callee, arguments = passed_to(use._replace(offset=use.offset - len(arguments) - len(callee) - 1))
    return Receiver(callee, arguments, not use.called or "lambda" in before) if callee else None


def calls_of_parameters(wrapper: Scope) -> Iterator[Use]:
    """Where a function or class, or a function inside it, calls something that it was given."""
    module = wrapper.module
    given = {name for listed in _SIGNATURE.findall(wrapper.masked) for name in _PARAMETER.findall(listed)}
    for found in _CALL.finditer(module.masked, wrapper.header, wrapper.end):
        if found[1] in given:
            yield Use(module.scope_at(found.start()), found.start(), SURE, True)


def decorators_naming_classes(function: Scope) -> Iterator[tuple[str, frozenset[str]]]:
    """As in `@retry(on=ValueError)`."""
    masked = function.module.masked
    for name, arguments in _DECORATOR.findall(masked, function.start, masked.rfind("\n", 0, function.header) + 1):
        yield name, named_classes(function.module, arguments)


def runs_later(function: Scope, use: Use) -> bool:
    """Whether a call only makes a generator, a coroutine or a lambda that is kept for later."""
    before, masked = _line_before(use), function.module.masked
    if not _TARGET.match(before):
        return False
    is_async = "async " in masked[masked.rfind("\n", 0, function.header) : function.header]
    yields = any(function.module.mentions("yield", function.header, function.end))
    return "lambda" in before or (yields and "list(" not in before) or (is_async and "await" not in before)


def may_run_in(guard: Guard, use: Use, point: Point) -> bool:
    """Whether a guard holds a use, or a later mention of the variable that the use was stored in."""
    if guard.protects(point):
        return True
    target = _TARGET.match(_line_before(use))
    if not target or start_of(guard.node) < point:
        return False
    body = mask("\n".join(map(use.scope.module.segment, guard.body)))
    return bool(re.search(rf"\b{target[1]}\b", body))


def _line_before(use: Use) -> str:
    masked = use.scope.module.masked
    return masked[masked.rfind("\n", 0, use.offset) + 1 : use.offset]

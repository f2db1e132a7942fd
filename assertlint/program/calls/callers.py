"""The calls of a function, with the arguments that each gives."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from assertlint.program.calls.callees import Callee
from assertlint.program.calls.runs import runs
from assertlint.program.calls.uses import uses
from assertlint.program.model.queries import query
from assertlint.program.model.scope import Scope
from assertlint.summary.selectors import Part
from assertlint.summary.steps import Step

_MOST_ROWS = 300  # to read, after which the callers are known only in part
_MOST_ROWS_FOR_A_USE = 150


class Call(NamedTuple):
    scope: Scope
    step: Step
    node: ast.Call
    callee: Callee
    certain: bool

    def arguments_for(self, name: str) -> list[Part]:
        return self.callee.arguments_for(name, self.node)


class Callers(NamedTuple):
    calls: tuple[Call, ...]  # nearest first
    complete: bool  # whether nothing else in the project can call it
    gave_up: bool


@query
def callers(function: Scope) -> Callers:
    calls: list[Call] = []
    complete, read = True, 0
    for size, found in runs(function):
        others = [run for run in found if run.mention.scope is not function or run.call]
        if read > _MOST_ROWS:
            return Callers(tuple(calls), False, True)
        read += size
        for run in others:
            if call := run.call:
                calls.append(Call(run.mention.scope, run.mention.step, call, run.callee(function), run.certain))
            else:
                complete &= run.kind == "implicit" and not run.direct
    return Callers(tuple(calls), complete, False)


def calls_from_elsewhere(function: Scope) -> Iterator[Call]:
    """Nearest first, reading no more than is taken. Calls from itself say nothing about where values come from."""
    for run in (run for _, found in runs(function) for run in found):
        if run.call and run.mention.scope is not function:
            yield Call(run.mention.scope, run.mention.step, run.call, run.callee(function), run.certain)


@query
def may_be_used(definition: Scope) -> bool:
    """False if nothing else in its own package names it."""
    read = 0
    for size, found in uses(definition):
        scopes = (use.mention.scope for use in found)
        is_named = any(each is not definition and each.module.package is definition.module.package for each in scopes)
        if is_named or (read := read + size) > _MOST_ROWS_FOR_A_USE:
            return True
    return False

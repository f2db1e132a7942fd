"""The calls of a function."""

from collections.abc import Iterator
from typing import NamedTuple

from assertlint.program.calls.edges import Edge
from assertlint.program.calls.incoming import edges_into
from assertlint.program.calls.uses import uses
from assertlint.program.model import Scope, limits, query


class Callers(NamedTuple):
    calls: tuple[Edge, ...]  # nearest first
    are_all: bool  # whether nothing else in the project can call it
    complete: bool  # whether the search finished


@query
def callers(function: Scope) -> Callers:
    calls: list[Edge] = []
    are_all, read = True, 0
    for size, edges in edges_into(function):
        if read > limits.ROWS:
            return Callers(tuple(calls), are_all=False, complete=False)
        read += size
        calls += [edge for edge in edges if edge.call]
        others = (edge for edge in edges if not edge.call and edge.scope is not function)
        are_all &= all(edge.kind == "implicit" and not edge.direct for edge in others)
    return Callers(tuple(calls), are_all, complete=True)


def calls_from_elsewhere(function: Scope) -> Iterator[Edge]:
    """Nearest first, reading no more than is taken. Calls from itself say nothing about where values come from."""
    return (edge for _, edges in edges_into(function) for edge in edges if edge.call and edge.scope is not function)


@query
def may_be_used(definition: Scope) -> bool:
    """False if nothing else in its own package names it."""
    read = 0
    for size, found in uses(definition):
        scopes = (use.mention.scope for use in found)
        is_named = any(each is not definition and each.module.package is definition.module.package for each in scopes)
        if is_named or (read := read + size) > limits.NEAR_ROWS:
            return True
    return False

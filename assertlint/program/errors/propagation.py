"""Follows an error up through all that may be on the stack, until something would notice its new class."""

import ast
from functools import partial
from typing import Any, NamedTuple

from assertlint.program.calls import Edge, Walk, edges_into, guessed_edges_into, is_small, through_decorators
from assertlint.program.errors.class_change import Catcher, ClassChange
from assertlint.program.errors.classes import BLANKET, with_bases
from assertlint.program.errors.exposure import handler_over_lost, under_handlers
from assertlint.program.errors.handlers import traps_around
from assertlint.program.model import CONSTRUCTORS, Scope, Site, lasting, limits, query
from assertlint.program.resolve import full_name, method
from assertlint.summary.syntax import DEFINITIONS

_Ascent = Walk[ClassChange]  # each function with the change as it leaves that function


class Catching(NamedTuple):
    catcher: Catcher | None = None
    complete: bool = True  # False if the search gave up, so that there may be one


def catcher_of(site: Site[ast.stmt], raised: frozenset[str], *, found_only: bool = False) -> Catching:
    """What may tell a plain `AssertionError` from an instance of the classes named in `raised`."""
    change = ClassChange(tuple(sorted(BLANKET | with_bases(raised))), found_only)
    if not change.differing:
        return Catching()
    catcher, onward = change.through(traps_around(site.scope, site.step))
    if not onward:
        return Catching(catcher)
    above = _catcher_above(_running(site.scope), onward)
    return above if above.catcher or not (hook := onward.in_hook(site.module)) else Catching(hook)


def _revived(fields: Any) -> Catching:
    catcher, complete = fields
    return Catching(catcher and Catcher(*catcher), complete)


@lasting(_revived)
def _catcher_above(start: Scope, change: ClassChange) -> Catching:
    """Nearby with guesses, then far up by sure edges alone, and last down from the handlers, which reads the most."""
    is_thorough = is_small(start.module)
    rows = limits.SMALL_PROJECT_ROWS if is_thorough else limits.NEAR_ROWS
    catching, _ = _ascend(start, change, rows, guesses=not change.found_only)
    if catching.complete or is_thorough:
        return catching
    catching, above = _ascend(start, change, limits.FAR_ROWS, guesses=False)
    if catching.complete or change.found_only:  # a way down goes through every override, and so only may be real
        return catching
    under, complete = under_handlers(start.program.representative(start.module).top, change)
    catcher = next(filter(None, map(dict(under).get, map(full_name, above))), None)
    return Catching(catcher, complete or bool(catcher))


def _ascend(start: Scope, change: ClassChange, rows: int, *, guesses: bool) -> tuple[Catching, list[Scope]]:
    """Also gives the functions that are surely above. What a guess or a handler leads to is left for afterwards."""
    guesses_on = guesses and is_small(start.module)
    guessed = partial(guessed_edges_into, joined=set())
    sure: _Ascent = Walk(guessed if guesses else edges_into, rows=rows)
    later: _Ascent = Walk(guessed if guesses_on else edges_into, rows=rows)
    sure.follow(start, change)
    catcher = _search(sure, later, guesses)
    if not catcher and (catcher := _search(later, later, guesses_on)) and guesses:
        catcher = catcher.doubted()
    # In a large project, guesses are only promised to be followed nearby.
    complete = sure.complete and (later.complete or (guesses and not guesses_on))
    return Catching(catcher, complete or bool(catcher)), list(sure.reached)


def _search(walk: _Ascent, later: _Ascent, guesses: bool) -> Catcher | None:
    for function, change in walk:
        if catcher := change.at_definition(function):
            return catcher
        for edge in walk.edges(function):
            is_sure = edge.certain and edge.kind != "lost"
            is_followed = is_sure or guesses
            # A call by the method's name that stands under a handler itself is found, whatever its object.
            is_looked_at = is_followed or (change.found_only and edge.direct and edge.call)
            if not is_looked_at or (change.found_only and _is_only_registered(function, edge)):
                continue
            catcher, above, onward = _across(function, edge, change)
            if catcher:
                return catcher if is_sure else catcher.doubted()
            if is_followed and above and onward and above not in walk.reached:
                (walk if is_sure and onward == change else later).follow(above, onward)
    return None


def _is_only_registered(function: Scope, edge: Edge) -> bool:
    """A function in a router may run wherever the router is named or handed on, but is not found to."""
    is_handed_on = edge.kind == "handed" and not isinstance(edge.mention.chain[-1], DEFINITIONS)
    is_router = edge.kind == "implicit" or is_handed_on
    return is_router and function.kind == "function" and edge in through_decorators(function)


@query
def _across(
    function: Scope, edge: Edge, change: ClassChange
) -> tuple[Catcher | None, Scope | None, ClassChange | None]:
    """What would notice at an edge, or else the scope that the error goes on from, and how."""
    if edge.kind == "handed" and (catcher := change.in_arguments(function, edge.mention)):
        return catcher, None, None
    if edge.kind == "lost":
        return handler_over_lost(function, edge, change), None, None
    if host := edge.host:
        constructors = (method(host, name) for name in CONSTRUCTORS if host.kind == "class")
        return None, next(filter(None, constructors), host), change
    if edge.library:
        catcher = change.in_library(function, edge.library, edge.mention.place)
        if catcher or edge.kind == "held" or isinstance(edge.mention.chain[-1], DEFINITIONS):
            return catcher, None, None  # neither an instance's holder nor a decorator runs it there
    catcher, onward = change.through(traps_around(edge.scope, edge.step))
    return catcher, None if edge.inner else _running(edge.scope), onward


def _running(scope: Scope) -> Scope:
    """A class body runs as part of the scope around it."""
    return next(outer for outer in scope.outwards() if outer.kind != "class")

"""What runs under the handlers of a large project that would notice a new class, found from their end.

An operator and a call of an unknown value have no name to search for. It is also the shorter way where callers are
many and handlers few.
"""

import builtins
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from assertlint.program.calls import Batch, Edge, Walk, every_edge, named_edges, overriding, parts_of
from assertlint.program.errors.class_change import Catcher, ClassChange
from assertlint.program.errors.classes import ASSERTION
from assertlint.program.errors.handlers import traps_around
from assertlint.program.errors.inspections import maybe_not_made
from assertlint.program.model import Module, Scope, lasting, limits
from assertlint.program.resolve import full_name
from assertlint.summary.search import line_before
from assertlint.summary.steps import Step

_ByName = list[tuple[str, Catcher]]

_CLAUSE = re.compile(r"(?: \(?([\w, ]+?)\)?)?( as \w+)?:")


def handler_over_lost(function: Scope, lost: Edge, change: ClassChange) -> Catcher | None:
    """One whose very block may hold the edge's other end: where the edge was lost, or near the method's class."""
    program, modules = function.program, [function.module, lost.scope.module]
    if function.owner and lost.step is function.step:
        modules += map(
            program.module_at, program.modules_holding(function.owner.name, function.module)[: limits.NAMESAKES + 1]
        )
    blocks = (pair for module in modules for pair in _in_blocks_of(module.top, change))
    return next((catcher for name, catcher in blocks if name == lost.name), None)


def _revived(pairs: Any) -> _ByName:
    return [(name, Catcher(*catcher)) for name, catcher in pairs]


@lasting(_revived)
def _in_blocks_of(top: Scope, change: ClassChange) -> _ByName:
    guarded = reversed(list(_guarded_steps(top.module, change)))
    return list(
        {edge.target_name: catcher for scope, step, catcher in guarded for edge in every_edge(scope, step)}.items()
    )


@lasting(lambda fields: (_revived(fields[0]), fields[1]))
def under_handlers(first: Scope, change: ClassChange) -> tuple[_ByName, bool]:
    """By full name, the functions that the handlers lead to by name, and whether those are all."""
    program = first.program
    paths = {path for word in ("except", *change.differing) for path in program.modules_holding(word, first.module)}
    modules = map(program.module_at, sorted(paths))

    def escaping(function: Scope) -> Iterator[Batch]:
        steps = (step for step in function.body.steps if change.through(traps_around(function, step)).onward)
        return ((0, _calls_in(function, step)) for step in steps)

    # Nothing is read before its turn, so that a search which gives up costs little, and depends on little.
    walk: Walk[Catcher] = Walk(escaping, functions=limits.GUARDED_FUNCTIONS)
    guarded = (each for module in modules for each in _guarded_steps(module, change))
    starts = ((edge, catcher) for scope, step, catcher in guarded for edge in _calls_in(scope, step))
    below = ((edge, catcher) for function, catcher in walk for edge in walk.edges(function))
    for edge, catcher in chain(starts, below):
        if edge.function:
            walk.follow(edge.function, catcher)
        if not walk.complete:
            break
    return [(full_name(function), catcher.doubted()) for function, catcher in walk.reached.items()], walk.complete


def _calls_in(scope: Scope, step: Step) -> list[Edge]:
    edges = [edge for part in parts_of(scope, step) for edge in named_edges(part)]
    return edges + [other for edge in edges if edge.call for other in overriding(edge)]


def _guarded_steps(module: Module, change: ClassChange) -> Iterator[tuple[Scope, Step, Catcher]]:
    """A `with` counts only in a function that has an `except` or names one of the classes."""
    searches = [("except", _maybe_telling), *((name, maybe_not_made) for name in sorted(change.differing))]
    scopes = [scope for word, sieve in searches for scope, _, _ in module.steps_with(word, sieve)]
    for scope in () if module.is_runtime_copy else dict.fromkeys(scopes):
        for step in scope.body.steps:
            if step.blocks and (catcher := change.through(traps_around(scope, step)).catcher):
                yield scope, step, catcher


def _maybe_telling(text: str, start: int, end: int) -> bool:
    """Not a clause of built-in classes that keeps no hold of the error. One that differs is found by its own name."""
    if line_before(text, start).strip():
        return False
    clause = _CLAUSE.match(text, end)
    names = (clause[1] or "").replace(",", " ").split() if clause else []
    return not clause or not all(hasattr(builtins, name) for name in names) or bool(clause[2] and ASSERTION & {*names})

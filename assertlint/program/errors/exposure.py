"""What runs under the handlers of a large project that would notice a new class, found from their end.

An operator and a call of an unknown value have no name to search for. It is also the shorter way where callers are
many and handlers few.
"""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from assertlint.program.calls.edges import Batch, Edge
from assertlint.program.calls.outgoing import every_edge, key_of, overriding, parts_of, sure_edges
from assertlint.program.calls.walk import Walk
from assertlint.program.errors.class_change import Catcher, ClassChange
from assertlint.program.errors.handlers import traps_around
from assertlint.program.errors.inspections import maybe_not_made
from assertlint.program.model import limits
from assertlint.program.model.module import Module
from assertlint.program.model.queries import lasting
from assertlint.program.model.scope import Scope
from assertlint.program.resolve.lookup import full_name
from assertlint.program.surface.loading import is_runtime_copy
from assertlint.summary.steps import Step

_ALIKE = ("except ImportError:", "except KeyError:", "except AttributeError:", "except OSError:", "except Exception:")


def handler_over_lost(function: Scope, lost: Edge, change: ClassChange) -> Catcher | None:
    """One whose very block may hold the edge's other end: where the edge was lost, or near the method's class."""
    program, modules = function.program, [function.module, lost.scope.module]
    if function.owner and lost.step is function.step:
        modules += map(
            program.module_at, program.modules_holding(function.owner.name, function.module)[: limits.NAMESAKES + 1]
        )
    blocks = (pair for module in modules for pair in _in_blocks_of(module.top, change))
    return next((catcher for name, catcher in blocks if name == lost.name), None)


def _revived(pairs: Any) -> Any:
    return pairs and [(name, Catcher(*catcher)) for name, catcher in pairs]


@lasting(_revived)
def _in_blocks_of(top: Scope, change: ClassChange) -> list[tuple[str, Catcher]]:
    guarded = reversed(list(_guarded_steps(top.module, change)))
    return list({key_of(edge): catcher for scope, step, catcher in guarded for edge in every_edge(scope, step)}.items())


@lasting(_revived)
def under_handlers(first: Scope, change: ClassChange) -> list[tuple[str, Catcher]] | None:
    """By full name, the functions that the handlers lead to without a guess. None if they are too many to follow."""
    program = first.program
    if len(catching := program.modules_holding("except", first.module)) > limits.CATCHING_MODULES:
        program.note_holders("except", catching[: limits.CATCHING_MODULES + 1])
        return None
    naming = (path for name in sorted(change.differing) for path in program.modules_holding(name, first.module))
    modules = map(program.module_at, sorted({*catching, *naming}))

    def escaping(function: Scope) -> Iterator[Batch]:
        steps = (step for step in function.body.steps if change.through(traps_around(function, step)).onward)
        return ((0, _sure_edges(function, step)) for step in steps)

    # Nothing is read before its turn, so that a search which gives up costs little, and depends on little.
    walk: Walk[Catcher] = Walk(escaping)
    guarded = (each for module in modules for each in _guarded_steps(module, change))
    starts = ((edge, catcher) for scope, step, catcher in guarded for edge in _sure_edges(scope, step))
    below = ((edge, catcher) for function, catcher in walk for edge in walk.edges(function))
    for edge, catcher in chain(starts, below):
        if edge.function:
            walk.follow(edge.function, catcher)
        if not walk.complete:
            return None
    return [(full_name(function), catcher.doubted()) for function, catcher in walk.reached.items()]


def _sure_edges(scope: Scope, step: Step) -> list[Edge]:
    edges = [edge for part in parts_of(scope, step) for edge in sure_edges(part)]
    return edges + [other for edge in edges if edge.call for other in overriding(edge)]


def _guarded_steps(module: Module, change: ClassChange) -> Iterator[tuple[Scope, Step, Catcher]]:
    """A `with` counts only in a function that has an `except` or names one of the classes."""
    searches = [("except", _maybe_telling), *((name, maybe_not_made) for name in sorted(change.differing))]
    scopes = [scope for word, sieve in searches for scope, _, _ in module.steps_with(word, sieve)]
    for scope in () if is_runtime_copy(module) else dict.fromkeys(scopes):
        for step in scope.body.steps:
            if step.blocks and (catcher := change.through(traps_around(scope, step)).catcher):
                yield scope, step, catcher


def _maybe_telling(text: str, start: int, end: int) -> bool:
    is_first = not text[text.rfind("\n", 0, start) + 1 : start].strip()
    return is_first and not text.startswith(_ALIKE, start)

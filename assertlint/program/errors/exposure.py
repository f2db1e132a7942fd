"""What runs under the handlers of a large project that would notice a new class, found from their end.

An operator and a call of an unknown value have no name to search for. It is also the shorter way where callers are
many and handlers few.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from assertlint.program.errors.class_change import Catcher, Swap
from assertlint.program.errors.handlers import traps_around
from assertlint.program.errors.inspections import maybe_not_made
from assertlint.program.errors.operations import Operations, operations_at
from assertlint.program.model.module import Module
from assertlint.program.model.queries import lasting, query
from assertlint.program.model.scope import Scope
from assertlint.program.resolve.lookup import full_name
from assertlint.program.surface.loading import is_runtime_copy
from assertlint.summary.steps import Step, own_nodes

_MOST_FUNCTIONS = 500
_MOST_CATCHING_MODULES = 70
_ALIKE = ("except ImportError:", "except KeyError:", "except AttributeError:", "except OSError:", "except Exception:")

_Guarded = tuple[Scope, Step, Catcher]
_Found = list[tuple[str, Catcher]]


def exposed(modules: Iterable[Module], swap: Swap, names: tuple[str, ...]) -> Catcher | None:
    """A handler in these modules whose very block has one of these: a function's full name, or an operation's name."""
    tables = (_in_blocks_of(module, swap) for module in modules)
    return next((table[name] for table in tables for name in names if name in table), None)


@query
def under_handlers(first: Module, swap: Swap) -> dict[str, Catcher] | None:
    """By full name, the functions that such handlers lead to without a guess. None if they are too many to follow."""
    found = _exposure(first.top, swap)
    return None if found is None else dict(found)


@query
def _in_blocks_of(module: Module, swap: Swap) -> dict[str, Catcher]:
    return dict(reversed(_exposure_in(module.top, swap)))


def _revived(pairs: Any) -> _Found:
    return [(name, Catcher(*catcher)) for name, catcher in pairs]


@lasting(_revived)
def _exposure_in(top: Scope, swap: Swap) -> _Found:
    return [
        (name, catcher.doubted())
        for scope, step, catcher in _guarded_steps(top.module, swap)
        for names, functions in _operations(scope, step)
        for name in dict.fromkeys((*names, *map(full_name, functions)))
    ]


@lasting(lambda pairs: None if pairs is None else _revived(pairs))
def _exposure(first: Scope, swap: Swap) -> _Found | None:
    program = first.program
    if len(catching := program.modules_holding("except", first.module)) > _MOST_CATCHING_MODULES:
        program.note_holders("except", catching[: _MOST_CATCHING_MODULES + 1])
        return None
    naming = (path for name in sorted(swap.differing) for path in program.modules_holding(name, first.module))
    # Nothing is read before its turn, so that a search which gives up costs little, and depends on little.
    pending = [_guarded_steps(program.module_at(path), swap) for path in sorted({*catching, *naming})]
    reached: dict[Scope, Catcher] = {}
    for scope, step, catcher in chain.from_iterable(pending):
        for function in (each for _, functions in _operations(scope, step) for each in functions):
            if function not in reached:
                reached[function] = catcher
                pending.append(_escaping_steps(function, swap, catcher))
        if len(reached) > _MOST_FUNCTIONS:
            return None
    return [(full_name(function), catcher.doubted()) for function, catcher in reached.items()]


def _escaping_steps(function: Scope, swap: Swap, catcher: Catcher) -> Iterator[_Guarded]:
    for step in function.body.steps:
        if swap.through(traps_around(function, step)).escapes:
            yield function, step, catcher


def _operations(scope: Scope, step: Step) -> Iterator[Operations]:
    return (operations_at(scope, node, guesses=False) for node in (step.node, *own_nodes(step.node)))


def _guarded_steps(module: Module, swap: Swap) -> Iterator[_Guarded]:
    """A `with` counts only in a function that has an `except` or names one of the classes."""
    searches = [("except", _maybe_telling), *((name, maybe_not_made) for name in sorted(swap.differing))]
    scopes = [scope for word, sieve in searches for scope, _, _ in module.steps_with(word, sieve)]
    for scope in () if is_runtime_copy(module) else dict.fromkeys(scopes):
        for step in scope.body.steps:
            if step.blocks and (catcher := swap.through(traps_around(scope, step)).catcher):
                yield scope, step, catcher


def _maybe_telling(text: str, start: int, end: int) -> bool:
    is_first = not text[text.rfind("\n", 0, start) + 1 : start].strip()
    return is_first and not text.startswith(_ALIKE, start)

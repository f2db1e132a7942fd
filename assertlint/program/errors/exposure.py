"""What runs under the handlers that would notice a new class, found from their end.

A search for callers finds a function by its name. An operator, a call of an unknown value and an import have none, so
they are found from each such handler down. That is also the shorter way where callers are many and handlers few.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from assertlint.program.errors.effort import is_small, whole_project
from assertlint.program.errors.inspections import maybe_not_made
from assertlint.program.errors.operations import UNKNOWN_CALL, operations_of
from assertlint.program.errors.swap import Catcher, Swap
from assertlint.program.handlers import managed_by, traps_around
from assertlint.program.loading import is_runtime_copy
from assertlint.program.lookup import full_name
from assertlint.program.module import Module
from assertlint.program.queries import lasting, query
from assertlint.program.scope import Scope
from assertlint.summary.search import anywhere
from assertlint.summary.steps import Step

EVERYTHING = "*"
_MOST_FUNCTIONS = 500
_MOST_CATCHING_MODULES = 70
_ALIKE = ("except ImportError:", "except KeyError:", "except AttributeError:", "except OSError:", "except Exception:")

_Guarded = tuple[Scope, Step, Catcher]
_Found = list[tuple[str, Catcher]]


def exposed(modules: Iterable[Module], swap: Swap, *names: str) -> Catcher | None:
    """A handler under which one of these may run: a function's full name, or the name of an unresolved operation.

    In a large project, that is one in the given modules which has it in its very block.
    """
    for module in modules:
        first = module.program.representative(module).top
        found = _table(first, swap) if is_small(module) else _in_blocks_of(module, swap)
        if catcher := next((found[name] for name in (*names, EVERYTHING) if name in found), None):
            return catcher
    return None


def under_handlers(near: Module, swap: Swap) -> dict[str, Catcher] | None:
    """By full name, the functions that such handlers lead to without a guess. None if they are too many to follow."""
    found = _table(near.program.representative(near).top, swap)
    return None if EVERYTHING in found else found


@query
def _table(first: Scope, swap: Swap) -> dict[str, Catcher]:
    return dict(_exposure(first, swap))


@query
def _in_blocks_of(module: Module, swap: Swap) -> dict[str, Catcher]:
    return dict(reversed(_exposure_in(module.top, swap)))


def _revived(pairs: Any) -> _Found:
    return [(name, Catcher(*catcher)) for name, catcher in pairs]


@lasting(_revived)
def _exposure_in(top: Scope, swap: Swap) -> _Found:
    found: _Found = []
    for scope, step, catcher in _guarded_steps(top.module, swap, every_block=False):
        names, functions = operations_of(scope, step.node, False)
        found += [(name, catcher.doubted()) for name in (*names, *map(full_name, functions))]
    return found


@lasting(_revived)
def _exposure(first: Scope, swap: Swap) -> _Found:
    program, guesses = first.program, is_small(first.module)
    too_wide = [(EVERYTHING, Catcher(first.place, "Too much runs under handlers to rule out that one would notice."))]
    if len(catching := program.modules_holding("except", first.module)) > _MOST_CATCHING_MODULES:
        program.note_files(catching[: _MOST_CATCHING_MODULES + 1])
        return too_wide
    naming = (path for name in sorted(swap.differing) for path in program.modules_holding(name, first.module))
    modules = whole_project(first.module) if guesses else map(program.module_at, sorted({*catching, *naming}))
    pending = [each for module in modules for each in _guarded_steps(module, swap, every_block=guesses)]
    found: dict[str, Catcher] = {}
    reached: set[Scope] = set()
    for scope, step, catcher in pending:
        names, functions = operations_of(scope, step.node, guesses)
        for name in names if guesses else ():
            found.setdefault(name, catcher)
        for function in functions:
            if function not in reached:
                reached.add(function)
                found.setdefault(full_name(function), catcher)
                escaping = (each for each in function.body.steps if swap.through(traps_around(function, each)).escapes)
                pending += [(function, each, catcher) for each in escaping]
        if len(reached) > _MOST_FUNCTIONS:
            return too_wide
    if UNKNOWN_CALL in found:  # which may be of any function, and that may do anything
        found[EVERYTHING] = found[UNKNOWN_CALL]
    return [(name, catcher.doubted()) for name, catcher in found.items()]


def _guarded_steps(module: Module, swap: Swap, *, every_block: bool) -> Iterator[_Guarded]:
    """Without `every_block`, a `with` counts only in a function that has an `except` or names one of the classes."""
    if is_runtime_copy(module):
        return
    searches = [("except", _maybe_telling), *((name, maybe_not_made) for name in sorted(swap.differing))]
    searches += [("with", anywhere), ("def", anywhere)] if every_block else []
    steps = [(scope, step) for word, sieve in searches for scope, step, _ in module.steps_with(word, sieve)]
    for scope in dict.fromkeys(scope for scope, _ in steps):
        for step in scope.body.steps:
            if step.blocks and (catcher := swap.through(traps_around(scope, step)).catcher):
                yield scope, step, catcher
        for function in scope.children if every_block else ():
            if catcher := catching_decorator(function, swap):
                yield from ((function, step, catcher) for step in function.body.steps)


def catching_decorator(function: Scope, swap: Swap) -> Catcher | None:
    """One that is told which classes to act on, or is a context manager."""
    scope = function.parent
    traps = (trap for each in function.decorator_list if scope for trap in managed_by(scope, each))
    return swap.through(traps).catcher


def _maybe_telling(text: str, start: int, end: int) -> bool:
    is_first = not text[text.rfind("\n", 0, start) + 1 : start].strip()
    return is_first and not text.startswith(_ALIKE, start)

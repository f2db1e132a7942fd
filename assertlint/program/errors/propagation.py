"""Follows an error up through all that may be on the stack, until something would notice its new class."""

import ast
from collections import deque
from collections.abc import Iterator

from assertlint.program.calls.runs import runs
from assertlint.program.calls.uses import uses_of_name
from assertlint.program.calls.values.trace import Run
from assertlint.program.errors.class_change import Catcher, Swap, revived
from assertlint.program.errors.classes import BLANKET, with_bases
from assertlint.program.errors.effort import is_small
from assertlint.program.errors.exposure import exposed, under_handlers
from assertlint.program.errors.handlers import traps_around
from assertlint.program.errors.implicit_calls import by_library, disguises, maybe_unseen, surely_unseen
from assertlint.program.errors.operations import UNKNOWN_CALL
from assertlint.program.errors.unnamed import unnamed_runs
from assertlint.program.model.module import Mention
from assertlint.program.model.queries import lasting, query
from assertlint.program.model.scope import CONSTRUCTORS, Scope
from assertlint.program.model.site import Site
from assertlint.program.resolve.classes import method
from assertlint.program.resolve.lookup import full_name
from assertlint.summary.search import anywhere
from assertlint.summary.syntax import DEFINITIONS

# Rows to read for one function.
_NEARBY = 120
_MOST_ROWS = 800
_MOST_ROWS_WHEN_SMALL = 20_000
_SIZE_OF_AN_IMPORT = 1
_IMPORTING = ("import_module", "__import__", "run_module", "run_path", "exec_module", "reload")


def catcher_of(site: Site[ast.stmt], raised: frozenset[str], *, found_only: bool = False) -> Catcher | None:
    """What may tell a plain `AssertionError` from an instance of the classes named in `raised`.

    None means that nothing does. A search that gave up gives a catcher that says so.
    """
    swap = Swap(tuple(sorted(BLANKET | with_bases(raised))), found_only)
    if not swap.differing:
        return None
    catcher, escapes = swap.through(traps_around(site.scope, site.step))
    return _catcher_above(_running(site.scope), swap) if escapes and not catcher else catcher


def _running(scope: Scope) -> Scope:
    """A class body runs as part of the scope around it."""
    return next(outer for outer in scope.outwards() if outer.kind != "class")


@lasting(revived)
def _catcher_above(start: Scope, swap: Swap) -> Catcher | None:
    climb = _Climb(start, swap)
    sentence = f"Too much may call `{start.name}()` to show that nothing would catch the new error."
    gave_up = Catcher(start.place, sentence, gave_up=True)
    if swap.found_only:
        climb.is_thorough = climb.guesses = False
        return climb.go(climb.sure, _MOST_ROWS) or (gave_up if climb.sure else None)
    if climb.is_thorough:
        catcher = climb.go(climb.sure, _MOST_ROWS_WHEN_SMALL) or climb.go(climb.guessed, _MOST_ROWS_WHEN_SMALL)
        return catcher or (gave_up if climb.sure or climb.guessed else None)
    if catcher := climb.go(climb.sure, _NEARBY) or climb.go(climb.guessed, _NEARBY):
        return catcher
    if not climb.sure:
        return None
    if (under := under_handlers(start.program.representative(start.module), swap)) is not None:
        return next(filter(None, (under.get(full_name(each)) for each in climb.surely_reached)), None)
    climb.guesses = False
    return climb.go(climb.sure, _MOST_ROWS) or (gave_up if climb.sure else None)


_Queue = deque[tuple[Scope, Iterator[tuple[int, list[Run]]] | None]]  # each function, with what is left of its runs


class _Climb:
    """Breadth first, and able to go on where it stopped."""

    def __init__(self, start: Scope, swap: Swap) -> None:
        self.swap = swap
        self.is_thorough = is_small(start.module)
        self.guesses = True  # whether one may follow a sure way
        self.sure: _Queue = deque([(start, None)])
        self.guessed: _Queue = deque()
        self.surely_reached = {start: None}
        self._reached = {start}

    def go(self, queue: _Queue, rows: int) -> Catcher | None:
        is_sure = queue is self.sure
        may_guess = self.is_thorough or (is_sure and self.guesses)
        while queue and rows > 0:
            function, left = queue.popleft()
            if left is None:
                catcher = not self.swap.found_only and (
                    surely_unseen(function, self.swap) or (may_guess and maybe_unseen(function, self.swap))
                )
                if catcher:
                    return catcher if is_sure else catcher.doubted()
                left = _all_runs(function)
            for size, found in left:
                for run in found:
                    is_guess = not run.certain or run.kind == "lost"
                    if (may_guess or not is_guess) and (catcher := self._take(function, run, is_sure and not is_guess)):
                        return catcher
                if (rows := rows - size) <= 0:
                    queue.appendleft((function, left))
                    break
        return None

    def _take(self, function: Scope, run: Run, is_sure: bool) -> Catcher | None:
        catcher, above = _at(function, run, self.swap)
        if above and is_sure and above not in self.surely_reached:
            self.surely_reached[above] = None
            self.sure.append((above, None))
        elif above and above not in self._reached:
            self.guessed.append((above, None))
        self._reached.update([above] if above else [])
        return catcher.doubted() if catcher and not is_sure else catcher


@query
def _at(function: Scope, run: Run, swap: Swap) -> tuple[Catcher | None, Scope | None]:
    """What would notice at one place, and else the function that the error goes on from."""
    mention = run.mention
    if run.kind == "lost":
        return exposed([function.module, mention.scope.module], swap, (UNKNOWN_CALL,)), None
    if run.host:
        return None, _constructor(run.host) if run.host.kind == "class" else run.host
    if run.library and not swap.found_only and (catcher := by_library(function, run.library, swap, mention.place)):
        return catcher, None
    if run.library and isinstance(mention.chain[-1], DEFINITIONS):
        return None, None  # a decorator, which does not run it there
    catcher, escapes = swap.through(traps_around(mention.scope, mention.step))
    return catcher, _running(mention.scope) if escapes and not run.inner else None


def _constructor(cls: Scope) -> Scope:
    return next((found for name in CONSTRUCTORS if (found := method(cls, name))), cls)


def _all_runs(scope: Scope) -> Iterator[tuple[int, list[Run]]]:
    if scope.kind == "module":
        yield from _imports_of(scope)
    elif scope.kind == "class":  # one without a constructor of its own
        for size, made in uses_of_name(scope):
            yield size, [Run("implicit", each, certain) for each, certain in made if isinstance(each.parent, ast.Call)]
    elif not is_small(scope.module):
        yield from runs(scope)
    else:
        names = disguises(scope)
        for size, found in runs(scope):
            names += (UNKNOWN_CALL,) * any(run.kind == "lost" for run in found)
            yield size, [run for run in found if run.kind != "lost"]
        unnamed = unnamed_runs(scope, tuple(dict.fromkeys(names))) if names else []
        yield len(unnamed), unnamed


def _imports_of(top: Scope) -> Iterator[tuple[int, list[Run]]]:
    """In a large project, only those that are in a function or a block."""
    program, name, is_thorough = top.program, top.name.rpartition(".")[2], is_small(top.module)
    for module in map(program.module_at, program.modules_holding(name, top.module)[1:]):
        for scope, step, _ in module.steps_with(name, anywhere if is_thorough else _maybe_imported_late):
            if isinstance(step.node, ast.Import | ast.ImportFrom):
                yield _SIZE_OF_AN_IMPORT, [Run("implicit", Mention(scope, step, (step.node, step.node)), is_thorough)]
    for module in map(program.module_at, program.modules_tied_to(top.module) if is_thorough else ()):
        found = (each for word in _IMPORTING for each in module.mentions(word))
        yield 0, [Run("implicit", each, certain=False) for each in found]


def _maybe_imported_late(text: str, start: int, end: int) -> bool:
    line = text[text.rfind("\n", 0, start) + 1 : start]
    return line[:1].isspace() and line.lstrip().startswith(("import ", "from "))

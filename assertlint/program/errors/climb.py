"""Follows an error up through all that may be on the stack, until something would notice its new class."""

import ast
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count
from typing import Any

from assertlint.findings import Place
from assertlint.program.calls import CALLED_ON_INSTANCE
from assertlint.program.classes import foreign_bases, method
from assertlint.program.errors.exposure import IMPORT, UNKNOWN_CALL, exposed
from assertlint.program.errors.libraries import Habit, habit_of, habit_of_python
from assertlint.program.errors.swap import Catcher, Swap
from assertlint.program.handlers import BLANKET, classes_among_arguments, traps_around, with_bases
from assertlint.program.lookup import full_name
from assertlint.program.module import Mention
from assertlint.program.queries import lasting, query
from assertlint.program.referents import Foreign
from assertlint.program.runs import Run, runs
from assertlint.program.scope import CONSTRUCTORS, Scope
from assertlint.program.site import Site
from assertlint.program.uses import COMMON_METHODS, uses_of_name
from assertlint.summary.steps import own_nodes
from assertlint.summary.syntax import last_name

_MOST_ROWS = 4000  # to read for one function


def catcher_of(site: Site[ast.stmt], raised: frozenset[str]) -> Catcher | None:
    """What may tell a plain `AssertionError` from an instance of the classes named in `raised`.

    None means that nothing does. A search that gave up gives a catcher that says so.
    """
    swap = Swap(tuple(sorted(BLANKET | with_bases(raised))))
    if not swap.differing:
        return None
    catcher, escapes = swap.through(traps_around(site.scope, site.step))
    return _catcher_above(_running(site.scope), swap) if escapes and not catcher else catcher


def _running(scope: Scope) -> Scope:
    """A class body runs as part of the scope around it."""
    return next(outer for outer in scope.outwards() if outer.kind != "class")


def _revived(fields: Any) -> Catcher | None:
    return Catcher(*fields) if fields else None


@lasting(_revived)
def _catcher_above(start: Scope, swap: Swap) -> Catcher | None:
    pending, order, seen, reads = [(0, 0, start)], count(1), {start}, 0
    while pending:
        doubt, _, function = heappop(pending)
        if catcher := _called_unseen(function, swap):
            return catcher.doubted() if doubt else catcher
        for size, found in runs(function) if function.kind == "function" else _imports(function, swap):
            reads += size
            for run in found:
                catcher, above = _at(function, run, swap)
                if catcher:
                    return catcher if run.certain and not doubt else catcher.doubted()
                if above and above not in seen:
                    seen.add(above)
                    heappush(pending, (doubt + (not run.certain), next(order), above))
            if reads > _MOST_ROWS:
                return Catcher(
                    start.place, f"Too much may call `{start.name}()` to show that nothing would catch the new error."
                )
    return None


@query
def _at(function: Scope, run: Run, swap: Swap) -> tuple[Catcher | None, Scope | None]:
    """What would notice at one place, and else the function that the error goes on from."""
    mention = run.mention
    if run.kind == "lost":
        return exposed(function.module, swap, UNKNOWN_CALL), None
    if run.host:
        return None, _constructor(run.host) if run.host.kind == "class" else run.host
    if run.library and (catcher := _by_library(function, run.library, swap, mention.place)):
        return catcher, None
    if isinstance(mention.chain[-1], ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) and run.library:
        return None, None  # a decorator, which does not run it there
    catcher, escapes = swap.through(traps_around(mention.scope, mention.step))
    return catcher, _running(mention.scope) if escapes and not run.inner else None


def _constructor(cls: Scope) -> Scope:
    return next((found for name in CONSTRUCTORS if (found := method(cls, name))), cls)


@query
def _called_unseen(function: Scope, swap: Swap) -> Catcher | None:
    """By a decorator, a foreign base class or Python itself, none of which names it."""
    name, owner, module = function.name, function.owner, function.module
    for decorator in function.decorator_list:
        named = (
            classes_among_arguments(function.parent, decorator)
            if function.parent and isinstance(decorator, ast.Call)
            else ()
        )
        if not swap.differing.isdisjoint(named):
            return Catcher(function.place, f"A decorator of `{name}()` acts on the error's class.")
    if not owner:
        return None
    if catcher := _by_habit(function, habit_of_python(name, is_property=function.is_property), swap, function.place):
        return catcher
    for base in (
        foreign_bases(owner)
        if (name not in ("__init__", "__new__") and not name.startswith("__")) or "post_init" in name
        else ()
    ):
        if catcher := _by_library(function, base, swap, function.place):
            return catcher
    if name in CALLED_ON_INSTANCE:
        return exposed(module, swap, full_name(function), UNKNOWN_CALL)
    is_nameless = name in COMMON_METHODS or (name.startswith("__") and name.endswith("__"))
    return exposed(module, swap, full_name(function), name) if is_nameless and name not in CONSTRUCTORS else None


def _by_library(function: Scope, library: Foreign, swap: Swap, place: Place) -> Catcher | None:
    if habit := habit_of(library):
        return _by_habit(function, habit, swap, place)
    called = library.name.replace("()", "").removeprefix("?.")
    return Catcher(place, f"`{called}` may call `{function.name}()`, and is not known to treat both classes alike.")


def _by_habit(function: Scope, habit: Habit | None, swap: Swap, place: Place) -> Catcher | None:
    if habit and not swap.differing.isdisjoint(habit.told_apart):
        return Catcher(place, habit.sentence.format(f"`{function.name}()`") + ".")
    return None


def _imports(scope: Scope, swap: Swap) -> Iterator[tuple[int, list[Run]]]:
    """What runs a module's top, or makes an instance of a class without a constructor of its own."""
    if scope.kind == "class":
        for size, found in uses_of_name(scope):
            yield (
                size,
                [
                    Run("implicit", use.mention, use.certain)
                    for use in found
                    if isinstance(use.mention.parent, ast.Call)
                ],
            )
        return
    program, name = scope.program, scope.module.name.rpartition(".")[2]
    if exposed(scope.module, swap, IMPORT):
        for path in program.modules_holding(name, scope.module):
            steps = program.module_at(path).steps_with(name)
            yield (
                10,
                [
                    Run("implicit", Mention(home, step, (step.node, step.node)))
                    for home, step, _ in steps
                    if isinstance(step.node, ast.Import | ast.ImportFrom)
                    or any(last_name(each) in ("import_module", "__import__") for each in own_nodes(step.node))
                ],
            )

"""The `try` and `with` statements that catch errors."""

import ast
from collections.abc import Iterable, Iterator

from assertlint.program.errors.classes import (
    ANY_CLASS,
    ASSERTION,
    BLANKET,
    classes_among_arguments,
    named_classes,
    tested_classes,
)
from assertlint.program.errors.clauses import Clause, Trap
from assertlint.program.errors.libraries import behaviour_of
from assertlint.program.model import Scope, query
from assertlint.program.resolve import Foreign, meaning, method
from assertlint.summary.steps import Step, start_of
from assertlint.summary.syntax import last_name, walk


def traps_around(scope: Scope, step: Step) -> Iterator[Trap]:
    """Innermost first, within one function. A class body runs where it stands, so it is no boundary."""
    for outer in scope.outwards():
        for block in reversed(step.blocks):
            if isinstance(block, ast.With | ast.AsyncWith) or hasattr(block, "handlers"):
                yield from (trap for trap in _traps_of(outer, block) if trap.protects(start_of(step.node)))
        if outer.kind != "class" or not outer.step:
            return
        step = outer.step


@query
def _traps_of(scope: Scope, node: ast.AST) -> list[Trap]:
    if isinstance(node, ast.With | ast.AsyncWith):
        managers = [*_entered_in(scope, node), *(item.context_expr for item in reversed(node.items))]
        traps = (trap for each in managers for trap in (*managed_by(scope, each), *_of_unknown_library(scope, each)))
        return [Trap(node.body, trap.clauses) for trap in traps]
    return _of_try(scope, node)


def _of_try(scope: Scope, node: ast.AST) -> list[Trap]:
    handlers: list[ast.ExceptHandler] = getattr(node, "handlers", [])
    return [Trap(getattr(node, "body", []), tuple(_clause(scope, each) for each in handlers))] if handlers else []


def _clause(scope: Scope, handler: ast.ExceptHandler) -> Clause:
    caught = named_classes(scope, handler.type) if handler.type else BLANKET
    label = f"except {_one_line(handler.type)}" if handler.type else "except"
    return Clause(scope, label, scope.module.place(handler), caught, handler.body, handler.name)


def _entered_in(scope: Scope, block: ast.With | ast.AsyncWith) -> list[ast.expr]:
    """What the block puts on its exit stack."""
    stacks = (each for item in block.items for each in meaning(scope, item.context_expr, ()).foreign)
    calls = walk(block) if any(each.last_name.endswith("ExitStack") for each in stacks) else ()
    return [
        call.args[0]
        for call in calls
        if isinstance(call, ast.Call) and call.args and last_name(call.func) in ("enter_context", "enter_async_context")
    ]


def _acting_as_clause(scope: Scope, manager: ast.expr, caught: frozenset[str]) -> list[Trap]:
    return (
        [Trap([], (Clause(scope, _one_line(manager), scope.module.place(manager), caught, [], None),))]
        if caught
        else []
    )


def _of_unknown_library(scope: Scope, manager: ast.expr) -> list[Trap]:
    is_unknown = not all(map(behaviour_of, meaning(scope, manager, ()).foreign))
    return _acting_as_clause(scope, manager, frozenset([ANY_CLASS] * is_unknown))


@query
def managed_by(first_scope: Scope, first: ast.expr) -> list[Trap]:
    """What a context manager puts around its block, or a decorator around its function, innermost first."""
    traps: list[Trap] = []
    pending = [(first_scope, first)]
    for scope, manager in pending:
        if isinstance(manager, ast.Call) and (caught := classes_among_arguments(scope, manager)):
            traps += _acting_as_clause(scope, manager, caught)
            continue
        meant = meaning(scope, manager, ())
        if not isinstance(manager, ast.Call) and Foreign("contextlib.suppress()") in meant.foreign:
            traps += _acting_as_clause(scope, manager, frozenset({ANY_CLASS}))
        for generator in meaning(scope, manager.func, ()).functions if isinstance(manager, ast.Call) else ():
            for step in (generator.step_at(start_of(each)) for each in generator.body.yields):
                traps += [
                    each for up in step.blocks[::-1] for each in _of_try(generator, up) if each.protects(step.point)
                ]
                inner = ((generator, item.context_expr) for up in step.blocks for item in getattr(up, "items", ()))
                pending += [each for each in inner if each not in pending]
        for cls in meant.instances:
            if leaving := method(cls, "__exit__") or method(cls, "__aexit__"):
                tested = tested_classes(leaving, walk(leaving.node), set(leaving.parameters))
                traps += _acting_as_clause(scope, manager, tested)
    return traps


def _one_line(node: ast.expr) -> str:
    return ast.unparse(node) if len(walk(node)) < 100 else "..."


def final_clause(traps: Iterable[Trap]) -> Clause | None:
    """The clause where an `AssertionError` ends, of traps that are given innermost first."""
    clauses = filter(None, (trap.clause_for(ASSERTION) for trap in traps))
    return next((clause for clause in clauses if clause.goes_on or not clause.may_reraise), None)

"""What runs under the handlers that would notice a new class, as far as no name leads back to it.

A search for callers finds a function by its name. An operator, a call of an unknown value and an import have none, so
they are found from the other end: from each such handler, down through its calls.
"""

import ast
from collections.abc import Iterator
from typing import Any

from assertlint.program.calls import callees, methods_named, overrides
from assertlint.program.classes import method
from assertlint.program.errors.swap import Catcher, Swap
from assertlint.program.handlers import traps_around, traps_of
from assertlint.program.lookup import full_name
from assertlint.program.meaning import meaning
from assertlint.program.module import Module
from assertlint.program.names import imported
from assertlint.program.queries import lasting, query
from assertlint.program.scope import Scope
from assertlint.program.uses import COMMON_METHODS
from assertlint.summary.operators import special_methods
from assertlint.summary.search import anywhere, not_raised
from assertlint.summary.steps import Step, own_nodes

UNKNOWN_CALL, IMPORT, EVERYTHING = "__call__", "import", "*"
_MOST_FUNCTIONS = 200
_MOST_MODULES = 40


def exposed(near: Module, swap: Swap, *names: str) -> Catcher | None:
    """A handler under which one of these may run: a method's name, a function's full name, or one of the constants."""
    found = _by_name(near.program.representative(near), swap)
    return next((found[name] for name in (*names, EVERYTHING) if name in found), None)


@query
def _by_name(first: Module, swap: Swap) -> dict[str, Catcher]:
    return dict(_exposure(first.top, swap))


def _revived(pairs: Any) -> list[tuple[str, Catcher]]:
    return [(name, Catcher(*catcher)) for name, catcher in pairs]


@lasting(_revived)
def _exposure(first: Scope, swap: Swap) -> list[tuple[str, Catcher]]:
    found: dict[str, Catcher] = {}
    pending: list[tuple[Scope, Step, Catcher]] = []
    for scope, step, catcher in _guarded_steps(first.module, swap):
        if step is None:
            return [(EVERYTHING, _too_wide(catcher))]
        pending.append((scope, step, catcher))
    reached: set[Scope] = set()
    for scope, step, catcher in pending:
        names, functions = _run_by(scope, step.node)
        for name in names:
            found.setdefault(name, catcher)
        for function in functions:
            if function not in reached:
                reached.add(function)
                found.setdefault(full_name(function), catcher)
                escaping = (each for each in function.body.steps if swap.through(traps_around(function, each)).escapes)
                pending += [(function, each, catcher) for each in escaping]
        if len(reached) > _MOST_FUNCTIONS:
            return [(EVERYTHING, _too_wide(catcher))]
    return [(name, catcher.doubted()) for name, catcher in found.items()]


def _too_wide(catcher: Catcher) -> Catcher:
    return Catcher(catcher.place, catcher.doubted().sentence + " Too much runs under such handlers to rule that out.")


def _guarded_steps(near: Module, swap: Swap) -> Iterator[tuple[Scope, Step | None, Catcher]]:
    """The step is None where the search gives up."""
    program, count = near.program, 0
    for path in dict.fromkeys(path for name in sorted(swap.differing) for path in program.modules_holding(name, near)):
        module, last = program.module_at(path), None
        naming = [found for name in sorted(swap.differing) for found in module.steps_with(name, not_raised)]
        scopes = [scope for scope, _, _ in naming]
        if any(isinstance(step.node, ast.Assign | ast.ImportFrom) for _, step, _ in naming):  # under another name
            scopes += [scope for word in ("except", "with") for scope, _, _ in module.steps_with(word, anywhere)]
        for scope in dict.fromkeys(scopes):
            for step in scope.body.steps if _has_traps(scope) else ():
                if step.blocks and (catcher := swap.through(traps_around(scope, step)).catcher):
                    last = scope, catcher
                    yield scope, step, catcher
        count += last is not None
        if last and count > _MOST_MODULES:
            yield last[0], None, last[1]


def _has_traps(scope: Scope) -> bool:
    return any(traps_of(scope, step.node) for step in scope.body.steps if hasattr(step.node, "body"))


@query
def _run_by(scope: Scope, statement: ast.AST) -> tuple[list[str], list[Scope]]:
    """The kinds of unresolved operation in a statement, and the project's functions that it may run."""
    names: list[str] = []
    functions: list[Scope] = []
    if isinstance(statement, ast.Import | ast.ImportFrom):
        origins = (
            [scope.module.absolute(statement)]
            if isinstance(statement, ast.ImportFrom)
            else [each.name for each in statement.names]
        )
        return [IMPORT] * any(imported(scope.module, origin) for origin in origins), []
    for node in () if isinstance(statement, ast.Raise) else (statement, *own_nodes(statement)):
        if isinstance(node, ast.Call):
            more_names, more_functions = _called(scope, node)
            names += more_names
            functions += more_functions
        for operand, special in special_methods(node):
            meant = meaning(scope, operand, ())
            names += [] if meant.complete else special
            functions += filter(None, (method(cls, name) for cls in meant.instances for name in special))
    return names, functions


def _called(scope: Scope, call: ast.Call) -> tuple[list[str], list[Scope]]:
    found = callees(scope, call)
    functions = [each.function for each in found.own]
    functions += [
        other for each in functions if each.owner and not each.name.startswith("__") for other in overrides(each)
    ]
    if any(each.last_name in ("import_module", "__import__") for each in found.foreign):
        return [IMPORT], functions
    if found.complete or found.foreign:
        return [], functions
    if not isinstance(call.func, ast.Attribute):
        return [UNKNOWN_CALL], functions
    name = call.func.attr
    if name in COMMON_METHODS:
        return [name], functions
    namesakes = methods_named(scope.module, name)
    is_field = not namesakes and bool(meaning(scope, call.func.value, ()).instances)
    return [UNKNOWN_CALL] * is_field, functions + namesakes

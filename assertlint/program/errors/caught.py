"""The functions whose `AssertionError` a handler waits for, and then goes on.

Such handlers are few and asserts are many, so this starts from them and follows their calls down.
"""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

from assertlint.findings import Evidence, Place
from assertlint.program.calls import (
    COMMON_METHODS,
    Batch,
    Edge,
    Walk,
    guessed_edges,
    methods_named,
    overriding,
    parts_of,
    sure_edges,
)
from assertlint.program.errors.handlers import final_clause, traps_around
from assertlint.program.model import Module, Scope, lasting, limits, query
from assertlint.summary.search import maybe_defined, not_raised
from assertlint.summary.steps import Step, own_nodes
from assertlint.summary.syntax import dotted, last_name

_NAME = "AssertionError"


class Catch(NamedTuple):
    handler: str  # its description
    place: Place
    calls: tuple[Evidence, ...] = ()  # from the handler down
    certain: bool = True

    def through(self, edge: Edge, callee: Scope) -> Catch:
        caller = f"`{edge.scope.name}()`" if edge.scope.kind == "function" else "The module"
        sentence = f"{caller} {'calls' if edge.certain else 'may call'} `{callee.qualname}()` here."
        call = Evidence("call", sentence, edge.mention.place)
        return self._replace(calls=(*self.calls, call), certain=self.certain and edge.certain)


def handler_waiting_for(function: Scope) -> Catch | None:
    """The nearest that catches `AssertionError` by name, in its own package or in a module that names the package."""
    return _caught_in_package(function.module).get(function.place) if function.kind == "function" else None


@query
def _caught_in_package(module: Module) -> dict[Place, Catch]:
    files = module.program.modules_of(module.package)
    first = module.program.module_at(files[0]) if module.path in files else module
    return dict(_caught_functions(first.top))


def _revived(pairs: Any) -> list[tuple[Place, Catch]]:
    return [(at, Catch(*catch)._replace(calls=tuple(map(Evidence._make, catch[2])))) for at, catch in pairs]


@lasting(_revived)
def _caught_functions(first: Scope) -> list[tuple[Place, Catch]]:
    """Each with the shortest way to it."""
    starts = [
        (edge, Catch(clause.description, clause.place))
        for scope in _catching_scopes(first.module)
        for step in scope.body.steps
        if step.blocks
        and (clause := final_clause(traps_around(scope, step)))
        and _NAME in clause.caught
        and clause.goes_on
        for edge in _calls_in(scope, step, guesses=True)
    ]
    starts.sort(key=lambda each: not each[0].certain)
    walk: Walk[Catch] = Walk(_near_calls, functions=limits.FUNCTIONS)
    below = (
        (edge, catch) for function, catch in walk if len(catch.calls) < limits.HOPS for edge in walk.edges(function)
    )
    for edge, catch in chain(starts, below):
        if edge.function:
            walk.follow(edge.function, catch.through(edge, edge.function))
    return [(function.place, catch) for function, catch in walk.reached.items()]


def _near_calls(function: Scope) -> Iterator[Batch]:
    """Code that is called for its result, in another module, is a library to the handler's author."""
    module = function.module
    for step in function.body.steps:
        is_statement, names = isinstance(step.node, ast.Expr), map(last_name, own_nodes(step.node))
        may_be_near = is_statement or any(name and _defines(module, name) for name in names)
        if may_be_near and not final_clause(traps_around(function, step)):
            edges = _calls_in(function, step, guesses=False)
            yield 0, [each for each in edges if is_statement or (each.function and each.function.module is module)]


@query
def _defines(module: Module, name: str) -> bool:
    return bool(module.passages(name, maybe_defined))


def _calls_in(scope: Scope, step: Step, *, guesses: bool) -> Iterator[Edge]:
    """Calls and own properties. A method with many overrides or namesakes is no check that one handler waits for."""
    for part in () if isinstance(step.node, ast.Raise) else parts_of(scope, step):
        is_own = isinstance(part.node, ast.Attribute) and dotted(part.node).startswith(("self.", "cls."))
        edges = list(sure_edges(part)) if part.call or is_own else []
        for edge in edges:
            others = overriding(edge) if is_own and edge.call else []
            yield from (edge, *(others if len(others) < limits.CALLS else ()))
        for lost in guessed_edges(part) if guesses and part.call and not edges else ():
            is_rare = lost.name == last_name(part.node) and lost.name not in COMMON_METHODS
            namesakes = methods_named(scope.module, lost.name) if is_rare else []
            yield from (lost._replace(function=each) for each in namesakes if len(namesakes) <= limits.NAMESAKES)


def _catching_scopes(first: Module) -> Iterable[Scope]:
    program, names = first.program, [_NAME]
    found: dict[Scope, None] = {}
    tied = {first.path, *program.modules_of(first.package), *program.modules_holding(first.package.name, first)}
    for name in names:
        for path in filter(tied.__contains__, program.modules_holding(name, first)):
            for scope, step, _ in program.module_at(path).steps_with(name, not_raised):
                if isinstance(step.node, ast.ExceptHandler | ast.With):
                    found[scope] = None
                elif isinstance(step.node, ast.Assign) and name == _NAME and scope.kind != "function":
                    aliases = (each.id for each in step.node.targets if isinstance(each, ast.Name))
                    names += [alias for alias in aliases if alias not in names]
    return found

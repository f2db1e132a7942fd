"""The functions whose `AssertionError` something waits for: a handler that goes on, or a test.

Those are few and asserts are many, so this starts from them and follows their calls down.
"""

import ast
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from assertlint.findings import Place
from assertlint.program.calls.callees import callees, methods_named, overrides
from assertlint.program.calls.uses import COMMON_METHODS
from assertlint.program.errors.handlers import taker, traps_around
from assertlint.program.model.module import Module
from assertlint.program.model.queries import lasting, query
from assertlint.program.model.scope import Scope
from assertlint.program.resolve.meaning import meaning
from assertlint.summary.search import maybe_defined, not_raised
from assertlint.summary.steps import Step, own_nodes
from assertlint.summary.syntax import dotted, last_name

_NAME = "AssertionError"
_DEEPEST = 3  # calls between the handler and the assert
_MOST_NAMESAKES = 4  # methods that one call on an object of unknown class may mean
_MOST_OVERRIDES = 20


class Descent(NamedTuple):
    """One call on the way down."""

    caller: Scope
    callee: Scope
    place: Place
    certain: bool
    is_statement: bool  # so that its result is not used


class Hop(NamedTuple):
    """A descent without its scopes, so that it can be kept."""

    caller: str  # empty for a module's top
    callee: str
    place: Place
    certain: bool

    @classmethod
    def of(cls, call: Descent) -> "Hop":
        caller = call.caller.name if call.caller.kind == "function" else ""
        return cls(caller, call.callee.qualname, call.place, call.certain)


class Reach(NamedTuple):
    handler: str  # its description
    place: Place
    calls: tuple[Hop, ...]  # from the handler down


def handler_waiting_for(function: Scope) -> Reach | None:
    """The nearest that catches `AssertionError` by name, in its own package or in a module that names the package."""
    return _caught_in_package(function.module).get(function.place) if function.kind == "function" else None


@query
def _caught_in_package(module: Module) -> dict[Place, Reach]:
    files = module.program.modules_of(module.package)
    first = module.program.module_at(files[0]) if module.path in files else module
    return dict(_caught_functions(first.top))


def _revived(pairs: Any) -> list[tuple[Place, Reach]]:
    return [(at, Reach(handler, place, tuple(map(Hop._make, calls)))) for at, (handler, place, calls) in pairs]


@lasting(_revived)
def _caught_functions(first: Scope) -> list[tuple[Place, Reach]]:
    """Each with the shortest way to it."""
    pending = [
        (call.callee, Reach(clause.description, clause.place, (Hop.of(call),)))
        for scope in _catching_scopes(first.module)
        for step in scope.body.steps
        if step.blocks and (clause := taker(traps_around(scope, step))) and _NAME in clause.caught and clause.goes_on
        for call in descents(scope, step)
    ]
    pending.sort(key=lambda each: not each[1].calls[0].certain)
    reached: dict[Scope, Reach] = {}
    for function, reach in pending:
        if reached.setdefault(function, reach) is reach and len(reach.calls) < _DEEPEST:
            pending += [
                (call.callee, reach._replace(calls=(*reach.calls, Hop.of(call)))) for call in _near_calls(function)
            ]
    return [(function.place, reach) for function, reach in reached.items()]


def _near_calls(function: Scope) -> Iterator[Descent]:
    """Code that is called for its result, in another module, is a library to the handler's author."""
    module = function.module
    for step in function.body.steps:
        names = (last_name(node) for node in own_nodes(step.node))
        may_be_near = isinstance(step.node, ast.Expr) or any(name and _defines(module, name) for name in names)
        if may_be_near and not taker(traps_around(function, step)):
            calls = descents(function, step, guess=False)
            yield from (call for call in calls if call.is_statement or call.callee.module is module)


@query
def _defines(module: Module, name: str) -> bool:
    return bool(module.passages(name, maybe_defined))


@query
def escaping_calls(function: Scope) -> list[Descent]:
    """Its sure calls whose `AssertionError` it does not stop."""
    open_steps = (step for step in function.body.steps if not taker(traps_around(function, step)))
    return [call for step in open_steps for call in descents(function, step, guess=False)]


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
                    names += [
                        each.id for each in step.node.targets if isinstance(each, ast.Name) and each.id not in names
                    ]
    return found


def descents(scope: Scope, step: Step, *, guess: bool = True) -> Iterator[Descent]:
    for node in () if isinstance(step.node, ast.Raise) else own_nodes(step.node):
        if isinstance(node, ast.Call):
            functions, certain = _sure_callees(scope, node), True
            if not functions and guess and isinstance(node.func, ast.Attribute) and not callees(scope, node).complete:
                functions, certain = _namesakes(scope.module, node.func.attr), False
        elif isinstance(node, ast.Attribute) and dotted(node.value) == "self":
            getters = (each for cls in meaning(scope, node.value, ()).instances for each in cls.definitions(node.attr))
            functions, certain = [each for each in getters if "property" in each.decorators], True
        else:
            continue
        is_statement = isinstance(step.node, ast.Expr)
        yield from (Descent(scope, each, scope.module.place(node), certain, is_statement) for each in functions)


def _sure_callees(scope: Scope, call: ast.Call) -> list[Scope]:
    functions = [each.function for each in callees(scope, call).own]
    if dotted(call.func).startswith(("self.", "cls.")):
        # A method with very many overrides is a protocol of the whole package, and no check that one handler waits for.
        functions += [other for each in functions if len(found := overrides(each)) < _MOST_OVERRIDES for other in found]
    return functions


def _namesakes(near: Module, name: str) -> list[Scope]:
    found = [] if name in COMMON_METHODS else methods_named(near, name)
    return found if len(found) <= _MOST_NAMESAKES else []

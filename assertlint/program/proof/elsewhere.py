"""What other functions and modules say about a value: arguments, results, called checks and constants."""

import ast
from functools import partial

from assertlint.program.calls.callees import Callee, callees, overrides
from assertlint.program.model.scope import Scope
from assertlint.program.proof import expressions, knowledge
from assertlint.program.proof.checks import checks_of, stops
from assertlint.program.proof.facts import Option, Reason
from assertlint.program.proof.formulas import TRUE, any_of
from assertlint.program.proof.frames import Frame, Invocation
from assertlint.program.proof.terms import NONE, SOMETHING, Term, constant, unknown
from assertlint.program.proof.writes import Spot
from assertlint.program.resolve.classes import definer, foreign_bases, is_record
from assertlint.program.resolve.lookup import lookup
from assertlint.program.surface.access import Level, access
from assertlint.summary.steps import Step, end_of, start_of
from assertlint.summary.syntax import dotted, walk

_ENTRY = (0, 0)
_MOST_EXITS = 8
_PLAIN_DECORATORS = ("staticmethod", "classmethod")


def is_internal(function: Scope, public_api: tuple[str, ...] | None) -> bool:
    return access(function, public_api).level < Level.PUBLIC


def named(frame: Frame, name: str) -> Term:
    """A name of the module, or a built-in."""
    return "global", frame.scope.module.top, name


def _argument(frame: Frame, name: str) -> ast.expr | None:
    """The one expression that the caller gives for a parameter."""
    assert frame.caller
    call, parameter = frame.caller[1], frame.scope.body.signature.get(name)
    if parameter is None or parameter.stars:
        return None
    if parameter.position is not None and parameter.position < call.callee.skipped:
        called = call.node.func
        is_method = isinstance(called, ast.Attribute) and called.attr == frame.scope.name and not frame.scope.decorators
        return called.value if isinstance(called, ast.Attribute) and is_method and dotted(called.value) else None
    given = call.callee.arguments_for(name, call.node)
    if len(given) != 1 or given[0][1]:
        return None
    inner = (each for each in walk(given[0][0]) if isinstance(each, ast.Name))
    return None if any(map(call.scope.local_body.inner_variable, inner)) else given[0][0]


def argument_name(frame: Frame, name: str) -> str:
    return dotted(_argument(frame, name))


def parameter(frame: Frame, name: str) -> Term:
    attempt, declared = frame.attempt, frame.scope.body.signature[name]
    if frame.caller:
        caller, call = frame.caller
        if given := _argument(frame, name):
            caller.note("This call gives {}.", call.node, given)
            return expressions.term(caller, call.spot, given)
        if isinstance(declared.default, ast.Constant) and not call.callee.arguments_for(name, call.node):
            caller.note("This call leaves {} at its default.", call.node, name)
            return constant(declared.default.value)
    kind = (None, "tuple", "dict")[declared.stars] or (SOMETHING if name == frame.scope.receiver else None)
    value = frame.symbol(_ENTRY, (name,), kind)
    if not frame.caller and not kind and value not in attempt.parameters:
        attempt.parameters[value] = frame
    return value


def _sole_callee(frame: Frame, call: ast.Call) -> Callee | None:
    """The function that a call runs, if nobody can put another in its place."""
    scope, called = frame.scope, call.func
    is_own_method = isinstance(called, ast.Attribute) and dotted(called.value) == scope.receiver
    if not is_own_method and not _sole_definition(scope, called):
        return None
    found = callees(scope, call)
    if len(found.own) != 1 or found.foreign or found.classes:
        return None
    function = found.own[0].function
    if any(name not in _PLAIN_DECORATORS for name in function.decorators):
        return None
    if not isinstance(function.node, ast.FunctionDef) or function.body.yields:
        return None
    is_open = is_own_method and not is_internal(function, frame.attempt.public_api)
    return None if is_open or (is_own_method and frame.attempt.is_strict and overrides(function)) else found.own[0]


def _sole_definition(scope: Scope, named: ast.expr) -> Scope | None:
    found = lookup(scope, named) if dotted(named) else ()
    only = found[0] if len(found) == 1 and isinstance(found[0], Scope) else None
    return only if only and only.parent and len(only.parent.bindings(only.name)) == 1 else None


def _exits(function: Scope) -> list[tuple[Spot, ast.Return | None]] | None:
    """None if there are too many, or if a `finally` may change what holds at them."""
    steps, body = function.body.steps, getattr(function.node, "body", [])
    found: list[tuple[Spot, ast.Return | None]]
    found = [(Spot.inside(step), step.node) for step in steps if isinstance(step.node, ast.Return)]
    if not stops(body):
        found.append((Spot.after(function.step_at(start_of(body[-1]))), None))
    # A function that only raises is there to be overridden.
    is_unclear = not found or len(found) > _MOST_EXITS or any(getattr(step.node, "finalbody", None) for step in steps)
    return None if is_unclear else found


def result(frame: Frame, call: ast.Call) -> Term:
    options = partial(_results, frame, call) if frame.looks_far else None
    return frame.symbol(end_of(call), (call,), None, options, is_far=True)


def _results(frame: Frame, call: ast.Call) -> list[Option] | None:
    scope = frame.scope
    cls = _sole_definition(scope, call.func)
    if cls and cls.kind == "class":
        is_ordinary = not definer(cls, "__new__") and not getattr(cls.node, "keywords", None)
        if not is_ordinary or ((cls.decorators or foreign_bases(cls)) and not is_record(cls)):
            return None
        return [Option(unknown(cls), [], frozenset([Reason("This makes a new {}.", scope, call, cls.name)]))]
    callee = _sole_callee(frame, call)
    exits = callee and _exits(callee.function)
    if not callee or not exits or not callee.function.body.returned:
        return None
    invocation = Invocation(scope, scope.step_at(start_of(call)), call, callee)
    views = ((frame.calling(invocation, spot), statement) for spot, statement in exits)
    return [knowledge.option(view, partial(_returned, view, statement)) for view, statement in views]


def _returned(frame: Frame, statement: ast.Return | None) -> Term:
    frame.note("{} returns here.", statement or frame.scope.statement, frame.scope.name)
    return expressions.term(frame, frame.spot, statement.value) if statement and statement.value else NONE


def established(frame: Frame, step: Step, call: ast.Call) -> Term:
    """What holds because a call has come back."""
    callee = _sole_callee(frame, call) if frame.looks_far else None
    exits = callee and checks_of(callee.function).passing and _exits(callee.function)
    if not callee or not exits:
        return TRUE
    frame.note("{} makes its checks here.", call, callee.function.name)
    invocation = Invocation(frame.scope, step, call, callee)
    names = sorted(checks_of(callee.function).by_name)
    return any_of(*(knowledge.known_at(frame.calling(invocation, spot), names) for spot, _ in exits))

"""What a function has already checked by the time it gets to a point."""

import ast
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from assertlint.program.callers import Call
from assertlint.program.calls import Callee, callees
from assertlint.program.meaning import meaning
from assertlint.program.queries import query
from assertlint.program.scope import Scope
from assertlint.summary.claims import Claim, claims, code_of, implies
from assertlint.summary.steps import END, Point, Step, end_of, leaves, start_of
from assertlint.summary.syntax import dotted, last_name

_CHECKER_WORDS = ("check", "valid", "verify", "ensure", "require", "assert")
_MOST_GUARDS = 12


class Guard(NamedTuple):
    claim: Claim
    scope: Scope
    node: ast.AST
    start: Point
    reach: Point


@query
def _own_guards(scope: Scope) -> list[Guard]:
    """A check counts alike as an assert, a `throw_unless` or a `raise`, so that fixing one changes no other verdict."""
    return [
        Guard(claim, scope, step.node, start, reach)
        for step in scope.body.steps
        for test, holds, start, reach in _tests(step)
        for claim in claims(test, holds)
    ]


def _tests(step: Step) -> Iterator[tuple[ast.expr, bool, Point, Point]]:
    """Each condition that a statement settles, whether it holds, and over what stretch."""
    match step.node:
        case ast.Assert(test=test):
            yield test, True, end_of(step.node), step.reach
        case ast.Expr(value=ast.Call(func=func, args=[test, *_])) if last_name(func).endswith("throw_unless"):
            yield test, True, end_of(step.node), step.reach
        case ast.If(test=test, body=body, orelse=orelse):
            yield test, True, start_of(body[0]), step.reach if orelse and leaves(orelse) else end_of(body[-1])
            if leaves(body) or orelse:
                yield test, False, end_of(body[-1]), step.reach if leaves(body) else end_of(step.node)
        case ast.While(test=test, body=body):
            yield test, True, start_of(body[0]), end_of(body[-1])


def is_check(statement: ast.AST) -> bool:
    """Whether a statement is an assert, or a part of what a fix turns one into."""
    match statement:
        case ast.Assert() | ast.Raise() | ast.If(body=[ast.Raise()], orelse=[]):
            return True
        case ast.Expr(value=ast.Call(func=func)):
            return last_name(func).endswith("throw_unless")
    return False


def _established(function: Scope) -> list[Guard]:
    """What holds once a function has got past its own checks."""
    return [guard for guard in _own_guards(function) if guard.reach == END and not _returns(guard.node)]


def _returns(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and isinstance(node.body[-1], ast.Return)


def _through_checkers(scope: Scope) -> Iterator[Guard]:
    for step in scope.body.steps:
        call = step.node.value if isinstance(step.node, ast.Expr | ast.Assign) else None
        is_checker = isinstance(call, ast.Call) and any(word in last_name(call.func) for word in _CHECKER_WORDS)
        for checker in callees(scope, call).own if isinstance(call, ast.Call) and is_checker else ():
            assert isinstance(call, ast.Call)
            names = names_at_call(checker, call)
            for guard in _established(checker.function) if checker.function is not scope else ():
                yield guard._replace(claim=guard.claim.renamed(names), start=end_of(step.node), reach=step.reach)


def _through_decorators(function: Scope) -> Iterator[Guard]:
    """The checks of a decorator's wrapper, whose parameters stand for the function's own."""
    for decorator in function.decorator_list:
        for wrapper in meaning(function.parent or function, decorator, ("()",)).functions:
            theirs = [parameter for parameter in wrapper.parameters if parameter not in ("self", "cls")]
            names = dict(zip(theirs, function.parameters, strict=False))
            for guard in _established(wrapper):
                yield guard._replace(claim=guard.claim.renamed(names), start=(0, 0))


def names_at_call(callee: Callee, call: ast.Call) -> dict[str, str]:
    """The code that a call gives for each parameter."""
    given = {name: callee.arguments_for(name, call) for name in callee.function.parameters}
    return {name: code_of(values[0][0]) if len(values) == 1 else "?" for name, values in given.items()}


@query
def _by_subject(scope: Scope) -> dict[str, list[Guard]]:
    found: dict[str, list[Guard]] = {}
    for guard in sorted(
        [*_through_decorators(scope), *_own_guards(scope), *_through_checkers(scope)], key=lambda guard: guard.start
    ):
        found.setdefault(guard.claim.subject, []).append(guard)
    return found


def guards_on(scope: Scope, subject: str, point: Point) -> Iterator[Guard]:
    """The checks of a subject that hold at a point, latest first."""
    every = _by_subject(scope).get(subject, [])
    before = bisect_left(every, (point[0], point[1] + 1), key=lambda guard: guard.start)
    for guard in reversed(every[max(before - _MOST_GUARDS, 0) : before]):
        if point < guard.reach and not any(_rebound(scope, name, guard.start, point) for name in _read_by(guard.claim)):
            yield guard


def _read_by(claim: Claim) -> list[str]:
    return [claim.subject, *claim.names]


def _rebound(scope: Scope, name: str, since: Point, point: Point) -> bool:
    return any(point >= binding.point > since for binding in scope.reaching(name, point).bindings)


def proof(scope: Scope, wanted: list[Claim], point: Point) -> Guard | None:
    """An earlier check, if every wanted claim follows from one."""
    found = None
    for claim in wanted:
        found = next((guard for guard in guards_on(scope, claim.subject, point) if implies(guard.claim, claim)), None)
        if found is None:
            break
    return found


def proof_at_call(wanted: list[Claim], call: Call) -> Guard | None:
    """A check that the caller made before the call, of what the function wants."""
    names = names_at_call(call.callee, call.node)
    if isinstance(call.node.func, ast.Attribute) and (receiver := dotted(call.node.func.value)):
        names.setdefault("self", receiver)
    return proof(call.scope, [claim.renamed(names) for claim in wanted], call.step.point)

"""Follows a test's literal arguments into the code, to pass the asserts that hold and stop at one that must fail."""

import ast
from collections.abc import Iterator, Sequence

from assertlint.program.calls import Callee, Given, callees, overrides, parts_of
from assertlint.program.expectations.literals import UNKNOWN, truth_of, value_of
from assertlint.program.expectations.model import Raiser, Trial
from assertlint.program.expectations.reach import Effects, effects_of
from assertlint.program.model import Mention, Module, Scope, limits
from assertlint.summary.steps import END, Step, start_of
from assertlint.summary.syntax import DEFINITIONS, statements, walk

Known = dict[str, object]

_PLAIN_DECORATORS = {"staticmethod", "classmethod"}


class Simulation:
    def __init__(self, near: Module, trial: Trial) -> None:
        self.near = near
        self.effects: list[Effects] = []  # of all that may run before the error
        self._calls = 0
        self._given: Given = dict(trial.given)
        known = _variables(trial.scope)
        known |= {
            name: value_of(value.node, _variables(value.scope))
            for name, value in trial.given
            if not trial.scope.bindings(name)
        }
        self._first = trial.scope
        self._run(trial.scope, trial.statements, known, 0)

    def _add(self, scope: Scope, parts: list[Mention]) -> None:
        self.effects.append(effects_of(self.near, parts, self._given if scope is self._first else {}))

    def _run(self, scope: Scope, block: Sequence[ast.stmt], known: Known, depth: int) -> str:
        """Gives `raises` or `returns` if the block surely ends so."""
        may_have_left = False
        for statement in block:
            if ending := self._step(scope, statement, known, depth):
                return "returns" if may_have_left else ending
            may_have_left |= hasattr(statement, "body") and any(
                isinstance(each, ast.Return) for each in walk(statement)
            )
        return ""

    def _step(self, scope: Scope, statement: ast.stmt, known: Known, depth: int) -> str:
        truth = truth_of(statement.test, known) if isinstance(statement, ast.Assert | ast.If) else None
        if isinstance(statement, ast.Assert) and truth is not None:
            _forget(known, statement)
            self.effects += [] if truth else [Effects([], [Raiser(scope, statement)])]
            return "" if truth else "raises"
        if isinstance(statement, ast.If) and truth is not None and depth < limits.DEPTH:
            _forget(known, statement.test)
            return self._run(scope, statement.body if truth else statement.orelse, known, depth + 1)
        call = _first_call(statement)
        if call and depth < limits.DEPTH and (callee := self._sole_callee(scope, call)):
            others = [part for part in _parts(scope, statement) if part.node is not call.func]
            self._add(scope, [part for part in others if call in part.chain[1:]])
            body = getattr(callee.function.node, "body", [])
            if self._run(callee.function, body, _arguments(callee, call, known), depth + 1) == "raises":
                return "raises"
            self._add(scope, [part for part in others if call not in part.chain[1:]])
        else:
            inner = () if isinstance(statement, DEFINITIONS) else statements(statement, nested=False)
            self._add(
                scope, [part for each in (statement, *(node for node, _ in inner)) for part in _parts(scope, each)]
            )
        assigned = statement.targets[0] if isinstance(statement, ast.Assign) else None
        value = value_of(statement.value, known) if isinstance(statement, ast.Assign) else UNKNOWN
        _forget(known, statement)
        known.update({assigned.id: value} if isinstance(assigned, ast.Name) else {})
        return "returns" if isinstance(statement, ast.Return) else "raises" * isinstance(statement, ast.Raise)

    def _sole_callee(self, scope: Scope, call: ast.Call) -> Callee | None:
        self._calls += 1
        called = callees(scope, call)
        if len(called.own) != 1 or not called.complete or self._calls > limits.CALLS:
            return None
        function = called.own[0].function
        is_plain = _PLAIN_DECORATORS.issuperset(function.decorators) and not function.body.yields
        is_plain &= isinstance(function.node, ast.FunctionDef)
        return called.own[0] if is_plain and (called.classes or not overrides(function)) else None


def _parts(scope: Scope, statement: ast.AST) -> Iterator[Mention]:
    """A trial's statement may be made up, and so be none of its scope's steps."""
    return parts_of(scope, Step(statement, (), start_of(statement), END))


def _first_call(statement: ast.stmt) -> ast.Call | None:
    """The call that a simple statement starts with."""
    node = statement.value if isinstance(statement, ast.Expr | ast.Assign | ast.Return) else None
    node = statement.test if isinstance(statement, ast.Assert) else node
    while isinstance(node, ast.Compare | ast.BinOp | ast.Attribute | ast.Subscript | ast.UnaryOp):
        node = next(each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr))
    return node if isinstance(node, ast.Call) else None


def _variables(scope: Scope) -> Known:
    return dict.fromkeys([*scope.body.signature, *scope.body.bindings], UNKNOWN)


def _arguments(callee: Callee, call: ast.Call, known: Known) -> Known:
    found = _variables(callee.function)
    for name, parameter in list(callee.function.body.signature.items())[callee.skipped :]:
        match None if parameter.stars else callee.arguments_for(name, call):
            case [(argument, ())] if not any(isinstance(each, ast.Starred) for each in call.args):
                found[name] = value_of(argument, known)
            case [] if parameter.default:
                found[name] = value_of(parameter.default, {})
    return found


def _forget(known: Known, code: ast.AST) -> None:
    """Drops the variables that the code binds, and the containers that it could change."""
    may_change = not isinstance(code, ast.Assert | ast.expr)
    for node in walk(code):
        name = node.id if isinstance(node, ast.Name) else getattr(node, "name", None)
        is_read = isinstance(getattr(node, "ctx", None), ast.Load)
        if name in known and (not is_read or (may_change and isinstance(known[name], list | dict | set))):
            known[name] = UNKNOWN

"""The statements of a function that settle a condition, and over what stretch they do."""

import ast
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from assertlint.program.model.queries import query
from assertlint.program.model.scope import Scope
from assertlint.summary.steps import Point, Step, end_of, leaves, start_of
from assertlint.summary.syntax import dotted, last_name, walk

_CHECKER_WORDS = ("check", "valid", "verify", "ensure", "require", "assert")
_MOST_SCANNED = 80
_DEEPEST = 24  # branches around a check


class Check(NamedTuple):
    """`passed` is a check, a call of a checking function, or an `if` with a way that does not come out."""

    start: Point
    reach: Point
    how: Literal["passed", "true", "false", "matched"]
    step: Step


def required_by(statement: ast.AST) -> ast.expr | None:
    """The condition of an assert or a `throw_unless`."""
    if isinstance(statement, ast.Assert):
        return statement.test
    call = statement.value if isinstance(statement, ast.Expr) else None
    is_helper = isinstance(call, ast.Call) and last_name(call.func).endswith("throw_unless")
    return call.args[0] if isinstance(call, ast.Call) and is_helper and call.args else None


def is_check(statement: ast.AST) -> bool:
    """Whether a statement is an assert, or a part of what a fix turns one into."""
    match statement:
        case ast.Raise() | ast.If(body=[ast.Raise()], orelse=[]):
            return True
    return required_by(statement) is not None


def checker_called_by(statement: ast.AST) -> ast.Call | None:
    """The name only chooses which functions are worth reading."""
    call = statement.value if isinstance(statement, ast.Expr | ast.Assign) else None
    name = last_name(call.func).lower() if isinstance(call, ast.Call) else ""
    return call if isinstance(call, ast.Call) and any(word in name for word in _CHECKER_WORDS) else None


def stops(block: list[ast.stmt]) -> bool:
    """`leaves`, which also knows `assert False` and an `if` of which both ways leave."""
    pending = [block]
    for each in pending:
        last = each[-1] if each else None
        if isinstance(last, ast.If):
            pending += last.body, last.orelse
        elif last is None or not (leaves(each) or getattr(required_by(last), "value", True) in (False, 0)):
            return False
    return True


def names_in(expression: ast.AST) -> set[str]:
    """Its longest dotted names. For a method's call, that is the receiver."""
    found, inner = set(), set()
    for node in walk(expression):
        if isinstance(node, ast.Call):
            inner.add(node.func)
            if isinstance(node.func, ast.Attribute):
                found.add(dotted(node.func.value))
        elif isinstance(node, ast.Attribute):
            inner.add(node.value)
        if isinstance(node, ast.Name | ast.Attribute) and node not in inner:
            found.add(dotted(node))
    return found - {""}


class Checks:
    def __init__(self, steps: list[Step]) -> None:
        self.by_name: dict[str, list[Check]] = {}
        self.passing: dict[ast.AST, set[str]] = {}  # the names that getting past a statement says something about
        self._tested: dict[ast.AST, set[str]] = {}
        for step in steps:
            self._note(step)
        for step in steps:
            if step.node in self.passing:
                self._add(self.passing[step.node], end_of(step.node), step.reach, "passed", step)
        for every in self.by_name.values():
            every.sort(key=lambda check: check.start)

    def _note(self, step: Step) -> None:
        node = step.node
        if isinstance(node, ast.If | ast.While):
            names = self._tested[node] = names_in(node.test)
            self._add(names, start_of(node.body[0]), end_of(node.body[-1]), "true", step)
            if isinstance(node, ast.If) and node.orelse:
                self._add(names, start_of(node.orelse[0]), end_of(node), "false", step)
            if isinstance(node, ast.If) and (leaves(node.body) or (node.orelse and leaves(node.orelse))):
                self._pass(step, names)
        elif isinstance(node, ast.match_case) and isinstance(parent := step.ancestors[-1], ast.Match):
            self._add(names_in(parent.subject), start_of(node.body[0]), end_of(node), "matched", step)
        elif test := required_by(node):
            self._pass(step, names_in(test))
        elif call := checker_called_by(node):
            self._pass(step, {f"{name.partition('.')[0]}." for name in names_in(call)})

    def _pass(self, step: Step, names: set[str]) -> None:
        self.passing.setdefault(step.node, set()).update(names)
        for block in reversed(step.blocks[-_DEEPEST:]):
            if not isinstance(block, ast.If):
                break
            names = names | self._tested[block]
            self.passing.setdefault(block, set()).update(names)

    def _add(
        self,
        names: set[str],
        start: Point,
        reach: Point,
        how: Literal["passed", "true", "false", "matched"],
        step: Step,
    ) -> None:
        check = Check(start, reach, how, step)
        for name in names:
            self.by_name.setdefault(name, []).append(check)

    def on(self, names: Iterable[str], point: Point) -> Iterator[Check]:
        """Those that hold at a point, for each name the latest first."""
        for name in names:
            every = self.by_name.get(name, ())
            before = bisect_right(every, point, key=lambda check: check.start)
            yield from (each for each in every[max(before - _MOST_SCANNED, 0) : before][::-1] if point <= each.reach)


def keys_of(name: str) -> tuple[str, str]:
    """A checking function is filed under the variables that it is given, since it may check any part of them."""
    return name, f"{name.partition('.')[0]}."


@query
def checks_of(scope: Scope) -> Checks:
    return Checks(scope.body.steps)

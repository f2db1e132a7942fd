"""Shows that the new statements test what the old one did, and then fail as planned."""

import ast
from collections.abc import Iterator
from functools import partial
from itertools import groupby

from assertlint.fix.model import Field, Guard, Message, Plan
from assertlint.fix.verify.operands import Operands
from assertlint.fix.verify.trees import same
from assertlint.index.syntax import always_fails, walk
from assertlint.settings.template import CONDITION, MESSAGE
from assertlint.sources.syntax import parse

_ALWAYS_OPPOSITE = ({ast.Is, ast.IsNot}, {ast.In, ast.NotIn})
_EQUALITY = {ast.Eq, ast.NotEq}
_ORDERS = ({ast.Lt, ast.GtE}, {ast.Gt, ast.LtE})


class Replacement:
    """The conditions and the author's message come from the old text, and only the rest from the plan."""

    def __init__(self, plan: Plan, operands: Operands) -> None:
        self.plan, self.operands = plan, operands

    def is_made_by(self, old: ast.stmt, following: Iterator[ast.stmt]) -> bool:
        guards = self.plan.guards
        match old:
            case ast.If(test, [ast.Raise(ast.Call(error, [message], []), None)], []):
                names_it = same(error, _statement(guards[0].failure.plain_class or "...").value)  # type: ignore[attr-defined]
                return names_it and self._calls(
                    next(following, None), guards[0], partial(self._opposite, test), message
                )
            case ast.Assert(test, message) if len(guards) == 1:
                return self._guards(following, guards[0], test, message)
            case ast.Assert(ast.BoolOp(ast.And(), tests), None) if len(guards) == len(tests):
                return all(self._guards(following, *pair, None) for pair in zip(guards, tests, strict=True))
        return False

    def _guards(self, following: Iterator[ast.stmt], guard: Guard, test: ast.expr, own: ast.expr | None) -> bool:
        if guard.helper:
            return self._calls(next(following, None), guard, partial(same, test), own)
        if CONDITION in guard.failure.code or always_fails(test):
            return self._fails(following, guard, test, own)
        match next(following, None):
            case ast.If(negation, body, []) if self._opposite(test, negation):
                block = iter(body)
                return self._fails(block, guard, test, own) and not next(block, None)
        return False

    def _calls(self, new: ast.stmt | None, guard: Guard, is_condition: "partial[bool]", own: ast.expr | None) -> bool:
        error = "" if guard.is_default_error else guard.failure.plain_class
        gaps = {CONDITION: is_condition, MESSAGE: partial(_is_deferred, guard, own)}
        return same(_statement(f"{guard.helper}({CONDITION}, {MESSAGE}, {error})"), new, gaps)

    def _fails(self, block: Iterator[ast.stmt], guard: Guard, test: ast.expr, own: ast.expr | None) -> bool:
        new, code, late = next(block, None), guard.failure.code, guard.failure.late_import
        if late:
            bound = [alias.asname or alias.name.partition(".")[0] for alias in getattr(new, "names", ())]
            if bound != [late.bound]:
                return False
            new = next(block, None)
        match new:
            case ast.Assign([ast.Name(name)], value) if _is_message(guard, own, value):
                if not self.operands.is_spare(name, self.plan.start.row):
                    return False
                new, code = next(block, None), code.replace(MESSAGE, name)
        gaps = {CONDITION: partial(same, test), MESSAGE: partial(_is_message, guard, own)}
        return same(_statement(code), new, gaps)

    def _opposite(self, one: ast.expr, other: ast.expr) -> bool:
        for negation, plain in ((one, other), (other, one)):
            if isinstance(negation, ast.UnaryOp) and isinstance(negation.op, ast.Not) and same(negation.operand, plain):
                return True
        match one, other:
            case ast.BoolOp(operator, operands), ast.BoolOp(dual, negations) if type(operator) is not type(dual):
                return len(operands) == len(negations) and all(map(self._opposite, operands, negations))
            case ast.Compare(left, [operator], [right]), ast.Compare(new_left, [flipped], [new_right]):
                return same(left, new_left) and same(right, new_right) and self._negates(left, operator, flipped, right)
        return False

    def _negates(self, left: ast.expr, operator: ast.AST, flipped: ast.AST, right: ast.expr) -> bool:
        operators, row = {type(operator), type(flipped)}, self.plan.start.row
        if operators == _EQUALITY:
            return self.plan.flips_equality or all(
                self.operands.has_plain_equality(side, row) for side in (left, right)
            )
        match left, operator, flipped, right:
            case ast.Call(ast.Name("len")), ast.Gt(), ast.Eq(), ast.Constant(0):
                return self.operands.is_plain(left, row)
        is_ordered = operators in _ORDERS and all(self.operands.is_plain(side, row) for side in (left, right))
        return is_ordered or operators in _ALWAYS_OPPOSITE


def _statement(code: str) -> ast.stmt:
    return parse(code, "<planned>").body[0]


def _is_deferred(guard: Guard, own: ast.expr | None, argument: ast.expr) -> bool:
    """Whether it is the message, and costs or changes nothing while the condition holds."""
    if isinstance(argument, ast.Lambda):
        suspends = any(isinstance(node, ast.Yield | ast.YieldFrom | ast.NamedExpr) for node in walk(argument))
        return not suspends and _is_message(guard, own, argument.body)
    is_constant = all(isinstance(part, ast.Constant) for part in getattr(argument, "values", [argument]))
    return (is_constant or (guard.is_eager and isinstance(argument, ast.Name))) and _is_message(guard, own, argument)


def _is_message(guard: Guard, own: ast.expr | None, new: ast.expr) -> bool:
    if isinstance(guard.message, Message):
        return same(_planned(guard.message), _as_f_string(new))
    return same(own, new) or (own is not None and same(_as_f_string(own), _as_f_string(new)))


def _planned(message: Message) -> ast.expr:
    values: list[ast.expr] = []
    for part in message.parts:
        if isinstance(part, Field):
            values += _statement(f'f"""{{{part.code}{part.suffix}}}"""').value.values  # type: ignore[attr-defined]
        else:
            values.append(ast.Constant(part))
    return _as_f_string(ast.JoinedStr(values))


def _as_f_string(node: ast.expr) -> ast.expr:
    """One tree for a string however it is cut into literals."""
    if not isinstance(node, ast.JoinedStr) and not isinstance(getattr(node, "value", None), str):
        return node
    values: list[ast.expr] = []
    for is_text, parts in groupby(getattr(node, "values", [node]), lambda part: isinstance(part, ast.Constant)):
        if not is_text:
            values += parts
        elif text := "".join(part.value for part in parts):
            values.append(ast.Constant(text))
    return ast.JoinedStr(values)

"""Decides every word of a new statement. The preview and the written fix only lay it out, each in its own way."""

import ast
from typing import NamedTuple

from assertlint.fix.plan.model import Plan, Replacement, Written, always_fails, is_literal
from assertlint.fix.render.excerpt import Excerpt, Piece
from assertlint.fix.render.imports import import_line
from assertlint.fix.render.quotes import literal, usual_quote
from assertlint.settings.template import CONDITION, MESSAGE

_OPPOSITES: dict[type[ast.cmpop], str] = {
    ast.Is: "is not",
    ast.IsNot: "is",
    ast.In: "not in",
    ast.NotIn: "in",
    ast.Eq: "!=",
    ast.NotEq: "==",
    ast.Lt: ">=",
    ast.LtE: ">",
    ast.Gt: "<=",
    ast.GtE: "<",
}
_YIELDS = (ast.Yield, ast.YieldFrom)
_NEEDS_BRACKETS = (*_YIELDS, ast.NamedExpr)
_LOOSER_THAN_NOT = (*_NEEDS_BRACKETS, ast.BoolOp, ast.IfExp, ast.Lambda)
_OPERATIONS = (ast.BinOp, ast.BoolOp, ast.IfExp, ast.Compare)

_Kinds = tuple[type[ast.expr], ...]


class Call(NamedTuple):
    """`helper(condition, message, error)`"""

    helper: str
    condition: Piece
    message: Piece
    is_lazy: bool  # the message stands in a lambda
    error: str  # left out if empty


class Branch(NamedTuple):
    """`if test:`, and under it `late_import`, `variable = message` and the failure. Each is left out if empty."""

    test: Piece | None
    late_import: str
    before: str  # the failure up to its message, as `raise ValueError(`
    message: Piece
    after: str
    variable: str = ""


def shapes(plan: Plan, excerpt: Excerpt) -> list[Call | Branch]:
    """One for each of the plan's guards."""
    return [_shape(plan, excerpt, guard) for guard in plan.guards]


def _shape(plan: Plan, excerpt: Excerpt, guard: Replacement) -> Call | Branch:
    assert plan.module
    module, tests_for_failure = plan.module, isinstance(plan.statement, ast.If)
    if isinstance(guard.message, Written):
        message, is_lazy = (
            Piece(literal(guard.message, usual_quote(module, plan.quote))),
            bool(guard.message.detail) or "\0" in guard.message.text,
        )
    else:
        message, is_lazy = _piece(excerpt, guard.message, _NEEDS_BRACKETS), not is_literal(guard.message)
    before, after = (f"{guard.form} {guard.error}(", ")") if guard.error else (f"{guard.form} ", "")
    if guard.habit:
        before, _, after = guard.habit.code.partition(MESSAGE)
    if CONDITION in before:
        condition = _piece(excerpt, guard.condition, _NEEDS_BRACKETS)
        return Call(before.partition("(")[0], condition, message, "lambda: " in before, after[2:-1])
    if guard.form == "call":
        if tests_for_failure:
            condition = _negation(excerpt, guard, _NEEDS_BRACKETS)
        else:
            condition = _piece(excerpt, guard.condition, _NEEDS_BRACKETS)
        return Call(guard.helper, condition, message, is_lazy and not guard.is_eager, guard.error)
    test = None if always_fails(guard.condition) else _negation(excerpt, guard, _YIELDS)
    late_import = import_line(module, guard.late_import) if guard.late_import else ""
    is_operand = after and not (before.rstrip()[-1] in "([,:=" and after.lstrip()[0] in ",)]}")
    if isinstance(guard.message, _OPERATIONS) and (is_operand or before.rstrip()[-1] in "+%"):
        message = message._replace(code=f"({message.code})")
    return Branch(test, late_import, before, message, after, guard.habit.variable if guard.habit else "")


def _piece(excerpt: Excerpt, node: ast.expr, bracketed: _Kinds) -> Piece:
    piece = excerpt.piece(node)
    return piece._replace(code=f"({piece.code})") if isinstance(node, bracketed) else piece


def _negation(excerpt: Excerpt, guard: Replacement, bracketed: _Kinds) -> Piece:
    test = guard.condition
    whole = _piece(excerpt, test, _LOOSER_THAN_NOT)
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        inner = _piece(excerpt, test.operand, bracketed)
        return Piece(
            inner.code,
            whole.opening + inner.opening,
            whole.above + inner.above,
            inner.beside + whole.beside,
            inner.below + whole.below,
        )
    if test in guard.flippable:
        return whole._replace(code=_flipped(excerpt, test, excerpt.span(test)))
    if isinstance(test, ast.BoolOp) and not excerpt.comments(*excerpt.span(test)):
        others = [each for each in test.values if not _is_not(each) and each not in guard.flippable]
        # `a and not b` reads better than `not (not a or b)`.
        is_double = _is_not(test.values[0])
        if not others or (is_double and not any(isinstance(each, ast.Compare | ast.UnaryOp) for each in others)):
            operands = [
                f"not {_piece(excerpt, each, _LOOSER_THAN_NOT).code}"
                if each in others
                else _flipped(excerpt, each, excerpt.outer_span(each))
                for each in test.values
            ]
            return whole._replace(code=(" or " if isinstance(test.op, ast.And) else " and ").join(operands))
    return whole._replace(code=f"not {whole.code}")


def _is_not(test: ast.expr) -> bool:
    """A negation that can go without changing the lines."""
    return isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not) and test.lineno == test.end_lineno


def _flipped(excerpt: Excerpt, test: ast.expr, span: tuple[int, int]) -> str:
    """The text of `span`, with the opposite operator in the comparison that it holds."""
    if isinstance(test, ast.UnaryOp):
        return excerpt.text[slice(*excerpt.outer_span(test.operand))]
    assert isinstance(test, ast.Compare)
    start, end = excerpt.outer_span(test.left)[1], excerpt.outer_span(test.comparators[0])[0]
    if excerpt.comments(start, end):
        start, end = excerpt.skip_blanks(start, 1), excerpt.skip_blanks(end - 1, -1) + 1
    before, after = excerpt.text[span[0] : start].rstrip(" "), excerpt.text[end : span[1]].lstrip(" ")
    match test:
        case ast.Compare(ast.Call(ast.Name("len")), [ast.Gt()], [ast.Constant(0)]):
            return f"{before} == {after}"  # no length is negative
    return f"{before} {_OPPOSITES[type(test.ops[0])]} {after}"

"""Takes a statement apart with libcst: its condition, its message, and the comments around each."""

import ast
import re
from typing import NamedTuple

import libcst as cst

from assertlint.fix.plan.model import UnfixableError
from assertlint.fix.render.layout import code

_DEEPEST = 100  # libcst recurses, and its parser takes the process down with it
_MOST_STRINGS = 200
_KEEPS_BRACKETS = (cst.Tuple, cst.GeneratorExp, cst.Yield, cst.NamedExpr)
_BINDS_LOOSER_THAN_NOT = (cst.BooleanOperation, cst.IfExp, cst.Lambda)
_FLIPPED: dict[type[cst.BaseCompOp], type[cst.BaseCompOp]] = {
    cst.Is: cst.IsNot,
    cst.IsNot: cst.Is,
    cst.In: cst.NotIn,
    cst.NotIn: cst.In,
}


class Part(NamedTuple):
    """An expression without the parentheses that only held it together, and the comments that were inside them."""

    node: cst.BaseExpression
    opening: tuple[str, ...] = ()  # on the line of the opening parenthesis
    above: tuple[str, ...] = ()
    beside: tuple[str, ...] = ()
    below: tuple[str, ...] = ()


class Parts(NamedTuple):
    condition: Part
    message: Part | None
    comments: list[str]  # all that the statement holds


def take_apart(text: str, statement: ast.Assert | ast.If) -> Parts:
    if _depth(statement) > _DEEPEST or len(re.findall(r"""["']\s*[a-zA-Z]{0,2}["']""", text)) > _MOST_STRINGS:
        raise UnfixableError("it nests too deep to rewrite")
    # Parsed as it stands, the indent of continuation lines is kept in the tree, and so is every string.
    parsed = cst.parse_statement(text + "\n")
    found = _Comments()
    if "#" in text:
        parsed.visit(found)
    if isinstance(parsed, cst.If):
        line = parsed.body.body[0]
        raised = cst.ensure_type(line.body[0] if isinstance(line, cst.SimpleStatementLine) else line, cst.Raise)
        message = cst.ensure_type(raised.exc, cst.Call).args[0].value
        condition = unwrap(parsed.test)
        return Parts(condition._replace(node=unwrap(negate(condition.node)).node), unwrap(message), found.comments)
    check = cst.ensure_type(cst.ensure_type(parsed, cst.SimpleStatementLine).body[0], cst.Assert)
    return Parts(unwrap(check.test), unwrap(check.msg) if check.msg else None, found.comments)


def _depth(statement: ast.AST) -> int:
    """As libcst nests it, where each further `and` is a level."""
    deepest, pending = 0, [(statement, 0)]
    for node, depth in pending:
        deepest = max(deepest, depth)
        step = len(node.values) if isinstance(node, ast.BoolOp) else 1
        pending += [(child, depth + step) for child in ast.iter_child_nodes(node)]
    return deepest


class _Comments(cst.CSTVisitor):
    def __init__(self) -> None:
        self.comments: list[str] = []

    def visit_Comment(self, node: cst.Comment) -> None:
        self.comments.append(node.value)


def unwrap(node: cst.BaseExpression) -> Part:
    kept = isinstance(node, _KEEPS_BRACKETS)
    if len(node.lpar) <= kept:
        return Part(node)
    opening, above = _comments_in(node.lpar[0].whitespace_after)
    beside, below = _comments_in(node.rpar[-1].whitespace_before)
    inner = node.with_changes(lpar=node.lpar[len(node.lpar) - kept :], rpar=node.rpar[:kept])
    return Part(inner, opening, above, beside, below)


def _comments_in(space: cst.BaseParenthesizableWhitespace) -> tuple[tuple[str, ...], tuple[str, ...]]:
    if not isinstance(space, cst.ParenthesizedWhitespace):
        return (), ()
    first = space.first_line.comment
    return (first.value,) if first else (), tuple(line.comment.value for line in space.empty_lines if line.comment)


def operands(node: cst.BaseExpression, count: int) -> list[Part]:
    """The `count` operands of an `and`."""
    found = []
    for _ in range(count - 1):
        operation = cst.ensure_type(node, cst.BooleanOperation)
        found.append(operation.right)
        node = operation.left
    return [unwrap(operand) for operand in (node, *reversed(found))]


def negate(test: cst.BaseExpression) -> cst.BaseExpression:
    """Only `not`, `is` and `in` have an exact opposite: with NaN, `not x > 0` is not `x <= 0`."""
    if isinstance(test, cst.UnaryOperation) and isinstance(test.operator, cst.Not):
        inner = unwrap(test.expression)
        return test.expression if any(inner[1:]) else inner.node
    if isinstance(test, cst.Comparison) and len(test.comparisons) == 1:
        (target,) = test.comparisons
        if flipped := _FLIPPED.get(type(target.operator)):
            spaces = {side: getattr(target.operator, side) for side in ("whitespace_before", "whitespace_after")}
            spaces = {side: space for side, space in spaces.items() if "#" in code(space)}
            return test.with_changes(comparisons=[target.with_changes(operator=flipped(**spaces))])
    if isinstance(test, cst.BooleanOperation) and "#" not in code(test) and (dual := _dual(test, type(test.operator))):
        return dual
    if isinstance(test, _BINDS_LOOSER_THAN_NOT):
        test = test.with_changes(lpar=[cst.LeftParen()], rpar=[cst.RightParen()])
    return cst.UnaryOperation(cst.Not(), test)


def _dual(test: cst.BaseExpression, operator: type[cst.BaseBooleanOp]) -> cst.BaseExpression | None:
    """`a is None or b is None` for `a is not None and b is not None`. None unless each operand can be flipped."""
    if isinstance(test, cst.Comparison):
        can_flip = len(test.comparisons) == 1 and type(test.comparisons[0].operator) in _FLIPPED
        return negate(test) if can_flip else None
    if not isinstance(test, cst.BooleanOperation) or not isinstance(test.operator, operator) or test.lpar:
        return None
    left, right = _dual(test.left, operator), _dual(test.right, operator)
    return cst.BooleanOperation(left, cst.Or() if operator is cst.And else cst.And(), right) if left and right else None


def wrap_string(node: cst.BaseExpression, room: int, usual_quote: str) -> list[str]:
    """A one-line string as pieces that each fit in `room`, cut after spaces. Empty if it is not one, or cannot be."""
    if isinstance(node, cst.SimpleString):
        prefix, quote, runs = node.prefix, node.quote, [(node.raw_value, False)]
    elif isinstance(node, cst.FormattedString):
        prefix, quote = node.prefix, node.quote
        runs = [(code(part), isinstance(part, cst.FormattedStringExpression)) for part in node.parts]
    else:
        return []
    if len(quote) > 1 or any("\n" in text or "\\N" in text for text, _ in runs):
        return []
    words = [""]
    for text, is_field in runs:
        first, *rest = [text] if is_field else re.split(r"(?<= )(?! )", text)
        words[-1] += first
        words += rest
    pieces = [""]
    for word in words:
        if pieces[-1] and len(prefix + pieces[-1] + word) + 2 > room:
            pieces.append("")
        pieces[-1] += word
    needs_quote = any(usual_quote in piece for piece in pieces)
    wrapped = []
    for piece in filter(None, pieces):
        mark = usual_quote if needs_quote and not re.search("['\"]", piece) else quote
        wrapped.append((prefix if re.search("[{}]", piece) else prefix.replace("f", "")) + mark + piece + mark)
    return wrapped

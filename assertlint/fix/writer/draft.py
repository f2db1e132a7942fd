"""Decides every word of the new statements. The preview and the transformer only fill in the author's expressions."""

import ast
import re
from typing import NamedTuple

from assertlint.fix.model import Guard, Message, Plan, is_literal
from assertlint.fix.writer.imports import import_line
from assertlint.fix.writer.literals import Literals
from assertlint.fix.writer.operands import has_opposite
from assertlint.fix.writer.style import avoids_f_strings, free_variable, usual_quote, usual_variable
from assertlint.index.syntax import always_fails, end_of, start_of
from assertlint.settings.template import CONDITION, MESSAGE

GAP = re.compile(r"__gap\d+__")

_OTHER_QUOTE = {"'": '"', '"': "'"}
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
_NEVER_BARE = (*_YIELDS, ast.NamedExpr)
_LOOSER_THAN_NOT = (*_NEVER_BARE, ast.BoolOp, ast.IfExp, ast.Lambda)
_OPERATIONS = (*_LOOSER_THAN_NOT, ast.BinOp, ast.Compare, ast.UnaryOp)
_STANDS_ALONE = re.compile(rf"(?:[(\[,:=]|^raise|^return)\s*{MESSAGE}\s*(?:[,)\]}}]|$)")


class Draft(NamedTuple):
    """One guard as code with gaps, each statement on one line."""

    test: str  # of the `if` around the statements; empty if there is none
    statements: list[str]
    condition: str  # the part of that code that holds the author's condition
    message: str  # a gap, or a literal of ours


class Drafts:
    def __init__(self, plan: Plan) -> None:
        assert plan.site
        self.plan, self.site = plan, plan.site
        self.gaps: dict[str, ast.expr] = {}  # each is filled without the parentheses around it
        self.guards = [self._draft(guard) for guard in plan.guards]

    def _draft(self, guard: Guard) -> Draft:
        failure, own = guard.failure, guard.message
        if isinstance(own, Message):
            quote, is_lazy = usual_quote(self.site.module) or self.plan.quote, own.has_fields
            message = _literal(
                own, quote, as_f_string=is_lazy and not avoids_f_strings(self.site.index, self.site.module.package)
            )
        else:
            is_alone = guard.helper or _STANDS_ALONE.search(failure.code)
            message, is_lazy = self._gap(own, _NEVER_BARE if is_alone else _OPERATIONS), not is_literal(own)
        if guard.helper or CONDITION in failure.code:
            is_reversed = isinstance(self.site.node, ast.If)
            condition = (self._negation if is_reversed else self._gap)(guard.condition, _NEVER_BARE)
            code = _call(guard, is_lazy=is_lazy) if guard.helper else failure.code
            return Draft("", [code.replace(CONDITION, condition).replace(MESSAGE, message)], condition, message)
        test = "" if always_fails(guard.condition) else self._negation(guard.condition, _YIELDS)
        statements = [import_line(self.site.module, failure.late_import)] if failure.late_import else []
        if variable := self._variable(guard):
            statements.append(f"{variable} = {message}")
        return Draft(test, [*statements, failure.code.replace(MESSAGE, variable or message)], test, message)

    def _variable(self, guard: Guard) -> str:
        failure = guard.failure
        wanted = failure.variable or (usual_variable(self.site.module) if failure.plain_class else "")
        return free_variable(self.site.scope, wanted) if wanted and not isinstance(guard.message, ast.Name) else ""

    def _gap(self, node: ast.expr, bracketed: tuple[type[ast.expr], ...]) -> str:
        name = f"__gap{len(self.gaps)}__"
        self.gaps[name] = node
        return f"({name})" if isinstance(node, bracketed) else name

    def _negation(self, test: ast.expr, bracketed: tuple[type[ast.expr], ...]) -> str:
        if not self._turns(test):
            return f"not {self._gap(test, _LOOSER_THAN_NOT)}"
        if isinstance(test, ast.UnaryOp):
            return self._gap(test.operand, bracketed)
        if isinstance(test, ast.BoolOp):
            operator = " or " if isinstance(test.op, ast.And) else " and "
            code = operator.join([self._negation(operand, _LOOSER_THAN_NOT) for operand in test.values])
            return f"({code})" if ast.BoolOp in bracketed else code
        assert isinstance(test, ast.Compare)
        left, right, operator = test.left, test.comparators[0], _OPPOSITES[type(test.ops[0])]
        match test:
            case ast.Compare(ast.Call(ast.Name("len")), [ast.Gt()], [ast.Constant(0)]):
                operator = "=="  # no length is negative
        # An operand that does not reach to the end of the comparison has parentheses of its own.
        before = self._gap(left, (ast.expr,) if start_of(left) != start_of(test) else ())
        return f"{before} {operator} {self._gap(right, (ast.expr,) if end_of(right) != end_of(test) else ())}"

    def _turns(self, test: ast.expr, depth: int = 0) -> bool:
        """Whether it has an exact negation that reads better than a `not` in front."""
        if isinstance(test, ast.Compare):
            return has_opposite(self.site, test, trusts_equality=self.plan.flips_equality)
        if isinstance(test, ast.BoolOp) and depth < 2:
            has_comments = "#" in Literals().hide(self.site.module.segment(test))  # which speak of it as it is
            turning = [self._turns(operand, depth + 1) for operand in test.values]
            return not has_comments and 2 * sum(turning) >= len(turning)
        return isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not)


def _call(guard: Guard, *, is_lazy: bool) -> str:
    arguments = [CONDITION, f"lambda: {MESSAGE}" if is_lazy and not guard.is_eager else MESSAGE]
    if not guard.is_default_error:
        arguments.append(guard.failure.plain_class)
    return f"{guard.helper}({', '.join(arguments)})"


def _literal(message: Message, usual: str, *, as_f_string: bool) -> str:
    """In the quotes that need the fewest escapes, as a formatter would choose."""
    text = "".join(part for part in message.parts if isinstance(part, str))
    quote = min(usual + "\"'", key=text.count)
    body, arguments = "", []
    for part in message.parts:
        if isinstance(part, str):
            escaped = "".join(repr(char)[1:-1] for char in part).replace(quote, "\\" + quote)
            body += escaped.replace("{", "{{").replace("}", "}}") if message.has_fields else escaped
        elif as_f_string:
            body += f"{{{_with_quote(part.code, _OTHER_QUOTE[quote])}{part.suffix}}}"
        else:
            body += f"{{{part.suffix}}}"
            arguments.append(_with_quote(part.code, usual))
    if arguments:
        return f"{quote}{body}{quote}.format({', '.join(arguments)})"
    return f"{'f' if message.has_fields else ''}{quote}{body}{quote}"


def _with_quote(code: str, quote: str) -> str:
    return code if quote in code else code.replace(_OTHER_QUOTE[quote], quote)

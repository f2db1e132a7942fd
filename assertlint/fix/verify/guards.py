"""Shows that the new statements test what the old one did, and then fail as planned."""

import ast
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import Any

from assertlint.fix.model import Field, Guard, Message, Plan
from assertlint.fix.verify.operands import Names
from assertlint.fix.verify.trees import same
from assertlint.index.syntax import always_fails, dotted, walk
from assertlint.settings.template import CONDITION, MESSAGE
from assertlint.sources.syntax import parse

_Block = Iterator[ast.stmt]
_ALWAYS_OPPOSITE = ({ast.Is, ast.IsNot}, {ast.In, ast.NotIn})
_EQUALITY = {ast.Eq, ast.NotEq}
_ORDERS = ({ast.Lt, ast.GtE}, {ast.Gt, ast.LtE})


def is_made_by(plan: Plan, old: ast.stmt, following: _Block, names: Names) -> bool:
    """The conditions and the author's message come from the old text, and only the rest from the plan."""
    match old:
        case ast.If(test, [ast.Raise(ast.Call(error, [message], []), None)], []):
            guard = plan.guards[0]
            is_named = same(error, _statement(guard.failure.plain_class or "...").value)
            return is_named and _calls(next(following, None), guard, partial(_opposite, plan, names, test), message)
        case ast.Assert(test, message):
            is_split = len(plan.guards) > 1 and not message and isinstance(getattr(test, "op", None), ast.And)
            tests = getattr(test, "values", []) if is_split else [test]
            pairs = zip(plan.guards, tests, strict=False)
            return len(tests) == len(plan.guards) and all(
                _guards(plan, names, following, guard, part, message) for guard, part in pairs
            )
    return False


def _guards(plan: Plan, names: Names, block: _Block, guard: Guard, test: ast.expr, own: ast.expr | None) -> bool:
    if guard.helper:
        return _calls(next(block, None), guard, partial(same, test), own)
    if CONDITION in guard.failure.code or always_fails(test):
        return _fails(names, block, guard, test, own)
    match next(block, None):
        case ast.If(negation, body, []) if _opposite(plan, names, test, negation):
            inner = iter(body)
            return _fails(names, inner, guard, test, own) and not next(inner, None)
    return False


def _calls(new: ast.stmt | None, guard: Guard, is_condition: "partial[bool]", own: ast.expr | None) -> bool:
    error = "" if guard.is_default_error else guard.failure.plain_class
    gaps = {CONDITION: is_condition, MESSAGE: partial(_is_deferred, guard, own)}
    return same(_statement(f"{guard.helper}({CONDITION}, {MESSAGE}, {error})"), new, gaps)


def _fails(names: Names, block: _Block, guard: Guard, test: ast.expr, own: ast.expr | None) -> bool:
    new, code = next(block, None), guard.failure.code
    if late := guard.failure.late_import:
        if [alias.asname or alias.name.partition(".")[0] for alias in getattr(new, "names", ())] != [late.bound]:
            return False
        new = next(block, None)
    match new:
        case ast.Assign([ast.Name(name)], value) if _is_message(guard, own, value) and names.is_spare(name):
            new, code = next(block, None), code.replace(MESSAGE, name)
    return same(_statement(code), new, {CONDITION: partial(same, test), MESSAGE: partial(_is_message, guard, own)})


def _opposite(plan: Plan, names: Names, one: ast.expr, other: ast.expr) -> bool:
    if same(ast.UnaryOp(ast.Not(), one), other) or same(one, ast.UnaryOp(ast.Not(), other)):
        return True
    match one, other:
        case ast.BoolOp(operator, operands), ast.BoolOp(dual, negations) if type(operator) is not type(dual):
            return len(operands) == len(negations) and all(map(partial(_opposite, plan, names), operands, negations))
        case ast.Compare(left, [operator], [right]), ast.Compare(_, [flipped], _):
            operators = {type(operator), type(flipped)}
            if not same(ast.Compare(left, [flipped], [right]), other):
                return False
            if operators == _EQUALITY:
                return plan.flips_equality or (names.has_plain_equality(left) and names.has_plain_equality(right))
            is_empty = dotted(getattr(left, "func", None)) == "len" and same(right, ast.Constant(0))
            is_ordered = operators in _ORDERS or (is_empty and (type(operator), type(flipped)) == (ast.Gt, ast.Eq))
            return operators in _ALWAYS_OPPOSITE or (is_ordered and names.is_plain(left) and names.is_plain(right))
    return False


def _statement(code: str) -> Any:
    return parse(code, "<planned>").body[0]


def _is_deferred(guard: Guard, own: ast.expr | None, argument: ast.expr) -> bool:
    """Whether it is the message, and costs or changes nothing while the condition holds."""
    if isinstance(argument, ast.Lambda):
        suspends = any(isinstance(node, ast.Yield | ast.YieldFrom | ast.NamedExpr) for node in walk(argument))
        return not suspends and _is_message(guard, own, argument.body)
    is_constant = all(isinstance(part, ast.Constant) for part in getattr(argument, "values", [argument]))
    return (is_constant or (guard.is_eager and isinstance(argument, ast.Name))) and _is_message(guard, own, argument)


def _is_message(guard: Guard, own: ast.expr | None, new: ast.expr) -> bool:
    if not isinstance(guard.message, Message):
        return own is not None and same(_as_f_string(own), _as_f_string(new))
    template, pieces, arguments = "", ["''"], []
    for part in guard.message.parts:
        if isinstance(part, Field):
            template += f"{{{part.suffix}}}"
            pieces.append(f'f"""{{{part.code}{part.suffix}}}"""')
            arguments.append(part.code)
        else:
            template += part.replace("{", "{{").replace("}", "}}")
            pieces.append(repr(part))
    code = f"{template!r}.format({', '.join(arguments)})" if isinstance(new, ast.Call) else " ".join(pieces)
    return same(_as_f_string(_statement(code).value), _as_f_string(new))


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

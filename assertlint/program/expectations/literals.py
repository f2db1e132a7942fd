"""What a condition comes to when the arguments of a call are literals. Nothing of the user's is run."""

import ast
import operator
from collections.abc import Callable, Mapping
from typing import Any

from assertlint.program.model import limits
from assertlint.summary.syntax import walk

UNKNOWN: Any = object()

_CLASSES = {each.__name__: each for each in (bool, bytes, complex, dict, float, int, list, set, str, tuple)}
_FUNCTIONS: dict[str, Callable[..., object]] = {
    each.__name__: each for each in (abs, callable, isinstance, len, max, min)
} | {"type": lambda value: type(value)}
_OPERATORS: dict[type, Callable[..., object]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
    ast.Not: operator.not_,
    ast.USub: operator.neg,
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mod: lambda one, other: one % other if isinstance(one, int | float) else UNKNOWN,
    ast.Is: lambda one, other: one is other if other is None or isinstance(other, bool | type) else UNKNOWN,
    ast.IsNot: lambda one, other: one is not other if other is None or isinstance(other, bool | type) else UNKNOWN,
    ast.Tuple: lambda *items: items,
    ast.List: lambda *items: list(items),
    ast.Set: lambda *items: set(items),
}


def value_of(node: ast.expr, known: Mapping[str, object]) -> object:
    """`known` must hold UNKNOWN for a variable that hides a built-in."""
    return _value(node, known) if len(walk(node)) <= limits.NODES else UNKNOWN


def truth_of(node: ast.expr, known: Mapping[str, object]) -> bool | None:
    """None for an `and` or `or` only if no operand decides it."""
    if isinstance(node, ast.BoolOp) and len(walk(node)) <= limits.NODES:
        truths = {truth_of(each, known) for each in node.values}
        deciding = isinstance(node.op, ast.Or)
        return deciding if deciding in truths else None if None in truths else not deciding
    value = value_of(node, known)
    return None if value is UNKNOWN else bool(value)


def _value(node: ast.expr, known: Mapping[str, object]) -> object:
    match node:
        case ast.Constant(value):
            return value
        case ast.Name(name):
            return known.get(name, _CLASSES.get(name, UNKNOWN))
        case ast.Tuple(items) | ast.List(items) | ast.Set(items):
            return _applied(_OPERATORS[type(node)], items, known)
        case ast.Dict(keys=[]):
            return {}
        case ast.UnaryOp(op, operand):
            return _applied(_OPERATORS.get(type(op)), [operand], known)
        case ast.BinOp(left, op, right):
            return _applied(_OPERATORS.get(type(op)), [left, right], known)
        case ast.Call(ast.Name(name), arguments, []) if name not in known:
            return _applied(_FUNCTIONS.get(name), arguments, known)
        case ast.Compare(left, ops, others):
            pairs = zip(ops, [left, *others], others, strict=False)
            results = [_applied(_OPERATORS[type(op)], [one, other], known) for op, one, other in pairs]
            return False if False in results else UNKNOWN if UNKNOWN in results else True
    return UNKNOWN


def _applied(function: Callable[..., object] | None, operands: list[ast.expr], known: Mapping[str, object]) -> object:
    values = [_value(each, known) for each in operands]
    if function is None or any(each is UNKNOWN for each in values):
        return UNKNOWN
    try:
        return function(*values)
    except (TypeError, ValueError, ArithmeticError):
        return UNKNOWN

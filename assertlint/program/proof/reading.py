"""Reads expressions as values, and tests as facts."""

import ast
from itertools import pairwise
from typing import Any

from assertlint.program.model import Scope
from assertlint.program.proof.effects import is_builtin
from assertlint.program.proof.facts import SIZED, Fact, Value, constant, is_named_constant
from assertlint.program.resolve import home_of
from assertlint.summary.steps import start_of
from assertlint.summary.syntax import dotted

_LARGEST_NUMBER = 2**50  # below which there is a float between any two integers
_CLASSES: dict[str, type] = {each.__name__: each for each in (int, bool, float, *SIZED)}
_MADE_BY: dict[type, type] = {
    **dict.fromkeys((ast.List, ast.ListComp), list),
    **dict.fromkeys((ast.Set, ast.SetComp), set),
    **dict.fromkeys((ast.Dict, ast.DictComp), dict),
    ast.Tuple: tuple,
    ast.JoinedStr: str,
}
# Each operator as a test, whether that holds, and whether the operands change sides.
_OPERATORS: dict[type, tuple[Any, bool, bool]] = {
    ast.Is: ("is", True, False),
    ast.IsNot: ("is", False, False),
    ast.Eq: ("==", True, False),
    ast.NotEq: ("==", False, False),
    ast.In: ("in", True, False),
    ast.Lt: ("<", True, False),
    ast.LtE: ("<=", True, False),
    ast.Gt: ("<", True, True),
    ast.GtE: ("<=", True, True),
}


def path_of(node: ast.AST) -> str:
    """`a.b.0` for `a.b[0]`, and the empty string for what is no such chain."""
    match node:
        case ast.Subscript(value, ast.Constant(index)) if dotted(value):
            return f"{dotted(value)}.{index!r}"
    return dotted(node)


class Reader:
    def __init__(self, scope: Scope, is_strict: bool) -> None:
        self.scope = scope
        self.is_strict = is_strict
        self.variables: set[str] = set()  # that have been taken for plain

    def value(self, node: ast.expr) -> Value | None:
        match node:
            case ast.Constant(None | str() as value):
                return constant(value)
            case ast.Constant(int() | float() as number) if number < _LARGEST_NUMBER:
                return constant(number)
            case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as number)) if number < _LARGEST_NUMBER:
                return constant(-number)
            case ast.Call(ast.Name("len"), [inner], []) if is_builtin(self.scope, "len"):
                whole = self._named(inner)
                return whole and whole.length
        return self._named(node)

    def _named(self, node: ast.expr) -> Value | None:
        if isinstance(node, ast.Name) and self.scope.kind == "function" and home_of(self.scope, node.id) is self.scope:
            self.variables.add(node.id)
            return Value(node.id)
        name = "" if self.is_strict else path_of(node)
        return Value(name, is_plain=False) if name else None

    def result(self, node: ast.expr) -> tuple[Value, list[Fact]]:
        """For an expression that is no `value`: a new one, and what is known of it."""
        called = self._builtin_class(node.func) if isinstance(node, ast.Call) else None
        made = Value(str(start_of(node)), kind=called or _MADE_BY.get(type(node)))
        length = None
        match node:
            case ast.List(items) | ast.Tuple(items) if ast.Starred not in map(type, items):
                length = constant(len(items))
            case ast.Dict([]):
                length = constant(0)
            # Only likely: the length of a table counts its rows, and a loop over it gives its columns.
            case ast.ListComp(_, [ast.comprehension(_, source, [])]) if not self.is_strict:
                whole = self._named(source)
                length = whole and whole.length
        return made, [Fact("==", made.length, length)] if length else []

    def _builtin_class(self, node: ast.expr) -> type | None:
        name = dotted(node)
        return _CLASSES[name] if name in _CLASSES and is_builtin(self.scope, name) else None

    def in_parts(self, test: ast.expr) -> ast.expr | None:
        """A test that stands for several, written with `and` or `or`. Its operands must be harmless to repeat."""
        match test:
            case ast.Compare(left, [_, _, *_] as operators, others):
                links = zip(operators, pairwise([left, *others]), strict=True)
                return ast.BoolOp(ast.And(), [ast.Compare(one, [op], [other]) for op, (one, other) in links])
            case ast.Compare(left, [ast.NotIn()], others):
                return ast.UnaryOp(ast.Not(), ast.Compare(left, [ast.In()], others))
            case ast.Compare(ast.BinOp() as left, [ast.NotEq()], others):
                return ast.UnaryOp(ast.Not(), ast.Compare(left, [ast.Eq()], others))
            case ast.Compare(ast.Compare() as left, [ast.Eq()], others):
                return ast.UnaryOp(ast.Not(), ast.Compare(left, [ast.NotEq()], others))
            case ast.Compare(left, [ast.In()], [ast.Tuple(items) | ast.List(items) | ast.Set(items)]):
                return ast.BoolOp(ast.Or(), [ast.Compare(left, [ast.Eq()], [item]) for item in items])
            case (
                ast.Compare(ast.Compare() as one, [ast.NotEq()], [ast.Compare() as other])
                | ast.BinOp(ast.Compare() as one, ast.BitXor(), ast.Compare() as other)
                | ast.Compare(ast.BinOp(ast.Compare() as one, ast.Add(), other), [ast.Eq()], [ast.Constant(1)])
            ) if _is_identity(one) and _is_identity(other):
                both, either = (ast.BoolOp(op, [one, other]) for op in (ast.And(), ast.Or()))
                return ast.BoolOp(ast.And(), [either, ast.UnaryOp(ast.Not(), both)])
            case ast.Call(ast.Name("isinstance") as func, [subject, ast.Tuple(classes)]):
                return ast.BoolOp(ast.Or(), [ast.Call(func, [subject, each], []) for each in classes])
            case ast.Call(ast.Name("isinstance") as func, [subject, ast.BinOp(one, ast.BitOr(), other)]):
                return ast.Call(func, [subject, ast.Tuple([one, other], ast.Load())], [])
        return None

    def fact(self, test: ast.expr) -> Fact | None:
        """What is so if a single test passes."""
        match test:
            case ast.Compare(left, [operator], [right]):
                one, other = self.value(left), self.value(right)
                return _compared(one, operator, other) if one and other else None
            case ast.Call(ast.Name("isinstance"), [subject, cls]) if dotted(cls):
                builtin, value = self._builtin_class(cls), self.value(subject)
                named = constant(builtin) if builtin else Value(dotted(cls), is_plain=False)
                return value and Fact("isinstance", value, named)
        value = self.value(test)
        return value and Fact("true", value)


def _is_identity(test: ast.expr) -> bool:
    """Only such a test is sure to give `True` or `False`."""
    return isinstance(test, ast.Compare) and isinstance(test.ops[-1], ast.Is | ast.IsNot) and len(test.ops) == 1


def _compared(left: Value, operator: ast.cmpop, right: Value) -> Fact:
    test, holds, is_turned = _OPERATORS[type(operator)]
    if test == "is" and is_named_constant(right):
        test = "=="
    return Fact(test, right, left, holds) if is_turned else Fact(test, left, right, holds)

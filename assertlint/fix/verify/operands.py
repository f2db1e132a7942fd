"""The verifier's own reading of a file's names: which hold integers or strings, and which are spare."""

import ast
from bisect import bisect_right
from collections import defaultdict
from functools import cached_property

from assertlint.index.syntax import DEFINITIONS, dotted

_RETURNS_PLAIN = ("bool", "chr", "int", "len", "ord", "repr", "str")
_KEEPS_PLAIN = ("abs", "max", "min")
_PLAIN_TYPES = {"int", "str", "bool"}
_UNKNOWN = ast.Constant(None)


class _Scope:
    def __init__(self, node: ast.AST, parent: "_Scope | None") -> None:
        self.node, self.parent = node, parent
        self.values: dict[str, list[ast.expr]] = defaultdict(list)  # all that each name is given
        self.integers: set[str] = set()  # the names in an `isinstance(name, int)`
        self.read: set[str] = set()
        self._inner: list[ast.stmt] = []
        given: dict[ast.AST, ast.expr] = {}
        pending = list(ast.iter_child_nodes(node))
        for child in pending:
            self._note(child, given)
            if isinstance(child, ast.comprehension):
                pending += [child.iter, *child.ifs]
            elif isinstance(child, DEFINITIONS):
                self._inner.append(child)
            elif not isinstance(child, ast.Lambda | ast.Name | ast.Constant):
                pending += ast.iter_child_nodes(child)
        self._inner.sort(key=lambda inner: inner.lineno)
        self._children: dict[ast.stmt, _Scope] = {}

    def _note(self, node: ast.AST, given: dict[ast.AST, ast.expr]) -> None:
        match node:
            case ast.Name(name, ast.Load()):
                self.read.add(name)
            case ast.Name(name):
                self.values[name].append(given.get(node, _UNKNOWN))
            case ast.Assign(targets, value):
                given.update(dict.fromkeys(targets, value))
            case (
                ast.AnnAssign(target, _, value)
                | ast.NamedExpr(target, value)
                | ast.AugAssign(target, ast.Add() | ast.Sub(), value)
            ):
                given[target] = value or ast.Constant(0)
            case ast.Tuple(targets, ast.Store()) | ast.List(targets, ast.Store()) if isinstance(
                given.get(node), ast.Tuple
            ):
                given.update(zip(targets, getattr(given[node], "elts", ()), strict=False))
            case ast.arg(name, annotation):
                types = {part.id for part in ast.walk(annotation or node) if isinstance(part, ast.Name)} - {"Optional"}
                self.values[name].append(ast.Constant(0) if types and types <= _PLAIN_TYPES else _UNKNOWN)
            case ast.Call(ast.Name("isinstance"), [ast.Name(name), ast.Name("int")]):
                self.integers.add(name)
            case ast.alias(name, asname):
                self.values[asname or name.partition(".")[0]].append(_UNKNOWN)
            case _ if isinstance(bound := getattr(node, "name", None) or getattr(node, "rest", None), str):
                self.values[bound].append(_UNKNOWN)

    def at(self, row: int) -> "_Scope":
        """The innermost scope at a row."""
        number = bisect_right(self._inner, row, key=lambda inner: inner.lineno) - 1
        if number < 0 or row > ((inner := self._inner[number]).end_lineno or 0):
            return self
        if inner not in self._children:
            self._children[inner] = _Scope(inner, self)
        return self._children[inner].at(row)

    def home_of(self, name: str) -> "_Scope | None":
        scope: _Scope | None = self
        # The names of a class body are hidden from the definitions in it.
        while scope and (name not in scope.values or (scope is not self and isinstance(scope.node, ast.ClassDef))):
            scope = scope.parent
        return scope


class Operands:
    def __init__(self, tree: ast.Module) -> None:
        self._tree = tree

    @cached_property
    def _top(self) -> _Scope:
        return _Scope(self._tree, None)

    def is_spare(self, name: str, row: int) -> bool:
        """Whether assigning the name at a row hides no outer one, and replaces nothing but a text."""
        scope = self._top.at(row)
        if name not in scope.values:
            return name not in scope.read
        return _UNKNOWN not in scope.values[name]

    def has_plain_equality(self, operand: ast.expr, row: int) -> bool:
        parts = operand.elts if isinstance(operand, ast.Tuple) else [operand]
        wholes = (part.value if isinstance(part, ast.Subscript) else part for part in parts)
        return all(
            getattr(whole, "attr", "") == "shape" or self.is_plain(part, row)
            for part, whole in zip(parts, wholes, strict=True)
        )

    def is_plain(self, operand: ast.expr, row: int) -> bool:
        start = self._top.at(row)
        pending, seen = [(start, operand)], set()
        for scope, node in pending if dotted(operand) not in start.integers else ():
            if not isinstance(node, ast.Name):
                if (parts := _parts(scope, node)) is None:
                    return False
                pending += [(scope, part) for part in parts]
            elif not (home := scope.home_of(node.id)):
                return False
            elif (home, node.id) not in seen:
                seen.add((home, node.id))
                pending += [(home, value) for value in home.values[node.id]]
        return True


def _parts(scope: _Scope, node: ast.expr) -> list[ast.expr] | None:
    """Those that decide whether a value is plain, or None if it is not."""
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        if scope.home_of(node.func.id) or scope.home_of("*"):
            return None
        return (
            []
            if node.func.id in _RETURNS_PLAIN
            else node.args
            if node.func.id in _KEEPS_PLAIN and not node.keywords
            else None
        )
    if isinstance(node, ast.BinOp):
        # A literal has no sign, and only a negative power is a fraction.
        is_fraction = isinstance(node.op, ast.Pow) and type(node.right) is not ast.Constant
        return None if is_fraction or isinstance(node.op, ast.Div) else [node.left, node.right]
    if isinstance(node, ast.IfExp):
        return [node.body, node.orelse]
    if isinstance(node, ast.UnaryOp | ast.NamedExpr):
        return [node.operand if isinstance(node, ast.UnaryOp) else node.value]
    is_literal = isinstance(node, ast.JoinedStr) or (
        isinstance(node, ast.Constant) and isinstance(node.value, int | str)
    )
    return [] if is_literal or getattr(node, "attr", "") == "ndim" else None

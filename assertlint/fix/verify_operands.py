"""The verifier's own proof that an operand is an integer or a string. It shares no code with the planner's."""

import ast
from collections.abc import Iterator
from functools import cached_property

_RETURNS_PLAIN = ("bool", "chr", "int", "len", "ord", "repr", "str")
_KEEPS_PLAIN = ("abs", "max", "min")
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Operands:
    def __init__(self, tree: ast.Module) -> None:
        self._tree = tree
        self._contents: dict[ast.AST, tuple[set[str], list[ast.stmt]]] = {}

    def is_plain(self, statement: ast.stmt, node: ast.expr) -> bool:
        if isinstance(node, ast.Constant):
            return type(node.value) in (int, bool, str)
        parts: list[ast.expr]
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and self._is_builtin(statement, node.func.id):
            if node.func.id not in _KEEPS_PLAIN or node.keywords:
                return node.func.id in _RETURNS_PLAIN
            parts = node.args
        elif isinstance(node, ast.BinOp):
            # A literal has no sign, and only a negative power is a fraction.
            if isinstance(node.op, ast.Div) or (isinstance(node.op, ast.Pow) and type(node.right) is not ast.Constant):
                return False
            parts = [node.left, node.right]
        elif isinstance(node, ast.IfExp):
            parts = [node.body, node.orelse]
        elif isinstance(node, ast.UnaryOp | ast.NamedExpr):
            parts = [node.operand if isinstance(node, ast.UnaryOp) else node.value]
        else:
            return isinstance(node, ast.JoinedStr)
        return all(self.is_plain(statement, part) for part in parts)

    def _is_builtin(self, statement: ast.stmt, name: str) -> bool:
        scope: ast.AST | None = self._tree
        while scope:
            if scope not in self._contents:
                nodes = list(_own_nodes(scope))
                self._contents[scope] = set(map(_bound_by, nodes)), [n for n in nodes if isinstance(n, _SCOPES)]
            bound, definitions = self._contents[scope]
            inner = next(
                (each for each in definitions if each.lineno <= statement.lineno <= (each.end_lineno or 0)), None
            )
            # The names of a class body are hidden from the definitions in it.
            if bound & {name, "*"} and not (inner and isinstance(scope, ast.ClassDef)):
                return False
            scope = inner
        return name not in self._declared_global

    @cached_property
    def _declared_global(self) -> set[str]:
        return {name for node in ast.walk(self._tree) if isinstance(node, ast.Global) for name in node.names}


def _own_nodes(scope: ast.AST) -> Iterator[ast.AST]:
    pending = list(ast.iter_child_nodes(scope))
    for node in pending:
        yield node
        if isinstance(node, ast.comprehension):
            pending += [node.iter, *node.ifs]
        elif not isinstance(node, (*_SCOPES, ast.Lambda)):
            pending += ast.iter_child_nodes(node)


def _bound_by(node: ast.AST) -> str:
    if isinstance(node, ast.Name):
        return "" if isinstance(node.ctx, ast.Load) else node.id
    if isinstance(node, ast.alias):
        return node.asname or node.name.split(".")[0]
    name = node.arg if isinstance(node, ast.arg) else getattr(node, "name", None) or getattr(node, "rest", None)
    return name if isinstance(name, str) else ""

"""A statement together with where it stands."""

import ast
from collections.abc import Iterator
from typing import Generic, TypeVar

from assertlint.findings import Place
from assertlint.program.module import Module
from assertlint.program.scope import Scope
from assertlint.summary.syntax import DEFINITIONS, statements

Statement = TypeVar("Statement", bound=ast.stmt, covariant=True)


class Site(Generic[Statement]):
    def __init__(self, node: Statement, ancestors: tuple[ast.AST, ...], scope: Scope) -> None:
        self.node = node
        self.ancestors = ancestors  # statements, handlers and cases, from the module down
        self.scope = scope
        self.module = scope.module

    @property
    def place(self) -> Place:
        return self.module.place(self.node)

    @property
    def blocks(self) -> tuple[ast.AST, ...]:
        """The ancestors inside its own scope, outermost first."""
        depth = len(self.ancestors)
        while depth > 1 and not isinstance(self.ancestors[depth - 1], DEFINITIONS):
            depth -= 1
        return self.ancestors[depth:]


def sites(module: Module, tree: ast.Module, kind: type[Statement]) -> Iterator[Site[Statement]]:
    """The statements of one kind in a checked module. Call `module.forget_trees()` when done with them."""
    module.top.memo = {ast.AST: tree} if module.top.memo.get(ast.AST) is not tree else module.top.memo
    by_row = {scope.row: scope for scope in module.scopes[1:]}
    scopes: dict[ast.AST, Scope] = {tree: module.top}
    found = []
    for node, ancestors in statements(tree, nested=True):
        if isinstance(node, DEFINITIONS) and node.lineno in by_row:
            scope = scopes[node] = by_row[node.lineno]
            if scope.memo.get(ast.AST) is not node:
                scope.memo = {ast.AST: node}
        elif isinstance(node, kind):
            found.append(Site(node, ancestors, next(scopes[up] for up in reversed(ancestors) if up in scopes)))
    return iter(found)

"""A statement together with where it stands."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from assertlint.findings import Place
from assertlint.index.syntax import BLOCK_FIELDS, DEFINITIONS, SIMPLE_STATEMENTS

if TYPE_CHECKING:
    from assertlint.index.index import Index
    from assertlint.index.module import Module
    from assertlint.index.scope import Scope

Statement = TypeVar("Statement", bound=ast.AST, covariant=True)


class Site(Generic[Statement]):
    """Handlers and cases count as statements. The node of a `def` may be a stub: see `Scope.node`."""

    __slots__ = ("block", "node", "number", "parent", "position", "scope")

    def __init__(
        self, node: Statement, scope: Scope, parent: Site[ast.AST] | None, block: list[Any], position: int
    ) -> None:
        self.node = node
        self.scope = scope
        self.parent = parent  # the statement around it in its own scope
        self.block = block  # the list of statements that holds it
        self.position = position  # in `block`
        self.number = 0  # in `scope.sites`

    @property
    def module(self) -> Module:
        return self.scope.module

    @property
    def index(self) -> Index:
        return self.scope.index

    @property
    def place(self) -> Place:
        return self.module.place(self.node)

    def outwards(self) -> Iterator[Site[ast.AST]]:
        """This statement and those around it in its own scope."""
        site: Site[ast.AST] | None = self
        while site:
            yield site
            site = site.parent

    def branches(self) -> Iterator[tuple[ast.expr, bool]]:
        """The test of each `if` around it, in any scope, and whether that was true. The innermost comes first."""
        for start in (self, *(scope.site for scope in self.scope.outwards())):
            for site in start.outwards() if start else ():
                if site.parent and isinstance(branch := site.parent.node, ast.If):
                    yield branch.test, site.block is branch.body

    def precedes(self, later: Site[ast.AST]) -> bool:
        """Whether every way to a statement of the same scope passes this one."""
        own: Site[ast.AST] = self
        while own.parent and isinstance(own.parent.node, ast.With | ast.AsyncWith):
            own = own.parent
        return self.number < later.number and any(site.block is own.block for site in later.outwards())


def sites_of(scope: Scope) -> list[Site[ast.AST]]:
    """Its own statements in source order, without those of the functions and classes in it."""
    found: list[Site[ast.AST]] = []
    pending = _inside(scope.node, scope, None)
    while pending:
        site = pending.pop()
        site.number = len(found)
        found.append(site)
        if type(site.node) not in SIMPLE_STATEMENTS and not isinstance(site.node, DEFINITIONS):
            pending += _inside(site.node, scope, site)
    return found


def _inside(node: ast.AST, scope: Scope, parent: Site[ast.AST] | None) -> list[Site[ast.AST]]:
    """Last first."""
    blocks = [getattr(node, field, []) for field in BLOCK_FIELDS]
    found = [Site(inner, scope, parent, block, position) for block in blocks for position, inner in enumerate(block)]
    return found[::-1]

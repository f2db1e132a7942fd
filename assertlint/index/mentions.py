"""The nodes of a statement that spell a word."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from assertlint.findings import Place
from assertlint.index.site import Site
from assertlint.index.syntax import Function, own_children


class Mention(NamedTuple):
    """`site.scope` runs it. For a decorator or a default argument, that is the scope around the `def`."""

    site: Site[ast.AST]
    chain: tuple[ast.AST, ...]  # the node, and then its ancestors up to the statement

    @property
    def node(self) -> ast.AST:
        return self.chain[0]

    @property
    def parent(self) -> ast.AST:
        return self.chain[1]

    @property
    def call(self) -> ast.Call | None:
        """The call whose callee it is."""
        return self.parent if isinstance(self.parent, ast.Call) and self.parent.func is self.node else None

    @property
    def place(self) -> Place:
        return self.site.module.place(self.node)


def mentions_in(site: Site[ast.AST], word: str) -> Iterator[Mention]:
    statement = site.scope.child_at(site).node if isinstance(site.node, Function) else site.node
    parents = dict.fromkeys(own_children(statement), statement)
    pending = list(parents)
    for node in pending:
        if _spells(node, word):
            chain = [node]
            while chain[-1] is not statement:
                chain.append(parents[chain[-1]])
            yield Mention(site, tuple(chain))
        if type(node) is not ast.Name and type(node) is not ast.Constant:
            for child in ast.iter_child_nodes(node):
                if child._fields:
                    parents[child] = node
                    pending.append(child)


def _spells(node: ast.AST, word: str) -> bool:
    if isinstance(node, ast.Name):
        return node.id == word
    if isinstance(node, ast.Attribute):
        return node.attr == word
    if isinstance(node, ast.Constant):
        return isinstance(node.value, str) and node.value == word
    return isinstance(node, ast.alias) and word in (node.asname, *node.name.split("."))

"""What the top level of a site's module binds."""

import ast
from collections import Counter
from functools import cached_property

from assertlint.fix.plan.names import bindings
from assertlint.program.model import Module, Site, query
from assertlint.summary.syntax import DEFINITIONS, dotted, statements, walk

_CHANGES = frozenset({"add", "append", "clear", "discard", "extend", "insert", "pop", "remove", "update"})


class TopLevel:
    def __init__(self, module: Module) -> None:
        self._module = module
        self._tree = module.top.node

    @cached_property
    def assigned(self) -> dict[str, ast.expr]:
        """The last value of each name that is assigned without a condition."""
        return {
            target.id: node.value
            for node in ast.iter_child_nodes(self._tree)
            if isinstance(node, ast.Assign | ast.AnnAssign) and node.value
            for target in (node.targets if isinstance(node, ast.Assign) else [node.target])
            if isinstance(target, ast.Name)
        }

    def keeps_its_value(self, name: str) -> bool:
        return self._changes[name] == 1

    @cached_property
    def _changes(self) -> Counter[str]:
        outside = (node for node in ast.iter_child_nodes(self._tree) if not isinstance(node, DEFINITIONS))
        changes = bindings(each for node in outside for each in walk(node))
        for node, _ in statements(self._module.tree, nested=True):
            match node:
                case ast.Global(names=names):
                    changes.update(names)
                case ast.Expr(value=ast.Call(func=ast.Attribute(value=whole, attr=method))) if method in _CHANGES:
                    changes[dotted(whole)] += 1
                case ast.Assign(targets=[ast.Subscript(value=whole)]):
                    changes[dotted(whole)] += 1
        return changes


@query
def _of_module(module: Module) -> TopLevel:
    return TopLevel(module)


def top_level(site: Site[ast.stmt]) -> TopLevel:
    return _of_module(site.module)

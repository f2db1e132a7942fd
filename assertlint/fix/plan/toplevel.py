"""What the statements at the top level of a site's module bind."""

import ast
from typing import NamedTuple
from weakref import WeakKeyDictionary

from assertlint.program.site import Site
from assertlint.summary.syntax import statements


class _TopLevel(NamedTuple):
    has_star_import: bool
    assigned: dict[str, list[ast.expr | None]]  # None for a value that is not written out


_known: WeakKeyDictionary[ast.AST, _TopLevel] = WeakKeyDictionary()


def has_star_import(site: Site[ast.stmt]) -> bool:
    return _top_level(site.ancestors[0]).has_star_import


def assigned_at_top(site: Site[ast.stmt], name: str) -> list[ast.expr | None]:
    return _top_level(site.ancestors[0]).assigned.get(name, [])


def _top_level(tree: ast.AST) -> _TopLevel:
    if tree not in _known:
        has_star = False
        assigned: dict[str, list[ast.expr | None]] = {}
        for node, _ in statements(tree, nested=False):
            if isinstance(node, ast.ImportFrom):
                has_star |= node.names[0].name == "*"
            elif isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign):
                for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                    if isinstance(target, ast.Name):
                        assigned.setdefault(target.id, []).append(
                            None if isinstance(node, ast.AugAssign) else node.value
                        )
        _known[tree] = _TopLevel(has_star, assigned)
    return _known[tree]

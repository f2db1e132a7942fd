"""Where a scope gives its names a value."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

from assertlint.index.site import Site
from assertlint.index.syntax import DEFINITIONS, dotted, own_nodes, walk

if TYPE_CHECKING:
    from assertlint.index.scope import Scope

How = Literal["assign", "unpack", "augment", "loop", "with", "except", "match", "import", "define", "delete", "global"]


class Binding(NamedTuple):
    site: Site[ast.AST]
    how: How  # `global` is also for `nonlocal`
    value: ast.expr | None = None  # what is assigned, unpacked, added, looped over, entered, caught or matched
    origin: str = ""  # the absolute dotted name of what is imported; for the name `*`, that of the module


_Named = Iterator[tuple[str, Binding]]


def bindings_of(scope: Scope) -> dict[str, list[Binding]]:
    found: dict[str, list[Binding]] = {}
    may_have_walrus = ":=" in scope.text
    for site in scope.sites:
        for name, binding in _bound_by(site):
            found.setdefault(name, []).append(binding)
        for node in own_nodes(site.node) if may_have_walrus else ():
            if isinstance(node, ast.NamedExpr):
                found.setdefault(node.target.id, []).append(Binding(site, "assign", node.value))
    return found


def _bound_by(site: Site[ast.AST]) -> _Named:
    node = site.node
    if isinstance(node, ast.Assign):
        for target in node.targets:
            yield from _targets(site, target, "assign", node.value)
    elif isinstance(node, DEFINITIONS):
        yield node.name, Binding(site, "define")
    elif isinstance(node, ast.Import | ast.ImportFrom):
        yield from _imported(site, node)
    elif isinstance(node, ast.AnnAssign | ast.AugAssign) and node.value:
        yield from _targets(site, node.target, "assign" if isinstance(node, ast.AnnAssign) else "augment", node.value)
    elif isinstance(node, ast.For | ast.AsyncFor):
        yield from _targets(site, node.target, "loop", node.iter)
    elif not isinstance(node, ast.Expr | ast.If | ast.Return):
        yield from _bound_by_rarer(site)


def _bound_by_rarer(site: Site[ast.AST]) -> _Named:
    match site.node:
        case ast.With(items=items) | ast.AsyncWith(items=items):
            for item in items:
                yield from _targets(site, item.optional_vars, "with", item.context_expr)
        case ast.ExceptHandler(name=str(name), type=caught):
            yield name, Binding(site, "except", caught)
        case ast.Delete(targets=targets):
            for target in targets:
                yield from _targets(site, target, "delete", None)
        case ast.Global(names=names) | ast.Nonlocal(names=names):
            yield from ((name, Binding(site, "global")) for name in names)
        case ast.match_case(pattern=pattern):
            subject = getattr(site.parent and site.parent.node, "subject", None)
            captures = (getattr(node, "name", None) or getattr(node, "rest", None) for node in walk(pattern))
            yield from ((name, Binding(site, "match", subject)) for name in captures if name)


def _targets(site: Site[ast.AST], target: ast.expr | None, how: How, value: ast.expr | None) -> _Named:
    pending: list[tuple[ast.expr | None, How, ast.expr | None]] = [(target, how, value)]
    for target, how, value in pending:
        if isinstance(target, ast.Tuple | ast.List):
            values = value.elts if how == "assign" and isinstance(value, ast.Tuple) else []
            is_paired = len(values) == len(target.elts) and ast.Starred not in map(type, [*values, *target.elts])
            if is_paired:
                pending += [(inner, how, part) for inner, part in zip(target.elts, values, strict=True)]
            else:
                pending += [(inner, "unpack" if how == "assign" else how, value) for inner in target.elts]
        elif name := dotted(target.value if isinstance(target, ast.Starred) else target):
            yield name, Binding(site, how, value)


def _imported(site: Site[ast.AST], node: ast.Import | ast.ImportFrom) -> _Named:
    for alias in node.names:
        if isinstance(node, ast.ImportFrom):
            module = site.module.absolute(node)
            name, origin = alias.asname or alias.name, module if alias.name == "*" else f"{module}.{alias.name}"
        else:
            top = alias.name.partition(".")[0]
            name, origin = alias.asname or top, alias.name if alias.asname else top
        yield name, Binding(site, "import", origin=origin.lstrip("."))

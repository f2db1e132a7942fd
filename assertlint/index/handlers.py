"""The `except` clauses around a statement, and the context managers that act as one."""

import ast
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from assertlint.findings import Place
from assertlint.index.names import home_of, is_foreign, lineage_of
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import dotted, last_name, statements

_STOPPING_CALLS = ("exit", "quit", "abort", "raise", "reraise")
_MOST_CLASSES = 50


class Handler(NamedTuple):
    scope: Scope
    label: str  # as in "except ValueError"
    place: Place
    caught: frozenset[str]  # last names
    guarded: list[ast.stmt]  # the block that it is around
    body: list[ast.stmt]  # empty for `suppress`
    bound: str | None  # the name after `as`

    @property
    def description(self) -> str:
        return f"`{self.label}` in `{self.scope.name}()`" if self.scope.kind == "function" else f"`{self.label}`"

    @property
    def goes_on(self) -> bool:
        """Whether the program can carry on from it, and does not always raise or exit."""
        inside = (node for node, _ in statements(ast.Module(self.body, []), nested=False))
        if not self.body or any(isinstance(node, ast.Return | ast.Continue | ast.Break) for node in inside):
            return True
        endings = [self.body[-1]]
        for last in endings:
            if isinstance(last, ast.If) and last.orelse:
                endings += last.body[-1], last.orelse[-1]
            elif isinstance(last, ast.With):
                endings.append(last.body[-1])
            elif not _stops(last):
                return True
        return False


def handlers_around(site: Site[ast.AST]) -> Iterator[Handler]:
    """Those of its own scope, in the order in which an error meets them."""
    for inner in site.outwards():
        if inner.parent and inner.block is getattr(inner.parent.node, "body", None):
            yield from handlers_of(inner.parent)


def handlers_of(site: Site[ast.AST]) -> Iterator[Handler]:
    """Those of a `try` or `with` statement."""
    node, scope, module = site.node, site.scope, site.module
    guarded: list[ast.stmt] = getattr(node, "body", [])
    for clause in getattr(node, "handlers", ()):
        label = " ".join(["except", *module.segment(clause.type).split()]) if clause.type else "except"
        caught = _classes(scope, [clause.type]) if clause.type else frozenset({"BaseException"})
        yield Handler(scope, label, module.place(clause), caught, guarded, clause.body, clause.name)
    for item in node.items if isinstance(node, ast.With | ast.AsyncWith) else ():
        if isinstance(call := item.context_expr, ast.Call) and last_name(call.func) == "suppress":
            label = " ".join(module.segment(call).split())
            yield Handler(scope, label, module.place(call), _classes(scope, call.args), guarded, [], None)


def is_exception(scope: Scope, named: ast.expr) -> bool:
    """Whether a dotted name means a class of errors. What a class of the project is called proves nothing."""
    names = lineage_of(scope, named)
    if not is_foreign(scope, named):
        names -= {last_name(named)}
    return any(name.endswith(("Error", "Exception")) for name in names)


def _classes(scope: Scope, named: list[ast.expr]) -> frozenset[str]:
    """It looks into tuples, also those that the file gives a name."""
    found, pending = set(), list(named)
    for node in islice(pending, _MOST_CLASSES):
        home = home_of(scope, dotted(node))
        values = [binding.value for binding in home.bindings.get(dotted(node), ()) if binding.value] if home else []
        if isinstance(node, ast.Tuple):
            pending += node.elts
        elif isinstance(node, ast.Starred):
            pending.append(node.value)
        elif isinstance(node, ast.BinOp):
            pending += node.left, node.right
        else:
            pending += values
            found.add(last_name(node))
    return frozenset(found)


def _stops(statement: ast.stmt) -> bool:
    call = statement.value if isinstance(statement, ast.Expr) else None
    exits = isinstance(call, ast.Call) and last_name(call.func).lstrip("_").startswith(_STOPPING_CALLS)
    return exits or isinstance(statement, ast.Raise)

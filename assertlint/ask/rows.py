"""Which rows of a file tell a reader about an assert or a call."""

import ast
from bisect import bisect_left
from itertools import accumulate, islice

from assertlint.index.index import cached
from assertlint.index.module import Module
from assertlint.index.names import home_of
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import dotted, end_of, start_of, walk

_ABOVE, _BELOW = 24, 4  # rows around an assert
_ROOM_FOR_NEIGHBOURS = 420  # characters
_MOST_ROWS = 6  # of a statement or a signature
_MOST_BINDINGS, _MOST_STORES, _MOST_RAISES = 4, 3, 2


def rows_of(node: ast.AST, most: int = _MOST_ROWS) -> range:
    return range(start_of(node)[0], end_of(node)[0] + 1)[:most]


def headers(scope: Scope) -> list[int]:
    """For it and the scopes around it: the decorators, the signature, and the first line of the docstring."""
    rows = []
    for outer in scope.outwards():
        if outer.parent:
            first = outer.sites[0].node
            rows += [outer.row, *(decorator.lineno for decorator in outer.decorator_list)]
            if outer.kind == "function":
                rows += range(outer.row, start_of(first)[0])[:_MOST_ROWS]
            if docstring := _docstring(first):
                rows.append(start_of(first)[0] + docstring.startswith("\n"))
    return rows


def neighbours(site: Site[ast.AST]) -> list[int]:
    """The nearest rows of its scope that there is room for, which lie mostly above."""
    scope, first, last = site.scope, start_of(site.node)[0], end_of(site.node)[0]
    opening = scope.sites[0].node
    top = end_of(opening)[0] + 1 if _docstring(opening) else start_of(opening)[0]
    rows = [*range(max(first - _ABOVE, top), first), *range(last + 1, min(last + _BELOW, scope.last_row) + 1)]
    rows.sort(key=lambda row: max((first - row) / _ABOVE, (row - last) / _BELOW))
    sizes = accumulate(len(scope.module.lines[row].strip()) for row in rows)
    return [row for row, size in zip(rows, sizes, strict=True) if size <= _ROOM_FOR_NEIGHBOURS]


def blocks(site: Site[ast.AST], most: int = _MOST_ROWS) -> list[int]:
    """The rows that open the blocks around it, such as `if`, `else` and `for`."""
    rows = []
    for inner in islice(site.outwards(), most):
        if inner.parent:
            rows.append(start_of(inner.parent.node)[0])
            above = start_of(inner.block[0])[0] - 1
            if site.module.lines[above].lstrip().startswith(("else", "finally")):
                rows.append(above)
    return rows


def bindings(site: Site[ast.AST], node: ast.AST, most: int = _MOST_BINDINGS) -> list[int]:
    """Where the variables that a node reads were last set, and the parameters that they are."""
    rows = []
    for name in _names_read(node):
        home = site.scope if name in site.scope.bindings else home_of(site.scope, name)
        given = home.bindings.get(name, []) if home else []
        if home is site.scope:
            given = given[: bisect_left(given, site.number, key=lambda binding: binding.site.number)]
        rows += [start_of(binding.site.node)[0] for binding in given[-2:] if binding.how not in ("import", "define")]
    return sorted(set(rows))[-most:]


def parameters(site: Site[ast.Assert]) -> list[int]:
    """Where a long signature has the parameters that it tests."""
    function, names = site.scope.function, _names_read(site.node.test)
    declared = walk(function.args) if function else []
    return [node.lineno for node in declared if isinstance(node, ast.arg) and node.arg in names]


def stores(site: Site[ast.Assert]) -> list[Site[ast.AST]]:
    """The statements of other methods that set the fields which it tests."""
    method = site.scope.method
    if not (method and method.owner):
        return []
    fields = [name for name in _names_read(site.node.test) if name.startswith(f"{method.receiver}.")]
    others = (other for other in method.owner.children if other is not method)
    found = (
        binding.site
        for other in (others if fields else ())
        for field in fields
        if field in other.text
        for binding in other.bindings.get(field, ())
    )
    return list(islice(found, _MOST_STORES))


def nearest_raises(site: Site[ast.AST]) -> list[range]:
    """How its file fails elsewhere, each with the `if` just before it."""
    every, own = _raises(site.module), start_of(site.node)[0]
    middle = bisect_left(every, own)
    around = every[max(middle - _MOST_RAISES, 0) : middle + _MOST_RAISES]
    found, lines = [], site.module.lines
    for row in sorted(around, key=lambda row: abs(row - own))[:_MOST_RAISES]:
        first = row - 1 if lines[row - 1].lstrip().startswith(("if ", "elif ", "except", "msg ")) else row
        last = row + 1 if lines[row].endswith("(") else row
        found.append(range(first, last + 1))
    return found


@cached
def _raises(module: Module) -> list[int]:
    return [row for row in module.rows_with("raise") if "raise " in module.lines[row]]


def _names_read(node: ast.AST) -> list[str]:
    return sorted({dotted(part) for part in walk(node)} - {""})


def _docstring(first: ast.AST) -> str:
    text = first.value.value if isinstance(first, ast.Expr) and isinstance(first.value, ast.Constant) else ""
    return text if isinstance(text, str) else ""

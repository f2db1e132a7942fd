"""Which code from outside the project a name stands for, and which of it is given a function."""

import ast
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from assertlint.index.callers import uses
from assertlint.index.index import cached
from assertlint.index.mentions import Mention
from assertlint.index.module import Module
from assertlint.index.names import home_of
from assertlint.index.scope import Scope
from assertlint.index.syntax import dotted

_MOST_HOPS = 5
_CARRYING = (ast.keyword, ast.Tuple, ast.List, ast.Set, ast.Dict, ast.Starred, ast.IfExp, ast.Lambda)


def written(node: ast.AST) -> str:
    """The dotted name of a decorator or a callee, without its calls: `a.b.c` for `a.b(1).c(2)`."""
    suffix = ""
    while isinstance(node, ast.Call | ast.Subscript | ast.Attribute):
        if isinstance(node, ast.Attribute):
            suffix = f".{node.attr}{suffix}"
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id + suffix if isinstance(node, ast.Name) else ""


def outside_names(scope: Scope, node: ast.AST) -> list[str]:
    """Such as `numba.njit` for `fast`, after `fast = nb.njit(cache=True)`. Empty for the project's own code."""
    return _outside(scope, written(node), _MOST_HOPS)


@cached
def _outside(scope: Scope, name: str, hops: int) -> list[str]:
    first, dot, rest = name.partition(".")
    home = home_of(scope, first)
    found: list[str] = []
    for binding in home.bindings.get(first, ()) if home and hops else ():
        if binding.how == "import":
            found += _imported(scope.module, binding.origin + dot + rest, hops - 1)
        elif binding.how == "assign" and binding.value and (value := written(binding.value)):
            found += _outside(binding.site.scope, value + dot + rest, hops - 1)
        elif binding.how == "define" and not rest:
            found += _passed_on(binding.site.scope.child_at(binding.site), hops - 1)
    return found


def _imported(importer: Module, name: str, hops: int) -> list[str]:
    if not importer.index.package_named(name, importer):
        return [name]
    parts = name.split(".")
    for length in range(len(parts) - 1, 0, -1):
        if module := importer.index.module_named(".".join(parts[:length]), importer):
            return _outside(module.top, ".".join(parts[length:]), hops)
    return []


def _passed_on(function: Scope, hops: int) -> list[str]:
    """For a decorator of the project's that only returns what another one makes of the function."""
    values = (site.node.value for site in function.sites if isinstance(site.node, ast.Return))
    calls = (value for value in values if isinstance(value, ast.Call) and len(value.args) == 1)
    given = (call for call in calls if dotted(call.args[0]) in function.parameters)
    return [name for call in given for name in _outside(function, written(call), hops)]


def handings(definition: Scope, paths: Iterable[str]) -> Iterator[tuple[Mention, ast.Call]]:
    """The calls in some files that are given a function or class itself, also inside a table, a lambda or `partial`."""
    name, is_callable_object = definition.name, definition.kind == "class" and "def __call__(" in definition.text

    def is_wanted(module: Module, row: int) -> bool:
        line = module.lines[row]
        if line.startswith(("from ", "import ", "class ")) or "isinstance(" in line or f"-> {name}" in line:
            return False
        return is_callable_object or "lambda" in line or not (f"{name}(" in line or f"{name}." in line)

    given = re.compile(rf"{re.escape(name)}[,)\]}}]".encode())
    texts = {path: definition.index.texts.of(path) for path in paths}
    holding = (
        path
        for path, data in texts.items()
        if is_callable_object or given.search(data) or path == definition.module.path
    )
    for mention, is_certain in uses(definition, holding, is_wanted):
        is_passed_on = mention.call and (is_callable_object or isinstance(mention.chain[2], ast.Lambda))
        for node, parent in pairwise(mention.chain[1:] if is_passed_on else mention.chain) if is_certain else ():
            if isinstance(parent, ast.Call) and node is not parent.func:
                yield mention, parent
                if written(parent).rpartition(".")[2] not in ("partial", "staticmethod"):
                    break
            elif not isinstance(parent, _CARRYING):
                break

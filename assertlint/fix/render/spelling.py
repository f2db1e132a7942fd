"""Whether a file names a module of its own package by a relative path."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from assertlint.program.module import Module

_MOST_NEIGHBOURS = 8
_RELATIVE_IMPORT = re.compile(r"\n[ \t]*from[ \t]+(\.+)")


class _OwnImports(NamedTuple):
    """How many of a module's imports from its package are of each kind."""

    siblings: int
    parents: int
    absolute: int


def spelling(module: Module, origin: str) -> str:
    """`origin` as this file would write it."""
    package = module.package
    inside = package.without_namespace(origin).split(".")
    if package.standalone or inside[0] != package.name:
        return origin
    folder = module.name.split(".")[: None if module.is_init else -1]
    shared = next(
        (n for n, (a, b) in enumerate(zip(folder, inside, strict=False)) if a != b), min(len(folder), len(inside))
    )
    level = len(folder) - shared + 1
    return "." * level + ".".join(inside[shared:]) if _is_relative(module, level) else origin


def _is_relative(module: Module, level: int) -> bool:
    own = _own_imports(module)
    if not any(own) and "__main__" in module.text:
        return False  # a script has no package to be relative to
    # Many projects allow only siblings to be relative, so those say nothing about a parent.
    is_telling = own.parents or own.absolute or (own.siblings and level == 1)
    seen = [own] if is_telling else [_own_imports(other) for other in _neighbours(module)]
    if absolute := sum(each.absolute for each in seen):
        return sum(each.parents + each.siblings for each in seen if level == 1 or each.parents) > absolute
    return any(map(any, [own, *seen]))


def _own_imports(module: Module) -> _OwnImports:
    memo, key = module.package.memo, (_own_imports, module.path)
    if key not in memo:
        absolute = re.findall(rf"\n[ \t]*from[ \t]+(?:\w+\.)*{re.escape(module.package.name)}\b", module.masked)
        dots = _RELATIVE_IMPORT.findall(module.masked)
        memo[key] = _OwnImports(dots.count("."), len(dots) - dots.count("."), len(absolute))
    counts: _OwnImports = memo[key]
    return counts


def _neighbours(module: Module) -> Iterator[Module]:
    package = module.package
    parent = module.name if module.is_init else module.name.rpartition(".")[0]
    names = [name for name in package.paths if name.rpartition(".")[0] == parent][:_MOST_NEIGHBOURS]
    return filter(None, map(package.module, (*names, parent, package.name)))

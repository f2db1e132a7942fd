"""Whether a file names a module of its own package by a relative path."""

import ast
import os
from collections.abc import Iterator
from typing import NamedTuple

from assertlint.paths.layout import SOURCE_FOLDERS, is_regular, project_folder
from assertlint.paths.project import Package
from assertlint.paths.strays import CONTAINERS, is_left_out_of_names
from assertlint.program.model import Module, Program, query
from assertlint.program.surface import package_top, packaging_text, why_loaded_alone

_MOST_NEIGHBOURS = 8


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
    if not (own.siblings or own.parents) and why_loaded_alone(module.top):
        return False  # a script has no package to be relative to
    if not own.absolute and _may_have_another_name(package_top(module)):
        return True
    # Many projects allow only siblings to be relative, so those say nothing about a parent.
    is_telling = own.parents or own.absolute or (own.siblings and level == 1)
    if not is_telling and own.siblings and _allows_parents(module.program, module.package):
        return True
    seen = [own] if is_telling else [_own_imports(other) for other in _neighbours(module)]
    if absolute := sum(each.absolute for each in seen):
        return sum(each.parents + each.siblings for each in seen if level == 1 or each.parents) > absolute
    return any(map(any, [own, *seen]))


@query
def _may_have_another_name(top: Module) -> bool:
    """Whether the folder above the package may be part of its name, or its own folder may not be."""
    root, project = top.package.root, project_folder(top.path)
    above = os.path.dirname(root)
    if is_regular(above) or top.package.name in CONTAINERS:
        return True
    is_on_the_path = above == project or os.path.basename(above) in SOURCE_FOLDERS
    return bool(project and (not is_on_the_path or is_left_out_of_names(root, project, packaging_text(top))))


@query
def _own_imports(module: Module) -> _OwnImports:
    statements = [step.node for step in module.top.body.steps if isinstance(step.node, ast.ImportFrom)]
    levels = [each.level for each in statements if each.level or module.package.holds(each.module or "")]
    return _OwnImports(levels.count(1), sum(level > 1 for level in levels), levels.count(0))


@query
def _allows_parents(program: Program, package: Package) -> bool:
    deepest = sorted(program.modules_of(package), key=lambda path: (-path.count(os.sep), path))[:_MOST_NEIGHBOURS]
    found = [_own_imports(program.module_at(path)) for path in deepest]
    return sum(each.parents for each in found) > sum(each.absolute for each in found)


def _neighbours(module: Module) -> Iterator[Module]:
    program, package, parent = module.program, module.package, module.anchor
    names = [
        name for name in map(package.module_name, program.modules_of(package)) if name.rpartition(".")[0] == parent
    ]
    return filter(
        None, (program.module_in(package, name) for name in (*names[:_MOST_NEIGHBOURS], parent, package.name))
    )

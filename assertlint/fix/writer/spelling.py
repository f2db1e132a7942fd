"""Whether a file names a module of its own package by a relative path."""

import os
import re

from assertlint.index.index import cached
from assertlint.index.module import Module
from assertlint.paths.import_root import CONTAINERS
from assertlint.paths.layout import SOURCE_FOLDERS, is_regular, project_folder

_FROM = re.compile(r"\nfrom (\.*)([\w.]*) import")
_MOST_NEIGHBOURS = 12


@cached
def spelling(module: Module, origin: str) -> str:
    """`origin` as this file would write it."""
    if module.package.standalone or not module.package.holds(origin):
        return origin
    target, folder = module.package.without_namespace(origin).split("."), module.anchor.split(".")
    shared = sum(folder[:depth] == target[:depth] for depth in range(1, len(folder) + 1))
    level = len(folder) - shared + 1
    return "." * level + ".".join(target[shared:]) if _is_relative(module, level) else origin


def _is_relative(module: Module, level: int) -> bool:
    own = _levels(module)
    if not any(own) and (module.stem == "__main__" or "__main__" in module.text):
        return False  # a script has no package to be relative to
    if all(own) and _may_have_another_name(module):
        return True
    folder = os.path.dirname(module.path) + os.sep
    nearby = sorted(module.package.files, key=lambda path: not path.startswith(folder))[:_MOST_NEIGHBOURS]
    for modules in ([module], map(module.index.module_at, nearby)):
        seen = [dots for other in modules for dots in _levels(other)]
        # Many projects allow only siblings to be relative, so those alone say nothing about a parent.
        if level > 1 and max(seen, default=0) <= 1:
            seen = [dots for dots in seen if not dots]
        if seen:
            return 2 * seen.count(0) < len(seen)
    return any(own)


def _may_have_another_name(module: Module) -> bool:
    """Whether the folder above the package may be part of its name, or its own folder may not be."""
    above, project = os.path.dirname(module.package.root), project_folder(module.path)
    is_on_the_path = not project or above == project or os.path.basename(above) in SOURCE_FOLDERS
    return is_regular(above) or module.package.name in CONTAINERS or not is_on_the_path


@cached
def _levels(module: Module) -> list[int]:
    """The number of dots in each of its imports from its own package."""
    return [len(dots) for dots, name in _FROM.findall(module.text) if dots or module.package.holds(name)]

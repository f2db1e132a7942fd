"""Whether a file names a module of its own package by a relative path."""

import os
import re
from collections import Counter

from assertlint.index.index import cached
from assertlint.index.module import Module
from assertlint.paths.import_root import CONTAINERS
from assertlint.paths.layout import SOURCE_FOLDERS, is_regular, project_folder

_FROM = re.compile(r"\nfrom (\.*)([\w.]*) import")
_MOST_NEIGHBOURS = 12
_ABSOLUTE, _SIBLING, _PARENT = range(3)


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
    seen = _own_imports(module)
    if not (seen[_SIBLING] or seen[_PARENT]) and "__main__" in (module.stem, *re.findall("__main__", module.text)):
        return False  # a script has no package to be relative to
    if not seen[_ABSOLUTE] and _may_have_another_name(module):
        return True
    # Many projects allow only siblings to be relative, so those say nothing about a parent.
    if not (seen[_ABSOLUTE] or seen[_PARENT] or (seen[_SIBLING] and level == 1)):
        seen = seen + _imports_nearby(module)
    if level > 1 and seen[_ABSOLUTE] and not seen[_PARENT]:
        return False
    return seen[_SIBLING] + seen[_PARENT] > seen[_ABSOLUTE]


def _may_have_another_name(module: Module) -> bool:
    """Whether the folder above the package may be part of its name, or its own folder may not be."""
    above, project = os.path.dirname(module.package.root), project_folder(module.path)
    is_on_the_path = not project or above == project or os.path.basename(above) in SOURCE_FOLDERS
    return is_regular(above) or module.package.name in CONTAINERS or not is_on_the_path


@cached
def _own_imports(module: Module) -> Counter[int]:
    found = _FROM.findall(module.text)
    return Counter(min(len(dots), _PARENT) for dots, name in found if dots or module.package.holds(name))


def _imports_nearby(module: Module) -> Counter[int]:
    folder = os.path.dirname(module.path) + os.sep
    paths = sorted(module.package.files, key=lambda path: not path.startswith(folder))[:_MOST_NEIGHBOURS]
    return sum((_own_imports(module.index.module_at(path)) for path in paths if path != module.path), Counter())

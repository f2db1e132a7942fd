"""What a package is as a whole: an application or a library, and its entry points."""

import os
import re

from assertlint.facts.package import Package, per_package, read_neighbour
from assertlint.paths.layout import project_folder
from assertlint.program.scope import Scope

_PACKAGING_FILES = ("pyproject.toml", "setup.cfg", "setup.py")


@per_package
def entry_points(package: Package) -> frozenset[Scope]:
    """What the packaging files name as `module:object`. They spell it alike, and setup.py may not be run."""
    folder = project_folder(os.path.join(package.root, "__init__.py"))
    if package.standalone or folder is None:
        return frozenset()
    text = b"".join(read_neighbour(os.path.join(folder, name)) for name in _PACKAGING_FILES).decode(errors="replace")
    named = re.findall(r"""=\s*["']?([\w.]+):([\w.]+)""", text)
    return frozenset(filter(None, (package.lookup(f"{module}.{name}") for module, name in named)))


@per_package
def is_application(package: Package) -> bool:
    """It is there to be run, and its top module offers nothing to import."""
    is_run = f"{package.name}.__main__" in package.paths or any(
        scope.kind == "function" for scope in entry_points(package)
    )
    return is_run and not offers_names(package)


@per_package
def offers_names(package: Package) -> bool:
    """Whether the top module gathers a public API."""
    if not (top := package.module(package.name)):
        return False
    own = [origin for origin in (*top.imports.values(), *top.star_imports) if origin.startswith(package.name + ".")]
    offered = [*own, *top.top.members, *(top.dunder_all or ())]
    return any(not re.search(r"(?:^|\.)(?:_\w*|main|version|VERSION)$", name) for name in offered) or bool(
        top.star_imports
    )

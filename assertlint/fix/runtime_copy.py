"""What it takes to give a package its own copy of the runtime. Nothing here writes or prints."""

import ast
import os
import re
import sys
from collections.abc import Iterator
from typing import NamedTuple

from assertlint.findings import FileError
from assertlint.fix.records import PlannedFile
from assertlint.fix.runtime_upgrade import current_runtime, upgraded
from assertlint.paths.gitignore import unignored_paths
from assertlint.paths.layout import package_files, package_root
from assertlint.paths.read import read_bytes
from assertlint.paths.relative import relative
from assertlint.settings.edit import with_setting
from assertlint.settings.files import LARGEST_CONFIGURATION, lookup, parse_toml
from assertlint.settings.load import settings_for
from assertlint.settings.model import COPY_NAME, Settings
from assertlint.sources.importname import import_name
from assertlint.sources.read import decode
from assertlint.sources.syntax import parse

_OTHER_MODULE_SUFFIXES = (".so", ".pyd", ".pyx")


class RuntimeCopy(NamedTuple):
    module: str  # the name that the copy is imported by
    copy: PlannedFile
    pyproject: PlannedFile | None  # None: `runtime-module` stays with the other package that it names


def plan_runtime_copy(folder: str, pyproject: str) -> RuntimeCopy:
    """Both paths are absolute. Raises FileError if a file must not be written."""
    settings = settings_for(pyproject)
    old = read_bytes(pyproject, LARGEST_CONFIGURATION) if os.path.lexists(pyproject) else None
    module = _module_name(folder, str(lookup(parse_toml(pyproject, old or b""), "project", "name") or ""))
    copy = _plan_copy(folder, module, settings.max_file_size)
    if settings.runtime_module == module or not _is_set_for_another_package(settings, folder):
        new = with_setting(pyproject, old or b"", "runtime-module", module)
        return RuntimeCopy(module, copy, PlannedFile(pyproject, old, new))
    if folder != (top := package_root(folder)):
        name = os.path.basename(top or "")
        raise FileError(folder, f"is inside the package `{name}`; a second package keeps its runtime in its top folder")
    return RuntimeCopy(module, copy, None)


def _module_name(folder: str, distribution: str) -> str:
    if not os.path.isdir(folder):
        raise FileError(folder, "is not a folder; name your package's folder, such as src/mypkg")
    parts = import_name(folder, distribution)
    if not parts:
        if os.path.isfile(os.path.join(folder, "__init__.py")):
            raise FileError(folder, "cannot be imported: its name is not a Python identifier")
        inside = [os.path.dirname(path) for path in package_files(folder) if os.path.basename(path) == "__init__.py"]
        if inside:
            raise FileError(folder, f"is not a package; did you mean `assertlint init {relative(min(inside))}`?")
    return ".".join([*parts, COPY_NAME])


def _plan_copy(folder: str, module: str, max_size: int) -> PlannedFile:
    """The file alone, without the setting. Raises FileError if its name is taken, or it holds other code."""
    refuse_if_name_is_taken(folder, module, max_size)
    path = os.path.join(folder, f"{COPY_NAME}.py")
    if not os.path.lexists(path):
        return PlannedFile(path, None, current_runtime())
    old = read_bytes(path, max_size)
    if (new := upgraded(path, old)) is None:
        raise FileError(path, "differs from the runtime, so nothing was changed; to replace it, delete it first")
    return PlannedFile(path, old, new)


def _is_set_for_another_package(settings: Settings, folder: str) -> bool:
    own = package_root(folder)
    if not (settings.runtime_is_chosen and own):
        return False
    *packages, name = settings.runtime_module.split(".")
    ending = "".join(os.sep + package for package in packages)
    homes = [
        path
        for path in {settings.root, *unignored_paths(settings.root)}
        if path.endswith(ending) and os.path.isfile(os.path.join(path, f"{name}.py"))
    ]
    return bool(homes) and own not in map(package_root, homes)


def refuse_if_name_is_taken(folder: str, module: str, max_size: int) -> None:
    """Importing a submodule sets the package's attribute of that name, over whatever it held."""
    for entry in os.scandir(folder):
        is_module = entry.name.startswith(f"{COPY_NAME}.") and entry.name.endswith(_OTHER_MODULE_SUFFIXES)
        if is_module or (entry.name == COPY_NAME and entry.is_dir()):
            raise FileError(entry.path, f"has the name that {COPY_NAME}.py needs; nothing was changed")
    path = os.path.join(folder, "__init__.py")
    if not os.path.isfile(path):
        return
    data = read_bytes(path, max_size)
    clash = f"`{COPY_NAME}`, which the runtime would replace; rename it first"
    if COPY_NAME.encode() in data and (rows := list(_rows_that_bind(_tree(path, data), module))):
        raise FileError(path, f"line {min(rows)} binds {clash}")
    # A star import brings a private name only if `__all__` lists it.
    for other in package_files(folder) if re.search(rb"import\s*\*", data) else ():
        if other != path and _exports(other):
            raise FileError(other, f"exports {clash}")


def _tree(path: str, data: bytes) -> ast.Module:
    return parse(decode(path, data).code, path)


def _exports(path: str) -> bool:
    data = read_bytes(path, sys.maxsize) if os.path.isfile(path) else b""
    if COPY_NAME.encode() not in data or b"__all__" not in data:
        return False
    return any(
        any(isinstance(node, ast.Name) and node.id == "__all__" for node in nodes)
        and any(isinstance(node, ast.Constant) and node.value == COPY_NAME for node in nodes)
        for nodes in (list(ast.walk(statement)) for statement in _tree(path, data).body)
    )


def _rows_that_bind(tree: ast.Module, module: str) -> Iterator[int]:
    """Where a package's `__init__.py` gives the name to anything but the copy itself."""
    yield from (node.lineno for node in ast.walk(tree) if isinstance(node, ast.Global) and COPY_NAME in node.names)
    package = module.rpartition(".")[0]
    pending: list[ast.AST] = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = ""
            if isinstance(node, ast.ImportFrom):
                prefix = ".".join(filter(None, [package * node.level, node.module])) + "."
            for alias in node.names:
                if (alias.asname or alias.name.partition(".")[0]) == COPY_NAME and prefix + alias.name != module:
                    yield node.lineno
            continue
        is_stored = isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
        if getattr(node, "id" if is_stored else "name", None) == COPY_NAME:
            yield getattr(node, "lineno", 1)
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.Lambda):
            pending += ast.iter_child_nodes(node)

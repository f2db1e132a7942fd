"""What it takes to give a package its own copy of the runtime. Nothing here writes or prints."""

import os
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


class RuntimeCopy(NamedTuple):
    module: str  # the name that the copy is imported by
    copy: PlannedFile
    pyproject: PlannedFile | None  # None: `runtime-module` stays with the other package that it names


def plan_runtime_copy(folder: str, pyproject: str) -> RuntimeCopy:
    """Both paths are absolute. Raises FileError if a file must not be written."""
    settings = settings_for(pyproject)
    old = read_bytes(pyproject, LARGEST_CONFIGURATION) if os.path.lexists(pyproject) else None
    module = _module_name(folder, str(lookup(parse_toml(pyproject, old or b""), "project", "name") or ""))
    copy = _plan_copy(folder, settings.max_file_size)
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


def _plan_copy(folder: str, max_size: int) -> PlannedFile:
    """The file alone, without the setting. Raises FileError if it holds other code."""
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

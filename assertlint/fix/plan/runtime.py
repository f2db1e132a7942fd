"""Which runtime a file's fixes use, and whether the file may import it at all."""

import os
from contextlib import suppress
from typing import NamedTuple

from assertlint.findings import FileError
from assertlint.fix.plan.names import closes_cycle, loaded_with
from assertlint.fix.plan.shipping import why_not_shipped
from assertlint.paths.layout import project_folder
from assertlint.program.model import Module, Program, query
from assertlint.program.surface import (
    imports_at_top,
    lister_of,
    needs_its_package,
    package_top,
    walker_of,
    why_it_may_have_another_name,
    why_loaded_alone,
    why_source_is_taken,
)
from assertlint.settings.files import PYPROJECT, lookup, parse_toml
from assertlint.settings.model import COPY_NAME, Settings
from assertlint.sources.importname import import_name

_BUILD_SCRIPTS = ("setup.py", "hatch_build.py", "pdm_build.py")


class Runtime(NamedTuple):
    module: str  # its dotted name
    obstacle: str  # why the file must not import it; empty if it may


def runtime_of(module: Module, settings: Settings) -> Runtime:
    """`runtime-module` if that lies in the file's own top package, else that package's copy, else the setting."""
    found = _runtime_of(module, settings.runtime_module, settings.runtime_is_chosen)
    if settings.converts and found.module == settings.runtime_module and not settings.runtime_is_chosen:
        lack = "it is in no package" if module.package.standalone else f"its package cannot take a {COPY_NAME}.py"
        return Runtime(found.module, found.obstacle or f"{lack}, and so has no runtime")
    return found


@query
def _runtime_of(module: Module, configured: str, is_chosen: bool) -> Runtime:
    top = package_top(module)
    name = configured if _is_own(module, configured) else _copy_in(module) or configured
    if name == configured and not is_chosen and top.is_init and top.top.bindings(COPY_NAME):
        return Runtime(name, f"its package has another use for the name `{COPY_NAME}`, and so has no runtime")
    if name == configured and not is_chosen and (walk := why_no_new_module(module.program, module.package.root)):
        return Runtime(name, walk)
    # Importing a module runs the `__init__.py` of each package around it.
    subpackage = module.package.without_namespace(name).rpartition(".")[0]
    if "." in subpackage and not f"{module.name}.".startswith(f"{subpackage}.") and closes_cycle(module, name):
        return Runtime(name, f"importing {name} would close a cycle")
    return Runtime(_with_its_namespace(module, name), why_not_import(module, name))


def why_no_new_module(program: Program, folder: str) -> str:
    """Why a folder must not be given a copy of the runtime. Empty if it may."""
    walker = walker_of(program, folder)
    return f"{walker.brief} goes through the package's modules, and would meet a new {COPY_NAME}.py" if walker else ""


def _with_its_namespace(module: Module, name: str) -> str:
    """The file's own imports are the best evidence of the namespace packages that another lies in."""
    package = module.program.package_named(name, module)
    for imported in imports_at_top(module) if package else ():
        if package and package.holds(imported) and (short := package.without_namespace(imported)) != imported:
            return imported.removesuffix(short) + package.without_namespace(name)
    return name


def is_runtime(module: Module, settings: Settings) -> bool:
    return module.is_runtime_copy or module.package.without_namespace(settings.runtime_module) == module.name


@query
def why_not_import(module: Module, origin: str) -> str:
    """Why a new import of `origin` could fail in this file, or change what it does. Empty if it is shown not to."""
    if any(module.mentions("globals", lambda text, _, end: text.startswith("().clear(", end))):
        return "it clears its own names, as `%reset` does"
    reason = _why_not_own(module, origin) if _is_own(module, origin) else _why_not_foreign(module, origin)
    if reason := reason or why_source_is_taken(module):
        return reason
    lister = None if origin == module.name else lister_of(module)
    return f"{lister.brief} goes through its names, and would meet a new one" if lister else ""


def _why_not_own(module: Module, origin: str) -> str:
    package, imports = module.package, imports_at_top(module)
    # A copy that imports the package by its name still finds it, but a relative import would lead elsewhere.
    if any(map(package.holds, imports)):
        reason = why_it_may_have_another_name(module) if needs_its_package(module) else ""
    else:
        reason = why_loaded_alone(module.top)
    inside = package.without_namespace(origin)
    if (
        reason
        or inside == module.name
        or inside in (package.without_namespace(each).rpartition(".")[0] for each in imports)
    ):
        return reason
    found = module.program.module_in(package, origin)
    return why_not_shipped(module, found.path if found else os.path.join(package.root, *inside.split(".")[1:]) + ".py")


def _why_not_foreign(module: Module, origin: str) -> str:
    package = module.program.package_named(origin, module)
    first = origin.partition(".")[0]
    if any(package.holds(name) if package else name.partition(".")[0] == first for name in imports_at_top(module)):
        return ""
    if package or origin.endswith(f".{COPY_NAME}"):
        return f"it does not import `{package.name if package else first}` at its top, and has no runtime of its own"
    if "\n# /// script" in module.text:
        return "it declares its own dependencies"
    return "it runs before anything is installed" if _is_part_of_the_build(module) else ""


def _is_own(module: Module, origin: str) -> bool:
    """Of two packages with one name, it is the one that has the module."""
    program, package = module.program, module.package
    if package.standalone or not package.holds(origin):
        return origin == module.name
    namesakes = (each for each in program.project.packages_holding(origin) if each is not package)
    is_elsewhere = any(program.module_in(each, origin) for each in namesakes)
    return not is_elsewhere or bool(program.module_in(package, origin)) or _copy_in(module) == origin


def _copy_in(module: Module) -> str:
    """The dotted name of the copy at the top of its package, which may be only a buffer. Empty if there is none."""
    program, root = module.program, module.package.root
    path = os.path.join(root, f"{COPY_NAME}.py")
    return _name_of_copy(program.module_at(path)) if not module.package.standalone and program.text_of(path) else ""


@query
def _name_of_copy(copy: Module) -> str:
    if not copy.is_runtime_copy:
        return ""
    path, distribution = os.path.join(project_folder(copy.path) or "", PYPROJECT), ""
    with suppress(FileError):  # reported when the settings are read
        table = parse_toml(path, copy.program.text_of(path).encode())
        distribution = str(lookup(table, "project", "name") or "")
    parts = import_name(copy.package.root, distribution)
    return ".".join([*parts, COPY_NAME]) if parts else ""


def _is_part_of_the_build(module: Module) -> bool:
    program, folder = module.program, project_folder(module.path)
    if os.path.basename(module.path) in _BUILD_SCRIPTS and module.package.standalone:
        return True
    paths = (os.path.join(folder, name) for name in _BUILD_SCRIPTS if folder)
    return any(module.name in loaded_with(program.module_at(path)) for path in paths if program.text_of(path))

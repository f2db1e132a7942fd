"""Which runtime a file's fixes import, and the copy that its package may need for that."""

import ast
import os
import re
from contextlib import suppress
from typing import NamedTuple

from assertlint.findings import Evidence, FileError, Place
from assertlint.fix.records import PlannedFile
from assertlint.index.index import Index, cached
from assertlint.index.module import Module
from assertlint.index.texts import read_neighbour
from assertlint.paths.layout import project_folder
from assertlint.settings.files import PYPROJECT, lookup, parse_toml
from assertlint.settings.model import BUNDLED_RUNTIME, COPY_NAME, Settings

_INSTALL_REQUIRES = re.compile(r"install_requires *=(?: *\[(?:[^\[\]]|\[\w[\w,]*\])*|.*(?:\n[ \t].*)*)")
_NAMES_US = re.compile(r"(?i)(?<![\w.-])assertlint(?![\w.-])")
_OTHER_MODULE_SUFFIXES = (".so", ".pyd", ".pyx")


class Runtime(NamedTuple):
    module: str  # its dotted name
    obstacle: Evidence | None = None  # why there is none to import
    created: tuple[PlannedFile, ...] = ()


def is_runtime(module: Module, settings: Settings) -> bool:
    return _is_copy(module) or module.package.without_namespace(settings.runtime_module) == module.name


def _is_copy(module: Module) -> bool:
    return module.stem == COPY_NAME and "\ndef throw_unless(" in module.text and "InvalidValueError" in module.text


def runtime_of(module: Module, settings: Settings) -> Runtime:
    chosen = settings.runtime_module if settings.runtime_is_chosen else ""
    runtime = _runtime_of(module, chosen)
    if runtime.created and not settings.adds_files:
        return _lacking(module, f"its package has no {os.path.basename(runtime.created[0].path)}")
    return runtime._replace(module=_with_its_namespace(module, runtime.module))


@cached
def _with_its_namespace(module: Module, name: str) -> str:
    """A package that never names itself may lie in a namespace package that only its users spell."""
    index = module.index
    package = index.package_named(name, module)
    if not package or package.without_namespace(name) != name:
        return name
    namespace = _namespace_in(index, package.root, package.name)
    return namespace + name if package.holds(namespace + name) else name


@cached
def _namespace_in(index: Index, root: str, name: str) -> str:
    pattern = re.compile(rf"\n(?:from|import) ([\w.]*?)(?<![\w]){re.escape(name)}\b")
    paths = [*index.project.packages[root].files, *index.importers(root)]
    found = (pattern.search("\n" + index.text_of(path)) for path in paths)
    return next((match[1] for match in found if match and not match[1].startswith(".")), "")


@cached
def _runtime_of(module: Module, chosen: str) -> Runtime:
    package, index = module.package, module.index
    if chosen and package.holds(chosen) and not package.standalone:
        stem = os.path.join(package.root, *package.without_namespace(chosen).split(".")[1:])
        if index.module_named(chosen, module) or index.text_of(f"{stem}.py") or os.path.lexists(stem):
            return Runtime(chosen)
        return _new_copy(module, chosen, f"{stem}.py")
    path = os.path.join(package.root, f"{COPY_NAME}.py")
    name = "" if package.standalone else _name_of_copy(index, package.root)
    if name and _is_copy(index.module_at(path)):
        return Runtime(name)
    # A package must not come to depend on another one of the project for its runtime.
    if chosen and not (name and index.package_named(chosen, module)):
        return Runtime(chosen)
    if not chosen and (_is_bare_text(module) or _depends_on_assertlint(module)):
        return Runtime(BUNDLED_RUNTIME)
    return _new_copy(module, name, path) if name else _lacking(module, "it is in no package")


def _lacking(module: Module, clause: str) -> Runtime:
    return Runtime("", Evidence("import", f"{clause}, and so there is no runtime to import", Place(module.path, 1, 1)))


def _new_copy(module: Module, name: str, path: str) -> Runtime:
    # Planned once for the package, from any one of its modules.
    near = module.index.module_at(next(iter(module.package.files), module.path))
    found = _planned_copy(near, name, path)
    return found or _lacking(module, f"its package has another use for the name `{name.rpartition('.')[2]}`")


@cached
def _planned_copy(near: Module, name: str, path: str) -> Runtime | None:
    # Every run imports this module, and few come this far.
    from assertlint.fix.grounds.listings import folder_listing
    from assertlint.fix.runtime_upgrade import current_runtime

    folder = os.path.dirname(path)
    # Another of libcst's workers may have written the same copy since the files were read.
    is_taken = os.path.lexists(path) and read_neighbour(path) != current_runtime()
    if is_taken or not os.path.isdir(folder) or (name.endswith(COPY_NAME) and name_clash(near, folder)):
        return None
    if listing := folder_listing(near, folder):
        return Runtime("", listing)
    return Runtime(name, created=(PlannedFile(path, None, current_runtime()),))


def name_clash(near: Module, folder: str) -> FileError | None:
    """Importing a submodule sets the package's attribute of that name, over whatever it held."""
    for entry in os.scandir(folder):
        is_module = entry.name.startswith(f"{COPY_NAME}.") and entry.name.endswith(_OTHER_MODULE_SUFFIXES)
        if is_module or (entry.name == COPY_NAME and entry.is_dir()):
            return FileError(entry.path, f"has the name that {COPY_NAME}.py needs; nothing was changed")
    init = near.index.module_at(os.path.join(folder, "__init__.py"))
    clash = f"`{COPY_NAME}`, which the runtime would replace; rename it first"
    bindings = init.top.bindings.get(COPY_NAME, [])
    sites = [
        bound.site for bound in bindings if init.package.without_namespace(bound.origin) != f"{init.name}.{COPY_NAME}"
    ]
    if sites := [*sites, *(site for site in init.sites("global", ast.Global) if COPY_NAME in site.node.names)]:
        return FileError(init.path, f"line {sites[0].place.row} binds {clash}")
    # A star import brings a private name only if `__all__` lists it.
    for path in near.index.files_with(COPY_NAME, init) if "*" in init.top.bindings else ():
        if path != init.path and re.search(rf"""__all__[^\])]*["']{COPY_NAME}["']""", near.index.text_of(path)):
            return FileError(path, f"exports {clash}")
    return None


@cached
def _name_of_copy(index: Index, root: str) -> str:
    """As the project's own imports would spell it. Empty if the folder cannot be imported."""
    from assertlint.sources.importname import import_name

    folder = project_folder(os.path.join(root, "__init__.py")) or root
    parts = import_name(root, str(lookup(_pyproject(index, folder), "project", "name") or ""))
    return ".".join([*parts, COPY_NAME]) if parts else ""


def _is_bare_text(module: Module) -> bool:
    return module.package.standalone and not module.index.project.is_marked and not os.path.exists(module.path)


def _depends_on_assertlint(module: Module) -> bool:
    """At run time. A tool for development is not installed with the project."""
    index, imported = module.index, f"\nfrom {BUNDLED_RUNTIME} import "
    if imported in module.text or index.package_named(BUNDLED_RUNTIME, module):
        return True
    folder = project_folder(module.path)
    return folder is not None and _is_required_in(index, folder)


@cached
def _is_required_in(index: Index, folder: str) -> bool:
    document = _pyproject(index, folder)
    lists = [lookup(document, "project", "dependencies"), lookup(document, "tool", "poetry", "dependencies")]
    for name in ("setup.py", "setup.cfg"):
        lists += _INSTALL_REQUIRES.findall(index.text_of(os.path.join(folder, name)))
    return any(_NAMES_US.search(str(listed)) for listed in lists)


@cached
def _pyproject(index: Index, folder: str) -> object:
    path = os.path.join(folder, PYPROJECT)
    with suppress(FileError):  # reported when the settings are read
        return parse_toml(path, index.texts.of(path))
    return {}

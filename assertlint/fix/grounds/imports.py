"""Whether a new import could fail in a file, or change what the program does."""

import ast
import os
import re
import sys

from assertlint.findings import Evidence, Place
from assertlint.fix.grounds.listings import against_import, build_listing, name_listing, place_in, renaming
from assertlint.index.index import Index, cached
from assertlint.index.module import Module
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import DEFINITIONS, own_nodes
from assertlint.paths.layout import is_regular
from assertlint.sources.project import Package

_STARTS_A_PROGRAM = re.compile(r"""\nif .*["']__main__["']|\n[^\s#].*\bsys\.argv\b""")
_DOES_WORK = re.compile(r"\n(?:(?:for|if|with) .*:\n +)?(\w+)\(")
_SUFFIX = re.compile(r"""\.py["']""")
_STEM = re.compile(r"""\b(\w+)(?:[/"', )]+__init__)?$""")
_TAKES_A_FILE = re.compile(
    r"exec(?:file)?\(|run_path|from_file_location|load_source|FileLoader|copy(?:2|file)?\(|write\w*\(|\.executable"
)
_IMPORT = re.compile(r"\n[ \t]*(?:from|import) (\w+)\b(?!\.)")


def why_not_import(site: Site[ast.AST], origin: str) -> Evidence | None:
    """What speaks against a new import of the module `origin` for this site. Its sentence is a clause."""
    return _of_module(site.module, origin) or _source_taken(site.scope)


def _of_the_file(module: Module, clause: str) -> Evidence:
    return Evidence("import", clause, Place(module.path, 1, 1))


@cached
def _of_module(module: Module, origin: str) -> Evidence | None:
    index, package, imported = module.index, module.package, _imports_at_top(module)
    if package.without_namespace(origin) == module.name:
        return None
    if "globals().clear(" in module.text:
        return _of_the_file(module, "it clears its own names, as `%reset` does")
    theirs, first = index.package_named(origin, module), origin.partition(".")[0]
    is_at_hand = any(theirs.holds(name) if theirs else name.partition(".")[0] == first for name in imported)
    if theirs is package:
        found = None if is_at_hand else _may_run_alone(module) or renaming(index, package.name)
        found = found or _second_home(module) or (None if origin in imported else build_listing(module, origin))
        return found or name_listing(module)
    if not is_at_hand and (theirs or origin.endswith("_checks")):
        return _of_the_file(module, f"it does not import `{theirs.name if theirs else first}` at its top")
    setup = index.text_of(os.path.join(os.path.dirname(module.path), "setup.py")) if package.standalone else ""
    if not is_at_hand and ("\n# /// script" in module.text or module.stem in ("setup", *_IMPORT.findall("\n" + setup))):
        return _of_the_file(module, "it runs without the project's dependencies")
    return name_listing(module)


@cached
def _imports_at_top(module: Module) -> frozenset[str]:
    """The modules that it imports without a condition, before it has done anything that they may depend on."""
    names: set[str] = set()
    for site in module.top.sites:
        node = site.node
        if isinstance(node, ast.Import | ast.ImportFrom) and not site.parent:
            names.update(
                [alias.name for alias in node.names] if isinstance(node, ast.Import) else [module.absolute(node)]
            )
        elif isinstance(node, DEFINITIONS) or any(
            isinstance(part, ast.Call | ast.Subscript) for part in own_nodes(node)
        ):
            break
    return frozenset(names)


@cached
def _may_run_alone(module: Module) -> Evidence | None:
    """For a file that does not import its own package."""
    index, text, folder = module.index, module.text, os.path.dirname(module.path)
    if (start := _STARTS_A_PROGRAM.search(text)) or module.stem == "__main__":
        return against_import("starts a program", place_in(module.path, text, start.start() if start else 0))
    beside = index.project.modules.get(folder, [])
    if place := _loaded_by_name(index, module.package).get(module.stem) or _imported_by_scripts(index, folder).get(
        module.stem
    ):
        return against_import("may load or copy it without its package", place)
    stems = {os.path.basename(path)[:-3] for path in beside}
    if siblings := (_imports_at_top(module) & stems) - {module.stem, *sys.stdlib_module_names}:
        return _of_the_file(module, f"it imports its neighbour `{min(siblings)}` without their package")
    calls = _DOES_WORK.finditer(module.masked)
    work = next((call for call in calls if call[1] == "print" or module.top.definitions(call[1])), None)
    is_in_data = "__init__" not in stems and is_regular(module.package.root)
    if module.is_init or not (work or is_in_data) or _is_imported(module):
        return None
    if work:
        return against_import(
            "does work as a script does, and nothing imports the file", place_in(module.path, text, work.start())
        )
    return _of_the_file(module, "nothing imports it, and its folder has no `__init__.py`")


def _is_imported(module: Module) -> bool:
    stem, package = re.escape(module.stem), re.escape(module.name.rpartition(".")[0])
    through_package = re.compile(rf"\.{stem}\b|from (?:\.+|[\w.]*{package}) import (?:\([^)]*|.*)\b{stem}\b")
    others = (path for path in module.index.files_with(module.stem, module) if path != module.path)
    return any(through_package.search(module.index.text_of(path)) for path in others)


@cached
def _loaded_by_name(index: Index, package: Package) -> dict[str, Place]:
    """The modules that code which runs or copies files names, and those that are imported after a change of path."""
    loose = (path for other in index.project.packages.values() if not is_regular(other.root) for path in other.files)
    found, files = {}, index.texts.group(f"loaders of {package.root}", [*package.files, *loose])
    for path in files.containing(b".py"):
        text = index.text_of(path)
        ends = [suffix.start() for suffix in _SUFFIX.finditer(text)]
        for end in ends if ends and _TAKES_A_FILE.search(text) else ():
            if stem := _STEM.search(text, max(end - 80, 0), end):
                found[stem[1]] = place_in(path, text, end)
    return _bare_imports(index, files.containing(b"sys.path")) | found


@cached
def _imported_by_scripts(index: Index, folder: str) -> dict[str, Place]:
    """A module may be named after the library that it wraps, so only a script's folder counts as on the path."""
    paths = index.project.modules.get(folder, [])
    return _bare_imports(index, [path for path in paths if b"__main__" in index.texts.of(path)])


def _bare_imports(index: Index, paths: list[str]) -> dict[str, Place]:
    found = {}
    for path in paths:
        for name in _IMPORT.finditer(text := "\n" + index.text_of(path)):
            if name[1] not in sys.stdlib_module_names and not any(
                not package.standalone for package in index.project.packages_holding(name[1])
            ):
                found[name[1]] = place_in(path, text, name.start())
    return found


def _second_home(module: Module) -> Evidence | None:
    for link, target in module.index.project.links.items():
        if f"{module.path}{os.sep}".startswith(target + os.sep) and len(target) > len(module.package.root):
            return _of_the_file(module, f"the link {os.path.basename(link)} gives it a second home")
    return None


@cached
def _source_taken(scope: Scope) -> Evidence | None:
    """Code that is sent elsewhere as text leaves its file's imports behind."""
    if not scope.parent:
        return None
    index, decorators = scope.index, [name.rpartition(".")[2] for name in scope.decorators]
    for path in index.texts.in_package(scope.module.package).containing(b"getsource"):
        module = index.module_at(path)
        if (
            scope.function
            and not scope.owner
            and (found := re.search(rf"{scope.name}(?<=[(.]{scope.name})[,)]", module.text))
        ):
            return against_import(
                f"may take the source of `{scope.name}`", place_in(path, module.text[1:], found.start())
            )
        if any(span.name in decorators and "getsource" in module.text[span.start : span.end] for span in module.spans):
            return against_import(f"takes the source of `{scope.name}`", scope.module.place(scope.decorator_list[0]))
    return _source_taken(scope.parent)

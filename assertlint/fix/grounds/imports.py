"""Whether a new import could fail in a file, or change what the program does."""

import ast
import os
import re
import sys

from assertlint.findings import Evidence, Place
from assertlint.fix.expectations.reach import package_of
from assertlint.fix.grounds.libraries import handings
from assertlint.fix.grounds.listings import build_listing, name_listing, renaming
from assertlint.index.index import cached
from assertlint.index.module import Module
from assertlint.index.names import resolve
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import DEFINITIONS, dotted, last_name, own_nodes, walk
from assertlint.paths.layout import is_regular

_BUILD_SCRIPTS = ("setup.py", "hatch_build.py", "pdm_build.py")
_ACTING = (ast.Call, ast.Subscript)
_TAKES_A_FILE = re.compile(
    r"\b(?:exec|execfile|run_path|spec_from_file_location|load_source|SourceFileLoader|copy|copy2|copyfile"
    r"|write\w*)\(|\bsys\.executable\b"
)


def why_not_import(site: Site[ast.AST], origin: str) -> Evidence | None:
    """What speaks against a new import of the module `origin` for this site. Its sentence is a clause."""
    return _of_module(site.module, origin) or _source_taken(site.scope)


def _ground(clause: str, place: Place) -> Evidence:
    return Evidence("import", clause, place)


@cached
def _of_module(module: Module, origin: str) -> Evidence | None:
    package, start = module.package, Place(module.path, 1, 1)
    if package.without_namespace(origin) == module.name:
        return None
    if "globals().clear(" in module.text:
        return _ground("it clears its own names, as `%reset` does", start)
    theirs, first = module.index.package_named(origin, module), origin.partition(".")[0]
    imported = imports_at_top(module)
    is_at_hand = any(theirs.holds(name) if theirs else name.partition(".")[0] == first for name in imported)
    if theirs is package:
        found = None if is_at_hand else _may_run_alone(module) or renaming(package_of(module))
        found = found or _second_home(module) or (None if origin in imported else build_listing(module, origin))
    elif is_at_hand:
        found = None
    elif theirs or origin.endswith("_checks"):
        found = _ground(f"it does not import `{theirs.name if theirs else first}` at its top", start)
    elif "\n# /// script" in module.text:
        found = _ground("it declares its own dependencies", start)
    else:
        found = _ground("it runs before anything is installed", start) if _is_part_of_the_build(module) else None
    return found or name_listing(module)


@cached
def imports_at_top(module: Module) -> frozenset[str]:
    """The modules that it imports without a condition, before it has done anything that they may depend on."""
    names: set[str] = set()
    for site in module.top.sites:
        if isinstance(site.node, ast.Import) and not site.parent:
            names.update(alias.name for alias in site.node.names)
        elif isinstance(site.node, ast.ImportFrom) and not site.parent:
            names.add(module.absolute(site.node))
        elif isinstance(site.node, DEFINITIONS) or any(isinstance(node, _ACTING) for node in own_nodes(site.node)):
            break
    return frozenset(names)


@cached
def _may_run_alone(module: Module) -> Evidence | None:
    """For a file that does not import its own package."""
    if module.stem == "__main__":
        return _ground("it starts a program", Place(module.path, 1, 1))
    for site in module.top.sites:
        is_guard = isinstance(site.node, ast.If) and "__main__" in module.lines[site.node.lineno]
        if is_guard or ("argv" in module.text and "sys.argv" in map(dotted, own_nodes(site.node))):
            return _ground(f"{site.place.brief} starts a program", site.place)
    if place := _named_as_a_file(module):
        return _ground(f"{place.brief} may load or copy it without its package", place)
    folder, start = os.path.dirname(module.path), Place(module.path, 1, 1)
    beside = {os.path.basename(path)[:-3] for path in module.index.project.modules.get(folder, ())}
    if siblings := (imports_at_top(module) & beside) - {module.stem, *sys.stdlib_module_names}:
        return _ground(f"it imports its neighbour `{min(siblings)}` without their package", start)
    work = next((site for site in module.top.sites if _does_work(site)), None)
    is_in_data = "__init__" not in beside and is_regular(module.package.root)
    if module.is_init or not (work or is_in_data) or _is_imported(module):
        return None
    if work:
        return _ground(f"nothing imports it, and {work.place.brief} does work as a script does", work.place)
    return _ground("nothing imports it, and its folder has no `__init__.py`", start)


def _does_work(site: Site[ast.AST]) -> bool:
    """Whether a statement at the top prints, or calls a function of the file for its effect."""
    if not isinstance(site.node, ast.Expr):
        return False
    called = (dotted(node.func) for node in walk(site.node) if isinstance(node, ast.Call))
    return any(name == "print" or site.scope.definitions(name) for name in called)


def _is_imported(module: Module) -> bool:
    stem, package = re.escape(module.stem), re.escape(module.name.rpartition(".")[0])
    through_package = re.compile(rf"\.{stem}\b|from (?:\.+|[\w.]*{package}) import (?:\([^)]*|.*)\b{stem}\b")
    others = (path for path in module.index.files_with(module.stem, module) if path != module.path)
    return any(through_package.search(module.index.text_of(path)) for path in others)


def _named_as_a_file(module: Module) -> Place | None:
    """A string with its file name in code that runs or copies files, or an import of it without its package."""
    index, stem, folder = module.index, re.escape(module.stem), os.path.basename(os.path.dirname(module.path))
    file = rf"""{re.escape(folder)}[/"', )]+__init__""" if module.is_init else rf"""["'/]{stem}"""
    as_file = re.compile(rf"""{file}\.py["']""")
    bare_import = re.compile(rf"(?m)^[ \t]*(?:from {stem} import|import {stem}\b(?!\.))")
    for path in index.texts.in_product().holding(module.stem):
        text = index.text_of(path)
        found = as_file.search(text) if ".py" in text and _TAKES_A_FILE.search(text) else None
        # A module may be named after the library that it wraps, so only a script's folder counts as on the path.
        is_script = os.path.dirname(path) == os.path.dirname(module.path) and "__main__" in text
        if not found and not module.is_init and path != module.path and (is_script or "sys.path" in text):
            found = bare_import.search(text)
        if found:
            return Place(path, text.count("\n", 0, found.end()) + 1, 1)
    return None


def _second_home(module: Module) -> Evidence | None:
    for link, target in module.index.project.links.items():
        if f"{module.path}{os.sep}".startswith(target + os.sep) and len(target) > len(module.package.root):
            return _ground(f"the link {os.path.basename(link)} gives it a second home", Place(module.path, 1, 1))
    return None


def _is_part_of_the_build(module: Module) -> bool:
    if not module.package.standalone:
        return False
    scripts = [os.path.join(os.path.dirname(module.path), name) for name in _BUILD_SCRIPTS]
    return module.path in scripts or any(
        module.name in imports_at_top(module.index.module_at(path)) for path in scripts
    )


@cached
def _source_taken(scope: Scope) -> Evidence | None:
    """Code that is sent elsewhere as text leaves its file's imports behind."""
    if not _takes_source(package_of(scope.module)):
        return None
    for definition in scope.outwards():
        if not definition.parent:
            break
        takers = [(definition.parent, node) for node in definition.decorator_list]
        takers += [(given.mention.site.scope, given.call) for given in handings(definition)]
        for user, node in takers:
            called = node.func if isinstance(node, ast.Call) else node
            own = resolve(user, called)
            if last_name(called).startswith("getsource") or (isinstance(own, Scope) and _sends_source(own)):
                place = user.module.place(node)
                return _ground(f"{place.brief} takes the source of `{definition.name}`", place)
    return None


@cached
def _takes_source(near: Module) -> bool:
    return any(near.index.files_with(word, near) for word in ("getsource", "getsourcelines"))


def _sends_source(function: Scope) -> bool:
    return function.kind == "function" and bool(re.search(r"getsource(?:lines)?\(", function.text))

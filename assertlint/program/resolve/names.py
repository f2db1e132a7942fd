"""Which scope a name belongs to, which module an import means, and what a module offers."""

import ast
import os

from assertlint.program.model import Module, Scope, query
from assertlint.summary.bindings import Binding
from assertlint.summary.search import anywhere, maybe_filled
from assertlint.summary.syntax import walk

_FEW = 3  # modules, which are quicker read than searched


def home_of(scope: Scope, name: str) -> Scope:
    """The scope whose variable a name is. That is the module for a name that nothing binds."""
    for outer in scope.outwards():
        if outer.parent and (outer is scope or outer.kind == "function"):
            body = outer.body
            if name in body.signature:
                return outer
            if any(each.how == "set" for each in body.bindings.get(name, ())):
                if name not in body.shared:
                    return outer
                if isinstance(body.shared[name], ast.Global):
                    break
    return scope.module.top


@query
def shared_bindings(home: Scope, name: str) -> list[tuple[Scope, Binding]]:
    """What inner functions give a variable: through `global` or `nonlocal`, or by filling it."""
    if home.kind == "class" or (home.parent and not home.body.definitions):
        return []
    keyword = "nonlocal" if home.parent else "global"
    declaring = home.module.steps_with(keyword, anywhere, home)
    filling = home.module.steps_with(name, maybe_filled, home)
    inner = dict.fromkeys(scope for scope, _, _ in (*declaring, *filling) if scope is not home)
    return [(scope, each) for scope in inner for each in scope.bindings(name) if home_of(scope, name) is home]


def imported(importer: Module, name: str) -> Module | None:
    """The project's module with an absolute name."""
    program, folder = importer.program, os.path.dirname(importer.path)
    program.note_module(name)
    package = program.package_named(name, importer)
    # A test's fixture may have the name of a library.
    is_in_reach = package and (package.files or program.project.is_test(importer.path))
    if package and is_in_reach and (module := program.module_in(package, name)):
        return module
    # A script's own folder is on its path.
    own = importer.package
    if not own.standalone and os.path.join(folder, "__init__.py") not in program.project.modules.get(folder, ()):
        beside = program.module_in(own, f"{importer.name.rpartition('.')[0]}.{name}")
        return beside if beside is not importer else None
    return None


@query
def star_imports(module: Module) -> list[tuple[ast.ImportFrom, Module | None]]:
    """Each with its module, if that is the project's."""
    statements = [each.step.node for each in module.top.bindings("*")]
    return [(each, imported(module, module.absolute(each))) for each in statements if isinstance(each, ast.ImportFrom)]


@query
def _starred(module: Module) -> dict[str, int]:
    """The paths of the modules that it star-imports, each with its position."""
    return {found.path: number for number, (_, found) in enumerate(star_imports(module)) if found}


@query
def _relays(module: Module) -> list[Module]:
    """The modules that it star-imports and that have star imports themselves."""
    return _starred_binding(module, "*")


def _starred_binding(importer: Module, name: str) -> list[Module]:
    """The star-imported modules that bind a name, the last first, as that one wins."""
    program, positions = importer.program, _starred(importer)
    # A search covers only what is tied to the importer, and a test or a notebook ties nothing.
    is_searched = len(positions) > _FEW and importer.path.endswith(".py") and not program.project.is_test(importer.path)
    paths = positions.keys() & program.modules_holding(name, importer) if is_searched else positions
    modules = map(program.module_at, sorted(paths, key=positions.__getitem__, reverse=True))
    return [each for each in modules if each.top.bindings(name)]


def starred_home(module: Module, name: str) -> Module | None:
    """The module whose name a star import brings in."""
    if not star_imports(module):
        return None
    relays = _relays(module)
    if len(relays) > _FEW:
        home = _relayed(module, name)
    else:  # many modules may import one relay, and so share its answer
        further = (_relayed(relay, name) for relay in relays if _is_starred(relay, name))
        home = _offering(module, name) or next(filter(None, further), None)
    return None if home is None or _takes_from(home, name, module) else home


def _takes_from(importer: Module, name: str, package: Module) -> bool:
    """As `from . import name` does, which a star import then brings back to the package."""
    statements = (each.step.node for each in importer.top.bindings(name))
    return package.is_init and all(
        isinstance(each, ast.ImportFrom) and imported(importer, importer.absolute(each)) is package
        for each in statements
    )


@query
def _relayed(first: Module, name: str) -> Module | None:
    pending, seen = [first], {first}
    for module in pending:
        if found := _offering(module, name):
            return found
        new = [relay for relay in _relays(module) if relay not in seen and _is_starred(relay, name)]
        pending += new
        seen.update(new)
    return None


def _offering(importer: Module, name: str) -> Module | None:
    return next((each for each in _starred_binding(importer, name) if _is_starred(each, name)), None)


def _is_starred(module: Module, name: str) -> bool:
    """Whether `import *` may take a name from a module."""
    listed = dunder_all(module)
    return name in listed or "*" in listed if listed else not name.startswith("_")


@query
def dunder_all(module: Module) -> frozenset[str]:
    """The names in `__all__`, with `*` if part of it is computed. It is empty for a module that lists none."""
    nodes = [node for each in module.top.bindings("__all__") if each.value for node in walk(each.value)]
    names = {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
    is_computed = any(isinstance(node, ast.Name | ast.Attribute) for node in nodes)
    return frozenset(names | {"*"} if names and is_computed else names)


@query
def imported_packages(module: Module) -> frozenset[str]:
    """The first names of the modules that its top imports."""
    names: set[str] = set()
    module.note_word_at_top("import")
    for step in module.top.local_body.steps:
        if isinstance(node := step.node, ast.Import | ast.ImportFrom):
            module.note_row(node.lineno)
            names.update(
                [module.absolute(node)] if isinstance(node, ast.ImportFrom) else (each.name for each in node.names)
            )
    return frozenset(name.partition(".")[0] for name in names)

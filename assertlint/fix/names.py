"""The names that new code may use at a site, and the imports that bind them."""

import ast
import os

from assertlint.fix.model import Import, UnfixableError
from assertlint.index.bindings import Binding
from assertlint.index.index import cached
from assertlint.index.module import Module
from assertlint.index.names import home_of, lookup, resolve
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import last_name, leaves
from assertlint.settings.model import BUNDLED_RUNTIME

_SCOPED = (ast.For, ast.AsyncFor, ast.match_case)  # what they bind is sure to have a value only in their body


class Names:
    """Collects the imports that one fix needs. Its methods raise UnfixableError where no name will do."""

    def __init__(self, site: Site[ast.AST]) -> None:
        self.site = site
        self.module = site.module
        self.imports: set[Import] = set()

    def builtin(self, name: str) -> str:
        return self.imported("builtins", name) if is_rebound(self.site, name) else name

    def imported(self, origin: str, name: str) -> str:
        """How to spell a name of another module: as it is at hand, or else through a new import."""
        if self.module.package.without_namespace(origin) == self.module.name:
            return self._own(name)
        if spelled := self._at_hand(origin, name):
            return spelled
        bound = f"_{name}" if origin == "builtins" or _star_import_clashes(self.module, origin, name) else name
        while is_local(self.site, bound) or _is_taken(self.module, bound):
            bound = f"{bound}_" if bound.startswith("_") else f"_{bound}"
        self.imports.add(Import(origin, name, bound))
        return bound

    def whole_module(self, origin: str, bound: str) -> str:
        """For `import origin`, or `import origin as bound`."""
        home = home_of(self.site.scope, bound)
        for binding in home.bindings.get(bound, ()) if home else ():
            is_import = isinstance(binding.site.node, ast.Import) and self._is_usable(bound, binding)
            if is_import and any(alias.name == origin for alias in getattr(binding.site.node, "names", ())):
                return bound
        if is_local(self.site, bound) or _is_taken(self.module, bound) or closes_cycle(self.module, origin):
            raise UnfixableError(f"{origin} cannot be imported here as `{bound}`")
        self.imports.add(Import(origin, "", bound))
        return bound

    def _own(self, name: str) -> str:
        definitions = self.module.top.definitions(name)
        in_time = definitions and (self.site.scope.kind == "function" or definitions[-1].row < self.site.place.row)
        if not in_time or is_local(self.site, name):
            raise UnfixableError(f"`{name}` would have to be imported from this very module")
        return name

    def _at_hand(self, origin: str, name: str) -> str:
        for scope in self.site.scope.outwards():
            for bound, binding, spelled in _imports_giving(scope, origin, name):
                if self._is_usable(bound, binding):
                    return spelled
        return ""

    def _is_usable(self, bound: str, binding: Binding) -> bool:
        """Whether an import has surely run by the site, and its name means nothing else there."""
        home = binding.site.scope
        if home_of(self.site.scope, bound) is not home or any(other.how != "import" for other in home.bindings[bound]):
            return False
        if home is self.site.scope:
            return binding.site.precedes(self.site)
        is_above = binding.site.place.row < self.site.place.row
        return is_above and not binding.site.parent and not _is_declared_global(self.module, bound)


@cached
def _imports_giving(scope: Scope, origin: str, name: str) -> list[tuple[str, Binding, str]]:
    """The imports of that name, and then those of its module. With each, the name it binds and how to go on."""
    short = scope.module.package.without_namespace
    # A helper that was imported before the package had its copy still does its job.
    wanted = (f"{short(origin)}.{name}", f"{BUNDLED_RUNTIME}.{name}" if "_checks" in origin else "")
    direct, through_module = [], []
    for bound, bindings in scope.bindings.items():
        for binding in bindings:
            if binding.how != "import" or bound == "*":
                continue
            if short(binding.origin) in wanted or _reexports(scope.module, binding.origin, origin, name):
                direct.append((bound, binding, bound))
            elif short(binding.origin) == short(origin):
                through_module.append((bound, binding, f"{bound}.{name}"))
    return direct + through_module


def _reexports(module: Module, imported: str, origin: str, name: str) -> bool:
    definition = imported.endswith(f".{name}") and lookup(module, imported)
    return bool(definition) and definition is lookup(module, f"{origin}.{name}")


def is_local(site: Site[ast.AST], name: str) -> bool:
    home = home_of(site.scope, name)
    return bool(home and home.parent)


def is_rebound(site: Site[ast.AST], name: str) -> bool:
    """Whether a built-in's name means something else at the site."""
    module = site.module
    return bool(home_of(site.scope, name)) or _is_declared_global(module, name) or _comes_by_star(module, name)


def is_bound(site: Site[ast.AST], name: str) -> bool:
    """Whether a variable of the site's own scope has a value on every path to it."""
    if is_ever_unbound(site.scope, name):
        return False
    return name in site.scope.signature or any(_reaches(binder, site) for binder in _binders(site.scope, name))


@cached
def is_ever_unbound(scope: Scope, name: str) -> bool:
    return any(binding.how in ("delete", "except") for binding in scope.bindings.get(name, ()))


@cached
def _binders(scope: Scope, name: str) -> list[Site[ast.AST]]:
    """The first statement of each block that binds a name, as an `if` or a `try` does if all its branches do."""
    bindings = scope.bindings.get(name, ())
    pending = [binding.site for binding in bindings if _always_binds(binding)]
    first: dict[int, Site[ast.AST]] = {}
    scoped = []
    for site in pending:
        if isinstance(site.node, _SCOPED):
            scoped.append(site)
            continue
        first[id(site.block)] = min(site, first.get(id(site.block), site), key=lambda binder: binder.number)
        parent = site.parent.parent if site.parent and isinstance(site.parent.node, ast.ExceptHandler) else site.parent
        if parent and isinstance(node := parent.node, ast.If | ast.Try):
            others = [node.orelse] if isinstance(node, ast.If) else [handler.body for handler in node.handlers]
            if all(block and (id(block) in first or leaves(block)) for block in [node.body, *others]):
                pending.append(parent)
    return [*first.values(), *scoped]


def _always_binds(binding: Binding) -> bool:
    """A `:=` may be skipped."""
    return isinstance(binding.site.node, ast.Assign | ast.AnnAssign) or binding.how not in ("assign", "global")


def _reaches(binder: Site[ast.AST], site: Site[ast.AST]) -> bool:
    if isinstance(binder.node, _SCOPED):
        return any(outer.block is binder.node.body for outer in site.outwards())
    return binder.precedes(site)


@cached
def _is_declared_global(module: Module, name: str) -> bool:
    return "global " in module.text and any(name in site.node.names for site in module.sites("global", ast.Global))


@cached
def _comes_by_star(module: Module, name: str) -> bool:
    pending = [module]
    for current in pending:
        if current is not module and current.holds(name) and name in current.top.bindings:
            return True
        for binding in current.top.bindings.get("*", ()) if "*" in current.text else ():
            source = module.index.module_named(binding.origin, current)
            if source and source not in pending and (source.holds(name) or "import *" in source.text):
                pending.append(source)
    return False


@cached
def _is_taken(module: Module, name: str) -> bool:
    """Whether the top of the module binds a name, or its code reads one that comes from elsewhere."""
    if not module.holds(name):
        return False
    if name in module.top.bindings or _is_declared_global(module, name):
        return True
    reads = (mention for mention in module.mentions(name) if isinstance(mention.node, ast.Name))
    return any(not home_of(mention.site.scope, name) for mention in reads)


@cached
def _star_import_clashes(module: Module, origin: str, name: str) -> bool:
    """Whether a `*` could replace a new name here, or carry it over the package's own namesake elsewhere."""
    stars, meant = module.top.bindings.get("*", []), lookup(module, f"{origin}.{name}")
    if stars and resolve(module.top, ast.Name(name)) not in (None, meant):
        return True
    # A new import goes below only those that come before the first definition and the first check.
    code = [scope.row for scope in module.top.children[:1]] + module.rows_with("assert")[:1]
    if any(star.site.place.row >= min(code, default=0) for star in stars):
        return True
    star = f"{module.stem} import *".encode(errors="replace")
    if not any(star in module.index.texts.of(path) for path in module.index.files_with(module.stem, module)):
        return False
    others = map(module.index.module_at, module.index.files_with(name, module))
    defining = (other for other in others if f"\ndef {name}(" in other.text or f"\nclass {name}" in other.text)
    return not all(other.top.definitions(name) in ([], [meant]) or other.stem == "_checks" for other in defining)


@cached
def closes_cycle(module: Module, origin: str) -> bool:
    """Whether importing `origin` at the top of `module` could lead back to `module`."""
    first = module.index.module_named(origin, module)
    if first is None or first is module:
        return False
    return module in _loaded_with(first, os.path.dirname(module.path))


@cached
def _loaded_with(first: Module, folder: str) -> set[Module]:
    """The modules that importing one may load, while the packages around `folder` are being loaded."""
    pending, seen = [first], {first}
    for module in pending:
        parent = module.name.rpartition(".")[0]
        around = module.index.module_named(parent, module)
        is_loading = around and f"{folder}{os.sep}".startswith(os.path.dirname(around.path) + os.sep)
        new = {*_imported_by(module), *([around] if around and not is_loading else [])} - seen
        seen |= new
        pending += new
    return seen


@cached
def _imported_by(module: Module) -> list[Module]:
    names = []
    for site in module.top.sites:
        if isinstance(site.node, ast.Import | ast.ImportFrom):
            if any(is_true and last_name(test) == "TYPE_CHECKING" for test, is_true in site.branches()):
                continue
            prefix = f"{module.absolute(site.node)}." if isinstance(site.node, ast.ImportFrom) else ""
            for alias in site.node.names:
                is_module = not prefix or module.index.module_named(prefix + alias.name, module)
                names.append(prefix + alias.name if is_module else prefix[:-1])
    return [found for name in dict.fromkeys(names) if (found := module.index.module_named(name, module))]

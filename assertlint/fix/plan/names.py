"""The names that new code may use at a site, and the imports that bind them."""

import ast
from collections import Counter
from collections.abc import Iterable

from assertlint.fix.plan.model import Import, UnfixableError
from assertlint.program.model import Module, Scope, Site, query
from assertlint.program.resolve import dunder_all, imported, lookup_absolute, lookup_in, star_imports, starred_home
from assertlint.settings.model import BUNDLED_RUNTIME
from assertlint.summary.search import anywhere, maybe_defined
from assertlint.summary.syntax import walk


def bindings(nodes: Iterable[ast.AST]) -> Counter[str]:
    """How often the nodes bind each name."""
    names: list[str] = []
    for node in nodes:
        if isinstance(node, ast.Name):
            names += [] if isinstance(node.ctx, ast.Load) else [node.id]
        elif isinstance(node, ast.arg):
            names.append(node.arg)
        elif isinstance(node, ast.alias):
            names.append(node.asname or node.name.partition(".")[0])
        elif isinstance(name := getattr(node, "name", None) or getattr(node, "rest", None), str):
            names.append(name)
    return Counter(names)


@query
def nodes_of(scope: Scope) -> list[ast.AST]:
    return walk(scope.node)


@query
def bindings_in(scope: Scope) -> Counter[str]:
    return bindings(nodes_of(scope))


@query
def _chosen_names(top: Scope) -> dict[tuple[str, str], str]:
    """By origin and name. The fixes of one module fill it, so that they share an import."""
    return {}


def origin_of(module: Module, statement: ast.ImportFrom) -> str:
    """The absolute name of the module that a statement imports from, without any namespace package."""
    return module.package.without_namespace(module.absolute(statement))


@query
def _top_imports(top: Scope) -> list[ast.ImportFrom]:
    return [statement for statement in getattr(top.node, "body", ()) if isinstance(statement, ast.ImportFrom)]


@query
def _top_names(top: Scope) -> set[str]:
    """What the module binds outside its functions and classes, imports aside."""
    names = {
        name for name, every in top.body.bindings.items() if any(not isinstance(each.node, ast.alias) for each in every)
    }
    declaring = (step.node for _, step, _ in top.module.steps_with("global"))
    return names | {name for node in declaring if isinstance(node, ast.Global) for name in node.names}


def is_rebound(site: Site[ast.stmt], name: str) -> bool:
    """Whether a built-in's name means something else at the site."""
    top = site.module.top
    return (
        bool(top.bindings(name) or starred_home(site.module, name)) or name in _top_names(top) or is_local(site, name)
    )


def is_local(site: Site[ast.stmt], name: str) -> bool:
    scopes = [scope for scope in site.scope.outwards() if scope.kind == "function" or scope is site.scope]
    return any(name in bindings_in(scope) for scope in scopes if scope.parent)


class Names:
    """Collects the imports that one fix needs."""

    def __init__(self, site: Site[ast.stmt]) -> None:
        self.site = site
        self.module = site.module
        self.imports: set[Import] = set()

    def builtin(self, name: str) -> str:
        return self.imported("builtins", name) if is_rebound(self.site, name) else name

    def imported(self, origin: str, name: str) -> str:
        if self.module.package.without_namespace(origin) == self.module.name:
            return self._own(name)
        bound = self._existing(origin, name)
        if bound is None:
            bound = self.free(origin, name)
            self.imports.add(Import(origin, name, bound))
        return bound

    def whole_module(self, origin: str, bound: str) -> str:
        """For `import origin`, or `import origin as bound`."""
        aliases = [each.node for each in self.module.top.bindings(bound) if not each.step.blocks]
        if is_local(self.site, bound) or origin not in (getattr(each, "name", "") for each in aliases):
            if _is_used(self.module, bound) or closes_cycle(self.module, origin):
                raise UnfixableError(f"{origin} cannot be imported here as `{bound}`")
            self.imports.add(Import(origin, "", bound))
        return bound

    def free(self, origin: str, name: str) -> str:
        """`name`, or an alias if the module has another use for it."""
        chosen = _chosen_names(self.module.top)
        if (origin, name) not in chosen:
            bound = f"_{name}" if origin == "builtins" or self._star_import_clashes(origin, name) else name
            while _is_used(self.module, bound):
                bound = f"{bound}_" if bound.startswith("_") else f"_{bound}"
            chosen[origin, name] = bound
        return chosen[origin, name]

    def _own(self, name: str) -> str:
        definition = next(reversed(self.module.top.definitions(name)), None)
        in_time = definition and (self.site.scope.kind == "function" or definition.row < self.site.node.lineno)
        if not in_time or is_local(self.site, name):
            raise UnfixableError(f"`{name}` would have to be imported from this very module")
        return name

    def _existing(self, origin: str, name: str) -> str | None:
        # A helper imported before `init` ran still does its job.
        origins = {self.module.package.without_namespace(origin), BUNDLED_RUNTIME}
        for statement in _top_imports(self.module.top):
            for alias in statement.names:
                bound = alias.asname or alias.name
                if alias.name != name or statement.lineno >= self.site.node.lineno:
                    continue
                means_it = origin_of(self.module, statement) in origins or self._reexports(bound, origin, name)
                if means_it and bound not in _top_names(self.module.top) and not is_local(self.site, bound):
                    return bound
        return None

    def _reexports(self, bound: str, origin: str, name: str) -> bool:
        definitions = [each for each in lookup_absolute(self.module, f"{origin}.{name}") if isinstance(each, Scope)]
        return any(each in lookup_in(self.module.top, (bound,)) for each in definitions)

    def _star_import_clashes(self, origin: str, name: str) -> bool:
        """Whether a star import could overwrite our name here, or carry it over the package's own elsewhere."""
        module = self.module
        ours = module.package.without_namespace(origin)
        if any(
            other.name != ours
            for other in _defining(module.program.representative(module), name)
            if other.package is module.package
        ):
            return bool(star_imports(module)) or not dunder_all(module)
        # Our import goes below the stars that come before the first definition and the first check.
        rows = (
            [scope.row for scope in module.top.children[:1]] + module.summary.rows_with("assert", anywhere)[:1]
            if foreign_star_rows(module.top)
            else []
        )
        return any(star >= min([*rows, self.site.node.lineno]) for star in foreign_star_rows(self.module.top))


@query
def foreign_star_rows(top: Scope) -> list[int]:
    """The rows of the star imports whose names cannot be read."""
    return [
        star.lineno
        for star, source in star_imports(top.module)
        if not source or source.package is not top.module.package
    ]


@query
def _defining(first: Module, name: str) -> list[Module]:
    modules = map(first.program.module_at, first.program.modules_holding(name, first))
    return [each for each in modules if any(each.steps_with(name, maybe_defined)) and each.top.definitions(name)]


def _is_used(module: Module, name: str) -> bool:
    if name not in module.text:
        return False
    mentions = (each.node for each in module.mentions(name))
    is_named = any(isinstance(node, ast.Name | ast.alias) for node in mentions) or name in dunder_all(module)
    return is_named or name in bindings(walk(module.tree))


def closes_cycle(module: Module, origin: str) -> bool:
    """Whether importing `origin` at the top of `module` could lead back to `module`."""
    first = imported(module, origin)
    return first is not None and first is not module and module.name in loaded_with(first)


@query
def loaded_with(first: Module) -> set[str]:
    """The names of the modules that importing one may load. The top package is already being loaded by then."""
    pending = [first]
    seen = {first}
    loaded: set[str] = set()
    for module in pending:
        parent = module.name.rpartition(".")[0]
        names = [parent] * ("." in parent or module.package is not first.package)
        for step in module.top.body.steps:
            if isinstance(node := step.node, ast.ImportFrom):
                names += [module.absolute(node), *(f"{module.absolute(node)}.{alias.name}" for alias in node.names)]
            elif isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
        new = {found for name in names if (found := imported(module, name))} - seen
        loaded.update(map(first.package.without_namespace, names), (each.name for each in new))
        seen |= new
        pending += new
    return loaded

"""The names that new code may use at a site, and the imports that bind them."""

import ast
import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice

from assertlint.fix.plan.model import Import, UnfixableError
from assertlint.program.module import Module
from assertlint.program.scope import Scope, per_scope
from assertlint.program.site import Site
from assertlint.settings.model import BUNDLED_RUNTIME
from assertlint.summary.syntax import DEFINITIONS, statements, walk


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


@per_scope
def nodes_of(scope: Scope) -> list[ast.AST]:
    return walk(scope.node)


@per_scope
def bindings_in(scope: Scope) -> Counter[str]:
    return bindings(nodes_of(scope))


@per_scope
def _answers(top: Scope) -> dict[object, object]:
    return {}


def origin_of(module: Module, statement: ast.ImportFrom) -> str:
    """The absolute name of the module that a statement imports from, without any namespace package."""
    if not statement.level:
        return module.package.without_namespace(statement.module or "")
    parts = module.name.split(".")
    kept = parts[: max(len(parts) - statement.level + module.is_init, 0)]
    return ".".join([*kept, statement.module] if statement.module else kept)


@per_scope
def _top_imports(top: Scope) -> list[ast.ImportFrom]:
    return [statement for statement in getattr(top.node, "body", ()) if isinstance(statement, ast.ImportFrom)]


@per_scope
def _top_names(top: Scope) -> set[str]:
    """What the module binds outside its functions and classes, imports aside."""
    pending, names = [top.node], set(top.members)
    for node in pending:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.Name) and not isinstance(child.ctx, ast.Load):
                names.add(child.id)
            elif not isinstance(child, DEFINITIONS) and (isinstance(child, ast.stmt) or not _is_value(node, child)):
                pending.append(child)
    declared = re.findall(r"global[ \t]+([\w, ]+)", top.module.masked)
    return names | set(re.findall(r"\w+", " ".join(declared)))


def _is_value(parent: ast.AST, child: ast.AST) -> bool:
    return getattr(parent, "value", None) is child


def is_rebound(site: Site[ast.stmt], name: str) -> bool:
    """Whether a built-in's name means something else at the site."""
    return name in site.module.imports or name in _top_names(site.module.top) or _is_local(site, name)


def _is_local(site: Site[ast.stmt], name: str) -> bool:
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

    def free(self, origin: str, name: str) -> str:
        """`name`, or an alias if the module has another use for it."""
        answers = _answers(self.module.top)
        if (origin, name) not in answers:
            bound = f"_{name}" if origin == "builtins" or self._star_import_clashes(origin, name) else name
            while _is_used(self.module, bound):
                bound = f"{bound}_" if bound.startswith("_") else f"_{bound}"
            answers[origin, name] = bound
        return str(answers[origin, name])

    def _own(self, name: str) -> str:
        definition = self.module.top.members.get(name)
        in_time = definition and (self.site.scope.kind == "function" or definition.row < self.site.node.lineno)
        if not in_time or _is_local(self.site, name):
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
                if means_it and bound not in _top_names(self.module.top) and not _is_local(self.site, bound):
                    return bound
        return None

    def _reexports(self, bound: str, origin: str, name: str) -> bool:
        definition = self.module.package.lookup(f"{origin}.{name}")
        return definition is not None and self.module.package.lookup_in(self.module, [bound]) is definition

    def _star_import_clashes(self, origin: str, name: str) -> bool:
        """Whether a star import could overwrite our name here, or carry it over the package's own elsewhere."""
        package = self.module.package
        defining = [package.module_at(path) for path in package.paths_mentioning(name)]
        ours = package.without_namespace(origin)
        if any(name in other.top.members and other.name != ours for other in defining):
            return bool(self.module.star_imports) or self.module.dunder_all is None
        # Our import goes below the stars that come before the first definition and the first check.
        rows = [scope.row for scope in self.module.top.children[:1]]
        rows += map(self.module.row_at, islice(self.module.mentions("assert"), 1))
        return any(star >= min([*rows, self.site.node.lineno]) for star in foreign_star_rows(self.module.top))


@per_scope
def foreign_star_rows(top: Scope) -> list[int]:
    """The rows of the star imports whose names cannot be read."""
    module = top.module
    stars = (node for node, _ in statements(top.node, nested=False)) if module.star_imports else ()
    return [
        star.lineno
        for star in stars
        if isinstance(star, ast.ImportFrom) and star.names[0].name == "*"
        if module.package.module(origin_of(module, star)) is None
    ]


def _is_used(module: Module, name: str) -> bool:
    # The text counts as well as the code, for f-strings and `__all__`, so long as it is no attribute.
    if name not in module.text:
        return False
    if any(module.masked[offset - 1] != "." for offset in module.mentions(name)):
        return True
    return re.search(rf"""[{{("']{name}\b""", module.text) is not None and name in {
        *(module.dunder_all or ()),
        *(node.id for node in nodes_of(module.top) if isinstance(node, ast.Name)),
    }


def closes_cycle(module: Module, origin: str) -> bool:
    """Whether importing `origin` at the top of `module` could lead back to `module`."""
    package = module.package
    key = (closes_cycle, origin)
    if key not in package.memo:
        package.memo[key] = _imported_by(module, package.without_namespace(origin))
    return module.name in package.memo[key] and module.name != package.without_namespace(origin)


def _imported_by(module: Module, origin: str) -> set[str]:
    """The modules that importing `origin` may load. The top package is already being loaded by then."""
    package = module.package
    pending, seen = [origin], set()
    while pending:
        name = pending.pop()
        parent = name.rpartition(".")[0]
        if name in seen or not name.startswith(package.name):
            continue
        seen.add(name)
        loaded = package.module(name)
        if "." in parent or loaded is None:
            pending.append(parent)
        if loaded:
            pending += [*loaded.imports.values(), *loaded.star_imports]
            pending += re.findall(r"\bimport[ \t]+(\w+\.[\w.]+)", loaded.masked)
    return seen

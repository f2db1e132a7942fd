"""How a site can name a class, helper or value that another place names."""

import ast
from contextlib import suppress

from assertlint.fix.grounds.imports import why_not_import
from assertlint.fix.habits.callees import Callee, callee_of, is_builtin, name_of
from assertlint.fix.model import UnfixableError
from assertlint.fix.names import Names, closes_cycle, is_bound
from assertlint.index.names import ancestry, home_of, resolve
from assertlint.index.scope import CONSTRUCTORS, Scope
from assertlint.index.site import Site
from assertlint.index.syntax import dotted, walk


def is_at_hand(site: Site[ast.AST], name: str) -> bool:
    """Whether a variable of any scope surely has a value by the time the site runs."""
    home = home_of(site.scope, name)
    if home is site.scope:
        return is_bound(site, name)
    if not home:
        return bool(resolve(site.scope, ast.Name(name)))  # by a `*`
    definition = next(scope.site for scope in site.scope.outwards() if scope.parent is home)
    is_set_later = site.scope.function and not home.parent and any(not at.site.parent for at in home.bindings[name])
    return bool(is_set_later or (definition and is_bound(definition, name)))


def names_in(code: ast.AST) -> list[ast.expr]:
    """The whole dotted names that it reads."""
    nodes = walk(code)
    inner = {node.value for node in nodes if isinstance(node, ast.Attribute)}
    return [node for node in nodes if isinstance(node, ast.expr) and node not in inner and dotted(node)]


def is_variable(scope: Scope, node: ast.expr) -> bool:
    """Whether a dotted name starts with a function's own variable, which no import can give."""
    root = dotted(node).partition(".")[0]
    home = home_of(scope, root)
    if not (home and home.parent):
        return False
    return root in home.signature or any(binding.how != "import" for binding in home.bindings[root])


def spelled(names: Names, theirs: Scope, node: ast.expr) -> str:
    """What the dotted name `node` means in `theirs`, as the site can write it. Raises UnfixableError."""
    site, written = names.site, dotted(node)
    root, dot, rest = written.partition(".")
    meant = callee_of(theirs, node)
    if meant and is_builtin(meant):
        return names.builtin(name_of(meant))
    if callee_of(site.scope, node) == meant and _is_the_same(site, theirs, node, meant):
        return written
    home = home_of(theirs, root)
    for binding in home.bindings.get(root, ()) if home and not is_variable(theirs, node) else ():
        origin, _, name = binding.origin.rpartition(".")
        is_optional = binding.site.parent and not isinstance(meant, Scope)  # as under `try`
        with suppress(UnfixableError):
            if isinstance(binding.site.node, ast.ImportFrom) and not is_optional:
                return _imported(names, origin, name) + dot + rest
            if isinstance(binding.site.node, ast.Import) and not is_optional and not isinstance(meant, Scope):
                whole = next(alias.name for alias in binding.site.node.names if root in _bound_by(alias))
                return _whole_module(names, whole, root) + dot + rest
    if isinstance(meant, Scope) and meant.parent is meant.module.top and not meant.name.startswith("_"):
        return _imported(names, meant.module.name, meant.name)
    raise UnfixableError(f"`{written}` is not known here")


def _is_the_same(site: Site[ast.AST], theirs: Scope, node: ast.expr, meant: Callee | None) -> bool:
    root = dotted(node).partition(".")[0]
    if not is_at_hand(site, root):
        return False
    ours, other = site.scope.method, theirs.method
    if not (other and root == other.receiver):
        return bool(meant) or is_variable(site.scope, node)
    if not (ours and ours.owner and root == ours.receiver and home_of(site.scope, root) is ours):
        return False
    field = ".".join(dotted(node).split(".")[:2])
    is_set = ours.name not in CONSTRUCTORS or field == root or resolve(ours, node) or is_bound(site, field)
    return bool(is_set) and (isinstance(meant, Scope) or other.owner in ancestry(ours.owner))


def _bound_by(alias: ast.alias) -> tuple[str | None, str]:
    return alias.asname, alias.name.partition(".")[0]


def _imported(names: Names, origin: str, name: str) -> str:
    trial, module = Names(names.site), names.module
    bound = trial.imported(origin, name)
    source = f"{origin}.{name}" if module.index.module_named(f"{origin}.{name}", module) else origin
    if trial.imports and (module.index.module_named(source, module) is module or closes_cycle(module, source)):
        raise UnfixableError(f"importing {origin} here would close an import cycle")
    return _allowed(names, trial, origin, bound)


def _whole_module(names: Names, origin: str, root: str) -> str:
    trial = Names(names.site)
    return _allowed(names, trial, origin, trial.whole_module(origin, root))


def _allowed(names: Names, trial: Names, origin: str, bound: str) -> str:
    if trial.imports and (ground := why_not_import(names.site, origin)):
        raise UnfixableError(f"{origin} cannot be imported here, as {ground.sentence}")
    names.imports |= trial.imports
    return bound

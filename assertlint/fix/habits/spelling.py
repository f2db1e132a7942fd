"""How a site can name a class, helper or value that another place names."""

import ast
from contextlib import suppress

from assertlint.fix.grounds.imports import why_not_import
from assertlint.fix.habits.ways import callee_of, is_builtin, name_of
from assertlint.fix.model import UnfixableError
from assertlint.fix.names import Names, closes_cycle, is_bound
from assertlint.index.names import home_of, resolve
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


def spelled(names: Names, theirs: Scope, node: ast.expr) -> str:
    """What the dotted name `node` means in `theirs`, as the site can write it. Raises UnfixableError."""
    site, meant = names.site, callee_of(theirs, node)
    root, dot, rest = dotted(node).partition(".")
    if meant and is_builtin(meant):
        return names.builtin(name_of(meant))
    # Another class, or an object that is still being made, may lack an attribute of `self`.
    is_known = meant or (site.scope.owner is theirs.owner and site.scope.name not in CONSTRUCTORS)
    if is_known and callee_of(site.scope, node) == meant and is_at_hand(site, root):
        return dotted(node)
    home = home_of(theirs, root)
    for binding in home.bindings.get(root, ()) if home else ():
        origin, _, name = binding.origin.rpartition(".")
        is_optional = binding.site.parent and not isinstance(meant, Scope)  # as under `try`
        if isinstance(binding.site.node, ast.ImportFrom) and not is_optional:
            with suppress(UnfixableError):
                return _imported(names, origin, name) + dot + rest
        elif binding.origin and not is_optional and not isinstance(meant, Scope) and "." not in rest:
            return names.whole_module(binding.origin, root) + dot + rest
    if isinstance(meant, Scope) and meant.parent is meant.module.top and not meant.name.startswith("_"):
        return _imported(names, meant.module.name, meant.name)
    raise UnfixableError(f"`{dotted(node)}` is not known here")


def _imported(names: Names, origin: str, name: str) -> str:
    trial, module = Names(names.site), names.module
    bound = trial.imported(origin, name)
    source = f"{origin}.{name}" if module.index.module_named(f"{origin}.{name}", module) else origin
    if trial.imports and (module.index.module_named(source, module) is module or closes_cycle(module, source)):
        raise UnfixableError(f"importing {origin} here would close an import cycle")
    if trial.imports and (ground := why_not_import(names.site, origin)):
        raise UnfixableError(f"{origin} cannot be imported here, as {ground.sentence}")
    names.imports |= trial.imports
    return bound

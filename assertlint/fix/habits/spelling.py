"""How a site can name a class, helper or constant that another place names."""

import ast

from assertlint.fix.habits.endings import Callee
from assertlint.fix.plan.model import UnfixableError
from assertlint.fix.plan.names import Names, closes_cycle, is_local
from assertlint.fix.plan.runtime import why_not_import
from assertlint.program.model import Module, Scope, Site
from assertlint.program.resolve import Foreign, imported, lookup_in, starred_home
from assertlint.summary.syntax import dotted, walk


def at(site: Site[ast.stmt], code: str) -> ast.expr:
    """An expression as if it stood at the site, for asking what it would mean there."""
    node = ast.parse(code, mode="eval").body
    for each in walk(node):
        ast.copy_location(each, site.node)
    return node


def spelled(names: Names, thing: Callee | None, model: tuple[Scope, ast.expr] | None = None) -> str:
    """As the file already can, else as `model` does, else from its definition. Raises UnfixableError.

    `thing` is None for a constant, which only its model tells from others.
    """
    if isinstance(thing, Foreign) and thing.library == "builtins":
        return names.builtin(thing.name)
    written = dotted(model[1]) if model else ""
    root, dot, rest = written.partition(".")
    if model and model[0].module is names.module and is_at_hand(names.site, root):
        return written
    if thing and (found := _spelled_already(names.site, thing, written)):
        return found
    for binding in model[0].bindings(root) or model[0].module.top.bindings(root) if model else ():
        statement, alias = binding.step.node, binding.node
        if model and isinstance(alias, ast.alias) and not binding.step.blocks:
            if not isinstance(statement, ast.ImportFrom):
                if not isinstance(thing, Scope) and not why_not_import(names.module, alias.name):
                    return names.whole_module(alias.name, root) + dot + rest
            elif can_import(names.module, origin := model[0].module.absolute(statement), alias.name):
                return names.imported(origin, alias.name) + dot + rest
    if not isinstance(thing, Scope) or thing.parent is not thing.module.top or thing.name.startswith("_"):
        raise UnfixableError
    if not can_import(names.module, thing.module.name, thing.name):
        raise UnfixableError
    return names.imported(thing.module.name, thing.name)


def _spelled_already(site: Site[ast.stmt], thing: Callee, written: str) -> str | None:
    name = thing.last_name if isinstance(thing, Foreign) else thing.qualname
    top = site.module.top
    roots = [root for root, every in top.body.bindings.items() if isinstance(every[0].node, ast.alias)]
    for each in filter(None, (written, name, *(f"{root}.{name}" for root in roots if root.islower()))):
        parts = tuple(each.split("."))
        if is_at_hand(site, parts[0]) and lookup_in(top, parts) == (thing,):
            return each
    return None


def is_at_hand(site: Site[ast.stmt], name: str) -> bool:
    """Whether the top of the module has surely bound it by the time the site runs."""
    every = site.module.top.bindings(name)
    is_in_time = [
        not each.step.blocks and (site.scope.kind == "function" or each.point < site.step.point) for each in every
    ]
    return not is_local(site, name) and (any(is_in_time) if every else bool(starred_home(site.module, name)))


def can_import(module: Module, origin: str, name: str) -> bool:
    source = f"{origin}.{name}" if imported(module, f"{origin}.{name}") else origin
    is_itself = imported(module, source) is module
    return not (is_itself or why_not_import(module, origin) or closes_cycle(module, source))

"""Asserts that must stay as they are."""

import ast
import re

from assertlint.fix.grounds.compilers import compiler_of
from assertlint.fix.mistakes import NO_FIX, message_mistake
from assertlint.fix.model import UnfixableError
from assertlint.index.index import cached
from assertlint.index.module import Module
from assertlint.index.names import home_of
from assertlint.index.outline import mask
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import always_fails, conjuncts, last_name, own_nodes

_TOKEN = re.compile(r'"+|\w+|[^\s,]')  # in masked text
_MOST_TOKENS = 500  # libcst recurses, and on a long enough chain its parser takes the process down


def refuse_if_too_long(site: Site[ast.stmt]) -> None:
    code = site.module.segment(site.node)
    if len(code) > _MOST_TOKENS and len(_TOKEN.findall(mask(code))) > _MOST_TOKENS:
        raise UnfixableError("it is too long to rewrite")


def refuse_if_it_must_stay(site: Site[ast.Assert]) -> None:
    if _cannot_fail(site.node.test):
        raise UnfixableError("it cannot fail, so only its author can say what it was meant to check")
    if message_mistake(site):
        raise UnfixableError(NO_FIX)
    if (compiler := compiler_of(site.scope)) and not compiler.takes_raise:
        raise UnfixableError(f"{compiler.name} compiles this code, and gives `assert` a meaning of its own")
    if switch := _switch_around(site):
        raise UnfixableError(f"it is under `if {switch}:`, so it is not meant to run in production")
    for node in own_nodes(site.node):
        name = last_name(node)
        if name == "__debug__":
            raise UnfixableError("it reads `__debug__`, which -O changes")
        if isinstance(node, ast.Attribute) and name in _set_for_debugging(site.module):
            raise UnfixableError(f"it reads `{name}`, which is bound under `if __debug__:`")
        home = home_of(site.scope, name) if isinstance(node, ast.Name) else None
        if home and (binder := _only_bound_by(home, name)) and binder is not site:
            how = f"is bound only under `if {binder}:`" if isinstance(binder, str) else "only another assert binds"
            raise UnfixableError(f"it reads `{name}`, which {how}")


def _cannot_fail(condition: ast.expr) -> bool:
    if isinstance(condition, ast.Tuple | ast.List | ast.Set):
        return any(not isinstance(item, ast.Starred) for item in condition.elts)
    if isinstance(condition, ast.JoinedStr):
        return any(isinstance(part, ast.Constant) for part in condition.values)
    return isinstance(condition, ast.Constant | ast.GeneratorExp | ast.Lambda) and not always_fails(condition)


def _switch_around(site: Site[ast.AST]) -> str:
    names = (last_name(operand) for test, is_true in site.branches() if is_true for operand in conjuncts(test))
    return next((name for name in names if name in ("__debug__", "TYPE_CHECKING")), "")


@cached
def _only_bound_by(home: Scope, name: str) -> str | Site[ast.AST]:
    """The switch that all bindings of a name are under, or the one assert whose `:=` binds it. Otherwise empty."""
    sites = [] if name in home.signature else [binding.site for binding in home.bindings.get(name, ())]
    if len(sites) == 1 and isinstance(sites[0].node, ast.Assert):
        return sites[0]
    return _switch_around(sites[0]) if sites and all(map(_switch_around, sites)) else ""


@cached
def _set_for_debugging(module: Module) -> set[str]:
    """The attributes and methods that the file gives a value under `if __debug__:`."""
    sites = (site for row in module.rows_with("__debug__") for site in module.sites_at(row))
    blocks = (module.segment(site.node) for site in sites if isinstance(site.node, ast.If))
    return {found[1] or found[2] for block in blocks for found in re.finditer(r"\.(\w+) = |def (\w+)", block)}

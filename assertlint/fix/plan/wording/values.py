"""The names in a condition whose values a message gives: limits, sizes, indexes and choices, but never data."""

import ast
from collections.abc import Iterator

from assertlint.fix.plan.toplevel import top_level
from assertlint.fix.plan.wording.passed import measure_behind
from assertlint.fix.plan.wording.secrets import holds_secret
from assertlint.fix.plan.wording.terms import is_membership, local_indexes, loop_counters
from assertlint.program.model import Site
from assertlint.summary.syntax import dotted, last_name, walk

_ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)


def values_to_show(site: Site[ast.stmt], condition: ast.expr) -> list[ast.expr]:
    """Reading them cannot fail. A variable must have been read already, so it counts only in a lone comparison."""
    counters = loop_counters(site)
    found = [each for each in local_indexes(site, condition) if dotted(each) in counters]
    named = [each for each in walk(condition) if isinstance(each, ast.Name | ast.Attribute)]
    if any(not last_name(each).isupper() for each in named):  # `LIMIT > 0` is about the constant itself
        found += (each for each in named if _is_literal(site, each))
    for test in (node for node in walk(condition) if isinstance(node, ast.Compare)):
        sides = [test.left, *test.comparators]
        has_size = any(map(_is_size, sides))
        if has_size or isinstance(test.ops[0], _ORDERINGS):
            terms = [each for side in sides for each in _terms(side)]
            constants = [each for each in terms if last_name(each).isupper() and _is_fixed(site, each)]
            is_about_more = any(not isinstance(side, ast.Constant) and side not in constants for side in sides)
            found += constants if is_about_more else []
            if (
                test is condition
                and len(sides) == 2
                and _is_size(test.left)
                and not (is_membership(test) and dotted(sides[1]))
            ):
                sizes = (each for each in _terms(sides[1]) if dotted(each) not in site.scope.parameters)
                found += (each for each in sizes if not measure_behind(site.scope, each))
    return found


def _terms(side: ast.expr) -> Iterator[ast.expr]:
    """The names in a tuple or a sum."""
    pending = [side]
    for node in pending:
        if isinstance(node, ast.Tuple | ast.List | ast.BinOp | ast.UnaryOp):
            pending += (each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr))
        elif isinstance(node, ast.Name) or (isinstance(node, ast.Attribute) and dotted(node.value) in ("self", "cls")):
            yield node


def _is_size(node: ast.expr) -> bool:
    if isinstance(node, ast.Call):
        return last_name(node.func) in ("len", "size", "dim")
    whole = node.value if isinstance(node, ast.Subscript) else node
    return isinstance(whole, ast.Attribute) and whole.attr.rpartition("_")[2] in ("shape", "ndim")


def _is_fixed(site: Site[ast.stmt], name: ast.expr) -> bool:
    """Whether the module or the class binds it."""
    if isinstance(name, ast.Attribute):
        owner = site.scope.owner
        return bool(owner and dotted(name.value) in ("self", "cls", owner.name) and owner.bindings(name.attr))
    is_local = dotted(name) in site.scope.parameters or site.scope.bindings(dotted(name))
    return not is_local and bool(site.module.top.bindings(dotted(name)))


def _is_literal(site: Site[ast.stmt], name: ast.expr) -> bool:
    """For a constant that is written as a number or a list of literals, and that nothing changes."""
    if not last_name(name).isupper() or not _is_fixed(site, name):
        return False
    home = site.scope.owner if isinstance(name, ast.Attribute) and site.scope.owner else site.module.top
    value = home.bindings(last_name(name))[-1].value
    if not value or holds_secret(ast.Tuple([name, value])):
        return False
    items = value.elts if isinstance(value, ast.Tuple | ast.List | ast.Set) else []
    is_choices = bool(items) and all(isinstance(each, ast.Constant) for each in items)
    is_number = type(getattr(value, "value", None)) in (int, float)
    return (is_choices or is_number) and (home is not site.module.top or top_level(site).keeps_its_value(dotted(name)))

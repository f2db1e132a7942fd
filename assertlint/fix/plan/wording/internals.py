"""Names in a condition that mean nothing to a caller: the module's constants, and the function's own variables."""

import ast
import re

from assertlint.fix.plan.names import bindings, bindings_in
from assertlint.fix.plan.toplevel import top_level
from assertlint.fix.plan.wording.secrets import holds_secret
from assertlint.fix.plan.wording.terms import Terms, is_membership, local_indexes
from assertlint.program.expectations import HOLE
from assertlint.program.model import Site
from assertlint.summary.syntax import DEFINITIONS, dotted, last_name, walk

_LONGEST_LITERAL = 50  # characters


def spelled_out(terms: Terms, test: ast.Compare) -> ast.Compare:
    """With the value of each constant that is a short literal, unless that could give a secret away."""
    old = [test.left, *test.comparators]
    new = [_literal(terms, operand) or operand for operand in old]
    # `LIMIT > 0` is about the constant itself.
    has_subject = any(one is other and not _is_scalar(one) for one, other in zip(old, new, strict=True))
    if new == old or not has_subject:
        return test
    spelled = ast.Compare(new[0], test.ops, new[1:])
    return test if holds_secret(ast.Tuple([test, spelled])) else spelled


def is_internal(terms: Terms, node: ast.expr, subject: ast.expr) -> bool:
    """Whether `node` is a private constant, or a variable that `subject`, which the caller passed, is held against."""
    if dotted(node) in terms.shown:
        return False
    if isinstance(node, ast.BinOp):
        return any(dotted(each).startswith("_") and _is_constant(terms.site, dotted(each)) for each in walk(node))
    if not isinstance(node, ast.Name) or node.id in ("self", "cls", *terms.parameters) or terms.measure_behind(node):
        return False
    if _is_constant(terms.site, node.id):
        return node.id.startswith("_")
    is_passed = any(dotted(each) in terms.parameters for each in walk(subject))
    return is_passed and node.id in bindings_in(terms.site.scope)


def names_an_internal(terms: Terms, condition: ast.expr, text: str) -> bool:
    """Whether the text holds a private name of the module, or a table or an index without its value."""
    said = set(re.findall(r"\w+", "".join(text.split(HOLE)[::2])))
    nodes = walk(condition)
    private = {node.id for node in nodes if isinstance(node, ast.Name) and node.id.startswith("_")}
    tables = {last_name(node.comparators[0]) for node in nodes if is_membership(node)}
    hidden = private | {name.lstrip("_") for name in tables if name.isupper()}
    hidden |= {dotted(each) for each in local_indexes(terms.site, condition)}
    return bool(said & hidden - set(terms.parameters))


def _is_constant(site: Site[ast.stmt], name: str) -> bool:
    if name not in top_level(site).assigned or name in bindings_in(site.scope):
        return False
    outer = [node for node in site.ancestors if isinstance(node, DEFINITIONS)][:-1]
    return not any(name in bindings(walk(node)) for node in outer if not isinstance(node, ast.ClassDef))


def _literal(terms: Terms, node: ast.expr) -> ast.expr | None:
    if not isinstance(node, ast.Name) or not _is_constant(terms.site, node.id):
        return None
    # A public name in lower case is a setting, which other modules may assign to.
    if not node.id.startswith("_") and not node.id.isupper():
        return None
    top = top_level(terms.site)
    value = top.assigned[node.id]
    if isinstance(value, ast.Call) and dotted(value.func) in ("frozenset", "set") and len(value.args) == 1:
        value = value.args[0]
    items = value.elts if isinstance(value, ast.Tuple | ast.List | ast.Set) else [value]
    is_short = items and all(map(_is_scalar, items)) and 0 < len(terms.code(value)) <= _LONGEST_LITERAL
    return value if is_short and top.keeps_its_value(node.id) else None


def _is_scalar(node: ast.expr) -> bool:
    return isinstance(node.operand if isinstance(node, ast.UnaryOp) else node, ast.Constant)

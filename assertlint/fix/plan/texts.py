"""Whether a variable surely has a value, and whether a message is surely a string."""

import ast

from assertlint.fix.plan.annotations import annotation_of
from assertlint.program.model import Scope, Site
from assertlint.program.resolve import home_of, shared_bindings
from assertlint.summary.steps import Point, start_of
from assertlint.summary.syntax import last_name, words

_MAKE_TEXT = words("str repr format join dedent gettext _")


def is_bound(scope: Scope, name: str, point: Point) -> bool:
    """For a variable of the scope itself."""
    is_ever_unbound = any(isinstance(each.step.node, ast.Delete | ast.ExceptHandler) for each in scope.bindings(name))
    return not is_ever_unbound and (name in scope.body.signature or not scope.reaching(name, point).from_entry)


def is_text(site: Site[ast.stmt], message: ast.expr) -> bool:
    """A name counts only if reading it cannot fail."""
    if not isinstance(message, ast.Name):
        return _makes_text(message)
    name, point = message.id, start_of(site.node)
    home = home_of(site.scope, name)
    if home is site.scope:
        has_value = is_bound(home, name, point)
    else:  # a constant of the module, if it is set before the function exists
        has_value = not home.parent and any(each.step.precedes(point) for each in home.bindings(name))
    if not has_value or shared_bindings(home, name):
        return False
    if name in home.body.signature and annotation_of(home, name) != "str":
        return False
    return all(each.value and not each.selectors and _makes_text(each.value) for each in home.bindings(name))


def _makes_text(node: ast.expr) -> bool:
    while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Mod):
        node = node.left
    if isinstance(node, ast.Call):
        return last_name(node.func) in _MAKE_TEXT
    return isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, str))

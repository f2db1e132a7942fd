"""When a call cannot stand in for an assert, so that `if ...: raise` must."""

import ast
import re

from assertlint.fix.grounds.compilers import compiler_of, may_be_scripted
from assertlint.fix.model import is_literal
from assertlint.fix.names import is_bound, is_ever_unbound
from assertlint.fix.narrowing import narrowing_lost_in_lambda, narrowing_relied_on
from assertlint.index.index import cached
from assertlint.index.names import home_of
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import LOOPS, always_fails, dotted, last_name, walk, words

_SUSPENDS = (ast.Await, ast.Yield, ast.YieldFrom, ast.NamedExpr)
_SEES_ITS_FRAME = words("super locals vars dir eval exec")
_SEES_THE_STACK = words("_getframe currentframe stack extract_stack format_stack print_stack walk_stack warn")
_MAKE_TEXT = re.compile(r"^(?:_|str|repr|format|join|strip)$|dedent|gettext")


def why_not_a_call(site: Site[ast.AST], condition: ast.expr, message: ast.expr | None) -> str:
    """Empty if a call will do."""
    if always_fails(condition):
        return "it always fails"
    if compiler := compiler_of(site.scope):
        return f"{compiler.name} cannot compile the call"
    if may_be_scripted(site.scope):
        return "TorchScript, which may compile this function, cannot compile the call"
    if any(dotted(node) in ("sys.platform", "sys.version_info") for node in walk(condition)):
        return "type checkers read this test of the platform, and a call would hide it"
    if subject := narrowing_relied_on(site, condition):
        return f"the code below relies on the narrowed type of `{subject}`, and a call narrows nothing"
    return why_not_a_lambda(site, message) if message and not is_literal(message) else ""


def why_not_a_lambda(site: Site[ast.AST], message: ast.expr) -> str:
    nodes = walk(message)
    if any(isinstance(node, _SUSPENDS) or getattr(node, "is_async", False) for node in nodes):
        return "a lambda cannot hold the message's `await`, `yield` or `:=`"
    if any(map(_sees_frames, nodes)):
        return "the message looks at its own frame, which a lambda would change"
    variables = [node for node in nodes if isinstance(node, ast.Name)]
    names = {node.id for node in variables} - {node.id for node in variables if isinstance(node.ctx, ast.Store)}
    if site.scope.kind == "class" and names:
        return "a lambda cannot see the names of a class body"
    loops = {outer for outer in site.outwards() if isinstance(outer.node, LOOPS)}
    for name in sorted(names):
        # Linters report both of these.
        if not loops.isdisjoint(_blocks_binding(site.scope, name)):
            return f"a lambda would capture the loop's variable `{name}`"
        if is_ever_unbound(site.scope, name):
            return f"a lambda would capture `{name}`, which is later unbound"
    if subject := narrowing_lost_in_lambda(site, nodes):
        return f"a lambda would lose the narrowed type of `{subject}`"
    return ""


def _sees_frames(node: ast.AST) -> bool:
    if not isinstance(node, ast.Call):
        return False
    name = dotted(node.func)
    if name in _SEES_ITS_FRAME:
        return not node.args or name in ("eval", "exec")
    return last_name(node.func) in _SEES_THE_STACK


@cached
def _blocks_binding(scope: Scope, name: str) -> set[Site[ast.AST]]:
    return {outer for binding in scope.bindings.get(name, ()) for outer in binding.site.outwards()}


def is_ready_text(site: Site[ast.AST], message: ast.expr) -> bool:
    """Whether a message is a name that surely holds a string already, and so needs no lambda."""
    home = home_of(site.scope, message.id) if isinstance(message, ast.Name) else None
    if not home or not _holds_text(home, name := last_name(message)):
        return False
    if home is site.scope:
        return is_bound(site, name)
    first = home.bindings[name][0].site if not home.parent else None
    return bool(first and not first.parent and first.place.row < site.place.row and "global " not in home.text)


@cached
def _holds_text(home: Scope, name: str) -> bool:
    if name in home.signature and dotted(home.signature[name].annotation) != "str":
        return False
    return all(binding.how == "assign" and makes_text(binding.value) for binding in home.bindings.get(name, ()))


def makes_text(node: ast.expr | None) -> bool:
    while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Mod):
        node = node.left
    if isinstance(node, ast.Call):
        return bool(_MAKE_TEXT.search(last_name(node.func)))
    return isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, str))

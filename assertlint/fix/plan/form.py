"""When a call cannot stand in for an assert, so that `if ...: raise` must."""

import ast

from assertlint.fix.plan.compilers import compiler_of
from assertlint.fix.plan.model import always_fails, is_literal
from assertlint.fix.plan.names import bindings
from assertlint.fix.plan.narrowing import narrowing_lost_in_lambda, narrowing_relied_on
from assertlint.fix.plan.pytorch import may_be_scripted
from assertlint.program.model import Scope, Site, query
from assertlint.summary.steps import LOOPS
from assertlint.summary.syntax import dotted, last_name, statements, walk

_SUSPENDS = (ast.Await, ast.Yield, ast.YieldFrom, ast.NamedExpr)
_SEES_ITS_FRAME = frozenset({"super", "locals", "vars", "dir", "eval", "exec"})
_SEES_THE_STACK = frozenset(
    {"_getframe", "currentframe", "stack", "extract_stack", "format_stack", "print_stack", "walk_stack", "warn"}
)


def why_not_a_call(site: Site[ast.stmt], condition: ast.expr, message: ast.expr | None) -> str | None:
    """None if a call will do."""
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
    return why_not_a_lambda(site, message) if message and not is_literal(message) else None


def why_not_a_lambda(site: Site[ast.stmt], message: ast.expr) -> str | None:
    nodes = walk(message)
    names = {node.id for node in nodes if isinstance(node, ast.Name)} - bindings(nodes).keys()
    if any(isinstance(node, _SUSPENDS) or getattr(node, "is_async", False) for node in nodes):
        return "a lambda cannot hold the message's `await`, `yield` or `:=`"
    if any(_sees_frames(node) for node in nodes):
        return "the message looks at its own frame, which a lambda would change"
    if site.scope.kind == "class" and names:
        return "a lambda cannot see the names of a class body"
    for block in site.blocks:
        if isinstance(block, LOOPS) and (found := names & _assigned_in(site.scope, block)):
            return f"a lambda would capture the loop's variable `{min(found)}`"
    if found := names & _unbound_later(site.scope):
        return f"a lambda would capture `{min(found)}`, which is later unbound"
    if subject := narrowing_lost_in_lambda(site, nodes):
        return f"a lambda would lose the narrowed type of `{subject}`"
    return None


def _sees_frames(node: ast.AST) -> bool:
    if not isinstance(node, ast.Call):
        return False
    name = dotted(node.func)
    if name in _SEES_ITS_FRAME:
        return not node.args or name in ("eval", "exec")
    return last_name(node.func) in _SEES_THE_STACK


@query
def _assigned_in(scope: Scope, loop: ast.AST) -> set[str]:
    return set(bindings(walk(loop)))


@query
def _unbound_later(scope: Scope) -> set[str]:
    """Linters call these undefined inside a lambda."""
    names: set[str] = set()
    for node, _ in statements(scope.node, nested=False):
        if isinstance(node, ast.Delete):
            names.update(target.id for target in node.targets if isinstance(target, ast.Name))
        elif isinstance(node, ast.ExceptHandler) and node.name:
            names.add(node.name)
    return names

"""Places where an assert must stay."""

import ast
from collections import Counter

from assertlint.fix.plan.compilers import compiler_of
from assertlint.fix.plan.model import UnfixableError, always_fails
from assertlint.fix.plan.names import bindings, nodes_of
from assertlint.program.model import Scope, Site, query
from assertlint.rules.asl009_mistaken_message import NO_FIX, message_mistake
from assertlint.summary.steps import end_of, start_of
from assertlint.summary.syntax import conjuncts, last_name, statements, walk

_SWITCHES = ("__debug__", "TYPE_CHECKING")
_NEVER_FALSE = (ast.GeneratorExp, ast.Lambda)


def refuse_if_it_must_stay(site: Site[ast.stmt], condition: ast.expr, read: list[ast.AST]) -> None:
    """`read` holds the nodes of the condition and the message."""
    if _cannot_fail(condition):
        raise UnfixableError("it cannot fail, so only its author can say what it was meant to check")
    if message_mistake(site):
        raise UnfixableError(NO_FIX)
    if (compiler := compiler_of(site.scope)) and not compiler.takes_raise:
        raise UnfixableError(f"{compiler.name} compiles this code, and gives `assert` a meaning of its own")
    for block, inner in zip(site.ancestors, (*site.ancestors[1:], site.node), strict=True):
        if isinstance(block, ast.If) and (switch := _switch(block.test)) and start_of(inner) <= end_of(block.body[-1]):
            raise UnfixableError(f"it is under `if {switch}:`, so it is not meant to run in production")
    names = {last_name(node) for node in read}
    if "__debug__" in names:
        raise UnfixableError("it reads `__debug__`, which -O changes")
    missing = _bound_for_debugging(site.module.top)
    for node in read:
        name = f".{node.attr}" if isinstance(node, ast.Attribute) else last_name(node)
        if name in missing:
            raise UnfixableError(f"it reads `{name.lstrip('.')}`, which is bound only under `if {missing[name]}:`")
    walruses = _bound_by_asserts(site.scope)
    for name in sorted(names & walruses.keys()):
        if walruses[name] is not site.node:
            raise UnfixableError(f"it reads `{name}`, which only another assert binds")


def _cannot_fail(condition: ast.expr) -> bool:
    if isinstance(condition, ast.Tuple | ast.List | ast.Set):
        return any(not isinstance(item, ast.Starred) for item in condition.elts)
    if isinstance(condition, ast.JoinedStr):
        return any(isinstance(part, ast.Constant) for part in condition.values)
    return isinstance(condition, (ast.Constant, *_NEVER_FALSE)) and not always_fails(condition)


def _switch(test: ast.expr) -> str:
    return next((last_name(operand) for operand in conjuncts(test) if last_name(operand) in _SWITCHES), "")


def _bound(nodes: list[ast.AST]) -> Counter[str]:
    """Names, and attributes with a dot before them."""
    stored = [node.attr for node in nodes if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)]
    return bindings(nodes) + Counter(f".{name}" for name in stored)


@query
def _bound_for_debugging(top: Scope) -> "_OnlyUnderSwitch":
    return _OnlyUnderSwitch(top)


class _OnlyUnderSwitch(dict[str, str]):
    """Maps a name to the switch that all of its bindings are under. The whole module is walked only on a hit."""

    def __init__(self, top: Scope) -> None:
        self._top = top
        self._under: Counter[str] = Counter()
        self._everywhere: Counter[str] | None = None
        if not any(map(top.module.has_word, _SWITCHES)):
            return
        # Under TYPE_CHECKING a class declares what it gets elsewhere, so only `__debug__` is sought inside definitions.
        for node, _ in statements(top.module.tree, nested=top.module.has_word("__debug__")):
            if isinstance(node, ast.If) and (switch := _switch(node.test)):
                nodes = [inner for statement in node.body for inner in walk(statement)]
                bound = _bound(nodes) if switch == "__debug__" else bindings(nodes)
                methods = [child.name for child in node.body if isinstance(child, ast.FunctionDef)]
                self._under += bound
                self.update(dict.fromkeys([*bound, *(f".{name}" for name in methods if switch == "__debug__")], switch))

    def __contains__(self, name: object) -> bool:
        if not isinstance(name, str) or not super().__contains__(name):
            return False
        if self._everywhere is None:
            self._everywhere = _bound(walk(self._top.module.tree))
        return all(self._everywhere[each] <= self._under[each] for each in {name, name.lstrip(".")})


@query
def _bound_by_asserts(scope: Scope) -> dict[str, ast.AST]:
    """The names that nothing binds but a walrus in one assert."""
    if not any(":=" in line for line in scope.module.lines[scope.row : scope.last_row + 1 if scope.parent else None]):
        return {}
    everywhere = bindings(nodes_of(scope))
    asserts = [node for node, _ in statements(scope.node, nested=False) if isinstance(node, ast.Assert)]
    return {
        inner.target.id: node
        for node in asserts
        for inner in walk(node)
        if isinstance(inner, ast.NamedExpr) and everywhere[inner.target.id] == 1
    }

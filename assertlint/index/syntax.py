"""Small questions about `ast` nodes. Nothing here recurses, because users' code can nest thousands deep."""

import ast
from collections.abc import Iterator
from typing import Any

Function = ast.FunctionDef | ast.AsyncFunctionDef
Point = tuple[int, int]  # row and column, as `ast` counts them

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
LOOPS = (ast.For, ast.AsyncFor, ast.While)
BLOCK_FIELDS = ("body", "handlers", "cases", "orelse", "finalbody")
SIMPLE_STATEMENTS = frozenset({ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Expr, ast.Return, ast.Raise, ast.Assert})
_LEAVING = (ast.Raise, ast.Return, ast.Continue, ast.Break)


def dotted(node: ast.AST | None) -> str:
    """`a.b.c` for a chain of attributes on a name, and the empty string for anything else."""
    suffix = ""
    while isinstance(node, ast.Attribute):
        suffix = f".{node.attr}{suffix}"
        node = node.value
    return node.id + suffix if isinstance(node, ast.Name) else ""


def last_name(node: ast.AST | None) -> str:
    """The `c` of `a.b.c`, `f().c` or `c`."""
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def root_name(node: ast.AST) -> str:
    """The `a` of `a.b[0].c()`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def walk(node: ast.AST) -> list[ast.AST]:
    """The nodes of `ast.walk` without contexts and operators, at about three times its speed."""
    nodes = [node]
    for current in nodes:
        kind = type(current)
        if kind is ast.Name or kind is ast.Constant:
            continue
        for field in current._fields:
            if field == "ctx" or field == "op" or field == "ops":
                continue
            value = getattr(current, field, None)
            if type(value) is list:
                nodes += [item for item in value if isinstance(item, ast.AST)]
            elif isinstance(value, ast.AST):
                nodes.append(value)
    return nodes


def own_children(statement: ast.AST) -> list[ast.AST]:
    """The children of a statement, without the statements inside it."""
    children: list[ast.AST] = []
    for field in statement._fields:
        if field not in BLOCK_FIELDS:
            value = getattr(statement, field, None)
            children += [item for item in (value if type(value) is list else [value]) if isinstance(item, ast.AST)]
    return children


def own_nodes(statement: ast.AST) -> list[ast.AST]:
    return [node for child in own_children(statement) for node in walk(child)]


def statements(root: ast.AST, *, nested: bool) -> Iterator[tuple[ast.AST, tuple[ast.AST, ...]]]:
    """Each statement, handler and case under `root`, in source order, with its ancestors from `root` down.

    `nested` says whether to enter the functions and classes on the way.
    """
    pending: list[tuple[Iterator[ast.AST], tuple[ast.AST, ...]]] = [(_inner_statements(root), (root,))]
    while pending:
        children, ancestors = pending[-1]
        for node in children:
            yield node, ancestors
            if type(node) not in SIMPLE_STATEMENTS and (nested or not isinstance(node, DEFINITIONS)):
                pending.append((_inner_statements(node), (*ancestors, node)))
                break
        else:
            pending.pop()


def _inner_statements(node: ast.AST) -> Iterator[ast.AST]:
    return iter([child for field in BLOCK_FIELDS for child in getattr(node, field, ())])


def start_of(node: Any) -> Point:
    try:
        return node.lineno, node.col_offset
    except AttributeError:
        return start_of(node.pattern) if isinstance(node, ast.match_case) else (0, 0)


def end_of(node: Any) -> Point:
    try:
        return node.end_lineno, node.end_col_offset
    except AttributeError:
        return end_of(node.body[-1]) if isinstance(node, ast.match_case) else (0, 0)


def always_fails(condition: ast.expr) -> bool:
    if isinstance(condition, ast.UnaryOp) and isinstance(condition.op, ast.Not):
        return isinstance(condition.operand, ast.Constant) and bool(condition.operand.value)
    return isinstance(condition, ast.Constant) and not condition.value


def leaves(block: list[ast.stmt]) -> bool:
    """Whether the code after a block is never run straight after it."""
    last = block[-1]
    exits = isinstance(last, ast.Expr) and isinstance(last.value, ast.Call) and last_name(last.value.func) == "exit"
    return exits or isinstance(last, _LEAVING) or (isinstance(last, ast.Assert) and always_fails(last.test))


def conjuncts(test: ast.expr) -> list[ast.expr]:
    """The `a` and `b` of `a and b`, or the test itself."""
    return test.values if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) else [test]


def words(listed: str) -> frozenset[str]:
    """A set of names, from text that a formatter leaves compact."""
    return frozenset(listed.split())


def is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")

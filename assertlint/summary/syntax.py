"""Small questions about `ast` nodes. Nothing here recurses, because users' code can nest thousands deep."""

import ast
from collections.abc import Iterator

Function = ast.FunctionDef | ast.AsyncFunctionDef

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_BLOCK_FIELDS = ("body", "handlers", "cases", "orelse", "finalbody")
_SIMPLE_STATEMENTS = frozenset({ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Expr, ast.Return, ast.Raise, ast.Assert})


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


def statements(root: ast.AST, *, nested: bool) -> Iterator[tuple[ast.AST, tuple[ast.AST, ...]]]:
    """Each statement, handler and case under `root`, in source order, with its ancestors from `root` down.

    `nested` says whether to enter the functions and classes on the way.
    """
    pending: list[tuple[Iterator[ast.AST], tuple[ast.AST, ...]]] = [(_children(root), (root,))]
    while pending:
        children, ancestors = pending[-1]
        for node in children:
            yield node, ancestors
            if type(node) not in _SIMPLE_STATEMENTS and (nested or not isinstance(node, DEFINITIONS)):
                pending.append((_children(node), (*ancestors, node)))
                break
        else:
            pending.pop()


def _children(node: ast.AST) -> Iterator[ast.AST]:
    return iter([child for field in _BLOCK_FIELDS for child in getattr(node, field, ())])


def conjuncts(test: ast.expr) -> list[ast.expr]:
    """The `a` and `b` of `a and b`, or the test itself."""
    return test.values if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) else [test]


def words(listed: str) -> frozenset[str]:
    """A set of names, from text that a formatter leaves compact."""
    return frozenset(listed.split())


def is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")

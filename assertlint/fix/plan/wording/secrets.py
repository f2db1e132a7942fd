"""Conditions that hold the very secret that they ask for, which a message must not repeat."""

import ast
import re

from assertlint.summary.syntax import dotted, last_name, walk

_SECRET = re.compile(
    r"(?i)pass(?:w|phrase|code|\b)|pwd|secret|token|credential|api_?key|private|signature|auth|\bpin\b"
)
_RANDOM = re.compile(r"(?=\w*\d)(?=\w*[A-Za-z])\w{16,}")
_KEYWORD = re.compile(r"\b(?:[A-Z]{2,12}_)+[A-Z\d]{1,4}\b")  # as in file formats
_ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)


def holds_secret(test: ast.expr) -> bool:
    nodes = walk(test)
    harmless = {each for node in nodes if _is_about_size(node) for each in ast.iter_child_nodes(node)}
    keys = [key for node in nodes if isinstance(key := _key(node), ast.Constant)]
    literals = [
        node.value
        for node in nodes
        if isinstance(node, ast.Constant)
        and node.value not in (None, 0, 1, "")
        and node not in harmless
        and node not in keys
    ]
    if any(isinstance(value, str | bytes) and _RANDOM.search(_KEYWORD.sub("", repr(value))) for value in literals):
        return True
    names = [*map(last_name, nodes), *(str(key.value) for key in keys)]
    return bool(literals) and any(_SECRET.search(name) for name in names)


def _is_about_size(node: ast.AST) -> bool:
    if not isinstance(node, ast.Compare):
        return False
    is_length = isinstance(node.left, ast.Call) and dotted(node.left.func) == "len"
    return is_length or all(isinstance(operator, _ORDERINGS) for operator in node.ops)


def _key(node: ast.AST) -> ast.expr | None:
    """What names the value in `headers["token"]` or `getenv("TOKEN")`."""
    if isinstance(node, ast.Call) and node.args and last_name(node.func).startswith(("get", "pop")):
        return node.args[last_name(node.func) == "getattr" and len(node.args) > 1]
    return node.slice if isinstance(node, ast.Subscript) else None

"""Recognises a condition on what a value holds, as against whether it is there or agrees with another value."""

import ast
import re

from assertlint.program.model import Scope, query
from assertlint.summary.steps import start_of
from assertlint.summary.syntax import last_name, words

_TEXT_TESTS = words("""
    startswith endswith isalnum isalpha isdigit isdecimal isnumeric isascii isidentifier islower isupper isprintable
    match fullmatch search
""")
_DISK_TESTS = words("exists lexists isfile isdir is_file is_dir access which find_spec")
_LOOKUPS = words("get find match fullmatch search getattr getenv pop next")
_READER = re.compile(
    r"(?:^|_)(?:i?read|pars|load|decod|decompil|deserial|unpack|from_?(?:bytes|string|dict|json|file|xml|der|pem|wire|text)|receiv|recv)"
)
_READING = re.compile(r"(?:unpack|read|recv|_?parse)\w*|loads?|decode|splitlines|from_?(?:string|buffer|bytes)")


def inspects_content(node: ast.AST) -> bool:
    """For one node of a condition."""
    if isinstance(node, ast.Call):
        return last_name(node.func) in _TEXT_TESTS or last_name(node.func) in _DISK_TESTS
    if not isinstance(node, ast.Compare) or isinstance(node.ops[0], ast.Is | ast.IsNot):
        return False
    return any(map(_is_fixed, (node.left, *node.comparators)))


def asks_for_key(node: ast.AST) -> bool:
    """As in `"name" in settings`."""
    is_search = isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.In)
    return is_search and isinstance(getattr(getattr(node, "left", None), "value", None), str)


def _is_fixed(node: ast.expr) -> bool:
    if isinstance(node, ast.Tuple | ast.List | ast.Set):
        return all(map(_is_fixed, node.elts))
    return (
        isinstance(node.operand if isinstance(node, ast.UnaryOp) else node, ast.Constant) or last_name(node).isupper()
    )


def is_looked_up(scope: Scope, node: ast.expr) -> bool:
    """Whether a value is an item or a match, so that the thing looked in decides whether it is there, and its type."""
    values = (
        [each.value for each in scope.reaching(node.id, start_of(node)).bindings]
        if isinstance(node, ast.Name)
        else [node]
    )
    return any(
        isinstance(each, ast.Subscript) or (isinstance(each, ast.Call) and last_name(each.func) in _LOOKUPS)
        for each in values
    )


@query
def is_reader(scope: Scope) -> bool:
    if scope.kind != "function":
        return False
    values = (getattr(step.node, "value", None) for step in scope.body.steps)
    awaited = (value.value if isinstance(value, ast.Await | ast.Subscript) else value for value in values)
    called = (last_name(value.func) for value in awaited if isinstance(value, ast.Call))
    return bool(_READER.search(scope.name)) or sum(bool(_READING.fullmatch(name)) for name in called) > 1

"""The built-in exception that suits a check on input."""

import ast

from assertlint.facts.syntax import dotted
from assertlint.findings import BuiltinError

_TYPE_TESTS = frozenset({"isinstance", "issubclass", "callable", "hasattr", "isclass", "isfunction", "is_tensor"})


def suited_exception(tests: list[ast.expr]) -> BuiltinError:
    """TypeError when every requirement is about a type. `x is None or ...` only makes the value optional."""
    leaves = []
    pending = list(tests)
    for node in pending:
        match node:
            case ast.BoolOp(values=values):
                pending += values
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                pending.append(operand)
            case ast.Call(
                func=ast.Name(id="all" | "any"), args=[ast.GeneratorExp(elt=inner) | ast.ListComp(elt=inner)]
            ):
                pending.append(inner)
            case ast.Compare(comparators=[ast.Constant(value=None)]):
                pass
            case _:
                leaves.append(node)
    return "TypeError" if leaves and all(map(_is_type_test, leaves)) else "ValueError"


def _is_type_test(node: ast.expr) -> bool:
    if isinstance(node, ast.Compare):
        return isinstance(node.left, ast.Call) and dotted(node.left.func) == "type"
    return isinstance(node, ast.Call) and dotted(node.func).rpartition(".")[2] in _TYPE_TESTS

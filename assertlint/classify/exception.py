"""The built-in exception that suits a check on input."""

import ast
import re

from assertlint.findings import BuiltinError
from assertlint.index.syntax import dotted, last_name

_TYPE_TEST = re.compile(
    r"callable|hasattr|_?is_?(?:instance\w*|subclass|subdtype|iterable|sequence|mapping|callable|class|function"
    r"|tensor|dataclass|scalar|string|str|number|\w+_of|\w+_like)"
)


def suited_exception(tests: list[ast.expr]) -> BuiltinError:
    """TypeError when every requirement is about a type. `x is None or` and `not x or` only make a value optional."""
    leaves = []
    pending = list(tests)
    for node in pending:
        match node:
            case ast.BoolOp(op=ast.Or(), values=[ast.UnaryOp(op=ast.Not(), operand=ast.Name()), *others]):
                pending += others
            case ast.BoolOp(values=values):
                pending += values
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                pending.append(operand)
            case ast.Call(
                func=ast.Name(id="all" | "any"), args=[ast.GeneratorExp(elt=inner) | ast.ListComp(elt=inner)]
            ):
                pending.append(inner)
            case ast.Compare(inner, [_], [ast.Constant(bool())]) | ast.Compare(ast.Constant(bool()), [_], [inner]):
                pending.append(inner)
            case ast.Call(func=ast.Name(id="bool"), args=[inner]):
                pending.append(inner)
            case ast.Compare(comparators=[ast.Constant(value=None)]):
                pass
            case _:
                leaves.append(node)
    return "TypeError" if leaves and all(map(_is_type_test, leaves)) else "ValueError"


def _is_type_test(node: ast.expr) -> bool:
    if isinstance(node, ast.Compare):
        sides = (node.left, node.comparators[0])
        return any(last_name(side) == "__class__" or dotted(getattr(side, "func", None)) == "type" for side in sides)
    return isinstance(node, ast.Call) and bool(_TYPE_TEST.fullmatch(last_name(node.func)))

"""Which comparisons have an exact opposite. With NaN, a set or an array, `not a > b` is not `a <= b`."""

import ast

from assertlint.fix.plan.names import is_rebound
from assertlint.program.model import Module, Site, query
from assertlint.program.resolve import star_imports
from assertlint.summary.search import maybe_defined
from assertlint.summary.syntax import last_name

_CONVERTS = frozenset({"len", "int", "str", "ord", "chr", "repr", "bool"})
_SELECTS = frozenset({"abs", "min", "max"})
_MAY_MAKE_A_FLOAT = (ast.Div, ast.Pow)


def flippable(site: Site[ast.stmt], condition: ast.expr, *, equality: bool) -> frozenset[ast.expr]:
    """The condition, or those operands of its `and` or `or`, that the opposite operator negates.

    With `equality`, `!=` counts as the opposite of `==` for any operands.
    """
    return frozenset(
        test
        for test in (condition.values if isinstance(condition, ast.BoolOp) else [condition])
        if isinstance(test, ast.Compare) and len(test.ops) == 1
        if isinstance(test.ops[0], ast.Is | ast.IsNot | ast.In | ast.NotIn)
        or (equality and isinstance(test.ops[0], ast.Eq | ast.NotEq))
        or (is_plain(site, test.left) and is_plain(site, test.comparators[0]))
    )


@query
def derives_inequality(first: Module) -> bool:
    """Whether `!=` is just `not ==` for all the project's classes, as Python makes it unless they say otherwise."""
    modules = map(first.program.module_at, first.program.modules_holding("__ne__", first))
    for scope, step, _ in (each for module in modules for each in module.steps_with("__ne__", maybe_defined)):
        if isinstance(step.node, ast.FunctionDef):
            answers = [each for each in scope.child(step).body.returned if not _defers(each)]
            operators = (each.ops[0] if isinstance(each, ast.Compare) else getattr(each, "op", 0) for each in answers)
            if not all(isinstance(each, ast.Not | ast.NotEq) for each in operators):
                return False
        elif isinstance(step.node, ast.Assign):
            return False
    return True


def _defers(answer: ast.expr) -> bool:
    """Whether it leaves the answer to Python, or to the `__ne__` of a base or of a wrapped object."""
    return last_name(answer) == "NotImplemented" or last_name(getattr(answer, "func", None)).endswith("__ne__")


def is_plain(site: Site[ast.stmt], operand: ast.expr) -> bool:
    """Whether the operand is sure to be an integer or a string."""
    pending = [operand]
    for node in pending:
        match node:
            case ast.Constant(value=int() | str()) | ast.JoinedStr():
                pass
            case ast.BinOp(op=ast.Pow(), right=ast.Constant(value=int())):
                pending.append(node.left)
            case ast.BinOp() if not isinstance(node.op, _MAY_MAKE_A_FLOAT):
                pending += [node.left, node.right]
            case ast.UnaryOp():
                pending.append(node.operand)
            case ast.IfExp():
                pending += [node.body, node.orelse]
            case ast.NamedExpr():
                pending.append(node.value)
            case ast.Call(func=ast.Name(id=name)) if name in _CONVERTS and _is_builtin(site, name):
                pass
            case ast.Call(func=ast.Name(id=name), keywords=[]) if name in _SELECTS and _is_builtin(site, name):
                pending += node.args
            case _:
                return False
    return True


def _is_builtin(site: Site[ast.stmt], name: str) -> bool:
    return not is_rebound(site, name) and not star_imports(site.module)

"""A guard as plain text, for reports. It needs no libcst, and leaves layout to the real fix."""

import ast
import re

from assertlint.fix.plan.message import literal
from assertlint.fix.plan.model import Replacement, Written, always_fails, is_literal
from assertlint.program.module import Module

_FLIPPED = {ast.Is: "is not", ast.IsNot: "is", ast.In: "not in", ast.NotIn: "in"}
_LOOSE = (ast.BoolOp, ast.IfExp, ast.Lambda)
_ALWAYS_BRACKETED = (ast.NamedExpr, ast.Yield, ast.YieldFrom)


def preview(module: Module, guard: Replacement, *, negated: bool) -> str:
    """`negated` says that the guard's condition is that of failure, as an `if` has it."""
    if isinstance(guard.message, Written):
        message, lazy = literal(module, guard.message), bool(guard.message.detail)
    else:
        message, lazy = _text(module, guard.message), not is_literal(guard.message)
    if guard.form == "call":
        condition = _negation(module, guard.condition) if negated else _text(module, guard.condition)
        arguments = [condition, "lambda: " * lazy + message, *filter(None, [guard.error])]
        return f"{guard.helper}({', '.join(arguments)})"
    failure = f"{guard.form} {guard.error}({message})" if guard.error else f"raise {message}"
    return failure if always_fails(guard.condition) else f"if {_negation(module, guard.condition)}:\n    {failure}"


def _text(module: Module, node: ast.expr, bracketed: tuple[type[ast.expr], ...] = ()) -> str:
    text = module.segment(node)
    if "\n" in text:
        text = re.sub(r"(?<=[(\[{])\s*\n\s*|,?\s*\n\s*(?=[)\]}])", "", re.sub(r"  # .*", "", text))
        text = re.sub(r"\s*\\?\n\s*", " ", text)
    return f"({text})" if isinstance(node, _ALWAYS_BRACKETED + bracketed) else text


def _can_flip(test: ast.expr) -> bool:
    return isinstance(test, ast.Compare) and len(test.ops) == 1 and type(test.ops[0]) in _FLIPPED


def _negation(module: Module, test: ast.expr) -> str:
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        return _text(module, test.operand)
    if isinstance(test, ast.BoolOp) and all(map(_can_flip, test.values)):
        return (" or " if isinstance(test.op, ast.And) else " and ").join(
            _negation(module, each) for each in test.values
        )
    if isinstance(test, ast.Compare) and _can_flip(test):
        left, right = (_text(module, side, (*_LOOSE, ast.Compare)) for side in (test.left, *test.comparators))
        return f"{left} {_FLIPPED[type(test.ops[0])]} {right}"
    return f"not {_text(module, test, _LOOSE)}"

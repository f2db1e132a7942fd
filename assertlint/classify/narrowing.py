"""Recognises a condition that only narrows a type, or asks that a value has been set."""

import ast
from typing import NamedTuple

from assertlint.program.model import Scope
from assertlint.summary.syntax import conjuncts, dotted, last_name, walk


class Narrowing(NamedTuple):
    for_type_checker: bool = False
    of_presence: bool = False


def narrowing(scope: Scope, test: ast.expr) -> Narrowing:
    parts = conjuncts(test)
    narrowed = [_narrowed(part) for part in parts]
    if not all(narrowed):
        return Narrowing()
    name, is_type_test = dotted(narrowed[0]), isinstance(parts[0], ast.Call)
    given = name if name in scope.parameters or not is_type_test else _looped_over(scope, name)
    parameter = scope.body.signature[given].node if given in scope.parameters else None
    if (parameter and not _has_alternatives(parameter.annotation)) or _is_flag(scope, name):
        return Narrowing()
    return Narrowing(_is_annotated(scope), not is_type_test and not parameter)


def _looped_over(scope: Scope, name: str) -> str:
    """The variable whose items this one takes, or nothing."""
    match scope.bindings(name):
        case [binding] if isinstance(binding.step.node, ast.For):
            return dotted(binding.value)
    return ""


def _has_alternatives(annotation: ast.expr | None) -> bool:
    for node in walk(annotation) if annotation else ():
        text = node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else last_name(node)
        if isinstance(node, ast.BinOp) or any(word in text for word in ("Optional", "Union", "|")):
            return True
    return False


def _narrowed(test: ast.expr) -> ast.expr | None:
    match test:
        case ast.UnaryOp(op=ast.Not(), operand=ast.Call(func=ast.Name(id="isinstance"), args=[subject, _])):
            return subject
        case ast.Call(func=ast.Name(id="isinstance" | "hasattr"), args=[subject, _]):
            return subject
        case ast.Compare(left=subject, ops=[ast.IsNot()], comparators=[ast.Constant(value=None)]):
            return subject
        case ast.Name() | ast.Attribute():
            return test
    return None


def _is_flag(scope: Scope, name: str) -> bool:
    """Whether a variable is set to `False` somewhere, so that testing it narrows no type."""
    functions = (outer for outer in scope.outwards() if outer.kind == "function")
    given = (binding.value for function in functions for binding in function.bindings(name))
    return any(isinstance(value, ast.Constant) and value.value is False for value in given)


def _is_annotated(scope: Scope) -> bool:
    functions = filter(None, (outer.function for outer in scope.outwards()))
    return any(node.returns or any(arg.annotation for arg in node.args.args) for node in functions)

"""Recognises a check in any form that a fix may give it, so that a fix changes no evidence."""

import ast
import re

from assertlint.index.syntax import always_fails, dotted, last_name

_FAILING = re.compile(r"(?:^|_)(?:abort|bail|die|exit|fail|failure|fatal|raise|throw)(?:_|$)", re.IGNORECASE)
_CARRYING_ON = re.compile(r"log|warn|print|echo|debug|info|write|append|\.add|\.set", re.IGNORECASE)


def required_by(statement: ast.AST) -> ast.expr | None:
    """The condition of an assert or a `throw_unless`."""
    match statement:
        case ast.Assert(test):
            return test
        case ast.Expr(ast.Call(function, [test, *_])) if last_name(function).strip("_") == "throw_unless":
            return test
    return None


def surely_leaves(statement: ast.AST) -> bool:
    required = required_by(statement)
    return (
        always_fails(required) if required else isinstance(statement, ast.Raise | ast.Return | ast.Continue | ast.Break)
    )


def fails(statement: ast.AST) -> bool:
    """Whether it raises, or seems to fail in a project's own way, as `parser.error("no such file")` does."""
    match statement:
        case ast.Expr(ast.Call() as call) | ast.Return(ast.Call() as call) if not required_by(statement):
            arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
            reports = any(map(_is_message, arguments)) and not _CARRYING_ON.search(dotted(call.func))
            return reports or bool(_FAILING.search(last_name(call.func)))
    return isinstance(statement, ast.Raise) and statement.exc is not None


def _is_message(node: ast.expr) -> bool:
    match node:
        case ast.BinOp(left=text) | ast.Call(func=ast.Attribute(text, "format")):
            node = text
    parts = node.values if isinstance(node, ast.JoinedStr) else [node]
    texts = (part.value for part in parts if isinstance(part, ast.Constant) and isinstance(part.value, str))
    return last_name(node) == "msg" or any(" " in text.strip() for text in texts)

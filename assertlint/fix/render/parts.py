"""Reads the pieces of a new statement with libcst, and cuts a long message of ours."""

import ast
import re

import libcst as cst

from assertlint.fix.plan.model import UnfixableError
from assertlint.fix.render.excerpt import Piece
from assertlint.fix.render.layout import code
from assertlint.fix.render.templates import parse_expression

_DEEPEST = 100  # libcst recurses, and its parser takes the process down with it
_MOST_STRINGS = 200


def refuse_if_too_deep(text: str, statement: ast.stmt) -> None:
    if _depth(statement) > _DEEPEST or len(re.findall(r"""["']\s*[a-zA-Z]{0,2}["']""", text)) > _MOST_STRINGS:
        raise UnfixableError("it nests too deep to rewrite")


def parsed(piece: Piece) -> cst.BaseExpression:
    # A piece may span lines, which it can only do in brackets.
    node = parse_expression(f"({piece.code})")
    return node.with_changes(lpar=node.lpar[1:], rpar=node.rpar[:-1])


def _depth(statement: ast.AST) -> int:
    """As libcst nests it, where each further `and` is a level."""
    deepest, pending = 0, [(statement, 0)]
    for node, depth in pending:
        deepest = max(deepest, depth)
        step = len(node.values) if isinstance(node, ast.BoolOp) else 1
        pending += [(child, depth + step) for child in ast.iter_child_nodes(node)]
    return deepest


def wrap_string(node: cst.BaseExpression, room: int, usual_quote: str) -> list[str]:
    """A one-line string as pieces that each fit in `room`, cut after spaces. Empty if it is not one, or cannot be."""
    if isinstance(node, cst.SimpleString):
        prefix, quote, runs = node.prefix, node.quote, [(node.raw_value, False)]
    elif isinstance(node, cst.FormattedString):
        prefix, quote = node.prefix, node.quote
        runs = [(code(part), isinstance(part, cst.FormattedStringExpression)) for part in node.parts]
    else:
        return []
    if len(quote) > 1 or any("\n" in text or "\\N" in text for text, _ in runs):
        return []
    words = [""]
    for text, is_field in runs:
        first, *rest = [text] if is_field else re.split(r"(?<= )(?! )", text)
        words[-1] += first
        words += rest
    pieces = [""]
    for word in words:
        if pieces[-1] and len(prefix + pieces[-1] + word) + 2 > room:
            pieces.append("")
        pieces[-1] += word
    needs_quote = any(usual_quote in piece for piece in pieces)
    wrapped = []
    for piece in filter(None, pieces):
        mark = usual_quote if needs_quote and not re.search("['\"]", piece) else quote
        wrapped.append((prefix if re.search("[{}]", piece) else prefix.replace("f", "")) + mark + piece + mark)
    return wrapped

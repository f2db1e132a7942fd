"""Reads the expression of a message as text and fields, however it is formatted."""

import ast
import re
from string import Formatter

from assertlint.fix.model import Field, Message

_PERCENT = re.compile(r"%(%|[+#]?\d*(?:\.\d+)?[srdifgexX])")


def read_message(node: ast.expr) -> Message | None:
    """None unless it is text with values in it. The node must be small, since this recurses."""
    try:
        parts = _parts(node)
    except (ValueError, LookupError):
        return None
    joined: list[str | Field] = []
    for part in filter(None, parts):
        if isinstance(part, str) and joined and isinstance(joined[-1], str):
            joined[-1] += part
        else:
            joined.append(part)
    return Message(tuple(joined)) if any(isinstance(part, str) for part in joined) else None


def _parts(node: ast.expr) -> list[str | Field]:
    match node:
        case ast.Constant(str(text)):
            return [text]
        case ast.JoinedStr(values):
            return [part for value in values for part in _parts(value)]
        case ast.FormattedValue(value, conversion, spec):
            suffix = f"!{chr(conversion)}" if conversion > 0 else ""
            return [_field(value, suffix, ast.unparse(spec)[2:-1] if spec else "")]
        case ast.BinOp(left, ast.Add(), right):
            return _parts(left) + _parts(right)
        case ast.BinOp(ast.Constant(str(text)), ast.Mod(), given):
            return _with_percent(text, list(given.elts) if isinstance(given, ast.Tuple) else [given])
        case ast.Call(ast.Attribute(ast.Constant(str(text)), "format")):
            return _with_format(text, node)
    return [_field(node, "", "")]


def _field(value: ast.expr, conversion: str, spec: str) -> Field:
    match value:
        case ast.Call(ast.Name("str" | "repr" as function), [inner], []) if not (conversion or spec):
            return Field(ast.unparse(inner), "!r" if function == "repr" else "")
    return Field(ast.unparse(value), f"{conversion}:{spec}" if spec else conversion)


def _with_percent(text: str, values: list[ast.expr]) -> list[str | Field]:
    parts: list[str | Field] = []
    for number, piece in enumerate(_PERCENT.split(text)):
        if number % 2 == 0 or piece == "%":
            parts.append(piece)
        else:
            parts.append(_field(values.pop(0), "!r" if piece == "r" else "", "" if piece in "srdi" else piece))
    if values:
        raise ValueError(text)
    return parts


def _with_format(text: str, call: ast.Call) -> list[str | Field]:
    values = {str(number): value for number, value in enumerate(call.args)}
    values |= {named.arg or "": named.value for named in call.keywords}
    parts: list[str | Field] = []
    for number, (plain, key, spec, conversion) in enumerate(Formatter().parse(text)):
        parts.append(plain)
        if key is not None:
            parts.append(_field(values[key or str(number)], f"!{conversion}" if conversion else "", spec or ""))
    return parts

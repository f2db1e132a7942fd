"""What a test asks of a message, and how well an assert's message fits that."""

import ast
import re
from typing import NamedTuple

from assertlint.index.names import home_of
from assertlint.index.scope import Scope
from assertlint.index.syntax import last_name, start_of, walk

TELLING = 12  # characters in common, which are no accident

_PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[-\d.]*[a-z]|\{[^{}]*\}")
_SPECIAL = re.compile(r"\\[A-Za-z]|(?<!\\)(?:\[.*?\]|.[*?]|[()^$+.]|^.*\|.*)")


class Wording(NamedTuple):
    text: str  # the longest plain text that the message must have; empty if that is unknown
    is_whole: bool = False  # whether the error may show nothing besides the message
    is_absent: bool = False


NO_MESSAGE = Wording("", is_whole=True, is_absent=True)


def asked_by(scope: Scope, asked: ast.expr, *, is_pattern: bool) -> Wording:
    asked = _value_of(scope, asked)
    if isinstance(asked, ast.Call) and last_name(asked.func) == "escape" and asked.args:
        asked, is_pattern = _value_of(scope, asked.args[0]), False
    if scope.module.segment(asked).lstrip("r") in ("''", '""', "()", "'^$'", '"^$"'):
        return NO_MESSAGE
    is_text = (
        isinstance(asked, ast.Constant | ast.JoinedStr | ast.BinOp)
        or last_name(getattr(asked, "func", None)) == "format"
    )
    text = max(pieces_of(scope, asked), key=len, default="") if is_text else ""
    if not is_pattern:
        return Wording(text)
    return Wording(max(_SPECIAL.split(text), key=len).replace("\\", ""), text.startswith("^") or text.endswith("$"))


def fit(wording: Wording, scope: Scope, message: ast.expr | None) -> int | None:
    """How many characters of a message the test quotes, or None if it cannot be this one."""
    if message is None:
        return None if wording.text else 0
    text, pieces = wording.text.lower(), [piece.lower() for piece in pieces_of(scope, message)]
    if not wording.is_absent and any(text in piece for piece in pieces):
        return len(text)
    if isinstance(message, ast.Constant):
        return None
    shared = sum(len(piece) for piece in pieces if piece in text)
    if shared >= TELLING:
        return shared
    # A quotation may start or end in the middle of a piece, and have a value in between.
    ends = (text[:TELLING], text[-TELLING:]) if len(text) > TELLING else ()
    return TELLING if any(end in piece for end in ends for piece in pieces) else 0


def pieces_of(scope: Scope, text: ast.expr) -> list[str]:
    """The literal parts of a string that is put together."""
    match text := _value_of(scope, text):
        case ast.Constant(value):
            return [str(value).strip()]
        case ast.BinOp(template, ast.Mod()) | ast.Call(ast.Attribute(template, "format")):
            text = _value_of(scope, template)
    strings = (node.value for node in walk(text) if isinstance(node, ast.Constant) and isinstance(node.value, str))
    return [piece.strip() for string in strings for piece in _PLACEHOLDER.split(string) if piece.strip()]


def _value_of(scope: Scope, node: ast.expr) -> ast.expr:
    """For a variable, what was last assigned to it above."""
    home = home_of(scope, node.id) if isinstance(node, ast.Name) else None
    bindings = home.bindings.get(last_name(node), []) if home else []
    above = [binding for binding in bindings if home is not scope or start_of(binding.site.node) < start_of(node)]
    return above[-1].value if above and above[-1].how == "assign" and above[-1].value else node

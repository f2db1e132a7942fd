"""Whether the message that a test asks for can be an assert's."""

import ast
import re
import warnings
from collections.abc import Mapping
from difflib import SequenceMatcher
from typing import Literal

from assertlint.program.expectations.model import Raiser, Value, Wording
from assertlint.program.model import Scope, limits
from assertlint.program.resolve import home_of
from assertlint.summary.steps import start_of
from assertlint.summary.syntax import dotted

HOLE = "\0"  # stands for text that only a run would give

_SHORTEST_QUOTE = 12  # characters; fewer may stand in many messages by chance
_SHORTEST_OVERLAP = 24
_PERCENT_FIELD = re.compile(r"%(?:\(\w+\))?[-#0 +.\d]*[a-zA-Z]")
_BRACE_FIELD = re.compile(r"\{[^{}]*\}")


def template(scope: Scope, node: ast.expr, given: Mapping[str, Value] = {}) -> str:
    """A string expression's text, with holes."""
    pieces = []
    pending: list[tuple[Scope, ast.expr, re.Pattern[str] | None]] = [(scope, node, None)]
    for _ in range(limits.STATES):
        if not pending:
            break
        home, part, field = pending.pop()
        match part:
            case ast.Constant(value=str(text)):
                pieces.append(field.sub(HOLE, text) if field else text)
            case ast.JoinedStr(values=values):
                pending += [(home, value, field) for value in reversed(values)]
            case ast.BinOp(left, ast.Add(), right):
                pending += (home, right, field), (home, left, field)
            case ast.BinOp(left, ast.Mod()):
                pending.append((home, left, _PERCENT_FIELD))
            case ast.Call(func=ast.Attribute(value=left, attr="format")):
                pending.append((home, left, _BRACE_FIELD))
            case ast.Name(name) if value := (home is scope and given.get(name)) or sole_value(home, part):
                pending.append((*value, field))
            case _:
                pieces.append(HOLE)
    return "".join(pieces) + HOLE * bool(pending)


def sole_value(scope: Scope, name: ast.Name) -> Value | None:
    home = home_of(scope, name.id)
    bindings, from_entry = (
        scope.reaching(name.id, start_of(name))[:2] if home is scope else (home.bindings(name.id), bool(home.parent))
    )
    if len(bindings) != 1 or from_entry or bindings[0].how != "set" or bindings[0].selectors:
        return None
    return Value(home, bindings[0].value) if bindings[0].value else None


def wording_of(scope: Scope, node: ast.expr, given: Mapping[str, Value], *, is_pattern: bool) -> Wording | None:
    if isinstance(node, ast.Name) and (value := given.get(node.id) or sole_value(scope, node)):
        (scope, node), given = value, given if value.scope is scope else {}
    if isinstance(node, ast.Call) and dotted(node.func) == "re.escape" and node.args:
        node, is_pattern = node.args[0], False
    text = template(scope, node, given)
    if not is_pattern:
        longest = max(text.split(HOLE), key=len)
        return Wording(re.escape(longest) if text else "^$", longest) if longest or not text else None
    if HOLE in text or _compiled(text) is None:
        return None
    return Wording(text, re.sub(r"\\(\W)", r"\1", text.removeprefix("^").removesuffix("$")))


def _compiled(pattern: str) -> re.Pattern[str] | None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return re.compile(pattern)
        except (re.error, OverflowError, RecursionError):
            return None


def accepts(wording: Wording, message: str) -> bool:
    pattern = _compiled(wording.pattern)
    return pattern is None or pattern.search(message) is not None


def _message_of(raiser: Raiser) -> str:
    match raiser.node:
        case ast.Assert(msg=None) | ast.Raise(exc=ast.Name(id="AssertionError")):
            return ""
        case ast.Assert(msg=ast.expr() as message):
            return template(raiser.scope, message)
        case ast.Raise(exc=ast.Call(func=ast.Name(id="AssertionError"), args=[message])):
            return template(raiser.scope, message)
    return HOLE


def fit(wording: Wording | None, raiser: Raiser) -> Literal["quoted", "possible", "impossible"]:
    if wording is None:
        return "possible"
    message = _message_of(raiser)
    pieces = message.split(HOLE)
    if any(accepts(wording, piece) for piece in pieces):
        return "quoted" if len(wording.text) >= _SHORTEST_QUOTE else "possible"
    if len(pieces) == 1:
        return "impossible"
    is_whole = sum(map(len, pieces)) >= _SHORTEST_QUOTE and all(piece in wording.text for piece in pieces)
    overlap = SequenceMatcher(None, message, wording.text, autojunk=False).find_longest_match().size
    return "quoted" if is_whole or overlap >= _SHORTEST_OVERLAP else "possible"

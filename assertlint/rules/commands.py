"""Recognises a library's call that is made for its effect, and whose result only says whether it worked."""

import ast
import re
from typing import Literal

from assertlint.index.syntax import last_name, words

Target = Literal["receiver", "world"]  # what the call changes

_ON_RECEIVER = words("load reload open set reset restore attach detach bind enable disable configure")
_ON_WORLD = words(
    "init initialize initialise setup start restart stop launch spawn kill terminate shutdown close connect reconnect "
    "disconnect login logout save store flush sync upload download install uninstall register unregister subscribe "
    "unsubscribe publish lock unlock mount unmount activate deactivate delete cancel wait execute exec mkpath"
)
# After the verb, these make a question of it: `load_finished`, `start_time`, `init_is_done`.
_ASKING = words("is has ok done ready complete state status count size time index pos position id name type of")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def target_of(call: ast.Call, test: ast.expr) -> Target | None:
    """It goes by the verb that the name starts with, since a library's code is not read."""
    name = last_name(call.func)
    verb, *rest = [word.lower() for word in _WORD.findall(name)] or [""]
    if name[:1].isupper() and not isinstance(call.func, ast.Attribute):
        return None  # a class
    if any(word in _ASKING or word.endswith("ed") for word in rest) or not _is_status(call, test, verb):
        return None
    return "world" if verb in _ON_WORLD else "receiver" if verb in _ON_RECEIVER else None


def _is_status(call: ast.Call, test: ast.expr, verb: str) -> bool:
    """Whether the condition asks no more of the result than that it means success."""
    pending = [test]
    for node in pending:
        match node:
            case ast.BoolOp(values=values):
                pending += values
            case ast.UnaryOp(ast.Not(), inner) | ast.Await(inner):
                pending.append(inner)
            # The `start()` of a match or a range is a position.
            case ast.Compare(left, [_], [right]) if verb not in ("start", "stop") and _is_code(right):
                pending.append(left)
    return call in pending


def _is_code(node: ast.expr) -> bool:
    if isinstance(node, ast.Constant):
        return node.value in (0, True)
    return not {"OK", "SUCCESS"}.isdisjoint(last_name(node).upper().split("_"))

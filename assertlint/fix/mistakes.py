"""Messages that are probably a mistake, which no fix may hide."""

import ast

from assertlint.index.names import qualified
from assertlint.index.site import Site
from assertlint.index.syntax import dotted, last_name, words

NO_FIX = "its message is probably a mistake, which a fix would hide"
_PRINTING = words("print pprint.pprint warnings.warn sys.stderr.write sys.stdout.write")
_LOG_LEVELS = words("debug info warn warning error exception critical fatal")
_LOGGERS = words("log logger logging")


def message_mistake(site: Site[ast.stmt]) -> str:
    """What is wrong with an assert's message, to follow its text in a sentence. Empty if nothing is."""
    message = site.node.msg if isinstance(site.node, ast.Assert) else None
    match message:
        case ast.Constant(value=bool()):
            return "says nothing about the failure"
        case ast.Constant(value=int() | float()) | ast.UnaryOp(ast.USub(), ast.Constant()):
            return "is not compared with anything; perhaps the comma should be `==`"
        case ast.Compare() | ast.UnaryOp(op=ast.Not()) | ast.Call(func=ast.Name(id="isinstance")):
            return "is never checked; perhaps the comma should be `and`"
        case ast.Call(func=called) if qualified(site.scope, called) in _PRINTING or _logs(called):
            return "writes the text out, and leaves the error without it"
    return ""


def _logs(called: ast.expr) -> bool:
    if not isinstance(called, ast.Attribute) or not dotted(called):
        return False
    return called.attr in _LOG_LEVELS and last_name(called.value).lower().rpartition("_")[2] in _LOGGERS

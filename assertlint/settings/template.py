"""A failing statement with a gap for its message, as a rule's `failure` gives it."""

import ast
import builtins

# Names that stand in the gaps, so that the statement parses.
MESSAGE, CONDITION = "__message__", "__condition__"
MUST_END = "must end the function: it has to raise, return, or call something that never returns"


def read_template(text: str) -> str:
    """The statement on one line, with `MESSAGE` for `{message}`. Raises ValueError, which says what it lacks."""
    code = text.strip().replace("{message}", MESSAGE)
    try:
        body = ast.parse(code).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise ValueError("must be one Python statement, and does not parse") from None
    if len(body) != 1:
        raise ValueError("must be one statement")
    if not any(isinstance(node, ast.Name) and node.id == MESSAGE for node in ast.walk(body[0])):
        raise ValueError("must hold `{message}`, outside any string")
    if code.count(MESSAGE) > 1:
        raise ValueError("must hold `{message}` only once")
    match body[0]:
        case ast.Expr(value=ast.Call(func=ast.Name(id=name))) if hasattr(builtins, name):
            raise ValueError(MUST_END)
        case ast.Raise(exc=ast.Call()) | ast.Return() | ast.Expr(value=ast.Call()):
            return ast.unparse(body[0]) if "\n" in code else ast.get_source_segment(code, body[0]) or code
        case ast.Raise():
            raise ValueError("must raise a call, as `raise ValueError({message})` does")
    raise ValueError(MUST_END)

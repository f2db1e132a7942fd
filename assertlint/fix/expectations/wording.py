"""What a test asks of a message, and how well an assert's message fits that."""

import ast
import re
import warnings

from assertlint.fix.expectations.model import NO_MESSAGE, Wording
from assertlint.index.names import home_of
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import last_name, start_of, walk

TELLING = 12  # characters in common, which are no accident

_PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[-\d.]*[a-z]|\{[^{}]*\}")
_SPECIAL = re.compile(r"\\[A-Za-z]|(?<!\\)(?:\[.*?\]|.[*?]|[()^$|+])")


def asked_by(site: Site[ast.AST], call: ast.Call, arguments: list[ast.expr]) -> tuple[Wording | None, list[ast.expr]]:
    """For a call such as `raises(...)`, with those of its arguments that are left for the code under test."""
    name = last_name(call.func).lower()
    asked = next((keyword.value for keyword in call.keywords if keyword.arg in ("match", "expected_regex")), None)
    if arguments and re.search("regex|message", name):
        asked, *arguments = arguments
    return _wording(site.scope, asked, is_pattern="message" not in name) if asked else None, arguments


def asked_in(scope: Scope, look: ast.AST) -> Wording | None:
    """For code that reads a caught error, such as `str(caught.value) == "..."`."""
    match getattr(look, "value", look):
        case ast.Call(ast.Attribute(attr="match"), [asked]):
            return _wording(scope, asked, is_pattern=True)
        case ast.Compare(_, [ast.Eq()], [ast.Tuple([])]):
            return NO_MESSAGE
        case ast.Compare(asked, [ast.In()]) | ast.Call(ast.Attribute(attr="assertIn"), [asked, *_]):
            wording = _wording(scope, asked, is_pattern=False)
            return wording._replace(pattern=f"(?i){wording.pattern}")  # it may look in `str(error).lower()`
        case ast.Compare(one, [ast.Eq()], [other]) | ast.Call(ast.Attribute(attr="assertEqual"), [one, other]):
            asked = one if isinstance(other, ast.Call) and last_name(other.func) == "str" else other
            is_empty = isinstance(asked, ast.Constant) and asked.value == ""
            return NO_MESSAGE if is_empty else _wording(scope, asked, is_pattern=False)._replace(is_whole=True)
    return Wording("", "", is_whole=True)


def quoted_after(rest: str) -> Wording | None:
    """For the output that follows the name of the class."""
    found = re.match(r"""(?::\s+|\(["'])([\w ]+)""", rest)
    if found:
        return Wording(re.escape(found[1].strip()), found[1].strip())
    return NO_MESSAGE if rest.startswith("()") else None


def accepts(wording: Wording, message: str) -> bool:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about the test's own pattern
            return bool(re.search(wording.pattern, message))
    except (re.error, RecursionError, OverflowError):
        return True


def fit(wording: Wording, scope: Scope, message: ast.expr | None) -> int | None:
    """How many characters of a message the test quotes, or None if it cannot be this one."""
    if message is None:
        return 0 if accepts(wording, "") else None
    message = _value_of(scope, message)
    if isinstance(message, ast.Constant):
        return len(wording.text) if accepts(wording, str(message.value)) else None
    pieces = pieces_of(scope, message)
    if any(wording.text in piece for piece in pieces):
        return len(wording.text)
    shared = sum(len(piece) for piece in pieces if piece in wording.text)
    return shared if shared >= TELLING else 0


def pieces_of(scope: Scope, text: ast.expr) -> list[str]:
    """The literal parts of a string that is put together."""
    match text := _value_of(scope, text):
        case ast.BinOp(template, ast.Mod()) | ast.Call(ast.Attribute(template, "format")):
            text = _value_of(scope, template)
    nodes = walk(text)
    strings = (node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
    return [piece.strip() for string in strings for piece in _PLACEHOLDER.split(string) if piece.strip()]


def _wording(scope: Scope, asked: ast.expr, *, is_pattern: bool) -> Wording:
    asked = _value_of(scope, asked)
    if isinstance(asked, ast.Call) and last_name(asked.func) == "escape" and asked.args:
        asked, is_pattern = _value_of(scope, asked.args[0]), False
    # Of a template, the longest literal part will do. An index or an argument is no part of the message.
    is_literal = isinstance(asked, ast.Constant)
    is_template = isinstance(asked, ast.JoinedStr | ast.BinOp) or last_name(getattr(asked, "func", None)) == "format"
    pieces = pieces_of(scope, asked) if is_template else []
    text = str(asked.value) if isinstance(asked, ast.Constant) else max(pieces, key=len, default="")
    plain = max(_SPECIAL.split(text), key=len).replace("\\", "") if is_pattern else text
    if is_pattern and is_literal:
        return Wording(text, plain, is_whole=text.startswith("^") or text.endswith("$"))
    return Wording(re.escape(plain), plain)


def _value_of(scope: Scope, node: ast.expr) -> ast.expr:
    """For a variable, what was last assigned to it above."""
    home = home_of(scope, node.id) if isinstance(node, ast.Name) else None
    bindings = home.bindings.get(last_name(node), []) if home else []
    above = [binding for binding in bindings if home is not scope or start_of(binding.site.node) < start_of(node)]
    return above[-1].value if above and above[-1].how == "assign" and above[-1].value else node

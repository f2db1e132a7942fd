"""A condition without its layout.

Baselines store a `subject`, so it must never change. It is made from the text and not from the tree, because trees
and `ast.unparse` differ between Python versions. It lacks parentheses that matter, so it is not for showing.
"""

import keyword
import re

from assertlint.sources.newer_strings import strings_and_comments

_TOKEN = re.compile(
    r"(?P<float>(?:\d[\d_]*\.[\d_]*|\.\d[\d_]*|\d[\d_]*(?=[eE]))(?:[eE][-+]?\d+)?[jJ]?)"
    r"|\w+|[^\s\\]",
)
_PREFIX = re.compile(r"\b[rRbBuUfFtT]{0,2}$")
_ESCAPE = re.compile(r"""\\(?:["']|[xuU][0-9a-fA-F]{2,8}|.)|"|\n""", re.DOTALL)
_PADDING = re.compile(r"(?<=[(\[{])\n|\n(?=[)\]}.])")
_OPERATOR_WORDS = frozenset({"and", "async", "await", "else", "for", "from", "if", "in", "is", "lambda", "not", "or"})
_OPENING, _CLOSING = ("(", "[", "{"), (")", "]", "}")


def on_one_line(condition: str) -> str:
    """As it is written, without comments and line breaks."""
    if "\n" not in condition:
        return condition
    for start, end in reversed(list(strings_and_comments(condition))):
        if condition[start] == "#":
            condition = condition[:start] + condition[end:]
    lines = (line.removesuffix("\\").strip() for line in condition.split("\n"))
    return _PADDING.sub("", "\n".join(filter(None, lines))).replace("\n", " ")


def subject(condition: str) -> str:
    """The same text however the condition is wrapped, spaced, quoted, commented or parenthesised."""
    tokens = _without_grouping(_tokens(f" {condition}"))
    spaced = (f" {token} " if token in _OPERATOR_WORDS else token for token in tokens)
    text = ""
    for piece in spaced:
        text += piece[1:] if piece[0] == " " and text[-1:] in ("", " ", *_OPENING) else piece
    return text


def _tokens(text: str) -> list[str]:
    tokens: list[str] = []
    done = 0
    for start, end in strings_and_comments(text):
        is_comment = text[start] == "#"
        prefix = None if is_comment else _PREFIX.search(text, max(start - 2, done), start)
        _add_code(tokens, text[done : prefix.start() if prefix else start])
        if not is_comment:
            string = _string(prefix[0].lower() if prefix else "", text[start:end])
            is_continued = bool(tokens) and tokens[-1].endswith('"')
            tokens.append(tokens.pop()[:-1] + string.partition('"')[2] if is_continued else string)
        done = end
    _add_code(tokens, text[done:])
    return tokens


def _add_code(tokens: list[str], code: str) -> None:
    for found in _TOKEN.finditer(code):
        token = found[0]
        if found["float"]:
            token = repr(float(token.rstrip("jJ").replace("_", ""))) + "j" * (token[-1] in "jJ")
        elif token[0].isdigit():
            token = token.lower().replace("_", "")
        elif token in _CLOSING and tokens and tokens[-1] == ",":
            tokens.pop()
        tokens.append(token)


def _string(prefix: str, quoted: str) -> str:
    width = 3 if quoted[:3] in ('"""', "'''") else 1
    body = _ESCAPE.sub(lambda found: _plain(found[0]), quoted[width:-width])
    if "f" in prefix or "t" in prefix:
        # Formatters also space the expressions inside.
        body = re.sub(r"\{[^{}]*\}", lambda found: "".join(found[0].split()), body)
    return "b" * ("b" in prefix) + f'"{body}"'


def _plain(escape: str) -> str:
    if escape[-1] in "\"'":
        return "'"
    return {"\n": "\\n", "\\\n": ""}.get(escape, escape[:2] + escape[2:].lower())


def _without_grouping(tokens: list[str]) -> list[str]:
    """Keeps the parentheses of calls and tuples, and those whose value is then used, as in `(a == b).all()`."""
    opened: list[int] = []
    needed, dropped = set(), set()
    padded = ["(", *tokens, ")"]
    for index, token in enumerate(tokens, 1):
        if token in _OPENING:
            opened.append(index)
            if token != "(" or _ends_value(padded[index - 1]):
                needed.add(index)
        elif token == "," and opened and padded[opened[-1] - 1] != "for":
            needed.add(opened[-1])
        elif token in _CLOSING and opened:
            start = opened.pop()
            if start not in needed and start + 1 < index and padded[index + 1] not in (".", "[", "("):
                dropped |= {start, index}
    return [token for index, token in enumerate(tokens, 1) if index not in dropped]


def _ends_value(token: str) -> bool:
    return token in _CLOSING or (token.isidentifier() and not keyword.iskeyword(token))

"""Hides the strings that a name gives away as secrets, before code goes into a prompt."""

import re

from assertlint.fix.messages.secrets import is_secret

MASK = "<hidden>"

_SHORTEST = 4  # characters; a parser's `token == "("` hides nothing
_TOKEN = re.compile(
    r"""(?P<quote>"{3}|'{3})(?:\\.|[^\\])*?(?P=quote)|"(?:\\.|[^\\"\n])*"|'(?:\\.|[^\\'\n])*'"""
    r"|#[^\n]*|\\\n|\w+|[][(){},=:\n]",
    re.S,
)
_LOOKUP = re.compile(r"(?:\w\[|\b(?:get|getenv|pop)\()$")  # before a key, which names a secret and is none
_PASSWORD_IN_URL = re.compile(r"(://[^\s/:@]{0,100}:)[^\s/@{}]{1,200}(?=@)")


def masked(code: str) -> str:
    """The code, with as many lines. A secret's value runs from its name to the end of the argument or statement."""
    parts, copied = [], 0
    depth, previous = 0, ""
    secret_depth: int | None = None
    is_assigned = False
    for token in _TOKEN.finditer(code):
        text, is_string = token[0], token[0][0] in "\"'"
        if text in "([{":
            depth += 1
        elif text in ")]}":
            depth = max(depth - 1, 0)
        if secret_depth is None:
            name = text.strip("\"'")
            if name.replace("-", "_").isidentifier() and is_secret(name):
                secret_depth, is_assigned = depth, False
        elif text in "=:":
            is_assigned = True
        elif text == "]" and not is_assigned:
            secret_depth = min(secret_depth, depth)  # as in `settings["password"] = ...`
        elif depth < secret_depth or (text == "\n" and not depth):
            secret_depth = None
        elif text == "," and depth == secret_depth and (is_assigned or previous[0] not in "\"'"):
            secret_depth = None  # but not in `getenv("PASSWORD", "default")`
        elif is_string and not _LOOKUP.search(code[max(token.start() - 8, 0) : token.start()]):
            # Words with spaces that are not assigned are a message, as in `TokenError("it has expired")`.
            is_message = " " in text and not is_assigned
            if len(text) - 2 >= _SHORTEST and not is_message:
                parts += [code[copied : token.start()], f'"{MASK}"', "\n" * text.count("\n")]
                copied = token.end()
        previous = text
    return _PASSWORD_IN_URL.sub(rf"\1{MASK}", "".join([*parts, code[copied:]]))

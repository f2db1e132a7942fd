"""Cuts a message's strings at spaces, into pieces that fit their lines and join to the same text."""

import re
from collections.abc import Sequence

from assertlint.fix.writer.literals import width

_WORD = re.compile(r"(?:\{\{|\}\}|\{[^{}]*\}|\\[^N{}\n]|[^{}\\\n ])+ *| +")  # in an f-string


def rewrapped(strings: Sequence[str], room: int, tail: int) -> list[str]:
    """Adjacent literals, filled anew. `tail` is the width of what follows the last. Unusual ones stay as they are."""
    quote, words = strings[0][-1], []
    for string in strings:
        prefix, _, text = string[:-1].partition(string[-1])
        text = text if prefix else text.replace("{", "{{").replace("}", "}}")
        words += (found := _WORD.findall(text))
        is_quoted_alike = text[:1] != string[-1] and (string[-1] == quote or quote not in text)
        if prefix not in ("", "f") or not is_quoted_alike or "".join(found) != text:
            return list(strings)
    pieces = [""]
    for number, word in enumerate(words, 1):
        needed = width(_literal(pieces[-1] + word, quote)) + (tail if number == len(words) else 0)
        if pieces[-1] and needed > room:
            pieces.append("")
        pieces[-1] += word
    return [_literal(piece, quote) for piece in pieces]


def _literal(text: str, quote: str) -> str:
    """Linters report an `f` before a string without fields."""
    if "{" in text.replace("{{", ""):
        return f"f{quote}{text}{quote}"
    return quote + text.replace("{{", "{").replace("}}", "}") + quote

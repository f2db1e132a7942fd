"""Cuts a message's strings at spaces, into pieces that fit their lines and join to the same text."""

import re
from collections.abc import Sequence

from assertlint.fix.writer.literals import width
from assertlint.sources.newer_strings import OPENING, read_literal

_AFTER_SPACE = re.compile(r"(?<= )(?! )|(?<=[^\\]\\n)")


def rewrapped(strings: Sequence[str], room: int, tail: int) -> list[str]:
    """Adjacent literals, filled anew. `tail` is the width of what follows the last. Unusual ones stay as they are."""
    quote = strings[0][-1]
    words = [_words(string, quote) for string in strings]
    if not all(words):
        return list(strings)
    flat = [word for string in words for word in string]
    if width(whole := _literal("".join(flat), quote)) + tail <= room:
        return [whole]
    pieces = [""]
    for number, word in enumerate(flat, 1):
        needed = width(_literal(pieces[-1] + word, quote)) + (tail if number == len(flat) else 0)
        if pieces[-1] and word and (needed > room or pieces[-1].endswith("\\n")):
            pieces.append("")
        pieces[-1] += word
    return [_literal(piece, quote) for piece in pieces]


def _words(string: str, quote: str) -> list[str]:
    """As an f-string in `quote` would hold them, each with the spaces after it. Empty if it cannot be cut."""
    opening = re.match(OPENING, string)
    if not opening or (opening["prefix"] or "f") != "f" or len(opening["quote"]) > 1:
        return []
    if "\n" in string or "\\N" in string or "\\{" in string or (string[-1] != quote and quote in string):
        return []
    words = [""]
    for part in read_literal(string, opening).parts:
        if isinstance(part, str):
            first, *rest = _AFTER_SPACE.split(part.replace("{", "{{").replace("}", "}}"))
        else:
            first, rest = string[part.start - 1 : part.end], []
        words[-1] += first
        words += rest
    return words


def _literal(text: str, quote: str) -> str:
    """Linters report an `f` before a string without fields."""
    if "{" in text.replace("{{", ""):
        return f"f{quote}{text}{quote}"
    return quote + text.replace("{{", "{").replace("}}", "}") + quote

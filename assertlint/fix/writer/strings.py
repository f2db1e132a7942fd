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
    lines: list[list[str]] = [[]]
    for number, word in enumerate(words, 1):
        needed = width(_literal("".join([*lines[-1], word]), quote)) + (tail if number == len(words) else 0)
        if lines[-1] and needed > room:
            cut = _after_clause(lines[-1])
            is_room = width(_literal("".join([*lines[-1][cut:], *words[number - 1 :]]), quote)) + tail <= room
            lines[-1:] = [lines[-1][:cut], lines[-1][cut:]] if is_room else [lines[-1], []]
        lines[-1].append(word)
    return [_literal("".join(line), quote) for line in lines]


def _after_clause(words: list[str]) -> int:
    """Where a person would rather break a line: after its last comma or the like, if that is not near its start."""
    ends = [number for number, word in enumerate(words, 1) if word.endswith((", ", "; ", ": ", ". "))]
    return ends[-1] if ends and 3 * ends[-1] > len(words) else len(words)


def _literal(text: str, quote: str) -> str:
    """Linters report an `f` before a string without fields."""
    if "{" in text.replace("{{", ""):
        return f"f{quote}{text}{quote}"
    return quote + text.replace("{{", "{").replace("}}", "}") + quote

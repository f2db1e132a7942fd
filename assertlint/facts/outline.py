"""Where a module's classes and functions begin and end, read from its text.

Most modules are opened for one function that calls a checked one. An outline costs about a tenth of a parse,
and lets that function be parsed alone.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from assertlint.sources.newer_strings import strings_and_comments

# The look-ahead takes the indentation in one bite. Without it, each line is tried again for each of its spaces.
_HEADER = re.compile(r"\n\f?(?=([ \t]*))\1(?:@|(?:async[ \t]+)?(def|class)[ \t]+(\w+))")


class Block(NamedTuple):
    """A class or function. Offsets index the module's text."""

    kind: Literal["class", "function"]
    name: str
    start: int  # of the line of its first decorator
    header: int  # just after its name
    end: int


def mask(code: str) -> str:
    """`code` with its strings and comments blanked, at the same offsets."""
    pieces: list[str] = []
    done = 0
    for start, end in strings_and_comments(code):
        pieces += code[done:start], " " * (end - start)
        done = end
    return "".join([*pieces, code[done:]])


def blocks(masked: str) -> Iterator[Block]:
    """Every class and function of a masked text, in order. The text must start with a line feed."""
    decorated: tuple[str, int] | None = None
    for found in _HEADER.finditer(masked):
        indent, keyword, name = found.groups()
        start = decorated[1] if decorated and decorated[0] == indent else found.start() + 1
        if keyword is None:
            decorated = indent, start
            continue
        decorated = None
        end = _end(masked, found.end(), len(indent))
        yield Block("class" if keyword == "class" else "function", name, start, found.end(), end)


@cache
def _dedent(width: int) -> re.Pattern[str]:
    return re.compile(rf"\n(?! {{{width + 1}}})\f?[ \t]{{0,{width}}}(?:(def\s|class\s)|[^\s)\]}}])")


def _end(masked: str, header: int, width: int) -> int:
    counted, depth = header, 0
    for found in _dedent(width).finditer(masked, header):
        end = found.start()
        if found.group(1):
            return end + 1
        depth += sum(masked.count(bracket, counted, end) for bracket in "([{")
        depth -= sum(masked.count(bracket, counted, end) for bracket in ")]}")
        counted = end
        if depth <= 0 and masked[end - 1] != "\\":
            return end + 1
    return len(masked)

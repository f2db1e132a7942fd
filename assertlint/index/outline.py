"""Where a module's outermost functions begin and end, read from its text.

Most modules are opened for one function. An outline costs a sixth of a parse, and lets that function be parsed alone.
It only chooses what to parse: where it is wrong, the pieces do not parse, and the whole module is read instead.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from assertlint.sources.newer_strings import strings_and_comments

_DEF = re.compile(r"def +(\w+)")
_BEFORE_DEF = re.compile(r"\f?([ \t]*)(?:async +)?")


class Span(NamedTuple):
    """A function that stands in no other, without its decorators. Offsets index the module's text."""

    name: str
    indent: str
    start: int  # of its first line
    end: int  # of its last line, before the line feed
    row: int
    last_row: int


def mask(code: str) -> str:
    """`code` at the same offsets, with blanks for comments and docstrings, and quotes for other strings."""
    pieces: list[str] = []
    done = 0
    for start, end in strings_and_comments(code):
        if code[start] == "#":
            blanked = " " * (end - start)
        elif code.startswith(('"""', "'''"), start) and "f" not in code[start - 2 : start].lower():
            blanked = '"' + " " * (end - start - 2) + '"'
        else:
            blanked = '"' * (end - start)
        pieces += code[done:start], blanked
        done = end
    return "".join([*pieces, code[done:]])


def function_spans(text: str, masked: str) -> Iterator[Span]:
    """The text must start with a line feed."""
    offset = counted = row = 0
    while found := _DEF.search(masked, offset):
        start, offset = masked.rfind("\n", 0, found.start()) + 1, found.end()
        if before := _BEFORE_DEF.fullmatch(masked, start, found.start()):
            offset = start + len(masked[start : _end(masked, offset, len(before[1]))].rstrip())
            offset = max(text.find("\n", offset), 0) or len(text)
            row, counted = row + text.count("\n", counted, start), start
            yield Span(found[1], before[1], start, offset, row, row + text.count("\n", start, offset))


def skeleton_of(text: str, spans: list[Span]) -> str:
    """The code with a stub for each of those functions, and everything else at its own rows."""
    pieces: list[str] = []
    done = 1
    for span in spans:
        pieces += text[done : span.start], span.indent, f"def {span.name}():0", "\n" * (span.last_row - span.row)
        done = span.end
    return "".join([*pieces, text[done:]])


@cache
def _dedent(width: int) -> re.Pattern[str]:
    return re.compile(rf"\n(?! {{{width + 1}}})\f?[ \t]{{0,{width}}}(?:(def\s|class\s)|[^\s)\]}}])")


def _end(masked: str, header: int, width: int) -> int:
    counted, depth = header, 0
    for found in _dedent(width).finditer(masked, header):
        end = found.start()
        if found.group(1):
            return end
        depth += sum(masked.count(bracket, counted, end) for bracket in "([{")
        depth -= sum(masked.count(bracket, counted, end) for bracket in ")]}")
        counted = end
        if depth <= 0 and masked[end - 1] != "\\":
            return end
    return len(masked)

"""Finds where a Google, NumPy or Sphinx docstring says that `AssertionError` is raised."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_NAME = r"(?P<name>(?::(?:py:)?(?:exc|class):)?`*~?AssertionError`*)"
_FIELD = re.compile(rf"\s*[:@](?:raises?|except|exception):? +(?:[\w.]+(?:,| or) +)*{_NAME}")
_ITEM = re.compile(rf"\s*(?:[-*] +)?(?:[\w.]+(?:,| or) +)*{_NAME}(?=\s*$|\s*:|,| or | -|\(| if | when |\"\"\"|''')")
_HEADING = re.compile(r"\s*(?:Raises?:?|:raises:)\s*")
_HEADING_AND_ITEM = re.compile(rf"\s*Raises: +{_NAME}")
_UNDERLINE = re.compile(r"\s*(?:-{3,}|={3,})\s*")
_OTHER_HEADING = re.compile(r"\s*(?:[A-Z][a-z]+(?: [A-Za-z]+)?:\s*$|[:@]\w+[ :](?!`)|>>>)")


class Entry(NamedTuple):
    line: int  # from 0
    start: int  # of the name with its markup, in the line
    end: int
    description: str


def entries(lines: Sequence[str]) -> Iterator[Entry]:
    """`lines` are those of the file that hold the docstring."""
    # With the opening quotes as blanks, a field on the first line reads like any other.
    lines = [re.sub(r"""^\s*[rRuU]?("{3}|'{3}|["'])""", lambda found: " " * len(found[0]), lines[0]), *lines[1:]]
    heading: int | None = None  # the indentation of the section in hand, if it is "Raises"
    item: int | None = None
    for index, line in enumerate(lines):
        if not line.strip() or _UNDERLINE.fullmatch(line):
            continue
        is_underlined = bool(lines[index + 1 :]) and _UNDERLINE.fullmatch(lines[index + 1]) is not None
        if _HEADING.fullmatch(line):
            heading, item = _indent(line), None
            continue
        if heading is not None:
            item = _indent(line) if item is None else item
            is_next = is_underlined or (_indent(line) <= heading and _OTHER_HEADING.match(line))
            heading = None if is_next or _indent(line) < item else heading
        is_item = heading is not None and _indent(line) == item
        if found := _FIELD.match(line) or _HEADING_AND_ITEM.match(line) or (is_item and _ITEM.match(line)):
            yield Entry(index, *found.span("name"), " ".join([line[found.end() :], *_continuation(lines, index)]))


def _continuation(lines: Sequence[str], index: int) -> Iterator[str]:
    for line in lines[index + 1 :]:
        if line.strip() and _indent(line) <= _indent(lines[index]):
            return
        yield line


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())

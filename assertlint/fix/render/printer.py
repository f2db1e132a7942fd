"""Fits a document of groups into a width, as ruff and Prettier do: a group is on one line, or all of its breaks are."""

import unicodedata
from typing import NamedTuple, Union

from assertlint.settings.tools.sorters import Sorting


class Break(NamedTuple):
    flat: str  # what stands here while the group is on one line


class Group(NamedTuple):
    content: "Document"
    broken: bool


class Indented(NamedTuple):
    content: "Document"


class IfBroken(NamedTuple):
    text: str


class Comment(NamedTuple):
    """Ends its line, so a break must follow. It takes up no width."""

    text: str


Document = Union[str, Break, Group, Indented, IfBroken, Comment, list["Document"]]  # noqa: UP007
_Pending = list[tuple[Document, str, bool]]  # each with its indent, and whether its group is broken

SOFT = Break("")
SPACE = Break(" ")


def group(*content: Document, broken: bool = False) -> Group:
    return Group(list(content), broken or must_break(list(content)))


def must_break(document: Document) -> bool:
    if isinstance(document, list):
        return any(must_break(part) for part in document)
    if isinstance(document, Indented):
        return must_break(document.content)
    if isinstance(document, Group):
        return document.broken
    return isinstance(document, Comment) or (isinstance(document, str) and "\n" in document)


def width(text: str) -> int:
    if text.isascii():
        return len(text) + 3 * text.count("\t")
    return sum(1 + (unicodedata.east_asian_width(each) in "WF") - bool(unicodedata.combining(each)) for each in text)


class Page(NamedTuple):
    limit: int
    unit: str  # one level of indentation
    indent: str = ""
    column: int = 0  # where the first line starts
    sorting: Sorting = Sorting()  # of imports

    def deeper(self) -> "Page":
        return self._replace(indent=self.indent + self.unit, column=width(self.indent + self.unit))

    def print(self, document: Document) -> str:
        pieces, column = [], self.column
        pending: _Pending = [(document, self.indent, True)]
        while pending:
            part, indent, broken = pending.pop()
            if isinstance(part, list):
                pending += [(each, indent, broken) for each in reversed(part)]
            elif isinstance(part, Indented):
                pending.append((part.content, indent + self.unit, broken))
            elif isinstance(part, Group):
                breaks = broken and (part.broken or not _fits(part.content, pending, self.limit - column))
                pending.append((part.content, indent, breaks))
            else:
                text = _text(part, indent, broken)
                pieces.append(text)
                column = width(text.rpartition("\n")[2]) + (0 if "\n" in text else column)
        return "".join(pieces)


def _text(part: str | Break | IfBroken | Comment, indent: str, broken: bool) -> str:
    if isinstance(part, Break):
        return "\n" + indent if broken else part.flat
    if isinstance(part, IfBroken):
        return part.text * broken
    return part if isinstance(part, str) else part.text


def _fits(content: Document, rest: _Pending, room: int) -> bool:
    """Whether `content` fits on the line, with what follows it up to the next place that can break."""
    pending, following = [(content, False)], len(rest)
    while room >= 0 and (pending or following):
        if not pending:
            following -= 1
            pending.append((rest[following][0], rest[following][2]))
        part, broken = pending.pop()
        if isinstance(part, list):
            pending += [(each, broken) for each in reversed(part)]
        elif isinstance(part, Group | Indented):
            pending.append((part.content, broken))
        elif not isinstance(part, Comment):
            line, end, _ = _text(part, "", broken).partition("\n")
            room -= width(line)
            if end:
                break
    return room >= 0

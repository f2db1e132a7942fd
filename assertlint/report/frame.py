"""The lines of a finding, numbered, with the statement marked."""

from unicodedata import combining, east_asian_width

from assertlint.findings import Finding
from assertlint.report.context import Context
from assertlint.report.terminal import BLUE, RED, paint, printable

_MOST_ROWS = 6
_MOST_COLUMNS = 160


def frame(finding: Finding, context: Context, margin: int) -> list[str]:
    """`margin` is the width of the row numbers. A file that has gone or shrunk since it was checked has no frame."""
    lines = context.lines(finding.path)
    start, end = finding.start, finding.end
    if end.row > len(lines):
        return []

    def gutter(label: object = "") -> str:
        return paint(f"{label:>{margin}} |", BLUE, context.colour)

    first = context.cell_and_row(finding.path, start.row)[1]
    above = lines[start.row - 2].rstrip() if first > 1 else ""
    shown = [f"{gutter(first - 1)} {clipped(above)}"] if above else []
    if start.row == end.row:
        text, underline = _underlined(lines[start.row - 1], start.column - 1, end.column - 1)
        return [*shown, f"{gutter(first)} {text}", f"{gutter()} {paint(underline, RED, context.colour)}"]

    count = end.row - start.row + 1
    shown = [f"{gutter(first - 1)}   {clipped(above)}"] if above else []
    for index in range(count) if count <= _MOST_ROWS else [*range(_MOST_ROWS - 2), None, count - 1]:
        bracket = paint("/" if index == 0 else "\\" if index == count - 1 else "|", RED, context.colour)
        if index is None:
            shown.append(f"{gutter()} {bracket} ...")
        else:
            shown.append(f"{gutter(first + index)} {bracket} {clipped(lines[start.row - 1 + index])}".rstrip())
    return shown


def clipped(line: str) -> str:
    """A line of code that is safe to print, and not so long that it fills the screen."""
    return _visible(line[:_MOST_COLUMNS].rstrip()) + ("..." if line[_MOST_COLUMNS : 2 * _MOST_COLUMNS].strip() else "")


def folded(text: str, columns: int) -> list[str]:
    """Printable text, in parts that take no more columns than these, and that end between words if they can."""
    parts = [""]
    for char in text:
        if parts[-1] and _width(parts[-1] + char) > columns:
            head, space, word = parts.pop().rpartition(" ")
            parts += [head + space, word] if head.strip() and _width(word) < columns // 2 else [head + space + word, ""]
        parts[-1] += char
    return parts


def _underlined(line: str, start: int, end: int) -> tuple[str, str]:
    skipped = start - 20 if start > _MOST_COLUMNS // 2 else 0
    lead = "..." if skipped else ""
    before = lead + _visible(line[skipped:start])
    marked = _visible(line[start : min(end, skipped + _MOST_COLUMNS)])
    return lead + clipped(line[skipped : skipped + 2 * _MOST_COLUMNS]), " " * _width(before) + "^" * _width(marked)


def _visible(text: str) -> str:
    return printable(text.replace("\t", "    "))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if combining(char) else 2 if east_asian_width(char) in "WF" else 1 for char in text)

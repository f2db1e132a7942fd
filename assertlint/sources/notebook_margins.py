"""What IPython strips from the left of a pasted cell: an indent, or the prompts of a console."""

import re
from collections.abc import Iterator, Sequence

from assertlint.findings import Edit, Position

_INDENT = re.compile(r"[ \t]*")
_PROMPT = re.compile(r"[ \t]*(?:>>>|(?:\[(?:nav|ins)\] )?In \[\d+\]:(?= ))[ \t]?")
_CONTINUATION = re.compile(r"[ \t]*(?:\.{3,}:|\.\.\.)[ \t]?")


def possible_margins(lines: Sequence[str]) -> Iterator[list[str]]:
    """Each way to read the cell, as a margin for every line. The first way is as it stands."""
    yield [""] * len(lines)
    if any(map(_PROMPT.match, lines)):
        prompts = [found[0] if (found := _PROMPT.match(line) or _CONTINUATION.match(line)) else "" for line in lines]
        indents = _common_indent([line[len(prompt) :] for line, prompt in zip(lines, prompts, strict=True)])
        yield [prompt + indent for prompt, indent in zip(prompts, indents, strict=True)]
    # The lines of a cell magic stand apart: its body is a cell of its own.
    body = next((index for index, line in enumerate(lines) if line.strip() and not line.startswith("%%")), len(lines))
    yield [""] * body + _common_indent(lines[body:])
    # Before version 9, IPython took the first line's indent from every line that had it.
    yield [""] * body + _where_present(_indent(lines[body]) if lines[body:] else "", lines[body:])


def _indent(line: str) -> str:
    return found[0] if (found := _INDENT.match(line)) else ""


def _common_indent(lines: Sequence[str]) -> list[str]:
    return _where_present(min((_indent(line) for line in lines if line.strip()), key=len, default=""), lines)


def _where_present(indent: str, lines: Sequence[str]) -> list[str]:
    return [indent if line.startswith(indent) else "" for line in lines]


def with_margins(edit: Edit, margins: Sequence[str]) -> Edit:
    """An edit of the stripped cell, as an edit of the written one. New lines get a margin like their neighbours'."""
    start, end = edit.start, edit.end
    at_start, at_end = (margins[row - 1] if row <= len(margins) else "" for row in (start.row, end.row))
    # Code that was written without a margin stays so, even in a cell with prompts.
    if not any(margins) or (not (at_start or at_end) and end.column > 1):
        return edit
    nearest = at_start or next(filter(None, [*margins[start.row :], *reversed(margins)]))
    # The longest, because on an empty line a prompt may have lost its space.
    prompt = max(filter(_PROMPT.match, margins), key=len, default=nearest)
    continuation = next((text for text in margins if _CONTINUATION.match(text) and text[-1] == " "), "")
    continuation = continuation or prompt.replace(">>>", "...")

    def margined(line: str) -> str:
        if line in ("", "\r"):
            return line
        return (continuation if line[0] in " \t)]}" else prompt) + line

    first, *rest = edit.content.split("\n")
    if start.column == end.column == 1 and not (rest[-1] if rest else first):
        return Edit(start, end, "\n".join(map(margined, [first, *rest])))
    if start.column == 1 and not at_start:
        first = margined(first)
    rest = [*map(margined, rest[:-1]), margined(rest[-1]) or at_end] if rest else []
    start, end = Position(start.row, start.column + len(at_start)), Position(end.row, end.column + len(at_end))
    return Edit(start, end, "\n".join([first, *rest]))

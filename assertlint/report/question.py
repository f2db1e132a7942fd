"""An assert as `review` and `convert --interactive` show it to a person."""

import re
import textwrap
from collections.abc import Sequence

from assertlint.findings import Judgement
from assertlint.report.context import Context
from assertlint.report.frame import clipped, folded
from assertlint.report.full import evidence_lines
from assertlint.report.terminal import BOLD, GREEN, RED, paint, printable

_ABOVE, _BELOW = 5, 1  # rows around the assert
_MORE = 12  # further rows on each side, for each request
_MOST_REASONS = 4
_STYLES = {"|": "", ">": BOLD, "-": RED, "+": GREEN}


def rows_around(judgement: Judgement, above: int, below: int, context: Context) -> list[int]:
    """In a notebook they stay within the cell."""
    path, first = judgement.path, judgement.start.row
    rows = range(max(first - above, 1), min(judgement.end.row + below, len(context.lines(path))) + 1)
    return [row for row in rows if context.cell_and_row(path, row)[0] == context.cell_and_row(path, first)[0]]


def code_lines(
    judgement: Judgement, heading: str, more: int, context: Context, width: int, new: Sequence[str] = ()
) -> list[str]:
    """`more` counts the requests for more code, and `new` are the lines that take the place of the assert's."""
    path, own = judgement.path, range(judgement.start.row, judgement.end.row + 1)
    rows = rows_around(judgement, _ABOVE + more * _MORE, _BELOW + more * _MORE, context)
    if rows and 0 < judgement.scope_row < rows[0]:
        rows.insert(0, judgement.scope_row)
    marked = []
    for row in rows:
        mark = "|" if row not in own else "-" if new else ">"
        marked.append((str(context.cell_and_row(path, row)[1]), mark, clipped(context.lines(path)[row - 1])))
        if row == own[-1]:
            marked += [("", "+", printable(line.rstrip().replace("\t", "    "))) for line in new]
    title = f"{context.where(judgement.place)} in {judgement.scope or 'the module'} ({heading})"
    lines = ["", *(paint(line, BOLD, context.colour) for line in wrapped(title, width))]
    margin = max((len(number) for number, _, _ in marked), default=0)
    for number, mark, text in marked:
        for index, part in enumerate(folded(text, width - margin - 3)):
            line = f"{'' if index else number:>{margin}} {mark} {part}"
            lines.append(paint(line, _STYLES[mark], context.colour and mark != "|"))
    return lines


def reasons(judgement: Judgement, more: int, context: Context) -> list[str]:
    """They keep their sides from one question to the next, whichever way the verdict leans. A model's comes first."""
    evidence = sorted(judgement.evidence, key=lambda piece: (piece.name != "model", -abs(piece.weight)))
    shown = evidence if more else evidence[:_MOST_REASONS]
    lines = evidence_lines(shown, judgement.path, context._replace(colour=False), judgement.start.row)
    return [re.sub("^but:", "against:", re.sub("^why:", "for:", line)) for line in lines]


def change_line(judgement: Judgement, context: Context, why: str = "") -> str:
    """For a list of the findings that answers have brought or removed."""
    line = f"  {context.where(judgement.place).rpartition(':')[0]} `{clipped(judgement.condition)}`"
    return f"{line}: {why}" if why else line


def wrapped(text: str, width: int) -> list[str]:
    return textwrap.wrap(printable(text), width, subsequent_indent="  ", break_on_hyphens=False)

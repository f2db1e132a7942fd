"""A question of `review` for a person, fitted to the terminal."""

import re
import textwrap
from collections.abc import Sequence

from assertlint.findings import Edit, Fix, Judgement
from assertlint.report.changes import changes
from assertlint.report.context import Context
from assertlint.report.frame import clipped, fitted, folded
from assertlint.report.full import fix_lines
from assertlint.report.terminal import BLUE, BOLD, CYAN, DIM, GREEN, RED, YELLOW, paint, printable
from assertlint.report.verdicts import reason_lines
from assertlint.sources.source import Source

_ABOVE, _BELOW = 5, 1  # rows around the assert
_MORE = 12  # further rows on each side, for each request
_MOST_ROWS = 6  # of the assert itself
_MOST_REASONS = 3, 2  # for, and against
_MOST_COPIES = 3
_LABEL = re.compile(r"^( *)((?:\w+ )?\w+:)")
_MARKS = {"|": (BLUE, ""), ">": (RED, BOLD), "-": (RED, RED), "+": (GREEN, GREEN)}  # of the gutter, and of the code
_STYLES = {"safe fix:": GREEN, "unsafe fix:": YELLOW, "no fix:": YELLOW}


def rows_around(judgement: Judgement, context: Context) -> range:
    """For a script. In a notebook they stay within the cell."""
    return range(_first_row(judgement, _ABOVE + _MORE, context), _last_row(judgement, _BELOW + _MORE // 2, context) + 1)


def question_lines(
    question: Sequence[Judgement], more: int, context: Context, width: int, *, is_reported: bool
) -> list[str]:
    """With `more`, which counts the requests for it, there is more code and all the evidence."""
    asked, *copies = question
    lines = _title(asked, "", context, width) + _code(asked, more, context, width)
    left_alone = "left alone, though it was a finding" if asked.removed_by else "left alone"
    notes = [f"now: {'reported as input' if is_reported else left_alone}; {asked.probability:.0%} that it guards input"]
    if asked.kind == "state":
        notes = ["now: taken for a check on the order of calls"]
    if (asked.basis == "model" or asked.is_undecided) and not more:
        notes.append(f"see: {printable(asked.evidence[0].sentence)}")
    notes += evidence_notes(asked, context, None if more else _MOST_REASONS)
    if copies:
        shown = [printable(context.where(copy.place).rpartition(":")[0]) for copy in copies]
        if not more and len(shown) > _MOST_COPIES:
            shown[_MOST_COPIES:] = [f"and {len(shown) - _MOST_COPIES} more"]
        notes.append(f"copies: {', '.join(shown)}")
    return lines + _labelled(notes, context.colour, width)


def hunk_lines(
    asked: Judgement, edits: Sequence[Edit], heading: str, notes: Sequence[str], more: int, context: Context, width: int
) -> list[str]:
    """The assert among its neighbours, and what the edits make of it."""
    source = context.source_of(asked.path)
    assert source
    own = [edit for edit in edits if edit.end.row >= asked.start.row and edit.start.row <= asked.end.row]
    fixed = Source(asked.path, source.edited_text(own)).lines
    new = fixed[asked.start.row - 1 : asked.end.row + len(fixed) - len(source.lines)]
    before, after = (source.edited_text(made).encode().splitlines() for made in (own, edits))
    added = [line.decode() for hunk in changes(before, after) for line in after[hunk.new_start : hunk.new_end]]
    statements = re.split(r"(?m)^(?=\s*(?:from|import) )", "\n".join(added))
    imports = [f"import: {printable(' '.join(text.split()).rstrip(','))}" for text in statements if text.strip()]
    lines = _title(asked, f" ({heading})", context, width) + _code(asked, more, context, width, new)
    return lines + _labelled([*imports, *notes], context.colour, width)


def evidence_notes(asked: Judgement, context: Context, most: tuple[int, int] | None) -> list[str]:
    """It keeps its sides from one question to the next, whichever way the verdict leans."""
    evidence = sorted(asked.evidence, key=lambda piece: -abs(piece.weight)) if most else asked.evidence
    plain = context._replace(colour=False)
    reasons = reason_lines(asked._replace(kind="input", evidence=tuple(evidence)), plain, asked.start.row)
    if most:
        sides = [[line for line in reasons if line.startswith(side)] for side in ("why:", "but:")]
        reasons = sides[0][: most[0]] + sides[1][: most[1]]
    return [re.sub("^but:", "against:", re.sub("^why:", "for:", line)) for line in reasons]


def change_line(judgement: Judgement, context: Context, why: str = "") -> str:
    """For a list of the findings that answers have brought or removed."""
    line = f"  {context.where(judgement.place).rpartition(':')[0]} `{clipped(judgement.condition)}`"
    return printable(f"{line}: {why}" if why else line)


def proposal_lines(fix: Fix | None, note: str, colour: bool, width: int) -> list[str]:
    return _labelled(fix_lines(fix, note, colour=False), colour, width)


def wrapped(text: str, width: int) -> list[str]:
    return textwrap.wrap(text, width, subsequent_indent="  ", break_on_hyphens=False)


def _title(asked: Judgement, ending: str, context: Context, width: int) -> list[str]:
    title = context.where(asked.place) + (f" in {asked.scope}" if asked.scope else "") + ending
    return [paint(line, BOLD, context.colour) for line in wrapped(printable(title), width)]


def _labelled(notes: Sequence[str], colour: bool, width: int) -> list[str]:
    lines = []
    for note in notes:
        if note.startswith("+"):
            lines += [paint(f"+ {part}", GREEN, colour) for part in folded(note[2:], width - 2)]
        else:
            first, *rest = wrapped(note, width)
            lines += [_LABEL.sub(lambda found: paint(found[0], _STYLES.get(found[0], CYAN), colour), first), *rest]
    return lines


def _first_row(judgement: Judgement, above: int, context: Context) -> int:
    return judgement.start.row - min(above, context.cell_and_row(judgement.path, judgement.start.row)[1] - 1)


def _last_row(judgement: Judgement, below: int, context: Context) -> int:
    path, end = judgement.path, judgement.end.row
    cell = context.cell_and_row(path, end)[0]
    rows = range(end, min(end + below, len(context.lines(path))) + 1)
    return max((row for row in rows if context.cell_and_row(path, row)[0] == cell), default=0)


def _code(judgement: Judgement, more: int, context: Context, width: int, new: Sequence[str] = ()) -> list[str]:
    """`new` are the lines that take the place of the assert's."""
    lines, start, end = context.lines(judgement.path), judgement.start.row, judgement.end.row
    first = _first_row(judgement, _ABOVE + more * _MORE, context)
    last = _last_row(judgement, _BELOW + more * _MORE, context)
    if not more:
        first, last = max(first, judgement.scope_row), last if new else min(last, start + _MOST_ROWS - 1)
    rows = [row for row in range(first, last + 1) if more or lines[row - 1].strip()]
    if rows and 0 < judgement.scope_row < first:
        rows.insert(0, judgement.scope_row)
    marked = [(row, ("-" if new else ">") if start <= row <= end else "|", clipped(lines[row - 1])) for row in rows]
    after = sum(row <= end for row in rows)
    marked[after:after] = [(0, "+", printable(line.rstrip().replace("\t", "    "))) for line in new]
    texts = textwrap.dedent("\n".join(text for _, _, text in marked)).split("\n")
    numbers = {row: str(context.cell_and_row(judgement.path, row)[1]) for row in rows}
    shown, colour, margin = [], context.colour, max(map(len, numbers.values()), default=0)
    for (row, mark, _), text in zip(marked, texts, strict=False):
        gutter, (gutter_style, style) = f"{numbers.get(row, ''):>{margin}} {mark} ", _MARKS[mark]
        room = width - len(gutter)
        for part in folded(text, room) if mark != "|" or more else [fitted(text, room)]:
            shown.append(paint(gutter, gutter_style, colour) + paint(part, style, colour and mark != "|"))
            gutter = gutter[-2:].rjust(len(gutter))
        if 0 < row == judgement.scope_row < first - 1:
            shown.append(paint("...".rjust(len(gutter) + 3), DIM, colour))
    return shown

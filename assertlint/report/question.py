"""A question of `review`: for a person, fitted to the terminal, and for a script."""

import re
import textwrap
from collections.abc import Sequence

from assertlint.findings import Fix, Judgement
from assertlint.report.context import Context
from assertlint.report.frame import clipped, fitted, folded
from assertlint.report.full import fix_lines
from assertlint.report.terminal import BLUE, BOLD, CYAN, DIM, GREEN, RED, YELLOW, paint, printable
from assertlint.report.verdicts import reason_lines, verdict_fields

_ABOVE, _BELOW = 5, 1  # rows around the assert
_MORE = 12  # further rows on each side, for each request
_MOST_ROWS = 6  # of the assert itself
_MOST_REASONS = {"why:": 3, "but:": 2}
_MOST_COPIES = 3
_LABEL = re.compile(r"^( *)((?:\w+ )?\w+:)")
_STYLES = {"safe fix:": GREEN, "unsafe fix:": YELLOW, "no fix:": YELLOW}


def question_fields(question: Sequence[Judgement], excerpt: str, context: Context) -> dict[str, object]:
    asked, *copies = question
    lines = context.lines(asked.path)
    first = _first_row(asked, _ABOVE + _MORE, context)
    last = _last_row(asked, _BELOW + _MORE // 2, context)
    return {
        **verdict_fields(asked, context),
        **_address(asked, context),
        "code": "\n".join(line.rstrip() for line in lines[first - 1 : last]),
        "code_row": context.cell_and_row(asked.path, first)[1],
        "copies": [_address(copy, context) for copy in copies],
        "question": excerpt,
    }


def _address(judgement: Judgement, context: Context) -> dict[str, object]:
    """As `--record` takes it."""
    cell, row = context.cell_and_row(judgement.path, judgement.start.row)
    return {"filename": context.display(judgement.path), "cell": cell, "row": row, "column": judgement.start.column}


def question_lines(
    question: Sequence[Judgement], more: int, context: Context, width: int, *, is_reported: bool
) -> list[str]:
    """With `more`, which counts the requests for it, there is more code and all the evidence."""
    asked, *copies = question
    plain = context._replace(colour=False)
    title = context.where(asked.place) + (f" in {asked.scope}" if asked.scope else "")
    lines = [paint(line, BOLD, context.colour) for line in wrapped(printable(title), width)]
    lines += _code(asked, more, context, width)
    fate = "reported as input" if is_reported else "left alone" + ", though it was a finding" * bool(asked.removed_by)
    notes = [f"now: {fate}; {asked.probability:.0%} that it guards input"]
    if asked.kind == "state":
        notes = ["now: taken for a check on the order of calls"]
    if asked.basis == "model" and not more:
        notes.append(f"see: {printable(asked.evidence[0].sentence)}")
    # The evidence keeps its sides from one question to the next, whichever way the verdict leans.
    evidence = sorted(asked.evidence, key=lambda piece: -abs(piece.weight)) if not more else asked.evidence
    reasons = reason_lines(asked._replace(kind="input", evidence=tuple(evidence)), plain, asked.start.row)
    if not more:
        sides = [[line for line in reasons if line.startswith(side)][:most] for side, most in _MOST_REASONS.items()]
        reasons = [line for side in sides for line in side]
    notes += [re.sub("^but:", "against:", re.sub("^why:", "for:", line)) for line in reasons]
    if copies:
        shown = [printable(context.where(copy.place).rpartition(":")[0]) for copy in copies]
        if not more and len(shown) > _MOST_COPIES:
            shown[_MOST_COPIES:] = [f"and {len(shown) - _MOST_COPIES} more"]
        notes.append(f"copies: {', '.join(shown)}")
    return lines + _labelled(notes, context.colour, width)


def change_line(judgement: Judgement, context: Context, why: str = "") -> str:
    """For a list of the findings that answers have brought or removed."""
    line = f"  {context.where(judgement.place).rpartition(':')[0]} `{clipped(judgement.condition)}`"
    return printable(f"{line}: {why}" if why else line)


def proposal_lines(fix: Fix | None, note: str, colour: bool, width: int) -> list[str]:
    return _labelled(fix_lines(fix, note, colour=False), colour, width)


def wrapped(text: str, width: int) -> list[str]:
    return textwrap.wrap(text, width, subsequent_indent="  ", break_on_hyphens=False)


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


def _code(judgement: Judgement, more: int, context: Context, width: int) -> list[str]:
    lines, start, end = context.lines(judgement.path), judgement.start.row, judgement.end.row
    first = _first_row(judgement, _ABOVE + more * _MORE, context)
    last = _last_row(judgement, _BELOW + more * _MORE, context)
    if not more:
        first, last = max(first, judgement.scope_row), min(last, start + _MOST_ROWS - 1)
    rows = [row for row in range(first, last + 1) if more or lines[row - 1].strip()]
    if rows and 0 < judgement.scope_row < first:
        rows.insert(0, judgement.scope_row)
    texts = textwrap.dedent("\n".join(clipped(lines[row - 1]) for row in rows)).split("\n")
    numbers = [context.cell_and_row(judgement.path, row)[1] for row in rows]
    shown, colour = [], context.colour
    for row, number, text in zip(rows, numbers, texts, strict=False):
        is_asked = start <= row <= end
        gutter = f"{number:>{len(str(numbers[-1]))}} {'>' if is_asked else '|'} "
        room = width - len(gutter)
        for part in folded(text, room) if is_asked or more else [fitted(text, room)]:
            shown.append(paint(gutter, RED if is_asked else BLUE, colour) + paint(part, BOLD, colour and is_asked))
            gutter = gutter[-2:].rjust(len(gutter))
        if row == judgement.scope_row < first - 1:
            shown.append(paint("...".rjust(len(gutter) + 3), DIM, colour))
    return shown

"""The report for people: the code, the reasons and the fix."""

from collections.abc import Iterable, Sequence

from assertlint.findings import Evidence, Finding, Fix, Place
from assertlint.report.context import Context
from assertlint.report.frame import clipped, frame
from assertlint.report.terminal import BLUE, BOLD, CYAN, DIM, GREEN, RED, YELLOW, paint, printable

_MOST_PREVIEW_ROWS = 8
_TO_ACCEPT = "to have --fix apply it, write `# assertlint: unsafe-fix` on the statement"
_ACCEPTED = "--fix applies it, because of `# assertlint: unsafe-fix`"


def render(findings: Sequence[Finding], context: Context) -> str:
    return "".join("\n".join(_finding(finding, context)) + "\n\n" for finding in findings)


def _finding(finding: Finding, context: Context) -> list[str]:
    colour = context.colour
    margin = len(str(context.cell_and_row(finding.path, finding.end.row)[1]))
    where = printable(context.where(finding.place))
    confidence = paint(f"({finding.confidence} confidence)", DIM, colour)
    return [
        f"{paint(finding.code, RED, colour)} {paint(printable(finding.message), BOLD, colour)}",
        f"{' ' * margin}{paint('-->', BLUE, colour)} {where} {confidence}",
        *frame(finding, context, margin),
        *(" " * (margin + 1) + line for line in detail_lines(finding, context)),
    ]


def detail_lines(finding: Finding, context: Context) -> list[str]:
    reasons = evidence_lines(finding.evidence, finding.path, context, own_row=finding.start.row)
    return [*reasons, *_fix_and_help(finding, context.colour)]


def evidence_lines(evidence: Iterable[Evidence], path: str, context: Context, own_row: int = 0) -> list[str]:
    """A line for each piece: what speaks for input, what speaks against it, and what only informs."""
    lines = []
    for piece in evidence:
        label = "why:" if piece.weight > 0 else "but:" if piece.weight < 0 else "see:"
        line = f"{paint(label, CYAN, context.colour)} {printable(piece.sentence)}"
        if (piece.place.path, piece.place.row) != (path, own_row):
            line += " " + paint(f"({printable(_short_place(piece.place, path, context))})", DIM, context.colour)
        lines.append(line)
    return lines


def _short_place(place: Place, path: str, context: Context) -> str:
    cell, row = context.cell_and_row(place.path, place.row)
    if place.path != path:
        return context.where(place).rpartition(":")[0]
    return f"cell {cell}, line {row}" if cell else f"line {row}"


def _fix_and_help(finding: Finding, colour: bool) -> list[str]:
    lines = fix_lines(finding.fix, finding.fix_note, colour)
    if finding.fix and not finding.fix.safe:
        lines.append(f"{paint('help:', CYAN, colour)} {_ACCEPTED if finding.fix_is_accepted else _TO_ACCEPT}")
    return lines


def fix_lines(fix: Fix | None, note: str, colour: bool) -> list[str]:
    note = printable(note)
    if fix is None:
        return [f"{paint('no fix:', YELLOW, colour)} {note}"] if note else []
    label = paint("safe fix:", GREEN, colour) if fix.safe else paint("unsafe fix:", YELLOW, colour)
    rows = fix.preview.rstrip().replace("\r\n", "\n").split("\n") if fix.preview else []
    if len(rows) > _MOST_PREVIEW_ROWS:
        rows[_MOST_PREVIEW_ROWS - 2 : -1] = ["..."]
    lines = [f"{label} {printable(fix.title)}", *(paint(f"+ {clipped(row)}".rstrip(), GREEN, colour) for row in rows)]
    if note:
        lines.append(f"{paint('note:', CYAN, colour)} {note}")
    return lines

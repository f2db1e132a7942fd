"""Verdicts on asserts, whether or not they are reported."""

from collections.abc import Sequence

from assertlint.findings import Finding, Judgement
from assertlint.report.context import Context
from assertlint.report.frame import clipped
from assertlint.report.full import detail_lines, evidence_lines
from assertlint.report.json import evidence_fields, place_fields, position_fields
from assertlint.report.terminal import BOLD, DIM, GREEN, RED, YELLOW, paint, printable

_MOST_ROWS = 6


def verdict_fields(judgement: Judgement, context: Context) -> dict[str, object]:
    return {
        **place_fields(judgement.place, context),
        "end_location": position_fields(judgement.path, judgement.end, context),
        "scope": judgement.scope,
        "kind": judgement.kind,
        "confidence": judgement.confidence,
        "probability": round(judgement.probability, 4),
        "basis": judgement.basis,
        "removed_by": judgement.removed_by or None,
        "exception": None if judgement.kind == "invariant" else judgement.exception,
        "evidence": [evidence_fields(piece, context) for piece in judgement.evidence],
    }


def concise_line(judgement: Judgement, context: Context) -> str:
    return f"{headline(judgement, context)} {clipped(judgement.condition)}"


def headline(judgement: Judgement, context: Context) -> str:
    is_kept = judgement.kind == "invariant"
    suits = "" if is_kept else f", suits {judgement.exception}"
    where = paint(printable(context.where(judgement.place)), BOLD, context.colour)
    kind = paint(judgement.kind, GREEN if is_kept else YELLOW, context.colour)
    return f"{where}: {kind} ({judgement.confidence} confidence{suits})"


def reason_lines(judgement: Judgement, context: Context, own_row: int = 0) -> list[str]:
    """`why` is what speaks for this verdict, whichever it is."""
    sign = -1 if judgement.kind == "invariant" else 1
    evidence = [piece._replace(weight=sign * piece.weight) for piece in judgement.evidence]
    return evidence_lines(evidence, judgement.path, context, own_row)


def explanation(judgement: Judgement, findings: Sequence[Finding], context: Context) -> list[str]:
    colour, details = context.colour, reason_lines(judgement, context)
    said = {(piece.name, piece.sentence) for piece in judgement.evidence}
    for finding in findings:
        own = tuple(piece for piece in finding.evidence if (piece.name, piece.sentence) not in said)
        shown = finding if finding is findings[-1] else finding._replace(fix=None, fix_note="")  # they share one fix
        details.append(f"{paint(finding.code, RED, colour)} {printable(finding.message)}")
        details += detail_lines(shown._replace(evidence=own), context)
    details += [f"{paint('not reported:', DIM, colour)} {reason}" for reason in judgement.unreported]
    if judgement.removed_by:
        details.append(f"{paint('not reported:', DIM, colour)} it would be a finding without the answers")
    code = [f"| {clipped(line)}" for line in _statement(judgement, context)]
    return [headline(judgement, context), *(f"  {line}" for line in code + details)]


def _statement(judgement: Judgement, context: Context) -> list[str]:
    start, end = judgement.start, judgement.end
    lines = list(context.lines(judgement.path)[start.row - 1 : end.row])
    if not lines:  # the file has gone or shrunk since it was judged
        return []
    lines[-1] = lines[-1][: end.column - 1]
    margin = lines[0][: start.column - 1]
    lines = [line.removeprefix(margin) for line in lines]
    return [*lines[:_MOST_ROWS], "..."] if len(lines) > _MOST_ROWS else lines

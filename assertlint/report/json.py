"""An array in the shape of ruff's, with the confidence, the evidence and the exception added."""

import json
from collections.abc import Sequence

from assertlint.findings import Edit, Evidence, Finding, Place, Position
from assertlint.report.context import Context


def render(findings: Sequence[Finding], context: Context) -> str:
    return json_array([_finding(finding, context) for finding in findings]) + "\n"


def json_array(items: Sequence[object]) -> str:
    """One item a line, in ASCII. `json.dumps` is several times slower when it indents."""
    return "[\n  " + ",\n  ".join(map(json.dumps, items)) + "\n]" if items else "[]"


def _finding(finding: Finding, context: Context) -> dict[str, object]:
    path, fix = finding.path, finding.fix
    return {
        "code": finding.code,
        "message": finding.message,
        **place_fields(Place(path, *finding.start), context),
        "end_location": position_fields(path, finding.end, context),
        "confidence": finding.confidence,
        "exception": finding.exception,
        "evidence": [evidence_fields(evidence, context) for evidence in finding.evidence],
        "fix": fix
        and {
            "applicability": "safe" if fix.safe else "unsafe",
            "message": fix.title,
            "edits": [_edit(path, edit, context) for edit in fix.edits],
        },
        "fix_note": finding.fix_note or None,
    }


def evidence_fields(evidence: Evidence, context: Context) -> dict[str, object]:
    return {"sentence": evidence.sentence, "weight": round(evidence.weight, 2), **place_fields(evidence.place, context)}


def place_fields(place: Place, context: Context) -> dict[str, object]:
    cell, row = context.cell_and_row(place.path, place.row)
    return {"filename": context.display(place.path), "cell": cell, "location": {"row": row, "column": place.column}}


def position_fields(path: str, position: Position, context: Context) -> dict[str, int]:
    return {"row": context.cell_and_row(path, position.row)[1], "column": position.column}


def _edit(path: str, edit: Edit, context: Context) -> dict[str, object]:
    fields: dict[str, object] = {}
    if notebook := context.notebook(path):
        # An import may go to another cell than the finding's.
        fields["cell"], edit = notebook.edit_in_cell(edit)
    return {"content": edit.content, "location": edit.start._asdict(), "end_location": edit.end._asdict(), **fields}

"""What the formats for code hosts share: they know files and not cells, and follow findings between commits."""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence

from assertlint.findings import Finding, Place, Position
from assertlint.report.context import Context


def file_range(path: str, start: Position, end: Position, context: Context) -> tuple[Position, Position]:
    """In a notebook, the start of the JSON rows that spell the code."""
    notebook = context.notebook(path)
    if notebook is None:
        return start, end
    return Position(notebook.file_row(start.row), 1), Position(notebook.file_row(end.row), 2)


def in_cell(place: Place, text: str, context: Context) -> str:
    cell, row = context.cell_and_row(place.path, place.row)
    return f"{text} (cell {cell}, line {row})" if cell else text


def headline(finding: Finding, context: Context) -> str:
    return in_cell(finding.place, finding.message, context)


def fingerprints(findings: Sequence[Finding], context: Context) -> list[str]:
    """One for each finding, that outlives moved lines and reformatting. Copies of an assert are told apart by order."""
    seen: Counter[tuple[str, ...]] = Counter()
    hashes = []
    for finding in findings:
        identity = context.display(finding.path), finding.code, finding.scope, finding.subject
        seen[identity] += 1
        hashes.append(hashlib.sha256(json.dumps([*identity, seen[identity]]).encode()).hexdigest()[:32])
    return hashes

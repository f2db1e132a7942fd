"""Findings as diagnostics, with their evidence as related places."""

import sys
from collections.abc import Sequence
from pathlib import Path

from lsprotocol import types

from assertlint.findings import Evidence, FileError, Finding, Position
from assertlint.report.terminal import printable
from assertlint.server.checker import Checker
from assertlint.server.document import Document
from assertlint.server.text import EarlierText, Text
from assertlint.sources.read import read_source

SOURCE = "assertlint"


class _File:
    """Finds what was analysed in the text that the user sees now."""

    def __init__(self, checker: Checker, path: str) -> None:
        editor = checker.editor
        document = next((opened for opened in editor.documents.values() if opened.path == path), None)
        analysed = document and checker.analysed_text(document)
        analysed = _on_disk(path) if analysed is None else analysed
        shown = document.text if document else analysed
        self.uri = document.uri if document else Path(path).as_uri()
        self._text = Text(shown, editor.position_encoding)
        self._earlier = None if shown == analysed else EarlierText(analysed, self._text)

    def range(self, start: Position, end: Position) -> types.Range | None:
        moved = self._earlier.moved(start, end) if self._earlier else (start, end)
        return self._text.range(*moved) if moved else None


def _on_disk(path: str) -> str:
    try:
        return read_source(path, sys.maxsize).text
    except FileError:
        return ""  # gone since it was analysed


def diagnostics(checker: Checker, document: Document) -> list[types.Diagnostic]:
    """While a buffer does not parse, those outside the lines being edited stay."""
    return as_diagnostics(checker, checker.findings(document))


def as_diagnostics(checker: Checker, findings: Sequence[Finding]) -> list[types.Diagnostic]:
    paths = {path for finding in findings for path in (finding.path, *(piece.place.path for piece in finding.evidence))}
    files = {path: _File(checker, path) for path in paths}
    return [
        types.Diagnostic(
            range=where,
            message=printable(finding.message),
            severity=_severity(finding),
            code=finding.code,
            source=SOURCE,
            related_information=[
                related for piece in finding.evidence if (related := _related(piece, files[piece.place.path]))
            ],
        )
        for finding in findings
        if (where := files[finding.path].range(finding.start, finding.end))
    ]


def _severity(finding: Finding) -> types.DiagnosticSeverity:
    return types.DiagnosticSeverity.Information if finding.confidence == "low" else types.DiagnosticSeverity.Warning


def _related(piece: Evidence, file: _File) -> types.DiagnosticRelatedInformation | None:
    _, row, column = piece.place
    # Evidence has only a start, so it takes the rest of its line.
    if not (where := file.range(Position(row, column), Position(row, sys.maxsize))):
        return None
    message = printable(f"But: {piece.sentence}" if piece.weight < 0 else piece.sentence)
    return types.DiagnosticRelatedInformation(location=types.Location(uri=file.uri, range=where), message=message)

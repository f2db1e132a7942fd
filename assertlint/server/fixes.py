"""The code actions that edit a buffer. They are offered without their edits, which need libcst."""

from pathlib import Path
from typing import NamedTuple

from lsprotocol import types

from assertlint.engine.job import Fixes
from assertlint.findings import Finding, Position
from assertlint.fix.records import PlannedFile
from assertlint.report.terminal import printable
from assertlint.server.checker import Checker
from assertlint.server.diagnostics import as_diagnostics
from assertlint.server.document import Document
from assertlint.server.text import Text

FIX_ALL = "source.fixAll.assertlint"


class Offer(NamedTuple):
    """An action's `data`, which the editor sends back once the user has chosen it."""

    uri: str
    version: int
    fixes: Fixes
    row: int = 0  # of the one finding to fix, and 0 for the whole file
    column: int = 0


def quick_fixes(checker: Checker, document: Document, first_row: int, last_row: int) -> list[types.CodeAction]:
    findings = [finding for finding in checker.findings(document) if finding.fix]
    # The findings of one statement share one fix.
    by_start = {finding.start: finding for finding in findings}
    here = [found for found in by_start.values() if found.start.row <= last_row and first_row <= found.end.row]
    actions = [
        _for_one(checker, document, [found for found in findings if found.start == one.start], is_alone=len(here) == 1)
        for one in here
    ]
    safe = sum(finding.is_fixable for finding in by_start.values())
    if here and safe > sum(finding.is_fixable for finding in here[:1]):
        actions.append(_for_file(document, "safe", f"Apply all safe fixes in this file ({safe})"))
    if here and len(by_start) > max(safe, 1):
        actions.append(_for_file(document, "all", f"Apply all fixes in this file, unsafe ones too ({len(by_start)})"))
    return actions


def fix_all(checker: Checker, document: Document) -> list[types.CodeAction]:
    """What an editor runs on saving."""
    if not any(finding.is_fixable for finding in checker.findings(document)):
        return []
    return [_for_file(document, "safe", "Apply all safe fixes in this file", FIX_ALL)]


def _for_one(checker: Checker, document: Document, findings: list[Finding], *, is_alone: bool) -> types.CodeAction:
    first = findings[0]
    assert first.fix
    title = first.fix.title if is_alone else "{} at {}:{}".format(first.fix.title, *first.start)
    title += "" if first.fix.safe else f" (unsafe: {first.fix_note})"
    return types.CodeAction(
        title=f"assertlint: {printable(title)}",
        kind=types.CodeActionKind.QuickFix,
        diagnostics=as_diagnostics(checker, findings),
        is_preferred=first.fix.safe,
        data=Offer(document.uri, document.version, "safe" if first.is_fixable else "all", *first.start)._asdict(),
    )


def _for_file(document: Document, fixes: Fixes, title: str, kind: str = "quickfix") -> types.CodeAction:
    data = Offer(document.uri, document.version, fixes)._asdict()
    return types.CodeAction(title=f"assertlint: {title}", kind=kind, data=data)


def edit_for(checker: Checker, document: Document, offer: Offer, *, versioned: bool) -> types.WorkspaceEdit:
    """Raises FileError if the fix turns out not to be possible."""
    text = Text(document.text, checker.editor.position_encoding)
    if offer.row:
        change = checker.change(document, offer.fixes, Position(offer.row, offer.column))
    else:
        change = checker.change(document, offer.fixes)
    edits = [types.TextEdit(text.range(edit.start, edit.end), edit.content) for edit in sorted(change.edits)]
    if not versioned:
        return types.WorkspaceEdit(changes={document.uri: edits})
    name = types.OptionalVersionedTextDocumentIdentifier(uri=document.uri, version=document.version)
    created = [step for planned in change.created for step in _creation(planned)]
    return types.WorkspaceEdit(document_changes=[*created, types.TextDocumentEdit(name, edits)])


def _creation(planned: PlannedFile) -> tuple[types.CreateFile, types.TextDocumentEdit]:
    uri, top = Path(planned.path).as_uri(), types.Position(0, 0)
    content = types.TextEdit(types.Range(top, top), planned.new.decode())
    return types.CreateFile(uri), types.TextDocumentEdit(types.OptionalVersionedTextDocumentIdentifier(uri), [content])

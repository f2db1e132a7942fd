"""The code actions that edit a buffer. They are offered without their edits, which need libcst."""

from typing import NamedTuple

from lsprotocol import types

from assertlint.engine.job import Fixes
from assertlint.findings import Edit, FileError, Finding, Position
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
    fixes: Fixes  # for the whole file, or "none" for the one finding
    row: int = 0
    column: int = 0


def quick_fixes(checker: Checker, document: Document, first_row: int, last_row: int) -> list[types.CodeAction]:
    findings = [finding for finding in checker.findings(document) if finding.fix]
    # The findings of one statement share one fix.
    by_start = {finding.start: finding for finding in findings}
    here = [each for each in by_start.values() if each.start.row <= last_row and first_row <= each.end.row]
    actions = [
        _for_one(checker, document, [each for each in findings if each.start == one.start], is_alone=len(here) == 1)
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
        data=Offer(document.uri, document.version, "none", *first.start)._asdict(),
    )


def _for_file(document: Document, fixes: Fixes, title: str, kind: str = "quickfix") -> types.CodeAction:
    data = Offer(document.uri, document.version, fixes)._asdict()
    return types.CodeAction(title=f"assertlint: {title}", kind=kind, data=data)


def edit_for(checker: Checker, document: Document, offer: Offer, *, versioned: bool) -> types.WorkspaceEdit:
    """Raises FileError if the fix turns out not to be possible."""
    text = Text(document.text, checker.editor.position_encoding)
    if offer.fixes == "none":
        edits = _edits_at(checker, document, Position(offer.row, offer.column))
    elif not (edits := checker.edits(document, offer.fixes)):
        raise FileError(document.path, "was not fixed; `assertlint check --diff` says why")
    changes = [types.TextEdit(text.range(edit.start, edit.end), edit.content) for edit in edits]
    if not versioned:
        return types.WorkspaceEdit(changes={document.uri: changes})
    name = types.OptionalVersionedTextDocumentIdentifier(uri=document.uri, version=document.version)
    return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(name, changes)])


def _edits_at(checker: Checker, document: Document, start: Position) -> list[Edit]:
    finding = next((each for each in checker.findings(document, "edits") if each.start == start), None)
    if not (finding and finding.fix):
        raise FileError(document.path, f"was not fixed: {finding.fix_note if finding else 'the finding is gone'}")
    return sorted(finding.fix.edits, key=lambda edit: (edit.start, edit.end))

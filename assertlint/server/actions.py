"""The code actions for a range of a buffer."""

from collections.abc import Sequence

from lsprotocol import types

from assertlint.findings import FileError
from assertlint.server.answers import answer_actions
from assertlint.server.checker import Checker
from assertlint.server.document import Document
from assertlint.server.fixes import FIX_ALL, Offer, edit_for, fix_all, quick_fixes


def offered(
    checker: Checker, document: Document, params: types.CodeActionParams, *, with_edits: bool, versioned: bool
) -> list[types.CodeAction]:
    """`with_edits` is for an editor that cannot ask for them later."""
    if not checker.is_current(document):
        return []
    start, end, only = params.range.start, params.range.end, params.context.only
    # A selection of whole lines ends at the start of the next.
    rows = start.line + 1, max(start.line + 1, end.line + (end.character > 0))
    actions = []
    if not only or _is_among("quickfix", only):
        actions += quick_fixes(checker, document, *rows) + answer_actions(checker, document, *rows)
    if only and _is_among(FIX_ALL, only):
        actions += fix_all(checker, document)
    return [
        action for action in actions if not with_edits or _is_completed(checker, document, action, versioned=versioned)
    ]


def _is_among(kind: str, wanted: Sequence[str]) -> bool:
    """Kinds nest: `source` takes in `source.fixAll`."""
    return any(kind == asked or kind.startswith(asked + ".") for asked in wanted)


def _is_completed(checker: Checker, document: Document, action: types.CodeAction, *, versioned: bool) -> bool:
    if action.data:
        try:
            action.edit = edit_for(checker, document, Offer(**action.data), versioned=versioned)
        except FileError:
            return False
    return True

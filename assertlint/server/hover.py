"""The verdict on the assert under the cursor, and the reasons for it."""

import re

from lsprotocol import types

from assertlint.findings import Finding, Judgement
from assertlint.report.context import Context
from assertlint.report.terminal import printable
from assertlint.report.verdicts import reason_lines
from assertlint.server.checker import Checker
from assertlint.server.document import Document
from assertlint.server.text import Text

# A code span, or else a character that could start markup, a formula or a bare link.
_SPAN_OR_MARKUP = re.compile(r"((?<!`)`[^`]+`(?!`))|[\\`*_~\[\]<>&$@]|:(?=//)|(?<=www)\.", re.IGNORECASE)


def hover(checker: Checker, document: Document, position: types.Position, *, markdown: bool) -> types.Hover | None:
    if not checker.is_current(document):
        return None
    text = Text(document.text, checker.editor.position_encoding)
    cursor = text.from_protocol(position)
    on_row = checker.judgements(document, cursor.row, cursor.row)
    judgement = next((found for found in on_row if found.start <= cursor <= found.end), None)
    if judgement is None:
        return None
    suits = "" if judgement.kind == "invariant" else f", suits {judgement.exception}"
    strength, lines = f"({judgement.confidence} confidence{suits})", _details(checker, document, judgement)
    if markdown:
        value = f"assertlint: **{judgement.kind}** {strength}\n" + "".join(f"\n- {escaped(line)}" for line in lines)
    else:
        value = "\n".join([f"assertlint: {judgement.kind} {strength}", *lines])
    kind = types.MarkupKind.Markdown if markdown else types.MarkupKind.PlainText
    return types.Hover(types.MarkupContent(kind, value), text.range(judgement.start, judgement.end))


def _details(checker: Checker, document: Document, judgement: Judgement) -> list[str]:
    """Lines that found start with a label of ours, so that none can be read as a heading or a quotation."""
    lines = reason_lines(judgement, Context(checker.top_folder(document), False, lambda _: None), judgement.start.row)
    if checker.is_left_out(document):
        return [*lines, "not reported: the file is test code, or is excluded"]
    if finding := next((found for found in checker.findings(document) if found.start == judgement.start), None):
        lines += map(printable, _about_fix(finding))
    known = sorted(found.code for found in checker.baselined(document) if found.start == judgement.start)
    reasons = [*judgement.unreported, *(f"{code} is in the baseline" for code in known)]
    return [*lines, *(f"not reported: {reason}" for reason in reasons)]


def _about_fix(finding: Finding) -> list[str]:
    notes = [finding.fix_note] if finding.fix_note else []
    if finding.fix is None:
        return [f"no fix: {note}" for note in notes]
    return [
        f"{'safe' if finding.fix.safe else 'unsafe'} fix: {finding.fix.title}",
        *(f"note: {note}" for note in notes),
    ]


def escaped(line: str) -> str:
    """Markdown that shows a line as it is, apart from its code spans."""
    return _SPAN_OR_MARKUP.sub(lambda found: found[1] or "\\" + found[0], line)

"""One line for each finding, in the form that editors turn into links."""

from collections.abc import Sequence

from assertlint.findings import Finding
from assertlint.report.context import Context
from assertlint.report.terminal import BOLD, CYAN, RED, paint, printable


def render(findings: Sequence[Finding], context: Context) -> str:
    return "".join(_line(finding, context) for finding in findings)


def _line(finding: Finding, context: Context) -> str:
    where = paint(printable(context.where(finding.place)), BOLD, context.colour)
    fixable = paint(" [*]", CYAN, context.colour) if finding.is_fixable else ""
    return f"{where}: {paint(finding.code, RED, context.colour)}{fixable} {printable(finding.message)}\n"

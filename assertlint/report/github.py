"""Workflow commands, which GitHub Actions shows as annotations on the code."""

from collections.abc import Sequence

from assertlint.findings import Finding
from assertlint.report.context import Context
from assertlint.report.full import detail_lines
from assertlint.report.hosted import file_range
from assertlint.report.terminal import printable

_IN_MESSAGE = {ord("%"): "%25", ord("\r"): "%0D", ord("\n"): "%0A"}
_IN_PROPERTY = {**_IN_MESSAGE, ord(":"): "%3A", ord(","): "%2C"}


def render(findings: Sequence[Finding], context: Context) -> str:
    return "".join(_command(finding, context._replace(colour=False)) for finding in findings)


def _command(finding: Finding, context: Context) -> str:
    start, end = file_range(finding.path, finding.start, finding.end, context)
    properties = {
        "title": f"assertlint ({finding.code})",
        "file": context.display(finding.path),
        "line": start.row,
        "endLine": end.row,
    }
    # GitHub takes columns only for an annotation on one line.
    if start.row == end.row and not context.notebook(finding.path):
        properties.update(col=start.column, endColumn=end.column)
    listed = ",".join(f"{key}={printable(str(value).translate(_IN_PROPERTY))}" for key, value in properties.items())
    # The log shows the message without its properties, so the message repeats the place.
    first = printable(f"{context.where(finding.place)}: {finding.code} {finding.message}")
    message = "\n".join([first, *detail_lines(finding, context)])
    return f"::error {listed}::{message.translate(_IN_MESSAGE)}\n"

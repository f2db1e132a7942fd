"""GitLab's Code Quality report."""

from collections.abc import Sequence

from assertlint.findings import Finding
from assertlint.report.context import Context
from assertlint.report.hosted import file_range, fingerprints, headline
from assertlint.report.json import json_array
from assertlint.report.terminal import printable

_SEVERITIES = {"high": "major", "medium": "minor", "low": "info"}


def render(findings: Sequence[Finding], context: Context) -> str:
    pairs = zip(findings, fingerprints(findings, context), strict=True)
    return json_array([_violation(finding, fingerprint, context) for finding, fingerprint in pairs]) + "\n"


def _violation(finding: Finding, fingerprint: str, context: Context) -> dict[str, object]:
    start, end = file_range(finding.path, finding.start, finding.end, context)
    return {
        "description": printable(f"{finding.code}: {headline(finding, context)}"),
        "check_name": finding.code,
        "fingerprint": fingerprint,
        "severity": _SEVERITIES[finding.confidence],
        "location": {"path": printable(context.display(finding.path)), "lines": {"begin": start.row, "end": end.row}},
    }

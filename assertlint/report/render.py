"""Chooses a format, and imports only that one."""

from collections.abc import Sequence
from functools import lru_cache
from importlib import import_module

from assertlint.engine.job import Detail
from assertlint.findings import Finding
from assertlint.report.context import Context

# How much of a fix each format shows.
DETAILS: dict[str, Detail] = {
    "full": "fixes",
    "concise": "safety",
    "json": "edits",
    "sarif": "edits",
    "github": "fixes",
    "gitlab": "safety",
}
FORMATS = tuple(DETAILS)


def render(output_format: str, findings: Sequence[Finding], context: Context) -> str:
    # Findings come file by file, so a few sources at a time are enough.
    context = context._replace(source_of=lru_cache(maxsize=4)(context.source_of))
    ordered = sorted(findings, key=lambda finding: (context.display(finding.path), finding.start, finding.code))
    text: str = import_module(f"assertlint.report.{output_format}").render(ordered, context)
    return text

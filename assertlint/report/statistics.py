"""Findings counted by rule and by folder, to show where to start."""

import json
import posixpath
from collections.abc import Callable, Sequence
from typing import NamedTuple

from assertlint.findings import Finding
from assertlint.report.context import Context
from assertlint.report.terminal import BOLD, DIM, GREEN, YELLOW, paint, printable
from assertlint.rules.catalog import RULES

_BAR_WIDTH = 24


class _Tally(NamedTuple):
    key: str
    total: int
    fixable: int


def statistics(findings: Sequence[Finding], output_format: str, context: Context) -> str:
    rules = _tallies(findings, lambda finding: finding.code)
    folders = _tallies(findings, lambda finding: posixpath.dirname(context.display(finding.path)) or ".")
    if output_format == "json":
        counted = {
            "rules": [{"code": t.key, "name": RULES[t.key].name, **_counts(t)} for t in rules],
            "folders": [{"folder": t.key, **_counts(t)} for t in folders],
        }
        return json.dumps(counted, indent=2) + "\n"
    if not findings:
        return ""
    rules = [tally._replace(key=f"{tally.key} {RULES[tally.key].name}") for tally in rules]
    legend = paint("# has a safe fix, - has none", DIM, context.colour)
    return "\n".join([*_table("rule", rules, context.colour), *_table("folder", folders, context.colour), legend, ""])


def _tallies(findings: Sequence[Finding], key: Callable[[Finding], str]) -> list[_Tally]:
    groups: dict[str, list[bool]] = {}
    for finding in findings:
        groups.setdefault(key(finding), []).append(finding.is_fixable)
    tallies = [_Tally(name, len(fixable), sum(fixable)) for name, fixable in groups.items()]
    return sorted(tallies, key=lambda tally: (-tally.total, tally.key))


def _counts(tally: _Tally) -> dict[str, int]:
    return {"count": tally.total, "fixable_count": tally.fixable}


def _table(title: str, tallies: list[_Tally], colour: bool) -> list[str]:
    lines = [paint(f"findings  fixable  {'':{_BAR_WIDTH}}  {title}", BOLD, colour)]
    for key, total, fixable in tallies:
        length = max(1, round(_BAR_WIDTH * total / tallies[0].total))
        filled = round(length * fixable / total)
        bar = paint("#" * filled, GREEN, colour) + paint("-" * (length - filled), YELLOW, colour)
        lines.append(f"{total:8}  {fixable:7}  {bar}{' ' * (_BAR_WIDTH - length)}  {printable(key)}")
    return [*lines, ""]

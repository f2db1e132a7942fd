"""What a rule is, and what it says about a statement."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from assertlint.findings import Confidence, Evidence

if TYPE_CHECKING:
    from assertlint.fix.plan.request import Purpose


class Rule(NamedTuple):
    code: str
    name: str
    summary: str
    documentation: str  # Markdown, whose examples run as tests
    default: bool


class Problem(NamedTuple):
    message: str
    confidence: Confidence
    evidence: tuple[Evidence, ...]
    purpose: Purpose | None  # None forbids any fix of the statement
    no_fix_because: str = ""

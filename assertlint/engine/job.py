"""What is asked about one file, and what comes back. Both cross process boundaries."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from assertlint.codes import RULE_LIST
from assertlint.engine.baseline import Known, unknown
from assertlint.findings import Edit, Finding, Judgement, Position
from assertlint.fix.records import Choice, Conversion, PlannedFile
from assertlint.settings.model import Settings

Fixes = Literal["none", "safe", "all"]

Detail = Literal[
    "verdicts",  # of every assert, and no findings
    "findings",  # without fixes
    "safety",  # whether each has a fix, and a safe one, but not what it is
    "fixes",  # with their previews, which cost a search for handlers
    "reasons",  # the fixes and the verdicts, with `Judgement.unreported`
    "edits",  # with `Fix.edits` too, which need libcst
]

_ASSERT = re.compile(rb"assert(?!\w)")


class Job(NamedTuple):
    path: str
    settings: Settings
    known: Known  # the file's baseline entries, which are not fixed
    fixes: Fixes
    detail: Detail
    data: bytes | None = None  # stands in for the file on disk
    choices: Mapping[Position, Choice] | None = None  # fix exactly these, also an assert that is no finding
    includes_tests: bool = False  # judge it even if its contents show it to be test code

    def to_fix(self, findings: Sequence[Finding]) -> list[Finding]:
        if self.fixes == "none":
            return []
        if self.choices is not None:
            findings = [finding for finding in findings if finding.start in self.choices]
        return [new for new in unknown(findings, self.known) if new.is_fixable or (new.fix and self.fixes == "all")]


class Change(NamedTuple):
    path: str
    old: bytes
    new: bytes
    fixed: int  # findings
    edits: Sequence[Edit] = ()
    conversions: Sequence[Conversion] = ()
    edits_of: Mapping[Position, tuple[Edit, ...]] = {}  # each fix alone, with its imports
    created: tuple[PlannedFile, ...] = ()  # new files that it imports


class Outcome(NamedTuple):
    findings: Sequence[Finding] = ()  # of the file as it was read, baselined or not
    change: Change | None = None
    refused: Mapping[Position, str] = {}  # fixes that were tried and dropped, and why
    error: str = ""
    judgements: Sequence[Judgement] = ()
    doubtful: int = 0  # how many of its verdicts are
    packages_read: frozenset[tuple[str, str]] = frozenset()  # as the index has them


def is_worth_parsing(data: bytes, job: Job) -> bool:
    """Most files can have no finding, and are never parsed."""
    wants_verdicts = job.detail in ("verdicts", "reasons")
    # Null bytes mean UTF-16 or no text at all, which is worth an error.
    if (b"assert" in data and _ASSERT.search(data)) or b"\0" in data:
        return wants_verdicts or bool(job.settings.codes)
    return not wants_verdicts and any(word in data for code in job.settings.codes for word in RULE_LIST[code].words)


def without_refused_fixes(findings: Sequence[Finding], refused: Mapping[Position, str]) -> list[Finding]:
    return [
        finding._replace(fix=None, fix_note=refused[finding.start]) if finding.start in refused else finding
        for finding in findings
    ]


def left_alone(outcome: Outcome, reason: str) -> Outcome:
    """The outcome for a file that is reported but must not be rewritten."""
    note = f"{reason}; to fix it all the same, name it on the command line without --force-exclude"
    findings = [finding._replace(fix=None, fix_note=note) if finding.fix else finding for finding in outcome.findings]
    return outcome._replace(findings=findings, change=None, refused={})


def internal_error(error: BaseException) -> str:
    """One line that is enough to find the fault."""
    import traceback

    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{frame.filename.rpartition('assertlint')[2].lstrip('/')}:{frame.lineno}"
    return f"internal error in assertlint ({type(error).__name__} at {place}: {str(error)[:200]})"

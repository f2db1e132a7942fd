"""The whole change, and what there is to say about it."""

from dataclasses import dataclass, field

from assertlint.convert.outdated import Update
from assertlint.engine.job import Change
from assertlint.findings import FileError, Finding, Judgement, Place
from assertlint.fix.records import Conversion, PlannedFile


@dataclass
class WholeChange:
    """Check `errors` first: with any, the rest is unfinished."""

    errors: list[FileError] = field(default_factory=list)
    files: list[PlannedFile] = field(default_factory=list)  # the project's own, and then the new ones
    changes: list[Change] = field(default_factory=list)
    # These five have places in the files as they were.
    fixed: set[Place] = field(default_factory=set)  # where each fix starts
    conversions: list[Conversion] = field(default_factory=list)
    verdicts_before: dict[Place, Judgement] = field(default_factory=dict)  # on every assert
    findings_before: dict[Place, list[Finding]] = field(default_factory=dict)
    handlers: list[Place] = field(default_factory=list)  # each `except AssertionError`, if some check now escapes one
    # These two have places in the files as they will be.
    verdicts_after: list[Judgement] = field(default_factory=list)  # on the asserts that stay
    findings_after: list[Finding] = field(default_factory=list)
    updates: list[Update] = field(default_factory=list)
    docstrings: int = 0
    baselines: dict[str, int] = field(default_factory=dict)  # how many entries each loses

    @property
    def runtimes(self) -> list[str]:
        return [planned.path for planned in self.files if planned.old is None]

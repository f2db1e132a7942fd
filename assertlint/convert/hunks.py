"""Each fix by itself, and the order in which a maintainer is asked about them."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from assertlint.classify.judge import is_doubtful
from assertlint.convert.converter import Choices, Converter
from assertlint.convert.outdated import ASSERTION
from assertlint.convert.priority import priority
from assertlint.findings import Edit, Finding, Judgement, Kind, Place
from assertlint.fix.records import RUNTIME_BASES, Choice, Conversion

_SUITS = {"ValueError": "a bad value", "TypeError": "a wrong type", "RuntimeError": "a call at the wrong time"}


class Hunk(NamedTuple):
    verdict: Judgement
    findings: list[Finding]  # none for a doubtful assert, which would stay
    choice: Choice
    conversion: Conversion
    old: bytes  # the file
    edits: tuple[Edit, ...]
    is_copied: bool = False  # its class was chosen for another hunk

    @property
    def has_chosen_class(self) -> bool:
        return bool(self.choice.habit) or self.choice.form != "usual"

    @property
    def form(self) -> str:
        """Why it has this form and class."""
        conversion = self.conversion
        if kept := conversion.reasons.kept:
            return f"it keeps raising `AssertionError`: {kept.sentence}"
        if self.has_chosen_class:
            return "as you chose, like a check of the project's own" if conversion.reasons.habit else "as you chose"
        if self.verdict.failure and not conversion.reasons.refused:
            return "worded as in the stored answer"
        if conversion.reasons.form:
            return conversion.reasons.form
        if any(finding.code == "ASL006" for finding in self.findings):
            return "it raises the error that was its message"
        names = [error.rpartition(".")[2] for error in conversion.errors]
        suited = [f"`{name}` is for {use}" for name in names if (use := _SUITS.get(RUNTIME_BASES.get(name, name)))]
        if not suited:
            return "it only has to outlast `-O`" if names == [ASSERTION] else "a rule in the configuration asks for it"
        caught = ", and `except AssertionError` still catches it" if conversion.is_assertion_error else ""
        return " and ".join(suited) + caught

    @property
    def kind(self) -> Kind | None:
        """What taking it says about the assert. A fix for a side effect, say, tells nothing."""
        codes = {finding.code for finding in self.findings}
        if "ASL002" in codes:
            return "state"
        return "input" if "ASL001" in codes or not codes else None

    def is_like(self, other: "Hunk") -> bool:
        """Whether the class that suits the one is likely to suit the other."""
        mine, theirs = ((hunk.conversion.errors, hunk.conversion.reasons.statement) for hunk in (self, other))
        return mine == theirs and self.verdict.exception == other.verdict.exception


def first_hunks(converter: Converter) -> dict[Place, Hunk]:
    """Of the findings and the doubtful asserts. All are worked out at once, so that nobody waits between two."""
    usual = converter.usual
    doubtful = [
        place
        for place, verdict in usual.verdicts_before.items()
        if is_doubtful(verdict) and not verdict.is_suppressed
        if "ASL001" in converter.resolver.for_file(place.path).codes
    ]
    found = hunks_for(converter, dict.fromkeys(usual.needs_import, Choice()))  # these are known already
    return found | hunks_for(converter, {place: Choice() for place in doubtful if place not in found})


def hunks_for(converter: Converter, choices: Choices) -> dict[Place, Hunk]:
    """An assert without a fix gets none."""
    usual, hunks = converter.usual, {}
    for change in converter.changes_for(choices):
        for conversion in change.conversions:
            place = conversion.place
            verdict, findings = usual.verdicts_before[place], usual.findings_before.get(place, [])
            edits = change.edits_of[verdict.start]
            hunks[place] = Hunk(verdict, findings, choices[place], conversion, change.old, edits)
    return hunks


def next_hunk(hunks: Mapping[Place, Hunk], passed: Collection[Place], taken: Collection[Place]) -> Hunk | None:
    """The findings, by what matters and then in the order of the code. Then the doubtful, also likeliest first."""
    waiting = [hunk for place, hunk in hunks.items() if place not in passed]
    if findings := [hunk for hunk in waiting if hunk.findings]:
        return min(findings, key=lambda hunk: (priority(hunk.verdict)[0], hunk.verdict.place))
    converted = {(place.path, hunks[place].verdict.scope) for place in taken}

    def rank(hunk: Hunk) -> tuple[bool, bool, tuple[int, float]]:
        verdict = hunk.verdict
        return (verdict.path, verdict.scope) not in converted, not verdict.removed_by, priority(verdict)

    return min(waiting, key=rank, default=None)

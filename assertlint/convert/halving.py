"""Finds the fixes that make the user's command fail, and gives each the first plainer form with which it passes."""

import os
import random
from typing import Literal, NamedTuple

from assertlint.convert.converter import Choices, Converter
from assertlint.convert.trials import Failure, Trials
from assertlint.findings import Place
from assertlint.fix.records import Choice, PlannedFile
from assertlint.settings.globs import is_within

FORMS: dict[Literal["usual", "no-import", "assertion-error"], str] = {
    "usual": "in the usual form",
    "no-import": "as `if ...: raise`, with no import",
    "assertion-error": "as `if ...: raise AssertionError`",
}
_SAMPLE = 3  # fixes of a group that must fail alike, for the rest to follow them untried


class StepBack(NamedTuple):
    place: Place
    choice: Choice | None  # None: it stays as it was
    failures: dict[Failure, Choice]  # each with the first form that caused it
    followers: tuple[Place, ...] = ()


class Search:
    """The command always passes with `passing`. So a fix that fails only together with an earlier one is found too."""

    def __init__(
        self,
        converter: Converter,
        choices: Choices,
        tests: dict[Place, str],
        needs_import: dict[Place, bool],
        trials: Trials,
    ) -> None:
        self._converter, self._tests, self._needs_import, self._trials = converter, tests, needs_import, trials
        self._total = len(choices)
        self._pending = dict(sorted(choices.items()))
        self.passing: dict[Place, Choice] = {}
        self.steps: list[StepBack] = []

    def run(self) -> None:
        while self._failure(self._pending):
            culprit = self._first_at_fault()
            choice = self._settle(culprit)
            if self._failure(self._pending):
                self._try_common_cause(culprit, choice)
        self.passing |= self._pending

    def _files(self, choices: Choices) -> list[PlannedFile]:
        self._trials.write([])  # or a runtime that is on trial would be taken for the project's own module
        return self._converter.files_for(choices, self._tests)

    def _failure(self, more: Choices, title: str = "") -> Failure | None:
        choices = self.passing | dict(more)
        title = title or f"with {len(choices)} of {self._total} fixes"
        return self._trials.failure(self._files(choices), title)

    def _first_at_fault(self) -> Place:
        suspects = list(self._pending)
        while len(suspects) > 1:
            half = {place: self._pending[place] for place in suspects[: len(suspects) // 2]}
            if self._failure(half):
                suspects = suspects[: len(half)]
            else:
                self.passing |= {place: self._pending.pop(place) for place in half}
                suspects = suspects[len(half) :]
        return suspects[0]

    def _settle(self, place: Place) -> Choice | None:
        wanted = self._pending.pop(place)
        failures: dict[Failure, Choice] = {}
        found, runs_before = None, self._trials.runs
        for form in list(FORMS)[list(FORMS).index(wanted.form) :]:
            choice = wanted._replace(form=form)
            title = f"with {place.brief} {FORMS[form]}"
            if not (failure := self._failure({place: choice}, title)):
                found = self.passing[place] = choice
                break
            failures.setdefault(failure, choice)
        if not failures:
            return found
        # One failure may be bad luck, and a series of them may mean that the command never passes again.
        if found and self._trials.runs - runs_before < 2:
            self._trials.confirm(self._files(self.passing | {place: wanted}))
        elif not found and (not self._pending or self._failure(self._pending)):
            self._trials.confirm(self._files(self.passing))
        self.steps.append(StepBack(place, found, failures))
        return found

    def _try_common_cause(self, culprit: Place, cure: Choice | None) -> None:
        """A bad import or runtime is the fault of every fix that needs it, and there may be too many to try."""

        def alike(choices: Choices, within: str) -> list[Place]:
            usual = (place for place in choices if choices[place].form == "usual" and is_within(within, place.path))
            return [place for place in usual if self._needs_import[place] == self._needs_import[culprit]]

        if alike(self.passing, culprit.path):
            return
        folder = os.path.dirname(culprit.path)
        everywhere = os.path.commonpath([folder, *(place.path for place in self._pending)])
        for within in dict.fromkeys([everywhere, folder, culprit.path]):
            group = alike(self._pending, within)
            if len(group) <= 2 * _SAMPLE:
                continue
            sample = random.Random(0).sample(group, _SAMPLE)
            if all(_form(self._settle(place)) == _form(cure) for place in sample):
                followers = tuple(place for place in group if place not in sample)
                for place in followers:
                    wanted = self._pending.pop(place)
                    if cure:
                        self._pending[place] = wanted._replace(form=cure.form)
                self.steps[-1] = self.steps[-1]._replace(followers=followers)
                return


def _form(choice: Choice | None) -> str | None:
    return choice.form if choice else None

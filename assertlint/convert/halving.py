"""Finds the fixes that make the user's command fail, and gives each the first plainer form with which it passes."""

from typing import Literal, NamedTuple

from assertlint.convert.converter import Choices, Converter
from assertlint.convert.trials import Failure, Trials
from assertlint.findings import Place
from assertlint.fix.records import Choice, PlannedFile
from assertlint.paths.shell import CommandError

FORMS: dict[Literal["usual", "no-import", "assertion-error"], str] = {
    "usual": "in the usual form",
    "no-import": "as `if ...: raise`, with no import",
    "assertion-error": "as `if ...: raise AssertionError`",
}
_MOST_RUNS = 200
_SAMPLES = 3  # fixes that must each fail alone before a fault counts as common to all


class StepBack(NamedTuple):
    place: Place
    choice: Choice | None  # None: it stays as it was
    failure: Failure  # in the form that was wanted


class Search:
    """The command always passes with `passing`. So a fix that fails only together with an earlier one is found too."""

    def __init__(self, converter: Converter, choices: Choices, tests: dict[Place, str], trials: Trials) -> None:
        self._converter, self._tests, self._trials = converter, tests, trials
        self._total = len(choices)
        self._pending = dict(sorted(choices.items()))
        self.passing: dict[Place, Choice] = {}
        self.steps: list[StepBack] = []

    def run(self) -> None:
        while failure := self._failure(self._pending):
            if self._trials.runs > _MOST_RUNS:
                cause = f"the command still fails after {_MOST_RUNS} runs"
                raise CommandError(f"{cause}; verify without a linter, or try another --style", failure.lines)
            self._step_back(self._first_at_fault())
            if len(self.steps) == _SAMPLES:
                self._step_back_together(self.steps[-1])
        self.passing |= self._pending

    def _files(self, choices: Choices) -> list[PlannedFile]:
        self._trials.write([])  # or a runtime that is on trial would be taken for the project's own module
        return self._converter.files_for(choices, self._tests)

    def _failure(self, more: Choices, title: str = "") -> Failure | None:
        choices = self.passing | dict(more)
        return self._trials.failure(self._files(choices), title or f"with {len(choices)} of {self._total} fixes")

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

    def _step_back_together(self, like: StepBack) -> None:
        """For a fault that all fixes share, such as a test that forbids a new module."""
        places = list(self._pending)
        samples = places[:: -max(len(places) // _SAMPLES, 1)][:_SAMPLES]
        if like.choice and all(self._failure({place: self._pending[place]}) for place in samples):
            plainer = {place: choice._replace(form=like.choice.form) for place, choice in self._pending.items()}
            if not self._failure(plainer, f"with all the other fixes {FORMS[like.choice.form]}"):
                self.steps += [StepBack(place, choice, like.failure) for place, choice in plainer.items()]
                self._pending = plainer

    def _step_back(self, place: Place) -> None:
        wanted = self._pending.pop(place)
        failure = self._failure({place: wanted})
        assert failure  # halving has seen this version fail
        for form in list(FORMS)[list(FORMS).index(wanted.form) + 1 :]:
            if not self._failure({place: wanted._replace(form=form)}, f"with {place.brief} {FORMS[form]}"):
                self._trials.confirm(self._files(self.passing | {place: wanted}))  # it may have been bad luck
                self.passing[place] = wanted._replace(form=form)
                break
        else:
            self._trials.confirm(self._files(self.passing))  # the command may never pass again
        self.steps.append(StepBack(place, self.passing.get(place), failure))

"""Lets the user's command decide which change is written."""

from typing import NamedTuple

from assertlint.convert.converter import Choices, Converter
from assertlint.convert.halving import Search, StepBack
from assertlint.convert.narrowing import narrowed
from assertlint.convert.outdated import WIDENED, Update
from assertlint.convert.trials import Trials, UnverifiedError
from assertlint.convert.whole import WholeChange
from assertlint.findings import Place


class Verified(NamedTuple):
    command: str
    runs: int
    steps: list[StepBack]
    was_imported: bool  # whether the command was seen to import a converted file

    @property
    def left_behind(self) -> list[Place]:
        """The fixes with which the command fails in every form."""
        return [place for step in self.steps if not step.choice for place in (step.place, *step.followers)]


def verified(
    converter: Converter, change: WholeChange, choices: Choices, trials: Trials
) -> tuple[WholeChange, Verified]:
    """Writes `change`, which `choices` describe, or the nearest to it with which the command passes."""

    def whole_for(choices: Choices, tests: dict[Place, str]) -> WholeChange:
        trials.write([])
        whole = converter.whole_for(choices, tests)
        if whole.errors:
            raise whole.errors[0]
        return whole

    updates, steps = _editable(change), []
    if updates:
        change = whole_for(choices, {update.test.place: update.candidates[0] for update in updates})
    if trials.failure(change.files, "with the whole change"):
        widened = {update.test.place: WIDENED for update in updates}
        suspect = converter.files_for(choices, widened) if widened else change.files
        if trials.failure(suspect, "with tests that accept the old and the new classes"):
            trials.confirm(suspect)
            search = Search(converter, choices, widened, change.needs_import, trials)
            search.run()
            choices, steps = search.passing, search.steps
            updates = _editable(whole_for(choices, widened))
        change = whole_for(choices, narrowed(converter, choices, updates, trials))
        if failure := trials.failure(change.files, "with the final change"):
            raise UnverifiedError("the command fails once the baseline has lost the converted findings", failure)
    change.files = trials.write(change.files)
    converted = {conversion.place.path for conversion in change.conversions if conversion.place.path.endswith(".py")}
    was_imported = not converted or trials.has_imported([file for file in change.files if file.path in converted])
    return change, Verified(trials.command, trials.runs, steps, was_imported)


def _editable(change: WholeChange) -> list[Update]:
    return [update for update in change.updates if update.candidates]

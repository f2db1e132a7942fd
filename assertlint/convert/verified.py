"""Lets the user's command decide which change is written."""

from typing import NamedTuple

from assertlint.convert.converter import Choices, Converter
from assertlint.convert.halving import Search, StepBack
from assertlint.convert.narrowing import narrowed
from assertlint.convert.outdated import WIDENED, Update
from assertlint.convert.trials import Trials
from assertlint.convert.whole import WholeChange
from assertlint.findings import Place
from assertlint.paths.shell import CommandError


class Verified(NamedTuple):
    command: str
    steps: list[StepBack]
    was_imported: bool  # whether the command was seen to import a converted file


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
            search = Search(converter, choices, widened, trials)
            search.run()
            choices, steps = search.passing, search.steps
            updates = _editable(whole_for(choices, widened))
        change = whole_for(choices, narrowed(converter, choices, updates, trials))
        if failure := trials.failure(change.files, "with the final change"):
            raise CommandError("the command fails once the baseline has lost the converted findings", failure.lines)
    change.files = trials.write(change.files)
    converted = {conversion.place.path for conversion in change.conversions if conversion.place.path.endswith(".py")}
    was_imported = not converted or trials.has_imported([file for file in change.files if file.path in converted])
    return change, Verified(trials.command, steps, was_imported)


def _editable(change: WholeChange) -> list[Update]:
    return [update for update in change.updates if update.candidates]

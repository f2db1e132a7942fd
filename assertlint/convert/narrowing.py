"""Finds for each outdated test the one class that it gets, by trying its candidates with the user's command."""

import os
from collections.abc import Sequence

from assertlint.convert.converter import Choices, Converter
from assertlint.convert.outdated import WIDENED, Update
from assertlint.convert.trials import Failure, Trials
from assertlint.findings import Place
from assertlint.fix.records import PlannedFile
from assertlint.report.changes import moved_row

_MOST_RUNS = 60  # after which the tests that are still unsettled are widened


def narrowed(converter: Converter, choices: Choices, updates: Sequence[Update], trials: Trials) -> dict[Place, str]:
    """What each test is to expect. The command must pass with all of them widened, and it does with the result."""
    pending = {update.test.place: list(update.candidates) for update in updates}
    passing = dict.fromkeys(pending, WIDENED)
    last_run = trials.runs + _MOST_RUNS
    suspects: list[Place] = []  # the command fails if all of these get their next class
    while pending and trials.runs < last_run:
        group = suspects[: (len(suspects) + 1) // 2] or list(pending)
        tests = passing | {place: pending[place][0] for place in group}
        files = converter.files_for(choices, tests)
        exact = sum(name != WIDENED for name in tests.values())
        if not (failure := trials.failure(files, f"with one class in {exact} of {len(tests)} tests")):
            passing = tests
            pending = {place: classes for place, classes in pending.items() if place not in group}
            suspects = suspects[len(group) :]
            continue
        wrong = set(group) if len(group) == 1 else _in_tracebacks(failure, files, updates).intersection(group)
        suspects = [] if wrong else group
        for place in wrong:
            del pending[place][0]
            if not pending[place]:
                del pending[place]
    return passing


def _in_tracebacks(failure: Failure, files: Sequence[PlannedFile], updates: Sequence[Update]) -> set[Place]:
    """The tests with a frame in their statement. This saves the runs that halving would take."""
    frames = {
        (file.path, moved_row(file.new, file.old or b"", row))
        for name, row in failure.frames
        for file in files
        if os.path.basename(file.path) == name
    }
    tests = (update.test for update in updates)
    return {test.place for test in tests if any((test.place.path, row) in frames for row in test.rows)}

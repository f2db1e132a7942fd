"""Runs the user's command on one version of the project after another."""

import math
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from assertlint.convert.journal import Journal
from assertlint.fix.runtime_copy import PlannedFile
from assertlint.paths.shell import last_lines, run_shell

MOST_RUNS = 200
_TIMES_THE_FIRST = 10  # how long a run may take
_GRACE = 5  # seconds more, since the time of a quick command varies the most
_MOST_OUTPUT = 200_000_000  # bytes
_LINES_KEPT = 20


class Failure(NamedTuple):
    how: str  # completes "the command ..."
    lines: tuple[str, ...]  # the last that it printed


class UnverifiedError(Exception):
    """Says why the command cannot judge the change."""

    def __init__(self, reason: str, failure: Failure) -> None:
        super().__init__(reason)
        self.failure = failure


class Trials:
    """Making one runs the command on the project as it is. `show` takes the progress, in pieces of lines."""

    def __init__(self, command: str, journal: Journal, show: Callable[[str], None]) -> None:
        self.command, self.journal, self._show = command, journal, show
        self.runs = 0
        self._seconds = math.inf
        self._seen: dict[frozenset[PlannedFile], Failure | None] = {frozenset(): None}
        started = time.monotonic()
        if failure := self._run([], "before any change"):
            raise UnverifiedError(f"the command fails before any change: it {failure.how}", failure)
        self._seconds = math.ceil(_TIMES_THE_FIRST * (time.monotonic() - started)) + _GRACE

    def failure(self, files: Sequence[PlannedFile], title: str) -> Failure | None:
        """The command is run only on a version that it has not seen."""
        version = frozenset(files)
        if version not in self._seen:
            self._seen[version] = self._run(files, title)
        return self._seen[version]

    def confirm(self, files: Sequence[PlannedFile]) -> None:
        """Runs a version again, so that no check takes the blame for bad luck."""
        before, now = self._seen[frozenset(files)], self._run(files, "an earlier version again, to be sure")
        if (failure := before or now) and not (before and now):
            raise UnverifiedError("the command is flaky: it both passed and failed on the same files", failure)

    def _run(self, files: Sequence[PlannedFile], title: str) -> Failure | None:
        if self.runs >= MOST_RUNS:
            last = [failure for failure in self._seen.values() if failure][-1]
            raise UnverifiedError(f"the command still fails after {MOST_RUNS} runs, which is the limit", last)
        self.journal.write(files)
        self.runs += 1
        self._show(f"Run {self.runs}, {title}: ")
        outcome = "stopped"
        try:
            ran = run_shell(self.command, seconds=self._seconds, most_bytes=_MOST_OUTPUT, merged=True)
            outcome = ran.failure or "passed"
        finally:
            self._show(f"{outcome}\n")
        return Failure(ran.failure, tuple(last_lines(ran.output, _LINES_KEPT))) if ran.failure else None

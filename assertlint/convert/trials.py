"""Runs the user's command on one version of the project after another."""

import math
import re
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from assertlint.convert.formatting import is_only_formatted
from assertlint.convert.journal import Journal, content_of
from assertlint.convert.loaded import environment_for, loaded
from assertlint.fix.records import PlannedFile
from assertlint.paths.relative import relative
from assertlint.paths.shell import CommandError, last_lines, run_shell

_TIMES_THE_SLOWEST = 10  # how long a run may take
_LEAST_LIMIT = 600  # seconds, since a cache may have made the earlier runs quick
_GRACE = 20  # seconds for a command that is interrupted to clean up
_MOST_OUTPUT = 200_000_000  # bytes
_LINES_KEPT = 20
_FRAME = re.compile(r'\b(\w{1,200}\.py)(?::|", line )(\d{1,9})\b(?!.*Warning)')  # as pytest and Python print one


class Failure(NamedTuple):
    how: str  # completes "the command ..."
    lines: tuple[str, ...]  # the last that it printed
    frames: frozenset[tuple[str, int]]  # of its tracebacks, as names of files and rows


class Trials:
    """Making one runs the command on the project as it is. `show` takes the progress, in pieces of lines."""

    def __init__(self, command: str, journal: Journal, bytecode_folder: str, show: Callable[[str], None]) -> None:
        self.command, self._journal, self._bytecode_folder, self._show = command, journal, bytecode_folder, show
        self.runs = 0
        self._slowest: float | None = None
        self._seen: dict[frozenset[PlannedFile], Failure | None] = {frozenset(): None}
        self._formatted: dict[PlannedFile, PlannedFile] = {}  # what the command makes of a file
        if failure := self._run([], "before any change"):
            raise CommandError(
                f"the command fails before any change: it {failure.how}; nothing was changed", failure.lines
            )

    def failure(self, files: Sequence[PlannedFile], title: str) -> Failure | None:
        """The command is run only on a version that it has not seen."""
        version = frozenset(files)
        if version not in self._seen:
            before = self._as_formatted(files)
            self._seen[version] = self._run(files, title)
            # The formatter may have run after the tests, or may fail whenever it changes something.
            if self._as_formatted(files) != before:
                self._seen[version] = self._run(files, "again, as the command formatted it")
            if not self._seen[version]:
                self._refuse_stale_copies(files)
        return self._seen[version]

    def confirm(self, files: Sequence[PlannedFile]) -> None:
        """Runs a version again, so that no check takes the blame for bad luck."""
        before, now = self._seen[frozenset(files)], self._run(files, "an earlier version again, to be sure")
        if (failure := before or now) and not (before and now):
            raise CommandError("the command is flaky: it both passed and failed on the same files", failure.lines)

    def write(self, files: Sequence[PlannedFile]) -> list[PlannedFile]:
        """Returns them as they are on disk, where they have the layout that the command gave them."""
        written = self._as_formatted(files)
        if not self._journal.has_written(written):  # an edit during the last run is no obstacle to keeping it
            self._journal.write(written)
        return written

    def has_imported(self, files: Sequence[PlannedFile]) -> bool:
        """Whether the command was seen to import any of them."""
        return bool(loaded(self._bytecode_folder, files).fresh)

    def _refuse_stale_copies(self, files: Sequence[PlannedFile]) -> None:
        for path, copy in loaded(self._bytecode_folder, files).stale.items():
            raise CommandError(
                f"the command imports {copy} and never {relative(path)}, so it does not test the change"
                " (install the project with `pip install -e .`, or set PYTHONPATH)"
            )

    def _as_formatted(self, files: Sequence[PlannedFile]) -> list[PlannedFile]:
        return [self._formatted.get(file, file) for file in files]

    def _run(self, files: Sequence[PlannedFile], title: str) -> Failure | None:
        written = self._as_formatted(files)
        self._journal.write(written)
        self.runs += 1
        self._show(f"Run {self.runs}, {title}: ")
        outcome, started = "stopped", time.monotonic()
        try:
            ran = run_shell(
                self.command,
                seconds=math.inf if self._slowest is None else max(_TIMES_THE_SLOWEST * self._slowest, _LEAST_LIMIT),
                most_bytes=_MOST_OUTPUT,
                merged=True,
                environment=environment_for(self._bytecode_folder),
                grace=_GRACE,
            )
            outcome = ran.failure or "passed"
        finally:
            self._show(f"{outcome}\n")
            self._adopt_formatting(files, written)
        if ran.code is not None:
            self._slowest = max(self._slowest or 0, round(time.monotonic() - started))
        if not ran.failure:
            return None
        frames = frozenset((name, int(row)) for name, row in _FRAME.findall(ran.output))
        return Failure(ran.failure, tuple(last_lines(ran.output, _LINES_KEPT)), frames)

    def _adopt_formatting(self, files: Sequence[PlannedFile], written: Sequence[PlannedFile]) -> None:
        formatted = {
            file: file._replace(new=now)
            for file, given in zip(files, written, strict=True)
            if (now := content_of(file.path)) and now != given.new and is_only_formatted(given, now)
        }
        self._formatted |= formatted
        self._journal.adopt(list(formatted.values()))

"""A whole run: check the files, write the fixes, and check again what the fixes touched."""

from typing import NamedTuple

from assertlint.engine.baseline import read_baseline, unknown
from assertlint.engine.batch import run_batch
from assertlint.engine.job import Change, Detail, Fixes, Job, Outcome, left_alone, without_refused_fixes
from assertlint.engine.workspace import Workspace
from assertlint.findings import FileError, Finding
from assertlint.fix.records import PlannedFile
from assertlint.paths.write import write_file
from assertlint.settings.load import Resolver
from assertlint.settings.model import Settings
from assertlint.sources.discovery import Found

_MOST_FIX_PASSES = 4  # one fix can make room for another, as ASL006 does for ASL007


class Options(NamedTuple):
    fixes: Fixes = "none"
    write: bool = False  # without it, changes are only worked out
    detail: Detail = "fixes"
    cache_folder: str | None = None
    workers: int | None = None  # None: as many as pay
    progress: bool = False


class Run:
    """`data` stands in for the one file, and is what gets fixed. Raises FileError for a bad baseline or setting."""

    def __init__(
        self,
        found: Found,
        resolver: Resolver,
        options: Options,
        data: bytes | None = None,
        workspace: Workspace | None = None,
    ) -> None:
        self.found = found
        self.resolver = resolver
        self.options = options
        self.workspace = workspace or Workspace(options.cache_folder, resolver)
        settings = {path: resolver.for_file(path) for path in found.files}
        named = {chosen.baseline for chosen in [*settings.values(), *map(resolver.for_folder, found.folders)]}
        self.baselines = {path: read_baseline(path) for path in sorted(filter(None, named))}
        self.jobs = {path: self._job(path, settings[path], data) for path in found.files}
        self.outcomes: dict[str, Outcome] = {}
        self.changes: list[Change] = []  # with `write`, those that were written
        self._written: set[PlannedFile] = set()

    def _job(self, path: str, settings: Settings, data: bytes | None) -> Job:
        known = self.baselines[settings.baseline].get(path) if settings.baseline else None
        return Job(path, settings, known or {}, self.options.fixes, self.options.detail, data)

    def execute(self) -> None:
        paths = list(self.jobs)
        for _ in range(_MOST_FIX_PASSES):
            changes = self._check([self.jobs[path] for path in paths])
            if self.options.write:
                changes = [change for change in changes if self._write(change)]
            self.changes += changes
            if not (changes and self.options.write):
                return
            paths = self._affected_by(changes)
            self.workspace.refresh()
        self._check([self.jobs[path]._replace(fixes="none") for path in paths])

    def _check(self, jobs: list[Job]) -> list[Change]:
        outcomes = run_batch(jobs, self.workspace, self.options.workers, progress=self.options.progress)
        self.outcomes |= outcomes
        self._leave_foreign_files([path for path in outcomes if any(found.fix for found in outcomes[path].findings)])
        return [change for job in jobs if (change := self.outcomes[job.path].change)]

    def _leave_foreign_files(self, paths: list[str]) -> None:
        """This comes after the cache, as it depends on which paths were named."""
        if unnamed := {path: self.jobs[path].data for path in paths if path not in self.found.named}:
            from assertlint.sources.foreign import foreign_files

            for path, reason in foreign_files(unnamed, self.found.named, self.resolver).items():
                self.outcomes[path] = left_alone(self.outcomes[path], reason)

    def _write(self, change: Change) -> bool:
        job = self.jobs[change.path]
        if job.data is not None:
            self.jobs[job.path] = job._replace(data=change.new)
            return True
        try:
            for planned in change.created:
                if planned not in self._written:
                    write_file(planned.path, planned.new, replacing=planned.old)
                    self._written.add(planned)
            write_file(job.path, change.new, replacing=change.old)
        except FileError as error:
            self.outcomes[job.path] = self.outcomes[job.path]._replace(change=None, error=error.cause)
            return False
        return True

    def _affected_by(self, changes: list[Change]) -> list[str]:
        """The changed files, and their neighbours, whose evidence may point at lines that have moved."""
        changed = {change.path for change in changes}
        return [
            path
            for path, outcome in sorted(self.outcomes.items())
            if path in changed or (outcome.findings and not outcome.error)
        ]

    @property
    def created(self) -> list[PlannedFile]:
        """The new files that the changes need."""
        return sorted({planned for change in self.changes for planned in change.created})

    @property
    def findings(self) -> list[Finding]:
        """Those to report: what is left, without the baselined ones."""
        return [
            finding
            for path, outcome in sorted(self.outcomes.items())
            for finding in without_refused_fixes(unknown(outcome.findings, self.jobs[path].known), outcome.refused)
        ]

    @property
    def errors(self) -> list[FileError]:
        failed = [FileError(path, outcome.error) for path, outcome in sorted(self.outcomes.items()) if outcome.error]
        return self.found.errors + failed

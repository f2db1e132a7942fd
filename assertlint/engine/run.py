"""A whole run: check the files, write the fixes, and check again what the fixes touched."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from assertlint.engine.baseline import Baseline, read_baseline, unknown
from assertlint.engine.batch import run_batch
from assertlint.engine.job import Change, Fixes, Job, Outcome, without_refused_fixes
from assertlint.facts.layout import package_root
from assertlint.findings import FileError, Finding
from assertlint.settings.load import Resolver
from assertlint.sources.write import write_file

_MOST_FIX_PASSES = 4  # one fix can make room for another, as ASL006 does for ASL007


class Options(NamedTuple):
    fixes: Fixes = "none"
    write: bool = False  # without it, changes are only worked out
    with_edits: bool = False
    cache_near: str | None = None  # the folder to keep the cache in
    workers: int | None = None  # None: as many as pay
    progress: bool = False


class Run:
    """`data` stands in for the one file, and is what gets fixed. Raises FileError for a bad baseline or setting."""

    def __init__(self, files: Sequence[str], resolver: Resolver, options: Options, data: bytes | None = None) -> None:
        self._options = options
        self.baselines: dict[str, Baseline] = {}
        self.jobs = {path: self._job(path, resolver, data) for path in files}
        self.outcomes: dict[str, Outcome] = {}
        self.changes: list[Change] = []  # with `write`, those that were written

    def _job(self, path: str, resolver: Resolver, data: bytes | None) -> Job:
        settings = resolver.for_file(path)
        known = self.baseline(settings.baseline).get(path) if settings.baseline else None
        return Job(path, settings, known or {}, self._options.fixes, self._options.with_edits, data)

    def baseline(self, path: str) -> Baseline:
        if path not in self.baselines:
            self.baselines[path] = read_baseline(path)
        return self.baselines[path]

    def execute(self) -> None:
        paths = list(self.jobs)
        for _ in range(_MOST_FIX_PASSES):
            changes = self._check([self.jobs[path] for path in paths])
            if self._options.write:
                changes = [change for change in changes if self._write(change)]
            self.changes += changes
            if not (changes and self._options.write):
                return
            paths = self._affected_by(changes)
        self._check([self.jobs[path]._replace(fixes="none") for path in paths])

    def _check(self, jobs: list[Job]) -> list[Change]:
        options, cache = self._options, None
        if options.cache_near:
            from assertlint.engine.cache import CACHE_FOLDER, Cache

            cache = Cache(os.path.join(options.cache_near, CACHE_FOLDER), with_edits=options.with_edits)
        outcomes = run_batch(jobs, cache, options.workers, progress=options.progress)
        self.outcomes |= outcomes
        return [change for job in jobs if (change := outcomes[job.path].change)]

    def _write(self, change: Change) -> bool:
        job = self.jobs[change.path]
        if job.data is not None:
            self.jobs[job.path] = job._replace(data=change.new)
            return True
        try:
            write_file(job.path, change.new, replacing=change.old)
        except FileError as error:
            self.outcomes[job.path] = self.outcomes[job.path]._replace(change=None, error=error.cause)
            return False
        return True

    def _affected_by(self, changes: list[Change]) -> list[str]:
        """The changed files, and their neighbours, whose evidence may point at lines that have moved."""
        changed = {change.path for change in changes}
        roots = {folder: package_root(folder) for folder in set(map(os.path.dirname, self.jobs))}
        packages = {roots[os.path.dirname(path)] for path in changed} - {None}
        return [
            path
            for path, outcome in sorted(self.outcomes.items())
            if path in changed or (outcome.findings and not outcome.error and roots[os.path.dirname(path)] in packages)
        ]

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
        return [FileError(path, outcome.error) for path, outcome in sorted(self.outcomes.items()) if outcome.error]

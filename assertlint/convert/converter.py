"""Works out the whole change, as the findings have it or for any set of choices. Nothing here writes."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

from assertlint.convert.baselines import pruned
from assertlint.convert.journal import content_of
from assertlint.convert.outdated import Expected
from assertlint.convert.revision import Revision
from assertlint.convert.whole import WholeChange
from assertlint.engine.baseline import Baseline
from assertlint.engine.job import Change, Outcome, without_refused_fixes
from assertlint.engine.run import Options, Run
from assertlint.engine.workspace import Workspace
from assertlint.findings import FileError, Finding, Judgement, Place, Position
from assertlint.fix.records import Choice, PlannedFile
from assertlint.settings.load import Resolver
from assertlint.sources.discovery import Found

# The fixes to make, by their places in the files as they were. Any other assert stays, whatever its verdict.
Choices = Mapping[Place, Choice]


class Converter:
    """The project is analysed once. After that, only a file with new choices or new contents is.

    The usual change leaves the asserts in `held_back` alone. Methods raise FileError for an edit that does not verify.
    """

    def __init__(
        self,
        found: Found,
        resolver: Resolver,
        options: Options,
        baselines: dict[str, Baseline],
        held_back: Collection[Place] = (),
    ) -> None:
        self.resolver = resolver
        # Its buffers keep each edited file as it was, since another version may be on trial on disk.
        self.workspace = Workspace(options.cache_folder, resolver)
        self._found, self._baselines, self._held_back = found, baselines, frozenset(held_back)
        self._options = options._replace(write=False, detail="reasons")
        self._latest = resolver  # judges the result; the fixes stay as `resolver` has them
        self._fixed: dict[tuple[str, frozenset[tuple[Position, Choice]]], Change | None] = {}

    @cached_property
    def usual(self) -> WholeChange:
        """The change that the findings ask for."""
        if self._first.errors:
            return WholeChange(errors=self._first.errors)
        choices = dict.fromkeys(_places_fixed(self._first.changes) - self._held_back, Choice())
        while True:
            whole = self.whole_for(choices)
            # A new check can change the verdict on the assert beside it, which a second run would then convert.
            more = set() if whole.errors else self._still_fixable(whole) - self._held_back - choices.keys()
            if not more:
                return whole
            choices |= dict.fromkeys(more, Choice())

    def changes_for(self, choices: Choices) -> list[Change]:
        """The fixes alone. A runtime that is on trial must be off the disk, or it is taken for the project's own."""
        by_path: defaultdict[str, dict[Position, Choice]] = defaultdict(dict)
        for place, choice in sorted(choices.items()):
            by_path[place.path][place.position] = choice
        keys = {path: (path, frozenset(chosen.items())) for path, chosen in by_path.items()}
        if new := [path for path in keys if keys[path] not in self._fixed]:
            run = self._run(new, self.resolver, self._options._replace(detail="fixes", progress=False))
            run.jobs = {path: job._replace(choices=by_path[path]) for path, job in run.jobs.items()}
            run.execute()
            if run.errors:
                raise run.errors[0]
            self._fixed |= {keys[path]: run.outcomes[path].change for path in new}
        return [change for key in keys.values() if (change := self._fixed[key])]

    def files_for(self, choices: Choices, tests: Expected | None = None) -> list[PlannedFile]:
        """With the tests, docstrings and runtimes to match, but no baseline."""
        changes = self.changes_for(choices)
        return self._revision(changes, tests).files + _created(changes)

    def whole_for(self, choices: Choices, tests: Expected | None = None) -> WholeChange:
        """It reads the baselines, so those must be on disk as they were."""
        before = self._first
        changes = self.changes_for(choices)
        revision = self._revision(changes, tests)
        after = self._outcomes_with(revision.files + _created(changes))
        if errors := [FileError(change.path, cause) for change in changes if (cause := after[change.path].error)]:
            return WholeChange(errors=errors)
        findings_before = defaultdict(list)
        for finding in before.findings:
            findings_before[finding.place].append(finding)
        baselines = dict(pruned(self._baselines, {change.path: after[change.path] for change in changes}, self._latest))
        return WholeChange(
            files=sorted([*revision.files, *baselines]) + _created(changes),
            changes=changes,
            fixed=_places_fixed(changes),
            conversions=[conversion for change in changes for conversion in change.conversions],
            verdicts_before={verdict.place: verdict for verdict in _verdicts(before.outcomes)},
            findings_before=dict(findings_before),
            handlers=revision.handlers,
            verdicts_after=_verdicts(after),
            findings_after=_findings(after),
            updates=revision.updates,
            docstrings=revision.docstrings,
            baselines={planned.path: removed for planned, removed in baselines.items()},
        )

    def catch_up(self, resolver: Resolver) -> list[str]:
        """After a wait. `resolver` has any new answers. Returns the files that were edited meanwhile."""
        seen = {change.path: change.old for change in self._fixed.values() if change} | self.workspace.buffers
        edited = [path for path, old in seen.items() if content_of(path) != old]
        for path in edited:
            self.workspace.set_buffer(path, None)
        self.workspace.refresh()
        self._latest = resolver
        self._fixed = {key: change for key, change in self._fixed.items() if key[0] not in edited}
        return edited

    @cached_property
    def _first(self) -> Run:
        run = self._run(self._found.files, self.resolver, self._options)
        run.execute()
        for change in run.changes:
            self._fixed[change.path, frozenset((start, Choice()) for start in change.edits_of)] = change
        return run

    def _run(self, paths: Iterable[str], resolver: Resolver, options: Options) -> Run:
        run = Run(self._found._replace(files=list(paths)), resolver, options, workspace=self.workspace)
        run.jobs = {path: job._replace(data=self.workspace.buffers.get(path)) for path, job in run.jobs.items()}
        return run

    def _revision(self, changes: list[Change], tests: Expected | None) -> Revision:
        revision = Revision(self.workspace, self._found, self.resolver, changes, tests or {})
        for planned in revision.files:
            self.workspace.set_buffer(planned.path, planned.old)
        return revision

    def _outcomes_with(self, files: list[PlannedFile]) -> dict[str, Outcome]:
        """Only the files that change are checked again, unless there may be new answers."""
        new = {planned.path: planned.new for planned in files}
        outcomes = {
            path: outcome for path, outcome in self._first.outcomes.items() if outcome.judgements or outcome.findings
        }
        stale = [path for path in outcomes if path in new or self._latest is not self.resolver]
        old = {path: self.workspace.buffers.get(path) for path in new}
        for path in new:
            self.workspace.set_buffer(path, new[path])
        run = self._run(stale, self._latest, self._options._replace(fixes="none", progress=False))
        run.execute()
        for path in old:
            self.workspace.set_buffer(path, old[path])
        return outcomes | run.outcomes

    def _still_fixable(self, whole: WholeChange) -> set[Place]:
        was_at, takes_any = _earlier_places(whole), self._options.fixes == "all"
        fixable = (found.place for found in whole.findings_after if found.is_fixable or (found.fix and takes_any))
        return {was_at[place] for place in fixable if place in was_at}


def _earlier_places(whole: WholeChange) -> dict[Place, Place]:
    """Of the asserts that stay. They have moved, but keep their order in each file that nobody else has edited."""
    converted = {conversion.place for conversion in whole.conversions}
    before, after = defaultdict(list), defaultdict(list)
    for place in whole.verdicts_before:
        if place not in converted:
            before[place.path].append(place)
    for verdict in whole.verdicts_after:
        after[verdict.path].append(verdict.place)
    same = (path for path in after if len(after[path]) == len(before[path]))
    return {now: earlier for path in same for now, earlier in zip(after[path], before[path], strict=True)}


def _places_fixed(changes: list[Change]) -> set[Place]:
    return {Place(change.path, *start) for change in changes for start in change.edits_of}


def _created(changes: list[Change]) -> list[PlannedFile]:
    return sorted({planned for change in changes for planned in change.created})


def _verdicts(outcomes: Mapping[str, Outcome]) -> list[Judgement]:
    return [verdict for path in sorted(outcomes) for verdict in outcomes[path].judgements]


def _findings(outcomes: Mapping[str, Outcome]) -> list[Finding]:
    ordered = (outcomes[path] for path in sorted(outcomes))
    return [finding for outcome in ordered for finding in without_refused_fixes(outcome.findings, outcome.refused)]

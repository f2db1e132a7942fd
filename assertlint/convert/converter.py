"""Works out the whole change, as the findings have it or for any set of choices. Nothing here writes."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from assertlint.convert.baselines import pruned
from assertlint.convert.journal import content_of
from assertlint.convert.revision import Revision
from assertlint.convert.runtimes import offers
from assertlint.convert.whole import WholeChange
from assertlint.engine.baseline import Baseline
from assertlint.engine.job import Change
from assertlint.engine.run import Options, Run
from assertlint.engine.workspace import Workspace
from assertlint.findings import FileError, Place, Position
from assertlint.fix.records import Choice, Conversion
from assertlint.fix.runtime_copy import PlannedFile
from assertlint.report.changes import moved_row
from assertlint.settings.load import Resolver
from assertlint.sources.discovery import Found

# The fixes to make, by their places in the files as they were. Any other assert stays, whatever its verdict.
Choices = Mapping[Place, Choice]

_MOST_PASSES = 10  # a fix can make room for another, and can change the verdict on its neighbour


class Converter:
    """Its methods raise FileError for an edit that does not verify."""

    def __init__(self, found: Found, resolver: Resolver, options: Options, baselines: dict[str, Baseline]) -> None:
        self.workspace = Workspace(options.cache_folder)
        self._found, self.resolver, self._baselines = found, resolver, baselines
        self._latest = resolver  # judges the result; the fixes stay as `resolver` has them
        self._options = options._replace(write=False, detail="reasons")
        self._originals: dict[str, bytes] = {}  # of every file that a change has edited, and so may be on trial
        self._fixed: dict[tuple[str, frozenset[tuple[Position, Choice]]], Change | None] = {}
        self._offers = list(offers(self._run_on({}).jobs.values(), self.workspace))
        for offer in self._offers:
            self.workspace.set_buffer(offer.path, offer.data)

    def changes_for(self, choices: Choices) -> list[Change]:
        """The fixes alone. Only a file with a new set of choices is analysed."""
        by_path: defaultdict[str, dict[Position, Choice]] = defaultdict(dict)
        for place, choice in sorted(choices.items()):
            by_path[place.path][place.position] = choice
        keys = {path: (path, frozenset(chosen.items())) for path, chosen in by_path.items()}
        run = self._run_on({})
        new = [path for path in keys if keys[path] not in self._fixed]
        run.jobs = {path: run.jobs[path]._replace(detail="fixes", choices=by_path[path]) for path in new}
        if new:
            run.execute()
            if run.errors:
                raise run.errors[0]
        self._fixed |= {keys[path]: run.outcomes[path].change for path in new}
        changes = [change for key in keys.values() if (change := self._fixed[key])]
        self._originals = {change.path: change.old for change in changes} | self._originals
        return changes

    def catch_up(self, resolver: Resolver) -> list[str]:
        """After a wait. `resolver` has any new answers. Returns the files that were edited meanwhile."""
        self._latest = resolver
        edited = [path for path, old in self._originals.items() if content_of(path) != old]
        for path in edited:
            del self._originals[path]
            self.workspace.set_buffer(path, None)
        self._found = self._found._replace(files=list(filter(os.path.exists, self._found.files)))
        self.workspace.refresh()
        return edited

    def files_for(self, choices: Choices) -> list[PlannedFile]:
        """With the tests, docstrings and runtimes to match, but no baseline."""
        changes = self.changes_for(choices)
        return self._revision(self._run_on({}), changes).files + self._runtimes(changes)

    def whole_for(self, choices: Choices) -> WholeChange:
        """It checks the result for the report and reads the baselines, so the files on disk must be as they were."""
        whole = WholeChange(verdicts_before=self.usual.verdicts_before, findings_before=self.usual.findings_before)
        changes = self.changes_for(choices)
        edited = self._take(whole, self._run_on({}), changes, {})
        whole.needs_import = _needs_import(changes)
        whole.conversions = [each for change in changes for each in change.conversions]
        last = self._run_on(edited, self._latest)
        last.execute()
        return self._finished(whole, last, edited)

    @cached_property
    def usual(self) -> WholeChange:
        """The change that the findings ask for."""
        whole, edited = WholeChange(), dict[str, bytes]()
        for number in range(_MOST_PASSES):
            run = self._run_on(edited)
            run.execute()
            verdicts = [each for _, outcome in sorted(run.outcomes.items()) for each in outcome.judgements]
            if number == 0:
                whole.verdicts_before = {each.place: each for each in verdicts}
                for found in run.findings:
                    whole.findings_before.setdefault(found.place, []).append(found)
                whole.needs_import = _needs_import(run.changes)
                for change in run.changes:
                    self._fixed[change.path, frozenset((start, Choice()) for start in change.needs_import)] = change
            if run.errors or not run.changes:
                return self._finished(whole, run, edited)
            # The asserts that are left have moved, but keep their order.
            converted = {each.place for each in whole.conversions}
            staying = [place for place in whole.verdicts_before if place not in converted]
            were = {each.place: (place, each) for each, place in zip(verdicts, staying, strict=True)}
            needs_import = _needs_import(run.changes)
            for each in (each for change in run.changes for each in change.conversions):
                place, verdict = were[each.place]
                whole.verdicts_before[place] = verdict._replace(start=place.position)
                whole.needs_import[place] = needs_import[each.place]
                whole.conversions.append(self._with_old_rows(each, edited)._replace(place=place))
            edited = self._take(whole, run, run.changes, edited)
        raise FileError(whole.changes[-1].path, "its fixes do not settle")

    def _run_on(self, edited: dict[str, bytes], resolver: Resolver | None = None) -> Run:
        """A run that sees these bytes, and the other files as they were, whatever is on disk."""
        run = Run(self._found, resolver or self.resolver, self._options, workspace=self.workspace)
        for path, data in (self._originals | edited).items():
            if self.workspace.tracked(path).buffers.get(path) != data:
                self.workspace.set_buffer(path, data)
            if path in run.jobs:
                run.jobs[path] = run.jobs[path]._replace(data=data)
        return run

    def _revision(self, run: Run, changes: Sequence[Change]) -> Revision:
        revision = Revision(run, changes)
        for path, old, _ in revision.files:
            self._originals.setdefault(path, old or b"")
        return revision

    def _take(self, whole: WholeChange, run: Run, changes: list[Change], edited: dict[str, bytes]) -> dict[str, bytes]:
        revision = self._revision(run, changes)
        whole.changes += changes
        whole.updates += revision.updates
        whole.docstrings += revision.docstrings
        return edited | {planned.path: planned.new for planned in revision.files}

    def _with_old_rows(self, conversion: Conversion, edited: dict[str, bytes]) -> Conversion:
        def old(place: Place) -> Place:
            if place.path not in edited:
                return place
            return place._replace(row=moved_row(edited[place.path], self._originals[place.path], place.row))

        kept, habit = conversion.reasons.kept, conversion.reasons.habit
        kept, habit = kept and kept._replace(place=old(kept.place)), habit and old(habit)
        return conversion._replace(reasons=conversion.reasons._replace(kept=kept, habit=habit))

    def _runtimes(self, changes: list[Change]) -> list[PlannedFile]:
        return [PlannedFile(each.path, None, each.data) for each in self._offers if any(map(each.is_taken_by, changes))]

    def _finished(self, whole: WholeChange, last: Run, edited: dict[str, bytes]) -> WholeChange:
        whole.errors = last.errors
        if whole.errors:
            return whole
        whole.findings_after = last.findings
        whole.verdicts_after = [each for _, outcome in sorted(last.outcomes.items()) for each in outcome.judgements]
        files = [PlannedFile(path, self._originals[path], new) for path, new in edited.items()]
        for planned, removed in pruned(self._baselines, last, {change.path for change in whole.changes}):
            files.append(planned)
            whole.baselines[planned.path] = removed
        whole.files = sorted(planned for planned in files if planned.changes) + self._runtimes(whole.changes)
        return whole


def _needs_import(changes: list[Change]) -> dict[Place, bool]:
    return {Place(change.path, *start): needs for change in changes for start, needs in change.needs_import.items()}

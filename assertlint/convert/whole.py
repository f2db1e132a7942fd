"""Works out the whole change. Nothing here writes."""

from assertlint.convert.baselines import pruned
from assertlint.convert.customs import Customs, customs
from assertlint.convert.draft import Draft
from assertlint.convert.outdated import Update
from assertlint.convert.revision import Revision
from assertlint.convert.runtimes import offers
from assertlint.engine.baseline import Baseline
from assertlint.engine.job import Change
from assertlint.engine.run import Options, Run
from assertlint.engine.workspace import Workspace
from assertlint.findings import FileError, Finding, Judgement
from assertlint.fix.records import Conversion
from assertlint.fix.runtime_copy import PlannedFile
from assertlint.settings.load import Resolver
from assertlint.sources.discovery import Found

_MOST_PASSES = 10  # a fix can make room for another, and can change the verdict on its neighbour


class WholeChange:
    """Check `errors` first: with any, the rest is unfinished. Raises FileError for an edit that does not verify."""

    def __init__(self, found: Found, resolver: Resolver, options: Options, baselines: dict[str, Baseline]) -> None:
        self.files: list[PlannedFile] = []
        self.errors: list[FileError] = []
        self.changes: list[Change] = []
        self.verdicts_before: list[Judgement] = []  # on the converted asserts
        self.verdicts_after: list[Judgement] = []  # on those that stay
        self.withheld: list[Finding] = []
        self.updates: list[Update] = []
        self.docstrings = 0
        self.runtimes: list[str] = []
        self.baselines: dict[str, int] = {}  # how many entries each loses
        self.customs = Customs(0, [])
        self._draft = Draft(Workspace(options.cache_folder))
        self._work_out(found, resolver, options._replace(fixes="safe", write=False, detail="reasons"), baselines)

    @property
    def conversions(self) -> list[Conversion]:
        return [each for change in self.changes for each in change.conversions]

    def _work_out(self, found: Found, resolver: Resolver, options: Options, baselines: dict[str, Baseline]) -> None:
        workspace = self._draft.workspace
        run = Run(found, resolver, options, workspace=workspace)
        offered = list(offers(run.jobs.values(), workspace))
        for offer in offered:
            workspace.set_buffer(offer.path, offer.data)
        for _ in range(_MOST_PASSES):
            run.execute()
            self.errors = run.errors
            if self.errors or not run.changes:
                break
            self._take(run)
            run = Run(found, resolver, options, workspace=workspace)
            run.jobs |= {
                path: run.jobs[path]._replace(data=each.new)
                for path, each in self._draft.files.items()
                if path in run.jobs
            }
        else:
            raise FileError(self.changes[-1].path, "its fixes do not settle")
        if self.errors:
            return
        self.withheld = run.findings
        self.verdicts_after = [each for _, outcome in sorted(run.outcomes.items()) for each in outcome.judgements]
        taken = [offer for offer in offered if any(map(offer.is_taken_by, self.changes))]
        self.runtimes = [offer.path for offer in taken]
        self.files = [*self._draft.changed(), *(PlannedFile(offer.path, None, offer.data) for offer in taken)]
        for planned, removed in pruned(baselines, run, {change.path for change in self.changes}):
            self.files.append(planned)
            self.baselines[planned.path] = removed
        self.files.sort(key=lambda planned: planned.path)

    def _take(self, run: Run) -> None:
        converted = [each for change in run.changes for each in change.conversions]
        if not self.changes:
            self.customs = customs(converted, run.workspace)
        places = {each.place for each in converted}
        judged = (each for _, outcome in sorted(run.outcomes.items()) for each in outcome.judgements)
        self.verdicts_before += [each for each in judged if each.place in places]
        revision = Revision(run)
        revision.put_in(self._draft)
        self.changes += run.changes
        self.updates += revision.updates
        self.docstrings += revision.docstrings

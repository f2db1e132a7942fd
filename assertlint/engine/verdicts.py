"""The verdict on every assert of some files."""

from collections.abc import Iterable
from typing import NamedTuple

from assertlint.engine.batch import run_batch
from assertlint.engine.job import Detail, Job
from assertlint.engine.workspace import Workspace
from assertlint.findings import FileError, Finding, Judgement
from assertlint.settings.load import Resolver


class Judged(NamedTuple):
    judgements: list[Judgement]  # in the order of paths and rows
    findings: list[Finding]
    errors: list[FileError]


def judge_files(
    paths: Iterable[str],
    resolver: Resolver,
    workspace: Workspace,
    workers: int | None = 1,
    *,
    detail: Detail = "verdicts",
    progress: bool = False,
    includes_tests: bool = False,
) -> Judged:
    jobs = [Job(path, resolver.for_file(path), {}, "none", detail) for path in sorted(set(paths))]
    jobs = [job._replace(includes_tests=includes_tests) for job in jobs]
    outcomes = sorted(run_batch(jobs, workspace, workers, progress=progress).items())
    return Judged(
        [judgement for _, outcome in outcomes for judgement in outcome.judgements],
        [finding for _, outcome in outcomes for finding in outcome.findings],
        [FileError(path, outcome.error) for path, outcome in outcomes if outcome.error],
    )

"""One pass over some files. Their bytes or the ledger answer for most, and only the rest are analysed."""

from collections.abc import Iterator, Sequence

from assertlint.engine.job import Job, Outcome, codes_possible, is_worth_parsing
from assertlint.engine.progress import with_progress
from assertlint.engine.results import recall
from assertlint.engine.workspace import Workspace
from assertlint.findings import FileError
from assertlint.paths.read import read_bytes, refuse_if_too_large


def run_batch(
    jobs: Sequence[Job], workspace: Workspace, workers: int | None = 1, *, progress: bool = False
) -> dict[str, Outcome]:
    done: dict[str, Outcome] = {}
    left = []
    for job in jobs:
        if (outcome := _without_analysis(job, workspace)) is None:
            left.append(job)
        else:
            done[job.path] = outcome
    if left:
        analysed = _analysed(left, workspace, workers)
        done.update(with_progress(analysed, len(left)) if progress else analysed)
    workspace.save()
    return done


def _without_analysis(job: Job, workspace: Workspace) -> Outcome | None:
    limit, tracked = job.settings.max_file_size, workspace.tracked(job.path)
    try:
        if job.data is not None and tracked.buffers.get(job.path) != job.data:
            refuse_if_too_large(job.path, len(job.data), limit)
            tracked.set_buffer(job.path, job.data)
        if tracked.ledger:
            stamp = tracked.stamp(job.path)
            refuse_if_too_large(job.path, stamp.size, limit)
            possible = stamp.codes_possible
        else:
            possible = codes_possible(read_bytes(job.path, limit) if job.data is None else job.data)
    except FileError as error:
        return Outcome(error=error.cause)
    if not is_worth_parsing(possible, job):
        return Outcome()
    known = recall(tracked.ledger, job) if tracked.ledger and job.choices is None else None
    return None if not known or job.to_fix(known.findings) else known


def _analysed(jobs: Sequence[Job], workspace: Workspace, workers: int | None) -> Iterator[tuple[str, Outcome]]:
    from assertlint.engine.schedule import outcomes

    return ((job.path, outcome) for job, outcome in outcomes(jobs, workspace, workers))

"""Runs jobs here or in other processes, whichever pays."""

import os
from collections.abc import Iterator, Sequence

from assertlint.engine.analysis import analyse, collector_paused
from assertlint.engine.job import Job, Outcome
from assertlint.engine.workspace import Workspace

_BYTES_WORTH_A_WORKER = 400_000  # each has to start, and to read the package for itself
_MOST_WORKERS_BY_DEFAULT = 16


def outcomes(jobs: Sequence[Job], workspace: Workspace, workers: int | None) -> Iterator[tuple[Job, Outcome]]:
    """Jobs come in path order, and outcomes in any."""
    if workers is None:
        workers = min(_processors(), _MOST_WORKERS_BY_DEFAULT, sum(map(_size, jobs)) // _BYTES_WORTH_A_WORKER)
    with collector_paused():
        if min(workers, len(jobs)) > 1:
            from assertlint.engine.pool import in_workers

            yield from in_workers(jobs, workspace, min(workers, len(jobs)))
        else:
            yield from ((job, analyse(job, workspace)) for job in jobs)


def _processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _size(job: Job) -> int:
    try:
        return os.path.getsize(job.path)
    except OSError:
        return 0

"""Worker processes.

The standard pools will not do: they deal out files at random, so that every worker opens every package, and when a
worker dies they hang or give up on all the files.
"""

import multiprocessing
import signal
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait

from assertlint.engine.analysis import analyse, collector_paused
from assertlint.engine.job import Job, Outcome
from assertlint.engine.workspace import Workspace
from assertlint.index.texts import unit_of

_FEWEST_JOBS_TO_TAKE_OVER = 10  # fewer are not worth opening their package for


class _Worker:
    """A process, and the run of neighbouring files that it works through."""

    def __init__(self, jobs: deque[Job], workspace: Workspace) -> None:
        self.jobs = jobs
        self.workspace = workspace
        self.connection, theirs = multiprocessing.Pipe()
        self.process = multiprocessing.Process(target=_serve, args=(theirs, self.connection, workspace), daemon=True)
        self.process.start()
        theirs.close()

    def begin_next(self) -> None:
        self.current = self.jobs.popleft()
        with suppress(OSError):  # its death shows when the answer is read
            self.connection.send(self.current)

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.connection.close()


def in_workers(jobs: Sequence[Job], workspace: Workspace, count: int) -> Iterator[tuple[Job, Outcome]]:
    busy: list[_Worker] = []
    try:
        left = deque(jobs)
        for others in reversed(range(count)):
            busy.append(_Worker(_last_of(left, len(left) // (others + 1), workspace, spare=others), workspace))
            busy[-1].begin_next()
        while busy:
            ready = wait([worker.connection for worker in busy])
            for worker in [worker for worker in busy if worker.connection in ready]:
                yield _collect(worker, busy)
    finally:
        for worker in busy:
            worker.stop()


def _collect(worker: _Worker, busy: list[_Worker]) -> tuple[Job, Outcome]:
    """Takes a worker's answer, and then feeds, replaces or ends it."""
    job = worker.current
    try:
        outcome = worker.connection.recv()
    except (EOFError, OSError):
        worker.stop()
        outcome = Outcome(error=f"was not checked: its worker process died (exit code {worker.process.exitcode})")
        busy.remove(worker)
        if not worker.jobs:
            return job, outcome
        worker = _Worker(worker.jobs, worker.workspace)
        busy.append(worker)
    longest = max((other.jobs for other in busy), key=len)
    if not worker.jobs and len(longest) // 2 >= _FEWEST_JOBS_TO_TAKE_OVER:
        worker.jobs = _last_of(longest, len(longest) // 2, worker.workspace, spare=1)
    if worker.jobs:
        worker.begin_next()
    else:
        worker.stop()
        busy.remove(worker)
    return job, outcome


def _last_of(jobs: deque[Job], about: int, workspace: Workspace, *, spare: int) -> deque[Job]:
    """Takes jobs from the end, but leaves `spare`. It cuts between packages if it can, as each must be indexed."""
    units = [unit_of(workspace.project(job.path).package_of(job.path)) for job in reversed(jobs)]
    near = range(about - about // 3, min(about + about // 3, len(jobs) - spare))
    cuts = (count for count in near if spare and units[count - 1] != units[count])
    taken: deque[Job] = deque()
    taken.extendleft(jobs.pop() for _ in range(min(cuts, key=lambda count: abs(count - about), default=about)))
    return taken


def _serve(connection: Connection, other_end: Connection, workspace: Workspace) -> None:
    # Ctrl-C reaches the whole group, and the main process answers for all.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A forked worker holds both ends, and would wait for ever if the main process were killed.
    other_end.close()
    with collector_paused(), suppress(EOFError, OSError):
        while True:
            job = connection.recv()
            connection.send(analyse(job, workspace))

"""One pass over some files. The cache or their bytes answer for most, and only the rest are analysed."""

from collections.abc import Iterator, Sequence

from assertlint.engine.cache import Cache
from assertlint.engine.job import Job, Outcome, is_worth_parsing
from assertlint.engine.progress import with_progress
from assertlint.engine.workspace import Workspace
from assertlint.findings import FileError
from assertlint.paths.read import read_bytes, refuse_if_too_large


def run_batch(
    jobs: Sequence[Job], workspace: Workspace, workers: int | None = 1, *, progress: bool = False
) -> dict[str, Outcome]:
    for job in jobs:
        if job.data is not None:
            workspace.set_buffer(job.path, job.data)
    caches = _caches(jobs, workspace)
    recalled = {job.path: caches[job.path].recall(job) for job in jobs if job.path in caches}
    done = {job.path: known for job in jobs if (known := recalled.get(job.path)) and not job.to_fix(known.findings)}
    new = [job for job in jobs if job.path not in done]
    done |= {job.path: outcome for job in new if (outcome := _without_analysis(job))}
    if left := [job for job in new if job.path not in done]:
        analysed = _analysed(left, workspace, workers)
        done.update(with_progress(analysed, len(left)) if progress else analysed)
    for job in new:
        outcome = done[job.path]
        if job.path in caches and not (outcome.error or outcome.change or outcome.refused):
            caches[job.path].remember(job, outcome)
    for cache in set(caches.values()):
        cache.save()
    return done


def _caches(jobs: Sequence[Job], workspace: Workspace) -> dict[str, Cache]:
    """By path. The cache knows only the usual fixes, of files as they are on disk."""
    if not workspace.cache_folder or workspace.buffers:
        return {}
    projects = {job.path: workspace.project(job.path) for job in jobs if job.choices is None}
    caches = {project: Cache(workspace.cache_folder, project) for project in set(projects.values())}
    return {path: caches[project] for path, project in projects.items()}


def _without_analysis(job: Job) -> Outcome | None:
    limit = job.settings.max_file_size
    try:
        data = read_bytes(job.path, limit) if job.data is None else job.data
        refuse_if_too_large(job.path, len(data), limit)
    except FileError as error:
        return Outcome(error=error.cause)
    return None if is_worth_parsing(data, job) else Outcome()


def _analysed(jobs: Sequence[Job], workspace: Workspace, workers: int | None) -> Iterator[tuple[str, Outcome]]:
    from assertlint.engine.schedule import outcomes

    return ((job.path, outcome) for job, outcome in outcomes(jobs, workspace, workers))

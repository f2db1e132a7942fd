"""One pass over some files. Their bytes or the cache answer for most, and only the rest are analysed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from assertlint.engine.job import Job, Outcome, codes_possible, is_worth_parsing
from assertlint.engine.progress import with_progress
from assertlint.findings import FileError
from assertlint.paths.read import read_bytes, refuse_if_too_large

if TYPE_CHECKING:
    from assertlint.engine.cache import Cache


def run_batch(jobs: Sequence[Job], cache: Cache | None, workers: int | None, *, progress: bool) -> dict[str, Outcome]:
    done: dict[str, Outcome] = {}
    left = []
    for job in jobs:
        if (outcome := _without_analysis(job, cache)) is None:
            left.append(job)
        else:
            done[job.path] = outcome
    if left:
        analysed = _analysed(left, cache, workers)
        done.update(with_progress(analysed, len(left)) if progress else analysed)
    if cache:
        cache.save()
    return done


def _without_analysis(job: Job, cache: Cache | None) -> Outcome | None:
    limit = job.settings.max_file_size
    try:
        if job.data is not None:
            refuse_if_too_large(job.path, len(job.data), limit)
            possible = codes_possible(job.data)
        elif cache:
            possible = cache.shelf(job.path).stamp(job.path, limit).codes_possible
        else:
            possible = codes_possible(read_bytes(job.path, limit))
    except FileError as error:
        return Outcome(error=error.cause)
    if not is_worth_parsing(possible, job.settings):
        return Outcome()
    findings = cache.shelf(job.path).findings(job) if cache else None
    return None if findings is None or job.to_fix(findings) else Outcome(findings)


def _analysed(jobs: Sequence[Job], cache: Cache | None, workers: int | None) -> Iterator[tuple[str, Outcome]]:
    from assertlint.engine.schedule import outcomes

    if cache:
        cache.prepare(jobs)
    for job, outcome in outcomes(jobs, workers):
        if cache and not (outcome.error or outcome.change):
            cache.shelf(job.path).store(job, outcome.findings)
        yield job.path, outcome

"""A progress bar, which appears only on a terminal and only once a run has proved long."""

import sys
import time
from collections.abc import Iterator
from typing import TypeVar

T = TypeVar("T")

_PATIENCE = 1.0  # seconds
_REDRAW_EVERY = 0.1


def with_progress(items: Iterator[T], total: int) -> Iterator[T]:
    started = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        if time.monotonic() - started > _PATIENCE and done < total and sys.stderr.isatty():
            yield from _with_bar(items, done, total)


def _with_bar(items: Iterator[T], done: int, total: int) -> Iterator[T]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    columns = "Checking", BarColumn(), MofNCompleteColumn(), "files"
    # Without a thread of its own, so that a worker can still be forked.
    with Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task("", total=total, completed=done)
        drawn = 0.0
        for item in items:
            bar.advance(task)
            if time.monotonic() - drawn > _REDRAW_EVERY:
                bar.refresh()
                drawn = time.monotonic()
            yield item

"""Puts the files back when `convert` fails, and after an earlier one that was cut short."""

from collections.abc import Iterator
from contextlib import contextmanager

from assertlint.cli.console import display, warn
from assertlint.convert.journal import Journal
from assertlint.findings import FileError
from assertlint.paths.termination import unwinding_on_termination


@contextmanager
def all_or_nothing(journal: Journal) -> Iterator[None]:
    """The block closes the journal once its change is to stay."""
    with unwinding_on_termination(), journal.lock():
        journal.load()
        if journal.is_open and journal.is_in_git():
            journal.close()
            warn("an earlier `convert` was cut short; git has its change by now, so nothing is put back")
        _put_back(journal, "an earlier `convert` was cut short; its files are put back first")
        if journal.is_open:
            raise FileError(journal.folder, "is kept, and nothing is converted until those files can be written")
        try:
            yield
        finally:
            _put_back(journal, "nothing was changed")


def _put_back(journal: Journal, outcome: str) -> None:
    if not journal.is_open:
        return
    try:
        left = journal.put_back()
    except (KeyboardInterrupt, SystemExit):  # no second signal gets through
        _put_back(journal, outcome)
        raise
    warn(f"{outcome}, except for these:" if left else outcome)
    for path, why in left.items():
        warn(f"{display(path)} {why}")

"""Puts the files back when `convert` fails, and after an earlier one that was cut short."""

import sys
from collections.abc import Callable

from assertlint.cli.console import display, emit, fail, warn
from assertlint.convert.journal import Journal, Left
from assertlint.convert.trials import UnverifiedError
from assertlint.findings import FileError
from assertlint.paths.termination import interrupted_only_once
from assertlint.report.terminal import printable


def all_or_nothing(journal: Journal, convert: Callable[[], int]) -> int:
    """Returns the exit code. `convert` closes the journal once its change is to stay."""
    with interrupted_only_once(), journal.lock():
        journal.load()
        if journal.is_open and journal.is_in_git():
            journal.close()
            warn("an earlier `convert` was cut short; git has its change by now, so nothing is put back")
        try:
            _recover(journal)
            return _converted_or_put_back(journal, convert)
        except FileError:
            raise
        except BaseException:  # also a signal that comes while the files are being put back after an error
            if journal.is_open:
                warn(_outcome(journal.put_back()))
            raise


def _recover(journal: Journal) -> None:
    if not journal.is_open:
        return
    left = journal.put_back()
    warn(f"an earlier `convert` was cut short; {_outcome(left) if any(left) else 'its files are put back first'}")
    if left.stuck:
        raise FileError(journal.folder, "is kept, and nothing is converted until those files can be written")


def _converted_or_put_back(journal: Journal, convert: Callable[[], int]) -> int:
    try:
        return convert()
    except FileError as error:
        outcome = f"; {_outcome(journal.put_back())}" if journal.is_open else ""
        raise FileError(error.path, error.cause + outcome) from None
    except UnverifiedError as error:
        outcome = _outcome(journal.put_back())
        emit(sys.stderr, "".join(f"  {printable(line)}\n" for line in error.lines))
        fail(f"{error}; {outcome}")
        return 2


def _outcome(left: Left) -> str:
    parts = []
    if edited := ", ".join(map(display, left.edited)):
        parts.append(f"these were edited meanwhile, and are left with any checks that they got: {edited}")
    if left.stuck:
        parts.append(f"files that cannot be written now ({len(left.stuck)}) stay converted until the next `convert`")
    parts += [f"{display(path)} stays, since it is imported" for path in left.in_use]
    return "; ".join([*parts, "the other files are as they were"]) if parts else "nothing was changed"

"""Standard output and error, for every command."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TextIO

from assertlint.findings import FileError
from assertlint.report.context import Context
from assertlint.report.terminal import RED, YELLOW, paint, printable, wants_colour, write


class UsageError(Exception):
    """A request that cannot be obeyed."""


@contextmanager
def _writing(stream: TextIO) -> Iterator[None]:
    """A reader that has left, such as `head`, is no error and does not change the exit code."""
    try:
        yield
        stream.flush()
    except OSError as error:
        discard(stream)
        if not isinstance(error, BrokenPipeError):
            raise OSError(error.errno, f"the output cannot be written: {error.strerror}") from None


def discard(stream: TextIO) -> None:
    """Sends the rest to nowhere, or Python would complain as it flushes the stream at exit."""
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


def emit(stream: TextIO, text: str) -> None:
    with _writing(stream):
        write(stream, text)


def emit_bytes(data: bytes) -> None:
    with _writing(sys.stdout):
        sys.stdout.buffer.write(data)


def say(stream: TextIO, line: str) -> None:
    emit(stream, printable(line) + "\n")


def warn(line: str) -> None:
    emit(sys.stderr, f"{paint('warning', YELLOW, wants_colour(sys.stderr))}: {printable(line)}\n")


def fail(line: str, details: Iterable[str] = ()) -> None:
    emit(sys.stderr, f"{paint('error', RED, wants_colour(sys.stderr))}: {printable(line)}\n")
    for detail in details:
        say(sys.stderr, f"  {detail.strip()}")


def fail_on(error: FileError) -> None:
    fail(f"{display(error.path)}: {error.cause}")


def refuse(errors: Sequence[FileError], outcome: str) -> None:
    """Ends the command if there are any."""
    for error in errors:
        fail_on(error)
    if errors:
        raise UsageError(outcome)


def display(path: str) -> str:
    return Context(os.getcwd(), False, lambda _: None).display(path)


def counted(number: int, singular: str, plural: str = "") -> str:
    return f"{number} {singular if number == 1 else plural or singular + 's'}"

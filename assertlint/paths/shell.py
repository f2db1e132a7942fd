"""Runs a command that the user gave on the command line, and leaves nothing of it running."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from tempfile import TemporaryFile
from threading import Event
from typing import IO, NamedTuple

from assertlint.paths.termination import unwinding_on_termination

_LOOK_EVERY = 0.02  # seconds


class CommandError(Exception):
    """The user's command is of no use. `lines` show why, and may hold anything."""

    def __init__(self, cause: str, lines: Sequence[str] = ()) -> None:
        super().__init__(cause)
        self.lines = lines


class Ran(NamedTuple):
    code: int | None  # None if we ended it
    failure: str  # completes "the command ...", and is empty if it exited with 0
    output: str
    errors: str


def run_shell(
    command: str,
    *,
    seconds: float,
    most_bytes: int,
    stdin: bytes = b"",
    merged: bool = False,
    stop: Event | None = None,
    environment: Mapping[str, str] | None = None,
    grace: float = 0,
) -> Ran:
    """With `merged`, the errors are in the output. `stop` ends it from another thread.

    A command that has to be ended first gets a Ctrl-C, and `grace` seconds to clean up.
    """
    # Files and not pipes, so that neither unread input nor a child that outlives the shell can block anyone.
    with TemporaryFile() as given, TemporaryFile("a+b") as out, TemporaryFile("a+b") as err, unwinding_on_termination():
        given.write(stdin)
        given.seek(0)
        deadline, failure = time.monotonic() + seconds, ""
        process = subprocess.Popen(
            command,
            shell=True,
            stdin=given,
            stdout=out,
            stderr=out if merged else err,
            env=environment,
            start_new_session=True,
        )
        try:
            while not failure and process.returncode is None:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_LOOK_EVERY)
                if _size(out) + _size(err) > most_bytes:
                    failure = f"printed more than {most_bytes:,} bytes"
                elif process.returncode is None and time.monotonic() > deadline:
                    failure = f"did not end within {seconds:g} seconds"
                elif stop and stop.is_set():
                    failure = "was stopped"
        finally:
            try:
                if grace and process.returncode is None:
                    _interrupt_group(process, grace)
            finally:
                _kill_group(process)
        code = None if failure else process.returncode
        if code:
            failure = f"exited with code {code}" if code > 0 else f"was ended by signal {-code}"
        return Ran(code, failure, _end_of(out, most_bytes), _end_of(err, most_bytes))


def last_lines(text: str, count: int, width: int = 300) -> list[str]:
    """Without the blank ones. They may hold anything, so make them printable."""
    lines = [line.rstrip() for line in text[-count * width * 10 :].splitlines() if line.strip()]
    return [line if len(line) <= width else f"{line[:width]}..." for line in lines[-count:]]


def _interrupt_group(process: "subprocess.Popen[bytes]", seconds: float) -> None:
    """Waits for the whole group, since a shell may end while its child is still cleaning up."""
    deadline = time.monotonic() + seconds
    if sys.platform == "win32":  # it shares our console, so a Ctrl-C has reached it already
        with suppress(subprocess.TimeoutExpired):
            process.wait(seconds)
        return
    with suppress(ProcessLookupError, PermissionError):  # all have ended
        os.killpg(process.pid, signal.SIGINT)
        while time.monotonic() < deadline:
            time.sleep(_LOOK_EVERY)
            process.poll()
            os.killpg(process.pid, 0)


def _kill_group(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):  # all have ended
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _end_of(file: IO[bytes], most_bytes: int) -> str:
    file.seek(max(_size(file) - most_bytes, 0))
    return file.read(most_bytes).decode(errors="replace")

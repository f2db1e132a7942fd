"""Lets a temporary file be removed before the process ends."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_ENDING = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]


@contextmanager
def unwinding_on_termination() -> Iterator[None]:
    """A signal that would end the process first runs the block's `finally` clauses, and then does end it."""
    received: list[int] = []

    def unwind(number: int, _: object) -> None:
        received.append(number)
        if len(received) == 1:
            sys.exit(128 + number)

    taken = []
    try:
        with suppress(ValueError):  # only the main thread may handle signals
            for number in _ENDING:
                if signal.getsignal(number) == signal.SIG_DFL:
                    signal.signal(number, unwind)
                    taken.append(number)
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])

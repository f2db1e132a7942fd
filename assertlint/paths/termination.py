"""Lets a temporary file be removed before the process ends."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType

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


@contextmanager
def interrupted_only_once() -> Iterator[None]:
    """After one Ctrl-C or other signal to end, the block gets to clean up in peace."""

    def interrupt(number: int, frame: FrameType | None) -> None:
        for handled in handlers:
            signal.signal(handled, signal.SIG_IGN)
        handlers[number](number, frame)

    with unwinding_on_termination():
        numbers = map(int, [signal.SIGINT, *_ENDING])
        handlers = {number: found for number in numbers if callable(found := signal.getsignal(number))}
        try:
            with suppress(ValueError):
                for number in handlers:
                    signal.signal(number, interrupt)
            yield
        finally:
            with suppress(ValueError):
                for number, handler in handlers.items():
                    signal.signal(number, handler)

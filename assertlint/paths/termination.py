"""Lets files be put back, and temporary ones removed, before a signal ends the process."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_ENDING = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]
_USUAL = signal.SIG_DFL, signal.default_int_handler


@contextmanager
def unwinding_on_termination() -> Iterator[None]:
    """The first signal to end the process runs the block's `finally` clauses, and later ones do not disturb them."""
    received: list[int] = []

    def unwind(number: int, _: object) -> None:
        received.append(number)
        if len(received) == 1:
            raise KeyboardInterrupt if number == signal.SIGINT else SystemExit(128 + number)

    may_handle = threading.current_thread() is threading.main_thread()
    before = {number: signal.getsignal(number) for number in _ENDING if may_handle}
    taken = [number for number in before if before[number] in _USUAL]
    try:
        for number in taken:
            signal.signal(number, unwind)
        yield
    finally:
        for number in taken:
            signal.signal(number, before[number])
        if received and received[0] != signal.SIGINT:
            signal.raise_signal(received[0])

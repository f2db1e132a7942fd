"""Single keys from a terminal."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from assertlint.paths.termination import unwinding_on_termination

END = ""  # of input
_CONTROL_D = b"\x04"
_UNFINISHED_SEQUENCE = re.compile(rb"\x1b(?:O|\[[ -?]*)?")
_SEQUENCE_GAP = 0.02  # seconds


if sys.platform == "win32":
    import msvcrt

    @contextmanager
    def keyboard() -> Iterator[Callable[[], str]]:
        yield _key

    def _key() -> str:
        key = msvcrt.getwch()
        if key == "\x03":
            raise KeyboardInterrupt
        if key in "\0\xe0":  # an arrow or a function key, whose second half looks like a letter
            return key + msvcrt.getwch()
        return END if key in "\x04\x1a" else key

    def read_line() -> str:
        return sys.stdin.readline()

else:
    import select
    import termios
    import tty

    @contextmanager
    def keyboard() -> Iterator[Callable[[], str]]:
        """Gives a function that waits for one key."""
        before = termios.tcgetattr(sys.stdin)
        with unwinding_on_termination():
            try:
                tty.setcbreak(sys.stdin, termios.TCSANOW)
                yield _key
            finally:
                with suppress(termios.error):  # the terminal may have gone
                    termios.tcsetattr(sys.stdin, termios.TCSANOW, before)

    def _key() -> str:
        key = os.read(sys.stdin.fileno(), 1)
        # An arrow or a function key sends a sequence, whose letters must not count as answers.
        while _UNFINISHED_SEQUENCE.fullmatch(key) and select.select([sys.stdin], [], [], _SEQUENCE_GAP)[0]:
            key += os.read(sys.stdin.fileno(), 1) or b"~"
        return END if key == _CONTROL_D else key.decode("latin-1")

    def read_line() -> str:
        """Inside `keyboard`. The terminal echoes and edits the line."""
        before = termios.tcgetattr(sys.stdin)
        modes, line = termios.tcgetattr(sys.stdin), b""
        modes[tty.IFLAG] |= termios.ICRNL
        modes[tty.LFLAG] |= termios.ICANON | termios.ECHO
        termios.tcsetattr(sys.stdin, termios.TCSANOW, modes)
        # A byte at a time, so that no later key is left in a buffer.
        while (byte := os.read(sys.stdin.fileno(), 1)) not in b"\r\n":
            line += byte
        termios.tcsetattr(sys.stdin, termios.TCSANOW, before)
        return line.decode(sys.stdin.encoding, "surrogateescape")

"""Single keys from a terminal."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

END = ""  # of input
_CONTROL_D = b"\x04"
_UNFINISHED_SEQUENCE = re.compile(rb"\x1b(?:O|\[[ -?]*)?")
_SEQUENCE_GAP = 0.02  # seconds
_PASTE_GAP = 0.1  # nobody types the next key sooner after Enter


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
        text = sys.stdin.readline()
        while msvcrt.kbhit():
            text += msvcrt.getwch()
        return _one_line(text)

else:
    import select
    import termios
    import tty

    @contextmanager
    def keyboard() -> Iterator[Callable[[], str]]:
        """Gives a function that waits for one key."""
        before = termios.tcgetattr(sys.stdin)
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
        """The terminal echoes and edits the line. Further lines of a paste are joined to it."""
        line = os.read(sys.stdin.fileno(), 4096)
        with keyboard():
            while select.select([sys.stdin], [], [], _PASTE_GAP)[0] and (more := os.read(sys.stdin.fileno(), 4096)):
                line += more
        return _one_line(line.decode(sys.stdin.encoding, "surrogateescape"))


def _one_line(text: str) -> str:
    return re.sub(r"\s*[\r\n]\s*", " ", text).strip()

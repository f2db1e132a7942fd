"""assertlint in another process, on a real pseudo-terminal."""

import os
import re
import select
import subprocess
import sys
from pathlib import Path

import pytest

termios = pytest.importorskip("termios")
fcntl = pytest.importorskip("fcntl")

# Every verdict is doubtful, whatever the weights are fitted to. The terminal must control the process for Ctrl-C.
START = """
import fcntl, termios
fcntl.ioctl(0, termios.TIOCSCTTY, 0)
from assertlint.classify import judge, scoring
judge.assess = lambda case: scoring.assess(case)._replace(score=0.3)
from assertlint.cli.main import program
raise SystemExit(program())
"""


class Terminal:
    def __init__(self, *arguments, columns=100, environment=None, stdout=None):
        self.master, self.slave = os.openpty()
        fcntl.ioctl(self.slave, termios.TIOCSWINSZ, b"".join(n.to_bytes(2, sys.byteorder) for n in (24, columns, 0, 0)))
        self.modes = termios.tcgetattr(self.slave)
        inherited = {name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES")}
        self.process = subprocess.Popen(
            [sys.executable, "-c", START, *arguments],
            stdin=self.slave,
            stdout=stdout or self.slave,
            stderr=self.slave,
            start_new_session=True,
            env=inherited
            | {"PYTHONPATH": str(Path(__file__).parents[1]), "PYTHONUTF8": "1"}
            | (environment or {"NO_COLOR": "1"}),
        )
        self.screen = self.press("")

    def press(self, keys):
        """What is printed up to the next prompt, or to the end."""
        os.write(self.master, keys.encode())
        printed = b""
        for _ in range(2000):
            has_ended = self.process.poll() is not None
            if select.select([self.master], [], [], 0.05)[0]:
                printed += os.read(self.master, 65536)
            elif has_ended or re.search(rb"(\]\?(\x1b\[0m)?|\n>) $", printed):
                return printed.decode().replace("\r\n", "\n")
        raise AssertionError(f"no prompt after {printed!r}")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.master)
        os.close(self.slave)

"""Fixtures for tests that write a small project and run the command line in it."""

import io
import json
import os
import signal
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple

import pytest

from assertlint.engine.workspace import Workspace

REPOSITORY = Path(__file__).parent.parent


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(autouse=True, scope="session")
def plain_signals():
    """`nohup` and background jobs ignore signals, and the processes that the tests start would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for number in signal.Signals:
        if number.name in ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGCHLD"):
            signal.signal(number, signal.SIG_DFL)


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    """Keeps the developer's terminal, and a git hook that runs the tests, out of the results."""
    for name in list(os.environ):
        if name.startswith("GIT_") or name in {"NO_COLOR", "FORCE_COLOR", "COLUMNS", "ASSERTLINT_DEBUG"}:
            monkeypatch.delenv(name)


@pytest.fixture
def project(tmp_path, monkeypatch):
    """`project({"pkg/a.py": text})` writes files in the working folder, and returns it.

    Text is dedented and loses a first empty line. Bytes are written as they are.
    """
    monkeypatch.chdir(tmp_path)

    def write(files):
        for name, content in files.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                content = textwrap.dedent(content).removeprefix("\n").encode()
            path.write_bytes(content)
        return tmp_path

    return write


@pytest.fixture
def module(project):
    """pkg/a.py, in a package of the given modules."""

    def run(text, **others):
        files = {f"pkg/{name}.py": content for name, content in {"__init__": "", "a": text, **others}.items()}
        path = str(project(files) / "pkg/a.py")
        return Workspace().module(path)

    return run


@pytest.fixture
def site(module):
    """The first assert of pkg/a.py, in a package of the given modules."""
    return lambda text, **others: module(text, **others).asserts[0]


@pytest.fixture
def cli(capfdbinary, monkeypatch):
    """`cli("check", "--fix", stdin=b"")` runs assertlint in this process, and returns a Result."""

    def run(*arguments, stdin=b""):
        from assertlint.cli.main import main

        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(_as_bytes(stdin))))
        capfdbinary.readouterr()
        code = main([str(argument) for argument in arguments])
        return _result(code, *capfdbinary.readouterr())

    return run


@pytest.fixture
def cli_process(monkeypatch):
    """As `cli`, in a new process. `setup` is Python code to run there first; other keywords go to `subprocess.run`."""
    monkeypatch.setenv("PYTHONPATH", str(REPOSITORY), prepend=os.pathsep)

    def run(*arguments, stdin=b"", setup=None, **options):
        start = ["-m", "assertlint"]
        if setup:
            start = ["-c", f"{textwrap.dedent(setup)}\nfrom assertlint.cli.main import main\nraise SystemExit(main())"]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 120, **options}
        done = subprocess.run([sys.executable, *start, *map(str, arguments)], input=_as_bytes(stdin), **options)
        return _result(done.returncode, done.stdout or b"", done.stderr or b"")

    return run


def _as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def _result(code, out, err):
    return Result(code, out.decode(errors="surrogateescape"), err.decode(errors="surrogateescape"))

import os
import sys

import pytest

from assertlint.engine import progress

GUARD = 'def area(width):\n    assert width > 0, "width must be positive"\n'
CALLER = "from pkg{0}.m0 import _check\n\n\ndef run(n):\n    assert n != 3\n    return _check(n)\n"
FIX = "check", "--fix", "--style", "raise", "--no-cache"
needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="patches reach a worker by fork")

ON_M2 = """
import multiprocessing, os, signal, time
from assertlint.engine import analysis
multiprocessing.set_start_method("fork")
lint = analysis.lint
def lint_or_act(source, *rest):
    if source.path.endswith("m2.py"):
        {}
    return lint(source, *rest)
analysis.lint = lint_or_act
"""


@pytest.fixture
def modules(project):
    root = project({f"m{number}.py": GUARD for number in range(8)})
    return lambda: {path.name: "raise" in path.read_text() for path in root.iterdir()}


def test_any_number_of_jobs_gives_the_same_report(project, cli, cli_process):
    for package in range(3):
        project({f"pkg{package}/m{number}.py": CALLER.format(package) for number in range(1, 9)})
        project({f"pkg{package}/__init__.py": "", f"pkg{package}/m0.py": "def _check(n):\n    assert n > 0\n"})
    arguments = "check", "--no-cache", "--output-format", "json", "--min-confidence", "low"
    alone = cli(*arguments, "--jobs", 1)
    assert len(alone.json) >= 24
    assert cli(*arguments, "--jobs", 2) == cli(*arguments, "--jobs", 5) == alone
    spawn = "import multiprocessing; multiprocessing.set_start_method('spawn')"
    assert cli_process(*arguments, "--jobs", 2, setup=spawn) == alone


@needs_fork
def test_a_killed_worker_costs_one_file(modules, cli_process):
    code, _, err = cli_process(*FIX, "--jobs", 2, setup=ON_M2.format("os.kill(os.getpid(), signal.SIGKILL)"))
    assert (code, err) == (2, "error: m2.py: was not checked: its worker process died (exit code -9)\n")
    assert modules() == {f"m{number}.py": number != 2 for number in range(8)}


@needs_fork
def test_ctrl_c_stops_the_workers_and_writes_nothing(modules, cli_process):
    # The call returns only when every process has closed its output.
    setup = ON_M2.format("os.killpg(0, signal.SIGINT); time.sleep(600)")
    assert cli_process(*FIX, "--jobs", 2, setup=setup, start_new_session=True) == (130, "", "error: interrupted\n")
    assert not any(modules().values())


@needs_fork
def test_workers_end_when_the_main_process_is_killed(modules, cli_process):
    setup = ON_M2.format("os.kill(os.getppid(), signal.SIGKILL)")
    assert cli_process(*FIX, "--jobs", 3, setup=setup) == (-9, "", "")
    assert not any(modules().values())


@pytest.mark.skipif(sys.platform == "win32", reason="needs resource limits")
def test_a_full_disk_leaves_each_file_whole(project, cli_process):
    large = GUARD + "# padding\n" * 1000
    root = project({"large.py": large, "small.py": GUARD})
    setup = (
        "import resource, sys; sys.dont_write_bytecode = True; resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))"
    )
    code, out, err = cli_process(*FIX, setup=setup)
    assert (code, err) == (2, "error: large.py: was not written: File too large\n")
    assert "Fixed 1 finding in 1 file; 1 left." in out
    assert (root / "large.py").read_text() == large
    assert sorted(os.listdir(root)) == ["large.py", "small.py"]


@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_long_run_shows_a_bar_on_a_terminal_only(modules, cli, monkeypatch, is_terminal):
    monkeypatch.setattr(progress, "_PATIENCE", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    monkeypatch.setenv("TERM", "xterm")
    result = cli("check", "--output-format", "json")
    assert len(result.json) == 8
    assert ("Checking" in result.err) == is_terminal

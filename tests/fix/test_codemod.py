"""The libcst command."""

import subprocess
import sys

import pytest

COMMAND = ["-m", "libcst.tool", "codemod", "-x", "assertlint.codemod.ThrowUnlessCommand", "--no-format"]
CHECK = "def f(n):\n    assert n, 'zero'  # assertlint: input\n"
PACKAGE = {"pyproject.toml": "", "pkg/__init__.py": "", "pkg/a.py": CHECK, "pkg/b.py": CHECK}


def codemod(*arguments, stdin=""):
    done = subprocess.run([sys.executable, *COMMAND, *arguments], input=stdin, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_libcst_tool_gives_the_same_fix(project, cli):
    text = b"# coding: latin-1\r\ndef f(n):\r\n    assert n, '\xe9'  # assertlint: input\r\n"
    untouched = b"try: pass\nexcept OSError : pass\n"
    folder = project({"a/a.py": text, "a/same.py": untouched, "a/test_a.py": text, "b/a.py": text})
    codemod("-j1", "a")
    cli("check", "--fix", "b")
    assert (folder / "a/a.py").read_bytes() == (folder / "b/a.py").read_bytes() != text
    assert (folder / "a/same.py").read_bytes() == untouched
    assert (folder / "a/test_a.py").read_bytes() == text


@pytest.mark.parametrize("jobs", ["-j1", "-j2"])
def test_a_package_gets_its_runtime_and_runs_without_assertlint(project, jobs):
    folder = project(PACKAGE)
    codemod(jobs, "pkg")
    assert all(
        "from pkg._checks import throw_unless" in (folder / "pkg" / name).read_text() for name in ("a.py", "b.py")
    )
    done = subprocess.run([sys.executable, "-SO", "-c", "import pkg.a; pkg.a.f(0)"], capture_output=True, text=True)
    assert done.stderr.endswith("InvalidValueError: zero\n")


@pytest.mark.parametrize("arguments", [["pkg", "-u"], ["--unified-diff=2", "pkg/a.py"], ["-"]])
def test_a_fix_that_is_only_printed_imports_nothing(project, arguments):
    folder = project(PACKAGE)
    printed = codemod("-j1", *arguments, stdin=CHECK)
    assert "raise AssertionError('zero')" in printed
    assert "import" not in printed
    assert not (folder / "pkg/_checks.py").exists()

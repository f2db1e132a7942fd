"""`convert --verify`: the command decides, and the files end as it was seen to pass with them."""

import signal
import subprocess
import sys

import pytest

from assertlint.convert import trials

PYTHON = f"'{sys.executable}' -ES"


def checks(numbers):
    check = "def f{0}(n):\n    assert n != {0}, 'not {0}'  # assertlint: input\n    return n\n"
    return "\n\n".join(map(check.format, numbers))


def snapshot(root):
    files = (path for path in root.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {str(path.relative_to(root)): path.read_bytes() for path in files if path.name != "runs"}


def has(text):
    return f"cat pkg/m*.py | grep -qF -- '{text}'"


@pytest.fixture
def package(project):
    """Four files of `each` checks, numbered from 0."""

    def write(each=2, **others):
        files = {f"pkg/m{n}.py": checks(range(n * each, (n + 1) * each)) for n in range(4)}
        return project({"pyproject.toml": "", "pkg/__init__.py": "", **files, **others})

    return write


@pytest.fixture
def verify(cli, tmp_path):
    """Gives the result, the number of runs, and the text of the package's modules."""

    def run(command, *flags):
        result = cli("convert", "-n", "--verify", f"echo >> runs; {command}", *flags)
        code = "".join(path.read_text() for path in sorted(tmp_path.glob("pkg/m*.py")))
        assert not (tmp_path / ".assertlint_journal").exists()
        return result, len((tmp_path / "runs").read_text()), code

    return run


def test_two_runs_when_all_is_well(package, verify):
    package()
    result, runs, code = verify("true")
    assert (result.code, runs, code.count("throw_unless(")) == (0, 2, 8)
    assert result.err == "Run 1, before any change: passed\nRun 2, with the whole change: passed\n"
    assert "passes with this change. It was run 2 times." in result.out


def test_a_command_that_fails_already_changes_nothing(package, verify):
    before = snapshot(root := package())
    result, runs, _ = verify(r"printf 'first\n\033[2Jlast words\n'; exit 3")
    assert (result.code, runs, snapshot(root)) == (2, 1, before)
    assert "  first\n  \\x1b[2Jlast words\n" in result.err
    assert "fails before any change: it exited with code 3; nothing was changed" in result.err


@pytest.mark.parametrize("flags", [["--verify", "true", "--diff"], ["--verify", " "]])
def test_flags_that_cannot_be_obeyed(package, cli, flags):
    before = snapshot(root := package())
    assert (cli("convert", *flags).code, snapshot(root)) == (2, before)


def test_a_failure_is_seen_when_the_parent_ignores_the_end_of_children(package, cli_process):
    package()
    result = cli_process(
        "convert", "--verify", "exit 3", preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    )
    assert (result.code, "exited with code 3" in result.err) == (2, True)


def test_each_fault_gets_the_first_form_that_passes(package, verify):
    package(16)
    faults = "grep -e '(n != 0,' -e '(n != 31,' -e 'ValueError(.not 31' pkg/m*.py"
    result, runs, code = verify(f"echo '`oh` <b>'; ! {faults} > /dev/null && {has('assert n != 63,')}")
    assert result.code == 0
    assert (code.count("throw_unless("), code.count("assert n"), code.count("raise ")) == (61, 1, 2)
    assert "raise ValueError('not 0')" in code
    assert "raise AssertionError('not 31')" in code
    assert runs <= 3 + 3 * 12
    assert "`pkg/m0.py:5` `n != 0` is written as `if ...: raise`, with no import.\n" in result.out
    assert "`n != 31` is written as `if ...: raise AssertionError`.\n" in result.out
    assert "`n != 63` stays as it was.\n  - Written in the usual form, the command exited with code 1:" in result.out
    assert "    - `` `oh` <b> ``\n" in result.out
    assert result.out.startswith("Converted 63 asserts in 4 files")


def test_a_fault_that_takes_two_checks_costs_one_of_them(package, verify):
    package()
    result, _, code = verify(f"! ({has('(n != 1,')} && {has('(n != 6,')})")
    assert (result.code, code.count("throw_unless("), code.count("raise ValueError('not 6')")) == (0, 7, 1)


def test_a_fault_in_the_runtime_is_not_sought_in_every_check(package, verify):
    root = package(16)
    result, runs, code = verify("test ! -e pkg/_checks.py")
    assert (result.code, code.count("raise ValueError"), (root / "pkg/_checks.py").exists()) == (0, 64, False)
    assert runs < 30
    assert "- 60 more in 4 files took the same step untried" in result.out


def test_a_file_that_cannot_import_leaves_the_others_their_form(package, verify):
    package(16)
    result, runs, code = verify("! grep -q import pkg/m2.py")
    assert (result.code, code.count("raise ValueError"), code.count("throw_unless(")) == (0, 16, 48)
    assert runs < 30


def test_tests_and_docstrings_step_back_with_their_check(project, verify):
    documented = checks([0]).replace(":\n", ':\n    """F.\n\n    Raises:\n        AssertionError: If 0.\n    """\n', 1)
    test = "import pytest\n\nfrom pkg.m{0} import f{0}\n\nwith pytest.raises(AssertionError):\n    f{0}({0})\n"
    tests = {f"tests/test_{n}.py": test.format(n) for n in range(2)}
    root = project(
        {"pyproject.toml": "", "pkg/__init__.py": "", "pkg/m0.py": documented, "pkg/m1.py": checks([1])} | tests
    )
    result, _, code = verify("grep -q AssertionError tests/test_0.py", "--style", "raise")
    assert result.code == 0
    assert (root / "tests/test_0.py").read_text() == test.format(0)
    assert "AssertionError: If 0." in code
    assert "raise AssertionError('not 0')" in code
    assert "raises(ValueError)" in (root / "tests/test_1.py").read_text()


def test_no_two_versions_share_the_second_that_python_tells_stale_bytecode_by(project, verify):
    root = project({"pyproject.toml": "", "pkg/__init__.py": "", "pkg/m.py": checks(range(1, 5))})
    (root / "look").write_text(
        "import os, pkg.m\n"
        "print(int(os.path.getmtime('pkg/m.py')), repr(open('pkg/m.py').read()), file=open('seen', 'a'))\n"
        "raise SystemExit(not {'throw_unless', 'ValueError'}.isdisjoint(pkg.m.f3.__code__.co_names))\n"
    )
    command = f"{PYTHON} look"
    assert verify(command)[0].code == 0
    versions = set((root / "seen").read_text().splitlines())
    assert len({each.split()[0] for each in versions}) == len(versions) > 3
    done = subprocess.run([sys.executable, "-OES", "-c", "import pkg.m; pkg.m.f3(3)"], capture_output=True, text=True)
    assert done.stderr.endswith("\nAssertionError: not 3\n")


@pytest.mark.parametrize(
    "passes", ["$((n % 2)) = 1", "$n != 2", "$n = 1", f"$n != 4 && ! ({has('(n != 7,')})"], ids=range(4)
)
def test_a_flaky_command_puts_everything_back(package, verify, passes):
    before = snapshot(root := package())
    result, _, _ = verify(f"n=$(wc -l < runs); test {passes}")
    assert (result.code, result.out, snapshot(root)) == (2, "", before)
    assert "the command is flaky" in result.err


def test_too_many_runs_put_everything_back(package, verify, monkeypatch):
    monkeypatch.setattr(trials, "MOST_RUNS", 5)
    before = snapshot(root := package())
    result, runs, _ = verify(f"! {has('(n != 7,')}")
    assert (result.code, runs, snapshot(root)) == (2, 5, before)
    assert "after 5 runs, which is the limit; nothing was changed" in result.err


def test_a_run_that_hangs_is_a_failure(project, verify, monkeypatch):
    monkeypatch.setattr(trials, "_GRACE", 0)
    monkeypatch.setattr(trials.Trials, "confirm", lambda *_: None)  # it would only wait again
    project({"pyproject.toml": "", "pkg/__init__.py": "", "pkg/m.py": checks([0])})
    result, _, code = verify("test ! -e pkg/_checks.py || sleep 600")
    assert (result.code, code.count("raise ValueError")) == (0, 1)
    assert "the command did not end within" in result.out


def test_a_file_that_the_command_generates_is_read_afterwards(package, verify):
    package()
    result, _, code = verify("grep -q stamp pkg/m0.py || echo '# stamp' >> pkg/m0.py")
    assert (result.code, code.count("throw_unless("), code.count("# stamp")) == (0, 8, 1)


@pytest.mark.parametrize("status", [0, 1])
def test_an_edit_during_a_run_is_never_overwritten(package, verify, status):
    before = snapshot(root := package())
    result, _, code = verify(f"test ! -e pkg/_checks.py || {{ echo '# mine' >> pkg/m1.py; exit {status}; }}")
    changed = {name for name, data in snapshot(root).items() if before.get(name) != data}
    assert (result.code, code.count("# mine")) == (2 * status, 1)
    assert "pkg/m1.py" in result.err
    assert len(changed) == 5 if status == 0 else changed == {"pkg/m1.py", "pkg/_checks.py"}


def test_the_baseline_keeps_what_stays(package, verify, cli):
    root = package()
    cli("check", "-n", "--write-baseline", "known.json")
    assert verify(has("assert n != 3,"), "--baseline", "known.json")[0].code == 0
    assert (root / "known.json").read_text().count("ASL001") == 1
    assert cli("check", "-n", "--baseline", "known.json")[::2] == (0, "")

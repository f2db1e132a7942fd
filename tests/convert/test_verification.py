"""`convert --verify`: the command decides, and the files end as it was seen to pass with them."""

import re
import shutil
import signal
import subprocess
import sys

import pytest

from assertlint.convert import halving, trials

PYTHON = f"'{sys.executable}' -S"
IMPORT = f"{PYTHON} -c 'import pkg.m0'"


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
    result, runs, code = verify(IMPORT)
    assert (result.code, runs, code.count("throw_unless(")) == (0, 2, 8)
    assert result.err == "Run 1, before any change: passed\nRun 2, with the whole change: passed\n"
    assert "The command passes with this change: " in result.out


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
    root = package(16)
    faults = "grep -e '(n != 0,' -e '(n != 31,' -e 'ValueError(.not 31' pkg/m*.py"
    result, runs, code = verify(
        f"echo '`oh` <b>'; ! {faults} > /dev/null && {has('assert n != 63,')}", "--summary", "report.md"
    )
    assert result.code == 0
    assert (code.count("throw_unless("), code.count("assert n"), code.count("raise ")) == (61, 1, 2)
    assert "raise ValueError('not 0')" in code
    assert "raise AssertionError('not 31')" in code
    assert runs <= 3 + 3 * 12
    assert "`pkg/m0.py:5` is written as `if ...: raise`, with no import\n  - `` `oh` <b> ``\n" in result.out
    assert re.search(r"`pkg/m1.py:\d+` is written as `if ...: raise AssertionError`", result.out)
    assert re.search(r"`pkg/m3.py:\d+` stays as it was", result.out)
    assert "warning: 1 finding is not fixed, because the command fails" in result.err
    in_full = (root / "report.md").read_text()
    assert "with no import\n  - `` `oh` <b> ``\n" in in_full
    assert result.out.startswith("Converted 63 asserts in 4 files")


def test_a_fault_that_takes_two_checks_costs_one_of_them(package, verify):
    package()
    result, _, code = verify(f"! ({has('(n != 1,')} && {has('(n != 6,')})")
    assert (result.code, code.count("throw_unless("), code.count("raise ValueError('not 6')")) == (0, 7, 1)


def test_a_fault_in_the_runtime_leaves_a_few_checks_without_it(package, verify):
    root = package()
    result, _, code = verify("test ! -e pkg/_checks.py")
    assert (result.code, code.count("raise ValueError"), (root / "pkg/_checks.py").exists()) == (0, 8, False)


def test_a_fault_that_many_checks_share_is_not_sought_in_each(package, verify):
    root = package(16)
    result, runs, code = verify("test ! -e pkg/_checks.py")
    assert (result.code, code.count("raise ValueError"), (root / "pkg/_checks.py").exists()) == (0, 64, False)
    assert runs < 40


def test_a_search_that_takes_too_many_runs_changes_nothing(package, verify, monkeypatch):
    monkeypatch.setattr(halving, "_MOST_RUNS", 20)
    before = snapshot(root := package(16))
    result, _, _ = verify(f"echo too few asserts; {has('assert n != 0,')} && ! {has('raise')} && ! {has('throw')}")
    assert (result.code, snapshot(root)) == (2, before)
    assert re.search(r"nothing was changed\n.*still fails after 20 runs; .*\n  too few asserts\n", result.err)


def test_tests_and_docstrings_step_back_with_their_check(project, verify):
    documented = checks([0]).replace(":\n", ':\n    """F.\n\n    Raises:\n        AssertionError: If 0.\n    """\n', 1)
    test = "import pytest\n\nfrom pkg.m{0} import f{0}\n\nwith pytest.raises(AssertionError):\n    f{0}({0})\n"
    tests = {f"tests/test_{n}.py": test.format(n) for n in range(2)}
    root = project(
        {"pyproject.toml": "", "pkg/__init__.py": "", "pkg/m0.py": documented, "pkg/m1.py": checks([1])} | tests
    )
    result, _, code = verify("! grep -q ValueError tests/test_0.py", "--style", "raise")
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


def test_a_run_that_hangs_is_a_failure(project, verify, monkeypatch):
    monkeypatch.setattr(trials, "_LEAST_LIMIT", 2)
    monkeypatch.setattr(trials.Trials, "confirm", lambda *_: None)  # it would only wait again
    project({"pyproject.toml": "", "pkg/__init__.py": "", "pkg/m.py": checks([0])})
    result, _, code = verify("test ! -e pkg/_checks.py || sleep 600")
    assert (result.code, code.count("raise ValueError")) == (0, 1)
    assert "did not end within" in result.err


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


def test_a_quick_first_run_sets_no_short_limit(package, verify, monkeypatch):
    limits, run_shell = [], trials.run_shell
    monkeypatch.setattr(trials, "run_shell", lambda *a, **k: limits.append(k["seconds"]) or run_shell(*a, **k))
    package()
    assert verify("true")[0].code == 0
    assert limits[1] >= 600


def test_ctrl_c_lets_the_command_clean_up(package, cli_process):
    suite = """
        import os, signal, sys, time
        try:
            open("lock", "w").close()
            os.kill(int(sys.argv[1]), signal.SIGINT)
            time.sleep(600)
        finally:
            time.sleep(0.2)
            os.unlink("lock")
    """
    before = snapshot(root := package(suite=suite))
    result = cli_process("convert", "-n", "--verify", f"test ! -e pkg/_checks.py || {PYTHON} suite $PPID; true")
    assert (result.code, snapshot(root)) == (130, before)


@pytest.mark.parametrize("expects_the_class", [False, True])
@pytest.mark.parametrize("version", ["", "# an older release\n"])
def test_tests_of_an_installed_copy_verify_nothing(package, verify, tmp_path_factory, version, expects_the_class):
    test = "from pkg.m0 import f0\nimport unittest\n"
    if expects_the_class:
        test += "with unittest.TestCase().assertRaises(AssertionError):\n    f0(0)\n"
    before = snapshot(root := package(**{"tests/test_m.py": test}))
    copy = shutil.copytree("pkg", tmp_path_factory.mktemp("site") / "pkg")
    (copy / "m0.py").write_text(version + checks(range(2)))
    result, _, _ = verify(f"PYTHONPATH={copy.parent} {PYTHON} tests/test_m.py", "--style", "raise")
    assert (result.code, result.out, snapshot(root)) == (2, "", before)
    assert f"imports {copy}/m0.py and never pkg/m0.py" in result.err


def test_a_command_that_installs_the_change_first_does_verify_it(package, verify, tmp_path_factory):
    package()
    site = tmp_path_factory.mktemp("site")
    result, _, _ = verify(f"cp -r pkg {site} && cd {site} && {IMPORT}")
    assert (result.code, "warning" in result.err) == (0, False)


def test_a_command_that_imports_none_of_the_change_is_doubted(package, verify):
    package()
    result, _, _ = verify(f"{PYTHON} -c 'import pkg'")
    assert "warning: the command was not seen to import any converted file" in result.err
    assert "passes with this change, but was not seen to import it" in result.out


FORMAT = r"sed -i.old -e 's/raise \(.*\)(\(.*\))$/raise \1(\2,)  # laid out/' pkg/m*.py; rm pkg/*.old"


@pytest.mark.parametrize(
    ("command", "plainer"),
    [
        (FORMAT, 0),
        (f"{FORMAT}; ! grep -q 'ValueError(.not 5' pkg/m2.py", 1),
        (f'before=$(cat pkg/m*.py); {FORMAT}; test "$before" = "$(cat pkg/m*.py)"', 0),
        (f"! grep -q 'ValueError(.not 5.,' pkg/m2.py; passed=$?; {FORMAT}; exit $passed", 1),
    ],
    ids=["passes", "fails afterwards", "fails when it formats", "formats after the tests"],
)
def test_a_formatters_work_is_kept_on_files_that_pass(package, verify, command, plainer):
    package()
    result, _, code = verify(command, "--style", "raise")
    assert (result.code, code.count("# laid out"), code.count("raise AssertionError")) == (0, 8, plainer)
    assert subprocess.run(command, shell=True).returncode == 0


def test_a_formatter_of_changed_files_may_touch_any_line(package, verify):
    package()
    quotes = f"{sys.executable} -m black -q $(grep -l raise pkg/m*.py) pkg/__init__.py"
    result, _, code = verify(f"{quotes}; ! grep -q 'ValueError(.not 0' pkg/m0.py", "--style", "raise")
    assert (result.code, code.count('Error("not'), code.count("raise AssertionError")) == (0, 8, 1)


TOTAL = """
    def total(values):
        assert isinstance(values, list), "values must be a list"  # assertlint: input
        assert len(values) > 1, "need two values"  # assertlint: input
        assert sum(values) != 13  # assertlint: invariant
"""
SUITE = """
    import unittest

    from pkg.m import total

    CASES = [], (), [6, 7]


    class Total(unittest.TestCase):
        def test_several(self):
            with self.assertRaises(AssertionError):
                total(CASES[0])
            with self.assertRaises(AssertionError):
                total(CASES[1])

        def test_invariant(self):
            with self.assertRaises(AssertionError):
                total(CASES[2])

        def test_all(self):
            for case in CASES:
                with self.assertRaises(AssertionError):
                    total(case)
"""


@pytest.mark.parametrize("output", ["", "2> /dev/null"])
def test_a_test_gets_its_one_class_and_is_widened_only_if_it_must_be(project, verify, output):
    root = project({"pyproject.toml": "", "pkg/__init__.py": "", "pkg/m.py": TOTAL, "tests/test_m.py": SUITE})
    result, _, code = verify(f"{PYTHON} -m unittest tests/test_m.py {output}", "--style", "raise")
    expected = re.findall(r"assertRaises\((.*)\):", (root / "tests/test_m.py").read_text())
    assert expected == ["ValueError", "TypeError", "AssertionError", "(AssertionError, TypeError, ValueError)"]
    assert (code.count("raise "), "Stepped back" in result.out) == (2, False)
    assert re.findall(r"::(\w+)` accepts the old class too", result.out) == ["test_all"]

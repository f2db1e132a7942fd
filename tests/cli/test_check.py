import os
import subprocess
import sys

import pytest

GUARD = 'def area(width):\n    assert width > 0, "width must be positive"\n    return width\n'
TUPLE = 'def _f(x):\n    assert (x, "never false")\n'


def places(result):
    return [(item["filename"], item["location"]["row"], item["code"]) for item in result.json]


def as_json(cli, *arguments, **options):
    return cli("check", "--output-format", "json", *arguments, **options)


def test_exit_codes(project, cli):
    project({"a.py": GUARD, "clean.py": "x = 1\n"})
    assert cli("check", "clean.py") == (0, "No findings in 1 file.\n", "")
    assert cli("check").code == 1
    assert cli("check", "--exit-zero").code == 0
    assert cli("check", "--exit-zero", "missing.py").code == 2
    assert cli("check", "--fix", "--exit-non-zero-on-fix").code == 1
    assert cli("check", "--fix", "--exit-non-zero-on-fix").code == 0


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "name a command"),
        (["chek"], "invalid choice"),
        (["check", "--fi"], "unrecognized"),
        (["check", "--select", "ALS001"], "nearest valid name is `ASL001`"),
        (["check", "--exclude", "a["], "bad pattern"),
        (["check", "--jobs", "0"], "at least 1"),
        (["check", "-", "a.py"], "standard input"),
        (["check", ""], "empty"),
        (["check", "--diff", "--write-baseline", "b.json"], "only one of"),
        (["check", "--ignore", "ASL001,S101"], "`--ignore` names an unknown rule, `S101`"),
        (["check", "--statistics", "--output-format", "sarif"], "no sarif form"),
        (["check", "--config", "missing.toml"], "missing.toml: cannot be read"),
        (["check", "--config", "stile = 'raise'"], "`style`"),
        (["check", "--config", "style = raise"], "invalid TOML"),
        (["check", "--config", "a.toml", "--isolated"], "--isolated"),
    ],
)
def test_bad_usage(project, cli, arguments, words):
    project({"a.py": GUARD})
    code, out, err = cli(*arguments)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert words in err


def test_fixes_are_mentioned_when_a_baseline_is_written_too(project, cli):
    project({"a.py": GUARD + TUPLE})
    done = cli("check", "--fix", "--style", "raise", "--write-baseline", "b.json")
    assert done == (0, "Fixed 1 finding in 1 file; 1 left.\n", "Wrote b.json, with 1 finding.\n")


def test_an_empty_selection_does_not_pass_for_a_clean_run(project, cli):
    project({"a.py": GUARD})
    assert cli("check", "--select", "") == (0, "", "warning: nothing to check: no rule is selected for these files\n")


@pytest.mark.parametrize(("descriptor", "path", "code"), [(0, "-", 0), (1, "a.py", 1), (2, "missing.py", 2)])
def test_a_standard_stream_may_be_closed(project, cli_process, descriptor, path, code):
    project({"a.py": GUARD})
    done = cli_process("check", path, preexec_fn=lambda: os.close(descriptor))
    assert (done.code, done.err) == (code, "")


def test_summaries_stay_out_of_machine_formats_and_quiet_runs(project, cli):
    project({"a.py": GUARD})
    assert places(as_json(cli)) == [("a.py", 2, "ASL001")]
    assert as_json(cli).err == "1 finding in 1 file.\n1 can be fixed with --fix.\n"
    quiet = cli("check", "-q", "--output-format", "concise")
    assert (quiet.out.count("\n"), quiet.err) == (1, "")
    assert as_json(cli, "--statistics").json["rules"][0]["count"] == 1


def test_flags_win_over_the_file(project, cli, monkeypatch):
    config = '[tool.assertlint]\nignore = ["ASL005"]\nexclude = ["old"]'
    root = project({"pyproject.toml": config, "sub/a.py": GUARD, "sub/gen/b.py": GUARD, "old/c.py": TUPLE})
    a, b, c = ("sub/a.py", 2, "ASL001"), ("sub/gen/b.py", 2, "ASL001"), ("old/c.py", 2, "ASL005")
    assert places(as_json(cli)) == [a, b]
    assert places(as_json(cli, "--isolated")) == [c, a, b]
    assert places(as_json(cli, "--extend-select", "ASL005", "--exclude", "gen,{x,a}.py")) == [c]
    assert places(as_json(cli, "--extend-select", "ASL005", "--extend-exclude", "gen")) == [a]
    assert places(as_json(cli, "sub", "--select", "ASL005", "old")) == [c]
    assert places(as_json(cli, "--config", 'per-file-ignores = {"a.py" = ["ALL"]}')) == [b]
    monkeypatch.chdir(root / "sub")
    assert places(as_json(cli, "--exclude", "gen/b.py")) == [("a.py", 2, "ASL001")]


def test_a_named_configuration_applies_everywhere(project, cli):
    files = {"ci/lint.toml": 'exclude = ["pkg/b.py"]', "pkg/pyproject.toml": '[tool.assertlint]\nignore = ["ALL"]'}
    project(files | {"pkg/a.py": GUARD, "pkg/b.py": GUARD})
    assert places(as_json(cli)) == []
    assert places(as_json(cli, "--config", "ci/lint.toml")) == [("pkg/a.py", 2, "ASL001")]


def test_fix_reports_what_is_left_at_its_new_lines(project, cli):
    root = project({"pyproject.toml": "", "pkg/__init__.py": "", "pkg/a.py": GUARD + "\n\n" + TUPLE})
    result = as_json(cli, "--fix")
    lines = (root / "pkg/a.py").read_text().splitlines()
    assert '    throw_unless(width > 0, "width must be positive")' in lines
    assert places(result) == [("pkg/a.py", lines.index('    assert (x, "never false")') + 1, "ASL005")]
    assert result.json == as_json(cli, "--no-cache").json
    assert "Fixed 1 finding in 1 file; 1 left." in result.err


def test_unsafe_fixes_wait_for_their_flag(project, cli):
    rule = '[[tool.assertlint.rules]]\nkind = "input"\nfix = "return-failure"'
    root = project({"pyproject.toml": rule, "pkg/__init__.py": "", "pkg/a.py": GUARD})
    assert "--unsafe-fixes" in cli("check", "--fix").out
    assert (root / "pkg/a.py").read_text() == GUARD
    assert cli("check", "--fix", "--unsafe-fixes").code == 0
    assert "return Failure(" in (root / "pkg/a.py").read_text()


def test_unsafe_fixes_change_the_class_that_a_handler_would_catch(project, cli):
    project({})
    handled = GUARD + "\n\ndef fit(n):\n    try:\n        return area(n)\n    except ValueError:\n        return 0\n"
    safe = cli("check", "-", "--fix", "--style", "raise", stdin=handled).out
    unsafe = cli("check", "-", "--fix", "--style", "raise", "--unsafe-fixes", stdin=handled).out
    assert "raise AssertionError(" in safe
    assert unsafe == safe.replace("raise AssertionError(", "raise ValueError(")


@pytest.mark.parametrize("settings", ["", 'runtime-module = "pkg._checks"'])
def test_a_fixed_package_runs_without_assertlint(project, cli, settings):
    files = {"src/pkg/__init__.py": "", "src/pkg/a.py": GUARD, "src/pkg/b.py": GUARD}
    root = project({"pyproject.toml": f"[tool.assertlint]\n{settings}", **files})
    assert cli("check", "--diff").out.count("+++ b/src/pkg/_checks.py") == 1
    assert "Added src/pkg/_checks.py" in cli("check", "--fix").out
    command = [sys.executable, "-I", "-S", "-O", "-c", "import sys; sys.path.append('.'); import pkg.a; pkg.a.area(0)"]
    failed = subprocess.run(command, cwd=root / "src", capture_output=True, text=True)
    assert failed.stderr.endswith("InvalidValueError: width must be positive\n")


def test_a_fix_that_can_add_no_file_imports_nothing(project, cli):
    project({"pyproject.toml": "", "pkg/__init__.py": "", "pkg/a.py": GUARD})
    piped = cli("check", "--fix", "--stdin-filename", "pkg/a.py", stdin=GUARD).out
    (finding,) = as_json(cli).json
    for fixed in piped, "".join(edit["content"] for edit in finding["fix"]["edits"]):
        assert "raise AssertionError(" in fixed
        assert "import" not in fixed
    assert not os.path.exists("pkg/_checks.py")


def test_diff_is_what_fix_does_and_git_applies_it(project, cli):
    files = {"pkg/é x.py": GUARD.replace("\n", "\r\n").encode(), "pkg/b.py": GUARD.rstrip().encode()}
    root = project(files)
    code, patch, _ = cli("check", "--diff")
    assert code == 1
    assert {name: (root / name).read_bytes() for name in files} == files
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=patch.encode(), check=True)
    patched = {name: (root / name).read_bytes() for name in files}
    assert cli("check", "--diff")[:2] == (0, "")
    project(files)
    cli("check", "--fix")
    assert {name: (root / name).read_bytes() for name in files} == patched != files


def test_standard_input_stands_for_the_named_file(project, cli):
    root = project({"pyproject.toml": '[tool.assertlint]\nstyle = "raise"\nexclude = ["old"]', "a.py": "x = 1\n"})
    assert places(as_json(cli, "-", stdin=GUARD)) == [("-", 2, "ASL001")]
    assert places(as_json(cli, "--stdin-filename", "a.py", stdin=GUARD)) == [("a.py", 2, "ASL001")]
    assert "assert width > 0" in cli("check", "--stdin-filename", "a.py", stdin=GUARD).out
    code, out, err = cli("check", "--fix", "--stdin-filename", "a.py", "-", stdin=GUARD)
    fixed = 'def area(width):\n    if not width > 0:\n        raise ValueError("width must be positive")\n'
    assert (code, out) == (0, fixed + "    return width\n")
    assert "Fixed 1 finding" in err
    assert (root / "a.py").read_text() == "x = 1\n"


@pytest.mark.parametrize(
    ("source", "arguments", "code"),
    [
        ("x = 1\r\n", [], 0),
        ("assert (\n", [], 2),
        (GUARD, ["--stdin-filename", "tests/new.py"], 0),
        (GUARD, ["--stdin-filename", "old/a.py", "--exclude", "old", "--force-exclude"], 0),
        (GUARD, ["--config", "max-file-size = 20"], 2),
    ],
)
def test_standard_input_that_is_not_fixed_comes_back_whole(project, cli, source, arguments, code):
    project({})
    assert cli("check", "--fix", "-", *arguments, stdin=source)[:2] == (code, source)


@pytest.mark.parametrize("flags", [[], ["--no-cache"], ["--jobs", "2"]])
def test_each_bad_file_gets_one_line_and_the_others_are_fixed(project, cli, flags):
    bad = {
        "syntax.py": (b"assert (\n", "syntax error"),
        "bytes.py": (b"x = 1\n\n\nassert '\xff'\n", "line 4 is not valid utf-8"),
        "coding.py": (b"# coding: klingon\nassert x\n", "unknown encoding"),
        "wide.py": (GUARD.encode("utf-16"), "cannot be decoded"),
        "deep.py": (b"assert " + b"-" * 20_000 + b"x\n", "too deep"),
        "large.py": (b"#" * 50_001, "max-file-size of 50,000"),
        "cells.ipynb": (b'{"assert": ', "notebook"),
    }
    root = project({name: data for name, (data, _) in bad.items()} | {"good.py": GUARD})
    (root / "dangling.py").symlink_to("nowhere")
    os.mkfifo(root / "pipe.py")
    causes = {name: cause for name, (_, cause) in bad.items()} | {"dangling.py": "No such", "pipe.py": "not a regular"}
    code, _, err = cli("check", "--fix", "--style", "raise", "--config", "max-file-size = 50_000", *flags)
    assert code == 2
    for line, (name, cause) in zip(err.splitlines(), sorted(causes.items()), strict=True):
        assert line.startswith(f"error: {name}: ")
        assert cause in line
    assert "raise ValueError" in (root / "good.py").read_text()
    assert all((root / name).read_bytes() == data for name, (data, _) in bad.items())


def test_a_fault_of_ours_costs_one_file_and_shows_no_traceback(project, cli, monkeypatch):
    from assertlint.engine import analysis

    lint = analysis.lint
    monkeypatch.setattr(analysis, "lint", lambda s, *rest: 1 / 0 if s.path.endswith("a.py") else lint(s, *rest))
    project({"a.py": GUARD, "b.py": GUARD})
    result = as_json(cli, "-q")
    assert (result.code, places(result), result.err.count("\n")) == (2, [("b.py", 2, "ASL001")], 1)
    assert "a.py: internal error in assertlint (ZeroDivisionError" in result.err


def test_control_characters_in_a_name_do_not_reach_the_terminal(project, cli):
    project({"a\x1b[2J.py": "assert (\n"})
    assert cli("check").err.startswith("error: a\\x1b[2J.py: ")


def test_an_encoding_that_does_not_round_trip_is_not_rewritten(project, cli):
    source = b"# coding: cp932\n# \x87\x90\n" + GUARD.encode()
    root = project({"a.py": source})
    code, _, err = cli("check", "--fix")
    assert (code, (root / "a.py").read_bytes()) == (2, source)
    assert "would change other lines" in err


@pytest.mark.parametrize(("arguments", "code"), [(["check"], 1), (["check", "--diff", "-q"], 1), (["rule"], 0)])
def test_a_closed_pipe_ends_the_run_quietly(project, cli_process, arguments, code):
    project({"a.py": GUARD})
    reading, writing = os.pipe()
    os.close(reading)
    try:
        assert cli_process(*arguments, stdout=writing) == (code, "", "")
    finally:
        os.close(writing)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_report_that_cannot_be_written_is_an_error(project, cli_process):
    project({"a.py": GUARD})
    with open("/dev/full", "w") as full:
        code, _, err = cli_process("check", stdout=full)
    assert (code, err) == (2, "error: the output cannot be written: No space left on device\n")


def test_a_large_file_with_a_syntax_error_in_another_function_is_not_fixed(project, cli):
    text = GUARD + "# padding\n" * 3000 + "def broken():\n    return = 1\n"
    root = project({"a.py": text})
    result = cli("check", "--fix")
    assert (result.code, (root / "a.py").read_text()) == (2, text)
    assert "a.py: syntax error at line 3005" in result.err

"""`convert --interactive`, and the offer to save the style."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest

from assertlint.cli import convert, screen, stepping
from assertlint.cli.keyboard import END
from assertlint.engine import schedule
from tests.convert.scores import DOUBTFUL, FINDING, fix_scores
from tests.convert.test_asking import MODEL
from tests.terminal import Terminal, termios

ANSWERS = Path(".assertlint-answers.json")
SHAPES = """
    def resize(width, height):
        assert width > 0, "width must be positive"
        assert height < 10


    def paint(colour):
        assert colour != "mauve"
"""
GUARD = 'def area(side):\n    assert side > 0, "side must be positive"\n'
OWN = "class ShapeError(Exception):\n    pass\n" + "".join(
    f'\n\ndef own{n}(size):\n    if size < {n}:\n        raise ShapeError("size is too small")\n' for n in range(3)
)
TEST = """
    import pytest

    from pkg.a import resize


    def test_width():
        with pytest.raises(AssertionError, match="width must be positive"):
            resize(0, 1)
"""


@pytest.fixture
def package(project):
    def write(others=(), **modules):
        files = {f"pkg/{name}.py": text for name, text in modules.items()}
        return project({"pyproject.toml": "", "pkg/__init__.py": "", **files, **dict(others)})

    return write


@pytest.fixture
def press(cli, monkeypatch):
    """Runs `convert` in this process. A list among the keys is a typed line, and a function is called."""
    fix_scores(monkeypatch, lambda condition: DOUBTFUL if "quiet" in condition else FINDING)
    monkeypatch.setattr(convert, "_has_terminal", lambda _: True)
    monkeypatch.setattr("os.get_terminal_size", lambda *_: os.terminal_size((200, 24)))

    def run(keys, *flags, interactive=True):
        pending = list(keys)

        def read():
            while pending and callable(pending[0]):
                pending.pop(0)()
            return pending.pop(0) if pending else END

        monkeypatch.setattr(screen, "keyboard", lambda: nullcontext(read))
        monkeypatch.setattr(stepping, "read_line", lambda: read()[0])
        result = cli("convert", "-n", *["-i"] * interactive, *flags)
        assert pending == [], result
        return result

    return run


def text(name="a"):
    return Path(f"pkg/{name}.py").read_text()


def stored():
    return {key: fields["kind"] for key, fields in json.loads(ANSWERS.read_text()).items() if key != "version"}


def asked(screen):
    return re.findall(r"^pkg/(\w+)\.py:(\d+):\d+ ", screen, re.MULTILINE)


def test_it_needs_a_terminal(package, cli):
    package(a=GUARD)
    result = cli("convert", "-i")
    assert (result.code, text()) == (2, GUARD)
    assert "needs a terminal" in result.err


@pytest.mark.parametrize("style", ["throw-unless", "raise", "project"])
def test_taking_every_hunk_gives_the_usual_change_and_each_line_was_shown(package, press, style):
    package({"tests/test_a.py": TEST}, a=SHAPES, own=OWN)
    usual = press("", "--diff", "--style", style, interactive=False).out
    result = press("yyy", "--diff", "--style", style)
    assert (result.code, result.out) == (0, usual)
    added = re.findall(r"^\+(.*\S.*)", usual.partition("+++ b/pkg/a.py\n")[2].partition("--- ")[0], re.MULTILINE)
    assert len(added) >= 3
    assert [line for line in added if line.strip() not in result.err] == []
    assert result.err.count("\nfor: ") >= 3


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        (
            "assert n\ndef g():\n    try:\n        f(0)\n    except ValueError:\n        pass",
            r"form: it keeps raising `AssertionError`: `except ValueError`.* \(pkg/a.py:6:",
        ),
        ("if n: assert n > 1; n += 1", r"\n2 - +if n: assert.*\n  \+ +if n: throw_unless\(n > 1, .*\); n \+= 1\n"),
    ],
)
def test_a_hunk_says_why_it_has_its_form(package, press, code, shown):
    package(a=f"def f(n):\n    {code}\n")
    assert re.search(shown, press("q").out)


def test_yes_and_no_are_stored_and_a_skip_is_not(package, press, cli):
    package(a=SHAPES)
    result = press("ysn")
    assert text().count("assert ") == 2
    assert stored() == {"pkg/a.py::resize::width>0": "input", 'pkg/a.py::paint::colour!="mauve"': "invariant"}
    assert [each["message"].count("height") for each in cli("check", "-n", "--output-format", "json").json] == [1]
    assert "2 asserts stay, 1 with a finding." in result.out


def test_taking_a_fix_that_is_not_about_input_stores_nothing(package, press):
    package(a="def f(n):\n    assert n.pop()  # assertlint: invariant\n")
    press("y", "--unsafe-fixes")
    assert not ANSWERS.exists()


def test_no_holds_when_a_twin_is_converted(package, press, cli):
    package(a="def f(n):\n    assert n > 0\n    n = g(n)\n    assert n > 0\n")
    press("yn")
    assert (text().count("assert "), cli("check", "-n").code) == (1, 0)


def test_no_says_when_it_cannot_silence_check(package, press):
    package(a="def f(n):\n    assert n > 0  # assertlint: input\n    assert n.pop()\n")
    said = press("nn").out
    assert "A comment says `input`" in said
    assert "`# noqa: ASL003`" in said


def test_the_doubtful_follow_the_findings(package, press):
    package(a="def f(n, quiet):\n    assert quiet\n    assert n > 0\n", b="def g(quiet):\n    assert quiet.is_paid\n")
    said = press("yyy").out
    assert asked(said) == [("a", "3"), ("a", "2"), ("b", "2")]
    assert "doubtful, 2 to go" in said
    assert "assert quiet" not in text() + text("b")


@pytest.mark.parametrize(("key", "left"), [("a", 1), ("d", 4)])
def test_the_rest_of_a_file_is_its_findings(package, press, key, left):
    package(a=SHAPES + "\n\n    def hush(quiet):\n        assert quiet\n", b=GUARD)
    said = press(key + "ys").out
    assert [name for name, _ in asked(said)] == ["a", "b", "a"]
    assert (text().count("assert "), text("b").count("assert "), len(stored())) == (left, 0, 5 - left)


def test_undo_takes_back_each_kind_of_step(package, press):
    package(a=SHAPES)
    before = text()
    result = press(["y", "n", "e", ["other"], "u", "u", "u", "q"])
    assert [row for _, row in asked(result.out)] == ["2", "3", "7", "7", "7", "3", "2"]
    assert (text(), stored(), "Saved" in result.out) == (before, {}, False)
    assert not Path("pkg/_checks.py").exists()


@pytest.mark.parametrize("style", ["throw-unless", "raise", "project"])
def test_an_edited_message_stays_text(package, press, style):
    package(a=GUARD, own=OWN)
    message = """{side.__class__.mro()} %s "'\\n''' + __import__('os') # é\\"""
    press(["e", [message], "y"], "--style", style)
    program = "from pkg.a import area\ntry:\n    area(0)\nexcept Exception as error:\n    print(ascii(str(error)))"
    assert subprocess.check_output([sys.executable, "-OSc", program], text=True) == ascii(message) + "\n"


def test_an_edited_message_shows_the_values_that_are_safe_to_show(package, press):
    package(a=GUARD.replace("(side)", "(side, password)"))
    press(["e", ["{side!r:>3} of {type(side).__name__}, {password} {other} {{side}}"], "y"], "--style", "raise")
    assert 'f"{side!r:>3} of {type(side).__name__}, {{password}} {{other}} {{{{side}}}}"' in text()


@pytest.mark.parametrize(("typed", "said"), [("", ""), ("up\x1b[A", "control character"), ("€", "as iso-8859-1")])
def test_a_message_that_cannot_be_used_leaves_the_hunk(package, press, typed, said):
    package(a=b"# coding: latin-1\n" + GUARD.encode())
    assert said in press(["e", [typed], "y"], "--style", "raise").out
    assert 'raise ValueError("side must be positive")' in text()


@pytest.mark.parametrize(("message", "is_named"), [("too narrow", True), ("the width must be positive", False)])
def test_a_test_that_quotes_an_edited_message_is_named(package, press, message, is_named):
    package({"tests/test_a.py": TEST}, a=SHAPES)
    said = press(["e", [message], "y", "q"], "--style", "raise").out
    assert ("- `tests/test_a.py::test_width` could not be updated" in said) == is_named
    assert ("Updated to match: 1 test" in said) != is_named


@pytest.mark.parametrize(("key", "is_updated"), [("y", True), ("s", False)])
def test_only_the_tests_of_what_was_taken_are_updated(package, press, key, is_updated):
    package({"tests/test_a.py": TEST}, a=SHAPES)
    press(key + "yy", "--style", "raise")
    assert ("ValueError" in Path("tests/test_a.py").read_text()) == is_updated


def test_a_way_of_the_project_can_be_chosen(package, press):
    package(a=GUARD, own=OWN)
    press("c1y", "--style", "raise")
    assert 'raise ShapeError("side must be positive")' in text()


def test_the_first_form_can_be_chosen_again(package, press):
    package(a=GUARD)
    said = press("c1c2y", "--style", "raise").out
    assert re.findall(r"\+ +raise (\w+)", said) == ["ValueError", "AssertionError", "ValueError"]


def test_verify_steps_back_from_a_choice_and_keeps_its_message(package, press):
    package(a=SHAPES)
    result = press(["e", ["too narrow"], "y", "s", "y"], "--verify", "! grep -q 'throw_unless(width' pkg/a.py")
    assert "Stepped back" in result.out
    assert [words in text() for words in ('ValueError("too narrow")', "assert height", "throw_unless(colour")] == [
        1
    ] * 3


def test_the_hunks_that_were_taken_outlive_a_flaky_command(package, press, monkeypatch, tmp_path_factory):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path_factory.mktemp("patches")))
    package(a=SHAPES)
    expected, before = press("ysy", "--diff").out, text()
    result = press("ysy", "--verify", "echo >> runs; test $(wc -l < runs) -ne 2")
    assert (result.code, text()) == (2, before)
    assert Path(re.search(r"saved in (.*), for `git apply`", result.err)[1]).read_text() == expected


def test_a_file_that_is_edited_meanwhile_costs_only_its_own_hunks(package, press):
    package(a=GUARD, b=GUARD, c=GUARD)
    result = press(["y", lambda: package(a="# mine\n" + GUARD), Path("pkg/c.py").unlink, "y", "y"])
    assert (result.code, text(), "assert " in text("b")) == (0, "# mine\n" + GUARD, False)
    assert result.err.count("was edited meanwhile") == 2


def test_nothing_is_analysed_between_two_hunks(package, press, monkeypatch):
    package(a=SHAPES, b="def g(quiet):\n    assert quiet\n    assert quiet.x\n")
    analysed, analyse, counts = [], schedule.analyse, []
    monkeypatch.setattr(schedule, "analyse", lambda job, *rest: analysed.append(job) or analyse(job, *rest))
    press([step for key in "ynsuyyq" for step in (lambda: counts.append(len(analysed)), key)])
    assert counts[0] == counts[-1] > 0


@pytest.mark.parametrize(("key", "code"), [("q", 0), ("\x03", 130), (None, -signal.SIGTERM)])
def test_in_a_real_terminal_only_stopping_writes_code_and_every_way_out_keeps_the_answers(package, key, code):
    root = package(a=SHAPES)
    with Terminal("convert", "-i", environment={"NO_COLOR": "1", "TMPDIR": str(root)}) as terminal:
        terminal.press("e")
        assert '"zu groß")' in terminal.press("zu kl\x7f\x7fgroß\r")
        terminal.press("y")
        terminal.press("n")
        assert "assert width" in text()
        if key is None:
            terminal.process.terminate()
        last = terminal.press(key or "")
        assert (terminal.process.returncode, len(stored()), "zu groß" in text()) == (code, 2, key == "q")
        assert "Saved 2 answers in" in last
        patches = [Path(name).read_text("utf-8") for name in re.findall(r"saved in (.*), for `git apply`", last)]
        assert ["zu groß" in patch for patch in patches] == ([] if key == "q" else [True])
        assert termios.tcgetattr(terminal.slave) == terminal.modes


def test_in_a_narrow_terminal_the_patch_goes_to_a_file_and_the_hunks_fit(package):
    package(a=GUARD.replace("positive", "\x1b]0;title\x07"))
    with open("patch", "wb") as patch, Terminal("convert", "-i", "--diff", columns=40, stdout=patch) as terminal:
        assert all(len(line) <= 40 and line.isprintable() for line in terminal.screen.split("\n"))
        assert "Would convert 1 assert" in terminal.press("y")
    assert (Path("patch").read_text().startswith("--- a/pkg/a.py\n"), "assert side" in text()) == (True, True)


def test_a_pasted_message_is_joined_and_presses_no_keys(package):
    package(a=SHAPES)
    with Terminal("convert", "-i", "--style", "raise") as terminal:
        terminal.press("e")
        assert 'ValueError("too narrow, and any key stays text")' in terminal.press(
            "too narrow,\rand any\rkey stays text"
        )
        assert not ANSWERS.exists()


def test_an_edited_message_can_show_a_value(package, press):
    package(a=GUARD)
    press(["e", ["a side of {side} is too small"], "y"], "--style", "raise")
    assert 'raise ValueError(f"a side of {side} is too small")' in text()


def test_a_syntax_error_elsewhere_costs_no_choice(package, press):
    package(a=GUARD, b=GUARD)
    result = press(["y", lambda: package(b="assert (\n"), "s"])
    assert (result.code, "assert " in text()) == (0, False)


def test_the_hunks_that_were_taken_outlive_ctrl_c_during_the_tests(package, press, monkeypatch, tmp_path_factory):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path_factory.mktemp("patches")))
    package(a=GUARD)
    command = "test ! -e pkg/_checks.py || { kill -INT $PPID; exec sleep 600; }"
    result = press(["e", ["my own words"], "y"], "--verify", command)
    assert (result.code, text()) == (130, GUARD)
    assert "my own words" in Path(re.search(r"saved in (.*), for `git apply`", result.err)[1]).read_text()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"", b'[tool.assertlint]\nstyle = "raise"\n'),
        (b"[tool.a]\r\nb = 1", b'[tool.a]\r\nb = 1\r\n\r\n[tool.assertlint]\r\nstyle = "raise"\r\n'),
        (b"[tool.assertlint]  # ours\n[tool.a]\n", b'[tool.assertlint]  # ours\nstyle = "raise"\n[tool.a]\n'),
        (b"[tool]\nassertlint = {}\n", b'[tool]\nassertlint = {style = "raise"}\n'),
    ],
)
def test_the_style_can_be_saved(package, press, old, new):
    root = package({"pyproject.toml": old}, a=GUARD)
    result = press("y", "--style", "raise", interactive=False)
    assert (result.code, (root / "pyproject.toml").read_bytes()) == (0, new)


def test_the_style_is_not_saved_unasked(package, press):
    root = package(a=GUARD)
    press("n", "--style", "raise", interactive=False)
    assert (root / "pyproject.toml").read_text() == ""


def test_a_models_hunk_is_shown_and_keeps_its_statement_when_taken(package, press):
    plan = {"area": 'input 95 from users\nraise ShapeError(f"no shape has a side of {side}")'}
    package({"plan.json": json.dumps(plan)}, a=OWN + "def area(side):\n    assert side > 0\n")
    said = press("y", "--ask", MODEL).out
    assert 'raise ShapeError(f"no shape has a side of {side}")' in said
    assert 'raise ShapeError(f"no shape has a side of {side}")' in text()
    answer = json.loads(ANSWERS.read_text())["pkg/a.py::area::side>0"]
    assert ("by" in answer, "no shape has" in answer["failure"]) == (False, True)

"""`review` in another process, on a real pseudo-terminal."""

import json
import re
import signal
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.terminal import Terminal, termios

ANSWERS = Path(".assertlint-answers.json")
SHAPES = """
    class Box:
        def resize(self, width, height):
            assert width > 0, "width must be positive"
            assert height < 10

        def paint(self, colour):
            assert colour in ("red", "blue")


    def load(path):
        assert path.suffix == ".box"
"""
GUARD = 'def area(width):\n    assert width > 0, "width must be positive"\n'


@pytest.fixture
def review():
    with ExitStack() as opened:
        yield lambda *arguments, **options: opened.enter_context(Terminal("review", *arguments, **options))


def stored():
    return {key: fields["kind"] for key, fields in json.loads(ANSWERS.read_text()).items() if key != "version"}


def place(screen):
    return re.search(r"^\w+\.py:\d+", screen, re.MULTILINE)[0]


def test_a_question_has_the_code_and_the_evidence_and_one_key_answers_it(project, review, cli):
    project({"a.py": GUARD})
    terminal = review()
    shown = "1 verdict is doubtful", "a.py:2:5 in area", "1 | def area(", "2 >     assert w", "for: "
    assert [words for words in shown if words not in terminal.screen] == []
    assert "0 verdicts are still doubtful" in terminal.press("n")
    assert terminal.process.returncode == 0
    assert stored() == {"a.py::area::width>0": "invariant"}
    assert cli("check").code == 0


def test_each_answer_is_saved_at_once_says_what_moved_and_can_be_undone(project, review, verdicts, undecided):
    project({"a.py": SHAPES})
    terminal = review("--all")
    after = terminal.press("n")
    others = [item for item in verdicts().values() if item["basis"] == "inference"]
    moved = sum(item["kind"] != "input" or item["confidence"] == "low" for item in others)
    assert moved
    assert re.search(rf"Saved invariant for 1 assert. {moved} other verdicts? moved; \d still doubtful.", after)
    assert place(after) != place(terminal.screen)
    assert place(terminal.press("u")) == place(terminal.screen)
    assert stored() == {}


def test_a_skipped_question_stays_away_and_counts_for_the_limit(project, review):
    project({"a.py": SHAPES})
    terminal = review("--limit", "3")
    assert len({place(terminal.screen), place(terminal.press("s")), place(terminal.press("s"))}) == 3
    assert "4 verdicts are still doubtful" in terminal.press("s")
    assert not ANSWERS.exists()


@pytest.mark.parametrize(("key", "count"), [("f", 2), ("c", 3), ("a", 4)])
def test_one_answer_covers_a_function_a_class_or_a_file(project, review, key, count):
    project({"a.py": SHAPES + "        assert path.name  # assertlint: invariant\n"})
    terminal = review()
    screen = terminal.screen
    while "in Box.resize" not in screen:
        screen = terminal.press("s")
    assert f"the {count} open asserts of" in terminal.press(key)
    terminal.press("b")
    assert not ANSWERS.exists()
    terminal.press(key)
    terminal.press("o")
    assert list(stored().values()) == ["state"] * count


@pytest.mark.parametrize(("keys", "count"), [("y", 2), ("ty", 1)])
def test_near_copies_are_asked_about_once(project, review, keys, count):
    project({"a.py": GUARD, "b.py": GUARD.replace("area", "side")})
    terminal = review()
    assert "copies: b.py:2" in terminal.screen
    terminal.press(keys)
    assert list(stored().values()) == ["input"] * count


def test_more_shows_more_code(project, review):
    project({"a.py": GUARD.replace(":\n", ":\n" + "".join(f"    step{number}()\n" for number in range(10)))})
    terminal = review()
    assert "def area" in terminal.screen
    assert "step0" not in terminal.screen
    assert "step0" in terminal.press("m")


def test_other_keys_answer_nothing(project, review):
    project({"a.py": GUARD})
    terminal = review()
    assert "q - quit" in terminal.press("\n \x1b[A\x1bOy\x1b[1;5n\x1bnx")
    assert not ANSWERS.exists()


@pytest.mark.parametrize(("key", "code"), [("q", 0), ("\x04", 0), ("\x03", 130), (None, -signal.SIGTERM)])
def test_every_way_out_keeps_the_answers_and_restores_the_terminal(project, review, key, code):
    project({"a.py": SHAPES})
    terminal = review("--all")
    terminal.press("y")
    assert termios.tcgetattr(terminal.slave) != terminal.modes
    if key is None:
        terminal.process.terminate()
    last = terminal.press(key or "")
    assert (terminal.process.returncode, len(stored())) == (code, 1)
    assert "Saved 1 answer in" in last
    assert "Traceback" not in last
    assert termios.tcgetattr(terminal.slave) == terminal.modes


def test_a_narrow_terminal_gets_the_whole_assert_in_lines_that_fit(project, review):
    project({"a.py": GUARD})
    terminal = review(columns=30)
    assert max(map(len, (terminal.screen + "\n" + terminal.press("?")).split("\n"))) <= 30
    assert GUARD.split("\n")[1] in "".join(re.findall(r"^[ 2] > (.*)", terminal.screen, re.MULTILINE))


def test_only_our_own_escape_codes_reach_the_terminal(project, review):
    project({"a\x1b[2J.py": GUARD.replace("positive", "\x1b]0;title\x07").replace("> 0", "> len('\x1b[2J')")})
    terminal = review(environment={"TERM": "xterm"})
    screen = terminal.screen + terminal.press("m") + terminal.press("a")
    assert "\x1b[1m" in screen
    assert "]0;title" in screen
    assert re.sub(r"\x1b\[[\d;]+m|\n", "", screen).isprintable()


def test_a_file_that_changes_meanwhile_does_not_end_the_review(project, review):
    project({"a.py": SHAPES})
    terminal = review("--all")
    project({"a.py": "assert (\n"})
    assert "Can a user make this fail" in terminal.press("y")
    Path("a.py").unlink()
    assert "Can a user make this fail" in terminal.press("y")
    assert len(stored()) == 2


def test_the_findings_that_an_answer_removes_are_named_and_come_next(project, review):
    project({"a.py": SHAPES})
    terminal = review()
    after = terminal.press("n")
    removed = re.findall(r"^  (a\.py:\d+) `", after, re.MULTILINE)
    assert f"That removed {len(removed)} finding" in after
    assert place(after) in removed
    assert "left alone, though it was a finding" in after


def test_the_reason_of_an_unsure_model_is_shown_and_an_undo_brings_its_answer_back(project, review):
    given = {"a.py::area::width>0": {"kind": "invariant", "by": "model", "chance": 0.4, "reason": "who knows"}}
    project({"a.py": GUARD + "def load(path):\n    assert path\n", ANSWERS: json.dumps(given | {"version": 2})})
    terminal = review()
    assert terminal.screen.count("who knows") == 1
    terminal.press("y")
    assert json.loads(ANSWERS.read_text())["version"] == 1
    terminal.press("u")
    assert json.loads(ANSWERS.read_text()) == given | {"version": 2}

import json
import os
import subprocess
from pathlib import Path

import pytest

from assertlint import api
from assertlint.engine.answering import record
from assertlint.engine.verdicts import judge_files
from assertlint.engine.workspace import Workspace
from assertlint.settings.load import Resolver

ANSWERS = ".assertlint-answers.json"
CONFIGURED = {"pyproject.toml": "[tool.assertlint]\n", "pkg/__init__.py": ""}
GUARD = 'def area(width):\n    assert width > 0, "width must be positive"\n'
TWICE = "def step(size, grow):\n    assert size.ok\n    size = grow()\n    assert size.ok\n"


def answer(place, kind, file=ANSWERS):
    name, row = place.split(":")
    judged = judge_files([os.path.abspath(name)], Resolver(), Workspace())
    record(os.path.abspath(file), [(each, kind) for each in judged.judgements if each.start.row == int(row)])


def test_an_answer_decides_in_every_command_and_the_api(project, cli):
    project({**CONFIGURED, "pkg/a.py": GUARD})
    assert cli("check").code == 1
    answer("pkg/a.py:2", "invariant")
    assert cli("check").code == 0
    assert f"The answer in {ANSWERS} is `invariant`" in cli("explain", "pkg/a.py").out
    assert api.check_paths("pkg").findings == []
    assert api.fix_source(GUARD, "pkg/a.py") == GUARD
    Path(ANSWERS).unlink()
    assert cli("check").code == 1


def test_the_setting_and_the_flag_name_another_file(project, cli, monkeypatch):
    project({**CONFIGURED, "pkg/a.py": GUARD})
    answer("pkg/a.py:2", "invariant")
    assert cli("check", "--isolated").code == 1
    os.rename(ANSWERS, "other.json")
    assert cli("check", "--isolated", "--answers", "other.json").code == 0
    assert "typo.json does not exist" in cli("check", "--answers", "typo.json").err
    project({"pyproject.toml": "[tool.assertlint]\nanswers = 'other.json'\n"})
    monkeypatch.chdir("pkg")
    assert cli("check").code == 0


def test_a_comment_beats_an_answer_which_beats_a_rule(project, verdicts):
    project({"pyproject.toml": "[[tool.assertlint.rules]]\nkind = 'state'\n", "a.py": GUARD})
    assert verdicts()["a.py:2"]["kind"] == "state"
    answer("a.py:2", "invariant")
    assert verdicts()["a.py:2"]["kind"] == "invariant"
    project({"a.py": GUARD.rstrip() + "  # assertlint: input\n"})
    assert verdicts()["a.py:2"]["kind"] == "input"


def test_an_answer_survives_moved_lines_and_reformatting(project, verdicts):
    project({"a.py": GUARD})
    answer("a.py:2", "invariant")
    project({"a.py": "import os\n\n\ndef area(width):\n    assert (\n        width>0\n    ), 'too small'\n"})
    assert verdicts()["a.py:5"]["basis"] == "answer"


@pytest.mark.parametrize(("converted", "kept"), [(2, 4), (4, 2)])
def test_equal_conditions_keep_their_own_answers_when_one_is_converted(project, cli, verdicts, converted, kept):
    project({"a.py": TWICE})
    answer(f"a.py:{kept}", "invariant")
    assert verdicts()[f"a.py:{converted}"]["basis"] != "answer"
    answer(f"a.py:{converted}", "input")
    cli("check", "--fix", "--unsafe-fixes", "--style", "raise")
    assert [(item["kind"], item["basis"]) for item in verdicts().values()] == [("invariant", "answer")]


def test_an_answer_teaches_its_like_and_goes_on_after_its_assert_has_gone(project, cli, verdicts, undecided):
    other = "def load(path):\n    assert path.suffix in ('.a', '.b')\n"
    project({**CONFIGURED, "pkg/a.py": GUARD, "pkg/b.py": GUARD, "pkg/c.py": other})
    before = verdicts()
    answer("pkg/a.py:2", "invariant")
    after = verdicts()
    assert (before["pkg/b.py:2"]["kind"], after["pkg/b.py:2"]["kind"]) == ("input", "invariant")
    assert after["pkg/b.py:2"]["probability"] < after["pkg/c.py:2"]["probability"]
    assert "`invariant` for an assert in `area` of a.py" in cli("explain", "pkg/b.py").out
    Path("pkg/a.py").unlink()
    assert verdicts("pkg/b.py", "-n") == {"pkg/b.py:2": after["pkg/b.py:2"]}
    assert cli("check", "pkg/b.py").code == 0


def test_workers_get_the_answers(project, verdicts):
    project({"a.py": GUARD, "b.py": GUARD})
    answer("a.py:2", "invariant")
    assert verdicts(".", "-n", "-j2") == verdicts(".", "-n", "-j1")


def test_two_branches_merge_by_union(project, verdicts):
    def git(*words):
        subprocess.run(["git", "-c", "user.name=t", "-c", "user.email=t@example.com", *words], check=True)

    project({"a.py": GUARD, "b.py": GUARD, "c.py": GUARD, ".gitattributes": f"{ANSWERS} merge=union\n"})
    answer("a.py:2", "input")
    git("init", "-qb", "one"), git("add", "."), git("commit", "-qm", "a"), git("branch", "two")
    answer("b.py:2", "invariant")
    git("commit", "-qam", "b"), git("checkout", "-q", "two")
    answer("c.py:2", "state")
    git("commit", "-qam", "c"), git("merge", "-q", "--no-edit", "one")
    assert [item["kind"] for item in verdicts().values()] == ["input", "invariant", "state"]


def test_the_file_is_sorted_whatever_the_order_and_may_have_a_bom_and_crlf(project, verdicts):
    project({"a.py": GUARD, "b.py": GUARD})
    answer("b.py:2", "input"), answer("a.py:2", "state")
    assert list(json.loads(Path(ANSWERS).read_text())) == ["a.py::area::width>0", "b.py::area::width>0", "version"]
    before = verdicts()
    Path(ANSWERS).write_bytes(b"\xef\xbb\xbf" + Path(ANSWERS).read_bytes().replace(b"\n", b"\r\n"))
    assert verdicts() == before


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is not an answers file"),
        ("[]", "no format version"),
        ('{"version": 4}', "format version 4"),
        ('{\n<<<<<<< HEAD\n"version": 1}', "merge conflict"),
        ('{"a.py": {"kind": "input"}, "version": 1}', "`a.py` is malformed"),
        ('{"a.py::f::x": {"kind": "maybe"}, "version": 1}', "is malformed"),
        ('{"a.py::f::x": {"kind": "input", "score": "high"}, "version": 1}', "is malformed"),
        ('{"a.py::f::x": {"kind": "input"}, "a.py::f::x": {"kind": "state"}, "version": 1}', "two different answers"),
    ],
)
def test_a_damaged_file_stops_the_run_and_is_left_as_it_is(project, cli, text, cause):
    project({"a.py": GUARD, ANSWERS: text})
    refused = cli("check", "--fix")
    assert (refused.code, refused.err.count("\n")) == (2, 1)
    assert refused.err.startswith(f"error: {ANSWERS}: ")
    assert cause in refused.err
    assert (Path("a.py").read_text(), Path(ANSWERS).read_text()) == (GUARD, text)


def test_only_a_direct_answer_overrules_a_proof_and_it_teaches_nothing(project, verdicts):
    proved = "def area(width):\n    if width is None: return\n    assert width is not None\n"
    project({"a.py": proved, "b.py": proved, "c.py": GUARD})
    before = verdicts()
    answer("a.py:3", "input")
    assert verdicts()["a.py:3"]["kind"] == "input"
    assert verdicts()["c.py:2"] == before["c.py:2"]
    answer("c.py:2", "input")
    assert verdicts()["b.py:3"] == before["b.py:3"]
    assert before["b.py:3"]["basis"] == "proof"

"""A person's answers hide no finding."""

import json

import pytest

pytestmark = pytest.mark.usefixtures("scored_by_name")

BARE, WORDY = "    assert size > 0\n", "    assert size > 0, 'too small'\n"


@pytest.fixture
def answer(cli):
    def run(name, kinds):
        entries = [{"filename": name, "row": row, "kind": kind} for row, kind in kinds.items()]
        return cli("review", "--record", "-", stdin=json.dumps(entries)).out

    return run


def test_a_finding_that_answers_removed_is_named_and_asked_about_first(project, cli, verdicts, answer):
    alike = "".join(f"def sure_input{n}(size):\n{WORDY}" for n in range(12))
    others = "".join(f"def quiet{n}(path):\n    assert path.part{n}\n" for n in range(5))
    project({"a.py": alike, "b.py": f"def loud(size):\n{WORDY}", "c.py": others})
    said = answer("a.py", dict.fromkeys(range(2, 25, 2), "invariant"))
    assert "removed 1 finding, which `review` asks about next:\n  b.py:2 `size > 0`: Answers bear on it" in said
    assert verdicts()["b.py:2"]["probability"] < 0.1  # so that it is not asked about for its doubt
    assert [place for place, verdict in verdicts().items() if verdict["removed_by"]] == ["b.py:2"]
    assert cli("review", "--list").json[0]["filename"] == "b.py"
    assert "it would be a finding without the answers" in cli("explain", "b.py").out
    assert "removed" not in answer("b.py", {2: "invariant"})


@pytest.mark.parametrize(
    ("old", "new", "bases"),
    [
        ([BARE], [WORDY, BARE], ["inference", "answer"]),
        ([WORDY], [WORDY, BARE], ["answer", "inference"]),
        ([BARE], [BARE, BARE], ["inference", "inference"]),
        ([BARE, BARE], [BARE, WORDY], ["answer", "inference"]),
        ([BARE, BARE], [BARE, BARE, BARE], ["inference"] * 3),
        ([BARE, BARE], [WORDY], ["inference"]),
        ([BARE, BARE], [BARE], ["answer"]),
    ],
)
@pytest.mark.parametrize("kind", ["invariant", "input"])
def test_an_answer_does_not_cover_an_equal_condition_that_came_later(project, verdicts, answer, old, new, bases, kind):
    project({"a.py": "def loud(size):\n" + "    size = grow()\n".join(old)})
    answer("a.py", dict.fromkeys(range(2, 2 * len(old) + 1, 2), kind))
    project({"a.py": "def loud(size):\n" + "    size = grow()\n".join(new)})
    assert [each["basis"] for each in verdicts().values()] == bases


def test_nor_does_its_lesson_and_the_newcomer_is_asked_about(project, cli, verdicts, answer):
    project({"a.py": f"def loud(size):\n    size = grow()\n{BARE}"})
    answer("a.py", {3: "invariant"})
    project({"a.py": f"def loud(size):\n{WORDY}    size = grow()\n{BARE}"})
    assert [each["kind"] for each in verdicts().values()] == ["input", "invariant"]
    assert [(each["row"], each["kind"]) for each in cli("review", "--list").json] == [(2, "input")]

import json
from pathlib import Path

import pytest

ANSWERS = Path(".assertlint-answers.json")
GUARD = 'def area(width):\n    assert (\n        width > 0\n    ), "width must be positive"\n'
FAMILY = "class Dial:\n" + "".join(f"    def set_{n}(self, level):\n        assert level < {n}\n" for n in range(12))
LONER = "def parse(text):\n    assert text.strip(), 'empty'\n"


def entries(*rows):
    return json.dumps([dict(zip(("filename", "row", "kind"), row, strict=False)) for row in rows])


def test_without_a_terminal_it_names_the_other_ways(project, cli):
    project({"a.py": GUARD})
    refused = cli("review")
    assert refused.code == 2
    assert "--list" in refused.err
    assert "--record" in refused.err


def test_the_list_is_in_the_shape_of_explain_and_can_be_sent_back(project, cli, verdicts, undecided):
    project({"a.py": GUARD, "b.py": GUARD})
    (question,) = cli("review", "--list").json
    assert verdicts()["a.py:2"].items() <= question.items()
    assert (question["code"].strip(), question["code_row"]) == (GUARD.strip(), 1)
    assert not ANSWERS.exists()
    answers = [entry | {"kind": "state"} for entry in (question, *question["copies"])]
    assert cli("review", "--record", "-", stdin=json.dumps(answers)).out == f"Saved 2 answers in {ANSWERS}.\n"
    assert [item["kind"] for item in verdicts().values()] == ["state", "state"]
    assert cli("review", "--list").json == []


def test_the_question_that_teaches_most_comes_first_and_the_next_is_unlike_it(project, cli, undecided):
    project({"a.py": LONER, "b.py": FAMILY, "c.py": LONER.replace("strip", "isdigit").replace("parse", "read")})
    listed = [item["filename"] for item in cli("review", "--list").json]
    assert (len(listed), listed[0]) == (14, "b.py")
    assert set(listed[:12]) != {"b.py"}
    assert [item["filename"] for item in cli("review", "--list", "--limit", "2").json] == listed[:2]


@pytest.mark.parametrize(("score", "kind"), [(1.0, "input"), (-1.0, "invariant"), (5.0, None), (-5.0, None)])
def test_it_asks_in_both_directions_but_about_sure_verdicts_only_with_all(project, cli, scores, score, kind):
    scores(lambda _: score)
    project({"a.py": GUARD})
    assert [item["kind"] for item in cli("review", "--list").json] == ([kind] if kind else [])
    assert len(cli("review", "--list", "--all").json) == 1


@pytest.mark.parametrize("comment", ["# noqa: ASL001", "# assertlint: input"])
def test_what_a_comment_has_settled_is_not_asked(project, cli, undecided, comment):
    project({"a.py": FAMILY.replace("\n", f"  {comment}\n")})
    assert cli("review", "--list", "--all").json == []
    assert "review" not in cli("check", "--output-format", "concise").out


def test_check_mentions_review_while_many_verdicts_are_doubtful(project, cli, undecided):
    project({"a.py": LONER, "b.py": FAMILY})
    for _ in ("fresh", "cached"):
        assert "13 verdicts are doubtful; `assertlint review` settles them.\n" in cli("check").out
    assert "review" not in cli("check", "a.py").out
    cli("review", "--record", "-", stdin=entries(*(("b.py", row, "input") for row in (3, 5, 7, 9))))
    assert "review" not in cli("check").out


def test_a_later_answer_replaces_an_earlier_and_any_line_of_the_assert_will_do(project, cli, verdicts):
    project({"a.py": GUARD, "given.json": b"\xef\xbb\xbf" + entries(("a.py", 3, "invariant")).encode()})
    cli("review", "--record", "-", stdin=entries(("a.py", 2, "state")))
    assert cli("review", "--record", "given.json").code == 0
    assert verdicts()["a.py:2"]["kind"] == "invariant"


@pytest.mark.parametrize(
    ("given", "error"),
    [
        (entries(("a.py", 2, "input"), ("a.py", 1, "input")), "a.py: has no assert at line 1; the nearest is a.py:2"),
        (entries(("a.py", 2, "input"), ("gone.py", 1, "input")), "gone.py: cannot be read"),
        (entries(("a.py", 2, "input"), ("a.py", 3, "state")), "two different answers"),
        (entries((".", 2, "input")), "not a regular file"),
        (entries(("a.py", 2, "maybe")), 'entry 1 has the `kind` "maybe"'),
        (entries(("a.py", "2", "input")), "as its `row`"),
        (entries(("a.py", True, "input")), "as its `row`"),
        (entries((None, 2, "input")), "no `filename`"),
        ("[3]", "entry 1 is not an object"),
        ("{}", "it is not an array"),
        ("", "standard input: must be a JSON array"),
    ],
)
def test_a_bad_entry_gets_a_clear_error_and_nothing_is_stored(project, cli, given, error):
    project({"a.py": GUARD})
    refused = cli("review", "--record", "-", stdin=given)
    assert (refused.code, ANSWERS.exists()) == (2, False)
    assert error in refused.err


def test_a_damaged_file_is_not_overwritten(project, cli):
    project({"a.py": GUARD, ANSWERS: '{"version": 1, '})
    assert cli("review", "--record", "-", stdin=entries(("a.py", 2, "input"))).code == 2
    assert ANSWERS.read_text() == '{"version": 1, '


def test_isolated_needs_a_named_file(project, cli, verdicts):
    project({"a%3A:b.py": GUARD})
    given = entries(("a%3A:b.py", 2, "state"))
    assert "--answers" in cli("review", "--isolated", "--record", "-", stdin=given).err
    assert cli("review", "--isolated", "--answers", "x.json", "--record", "-", stdin=given).err == ""
    assert verdicts(".", "--isolated", "--answers", "x.json")["a%3A:b.py:2"]["kind"] == "state"


def test_each_project_keeps_its_own_answers(project, cli):
    files = {"pyproject.toml": "[tool.assertlint]", "a.py": GUARD}
    project({f"{folder}/{name}": text for folder in ("one", "two") for name, text in files.items()})
    cli("review", "--record", "-", stdin=entries(("one/a.py", 2, "input"), ("two/a.py", 2, "state")))
    kinds = [json.loads((folder / ANSWERS).read_text())["a.py::area::width>0"]["kind"] for folder in ("one", "two")]
    assert kinds == ["input", "state"]


def test_a_notebook_is_answered_by_cell(project, cli, undecided):
    cells = [{"cell_type": "code", "metadata": {}, "source": text} for text in (LONER, GUARD)]
    project({"n.ipynb": json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})})
    assert "give the `cell`" in cli("review", "--record", "-", stdin=entries(("n.ipynb", 2, "input"))).err
    first, second = sorted(cli("review", "--list").json, key=lambda item: item["cell"])
    assert [item["code"].strip() for item in (first, second)] == [LONER.strip(), GUARD.strip()]
    cli("review", "--record", "-", stdin=json.dumps([second]))
    assert [item["cell"] for item in cli("review", "--list", "--all").json] == [1]


def test_a_check_on_the_order_of_calls_is_not_taught_and_is_asked_about_last(project, cli, verdicts, undecided):
    link = """
        class Link:
            def __init__(self):
                self._socket = None

            def connect(self):
                self._socket = object()

            def send(self):
                assert self._socket is not None, "call connect() first"
    """
    project({"a.py": link, "b.py": LONER})
    assert [item["basis"] for item in cli("review", "--list").json] == ["inference"]
    assert [item["basis"] for item in cli("review", "--list", "--all").json] == ["inference", "order"]
    before = verdicts("a.py")
    cli("review", "--record", "-", stdin=entries(("b.py", 2, "input")))
    assert verdicts("a.py") == before

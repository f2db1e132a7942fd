"""What stored answers do to verdicts."""

import json

import pytest

CHECK = "def scale(size):\n    assert size > 0, 'size must be positive'{}\n"
HELPER = "def _scale(size):\n    assert size > 0\n"
FAILURE = "raise KeyError('size must be positive')"


@pytest.fixture
def explained(project, cli):
    """The verdict on the one assert of pkg/a.py, with these entries in the answers file."""

    def run(text, answers, **files):
        stored = json.dumps({**answers, "version": 3})
        project({"pyproject.toml": "", "pkg/__init__.py": "", "pkg/a.py": text, ".assertlint-answers.json": stored})
        project(files)
        return cli("explain", "--no-cache", "--output-format", "json", "pkg/a.py").json[0]

    return run


def by_model(scope, kind, chance, **fields):
    return {f"pkg/a.py::{scope}::size>0": {"kind": kind, "by": "model", "chance": chance, "reason": "so", **fields}}


@pytest.mark.parametrize(
    ("kind", "chance"), [("invariant", 0.5), ("invariant", 0.3), ("invariant", 0.9), ("input", 0.7)]
)
def test_a_hesitant_answer_decides_nothing_and_is_asked_about(explained, cli, kind, chance):
    for text, scope in (CHECK.format(""), "scale"), (HELPER, "_scale"):
        alone, answered = explained(text, {}), explained(text, by_model(scope, kind, chance))
        assert answered | {"evidence": answered["evidence"][1:]} == alone
        assert len(cli("review", "--list", "--no-cache").json) == 1


def test_a_sure_answer_decides(explained):
    verdict = explained(CHECK.format(""), by_model("scale", "invariant", 0.05))
    assert (verdict["kind"], verdict["basis"]) == ("invariant", "model")
    assert verdict["removed_by"].startswith("A model answered `invariant`")


@pytest.mark.parametrize(("score", "basis"), [(-1.5, "inference"), (2.0, "model"), (None, "model")])
def test_a_models_invariant_lapses_when_the_evidence_has_grown(explained, score, basis):
    fields = {} if score is None else {"score": score}
    assert explained(CHECK.format(""), by_model("scale", "invariant", 0.05, **fields))["basis"] == basis


@pytest.mark.parametrize(
    ("comment", "settings"),
    [("  # assertlint: input", ""), ("", '[[tool.assertlint.rules]]\npath = "pkg/*"\nkind = "input"\n')],
)
def test_a_stored_statement_is_used_where_a_comment_or_rule_gives_the_kind(explained, cli, comment, settings):
    answers = by_model("scale", "input", 0.5, failure=FAILURE)
    assert explained(CHECK.format(comment), answers, **{"pyproject.toml": settings})["basis"] != "inference"
    assert "raise KeyError(" in cli("check", "--no-cache", "--diff").out


@pytest.mark.parametrize(("path", "teaches"), [("pkg/b.py", True), ("pkg/tests.py", False), ("tests/b.py", False)])
def test_answers_about_files_that_are_left_out_teach_nothing(explained, cli, path, teaches):
    traits = {"score": 1.0, "evidence": "private-parameter range-check", "condition": "Gt size", "message": ""}
    answers = {f"{path}::_scale{number}::size>0": {"kind": "invariant", **traits} for number in range(5)}
    code = "def test_size():\n    assert 1 > 0\n" if path == "pkg/tests.py" else ""
    verdict = explained(HELPER, answers, **{path: code})
    assert any(piece["sentence"].startswith("Answers bear") for piece in verdict["evidence"]) is teaches
    assert bool(cli("review", "--list", "--no-cache").json) is not teaches

import json

import pytest

MODULE = """
    def area(width):
        assert (
            width > 0
        ), "width must be positive"


    def _halves(items):
        left, right = items[::2], items[1::2]
        assert len(left) + len(right) == len(items)
        return left, right
"""
GUARD = 'def area(width):\n    assert width > 0, "width must be positive"'


def test_every_assert_gets_a_verdict_and_its_reasons(project, cli):
    project({"a.py": MODULE, "pyproject.toml": '[tool.assertlint]\nruntime-module = "assertlint.runtime"'})
    explained = cli("explain", "a.py")
    reported, kept = explained.out.split("\n\n")
    assert explained.code == 0
    assert reported.startswith("a.py:2:5: input (")
    assert all(words in reported for words in ("suits ValueError", "why:", "ASL001", "+ throw_unless("))
    assert kept.startswith("a.py:9:5: invariant (")
    assert "why:" in kept
    assert "fix" not in kept


@pytest.mark.parametrize("target", ["a.py:2", "a.py:4", "a.py:2:5", "a.py:2:5:"])
def test_any_line_of_an_assert_chooses_it(project, cli, target):
    project({"a.py": MODULE})
    assert cli("explain", target).out == cli("explain", "a.py").out.split("\n\n")[0] + "\n"


@pytest.mark.parametrize(
    ("target", "error"),
    [
        ("a.py:8", "a.py: has no assert at line 8; the nearest is a.py:9"),
        ("a.py:two", "a.py: 'two' is not a line number"),
        ("empty.py:1", "empty.py: has no assert"),
        ("missing.py:1", "missing.py: cannot be read"),
        ("broken.py", "broken.py: syntax error at line 1"),
        (".:3", "is a folder"),
    ],
)
def test_a_bad_target_gets_one_line(project, cli, target, error):
    project({"a.py": MODULE, "empty.py": "", "broken.py": "assert (\n"})
    refused = cli("explain", target)
    assert (refused.code, refused.out, refused.err.count("\n")) == (2, "", 1)
    assert error in refused.err


@pytest.mark.parametrize(
    ("name", "comment", "flags", "reason"),
    [
        ("a.py", "  # noqa: ASL001", [], "a comment suppresses ASL001"),
        ("a.py", "", ["--ignore", "ASL001"], "ASL001 is not selected for this file"),
        ("a.py", "", ["--extend-exclude", "a.py"], "the file is excluded"),
        ("test_a.py", "", [], "test code is never reported"),
    ],
)
def test_it_says_why_check_is_silent(project, cli, name, comment, flags, reason):
    project({name: GUARD + comment})
    assert f"not reported: {reason}" in cli("explain", name, *flags).out


def test_a_notebook_is_addressed_by_cell(project, cli):
    cells = [{"cell_type": "code", "metadata": {}, "source": text} for text in ("assert 1 + 1 == 2", GUARD)]
    project({"n.ipynb": json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})})
    assert cli("explain", "n.ipynb:cell 2:2").out.startswith("n.ipynb:cell 2:2:5: input")


def test_control_characters_do_not_reach_the_terminal(project, cli):
    project({"a.py": GUARD.replace("positive", "\x1b[2Jpositive")})
    explained = cli("explain", "a.py").out
    assert "[2Jpositive" in explained
    assert "\x1b" not in explained


def test_an_invariant_in_an_excluded_file_is_not_blamed_on_the_exclusion(project, cli):
    project({"a.py": MODULE})
    reported, kept = cli("explain", "a.py", "--extend-exclude", "a.py").out.split("\n\n")
    assert "the file is excluded" in reported
    assert "excluded" not in kept


def test_json_has_every_assert_of_a_folder_but_not_of_its_tests(project, cli):
    project({"pkg/a.py": MODULE, "pkg/b.py": GUARD, "pkg/test_b.py": GUARD})
    items = cli("explain", "pkg", "pkg/b.py:2", "--output-format", "json").json
    assert [(item["filename"], item["location"], item["kind"]) for item in items] == [
        ("pkg/a.py", {"row": 2, "column": 5}, "input"),
        ("pkg/a.py", {"row": 9, "column": 5}, "invariant"),
        ("pkg/b.py", {"row": 2, "column": 5}, "input"),
    ]
    assert items[1]["probability"] < 0.5 < items[0]["probability"]
    assert all(item["evidence"][0]["sentence"] and item["confidence"] for item in items)


def test_concise_gives_a_line_an_assert(project, cli):
    project({"a.py": MODULE})
    first, second = cli("explain", ".", "--output-format", "concise").out.splitlines()
    assert first.startswith("a.py:2:5: input (")
    assert first.endswith(") width > 0")
    assert second.startswith("a.py:9:5: invariant (")


@pytest.mark.parametrize("form", ["full", "json"])
def test_the_cache_and_workers_change_nothing(project, cli, form):
    project({"a.py": MODULE, "b.py": GUARD + "  # noqa: ASL001"})
    runs = [cli("explain", ".", "--output-format", form, *flags) for flags in (["-n"], ["-j2"], [])]
    assert runs[0] == runs[1] == runs[2]


def test_a_broken_file_does_not_hide_the_others(project, cli):
    project({"a.py": MODULE, "broken.py": "assert (\n"})
    explained = cli("explain", ".", "--output-format", "json")
    assert (explained.code, len(explained.json)) == (2, 2)
    assert "broken.py: syntax error" in explained.err

"""`convert --ask`: one run asks, converts and verifies."""

import json
import sys
from pathlib import Path

import pytest

from tests.convert.scores import FINDING, fix_scores

MODEL = f"'{sys.executable}' -S '{Path(__file__).parents[1] / 'review/model.py'}'"
SHAPES = """
    class ShapeError(Exception):
        pass


    def scale(factor):
        if factor < 0:
            raise ShapeError("factor is negative")


    def area(side):
        assert side > 0
"""
ANSWER = 'input 95 callers give it\nraise ShapeError(f"no square has a side of {side}")'


@pytest.fixture
def ask(project, cli, monkeypatch):
    """Gives the result, and the text of the module."""
    fix_scores(monkeypatch, lambda _: FINDING - 1.5)
    project({"pyproject.toml": "", "pkg/__init__.py": "", "pkg/a.py": SHAPES})

    def run(*flags, area=ANSWER):
        project({"plan.json": json.dumps({"area": area, "others": "input 90 why not"})})
        return cli("convert", "-n", "--ask", MODEL, *flags), Path("pkg/a.py").read_text()

    return run


def prompts():
    return "".join(path.read_text() for path in Path().glob("*.prompt"))


def test_it_asks_converts_in_the_projects_style_and_verifies(ask):
    result, code = ask("--verify", f"'{sys.executable}' -c 'import pkg.a'")
    assert 'raise ShapeError(f"no square has a side of {side}")' in code
    assert "passes with this change: " in result.out
    assert 'set `style = "project"`' in result.out


def test_with_no_style_set_a_later_fix_writes_the_same(ask, project, cli):
    _, converted = ask()
    assert "no square has a side of" in converted
    project({"pkg/a.py": SHAPES})
    assert cli("check", "--fix").code == 0
    assert Path("pkg/a.py").read_text() == converted
    assert not Path("pkg/_checks.py").exists()


@pytest.mark.parametrize("flags", [["--style", "raise"], ["--config", "style = 'raise'"]])
def test_another_style_takes_only_the_message(ask, flags):
    assert 'raise ValueError(f"no square has a side of {side}")' in ask(*flags)[1]


def test_with_diff_standard_output_is_the_patch_and_the_real_run_asks_nothing(ask):
    result, code = ask("--diff")
    assert (result.out.startswith("--- a/pkg/a.py\n"), "assert side" in code) == (True, True)
    assert all(line[0] in " +-@" for line in result.out.splitlines())
    asked = prompts()
    assert ("no square" in ask()[1], prompts()) == (True, asked)


def test_only_the_named_paths_are_asked_about(ask, project):
    project({"pkg/b.py": "def other(n):\n    assert n > 7\n"})
    assert "no square" in ask("pkg/a.py")[1]
    assert "n > 7" not in prompts() and "assert" in Path("pkg/b.py").read_text()


def test_failing_tests_cost_no_prompt(ask):
    assert (ask("--verify", "false")[0].code, prompts()) == (2, "")


def test_a_model_that_fails_converts_nothing(ask):
    result, code = ask("--ask", "exit 1")
    assert (result.code, "assert side" in code) == (2, True)


def test_an_assert_that_the_model_hesitates_on_is_left_for_review(ask):
    result, code = ask(area="input 55 hard to say")
    assert "assert side" in code
    assert "`assertlint review`, as they may guard input:\n- `pkg/a.py:11` `side > 0`" in result.out


def test_a_refused_statement_is_reported_and_replaced(ask):
    result, code = ask(area='input 95 callers give it\nraise ShapeError(open("secrets").read())')
    assert ("secrets" in code, "assert side" in code) == (False, False)
    assert "whose statement was refused:\n- `pkg/a.py::area`: " in result.out

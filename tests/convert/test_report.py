"""What `convert` says, and in which order."""

import json
import re
from pathlib import Path

import pytest

from tests.convert.scores import DOUBTFUL, fix_scores

CHECK = "def grow(n):\n    assert n > 0, 'n must be positive'  # assertlint: input\n    return n\n"
CAUGHT = CHECK + "\n\ndef safely(n):\n    try:\n        return grow(n)\n    except ValueError:\n        return 0\n"
HANDLER = "def other(f):\n    try:\n        f()\n    except AssertionError:\n        pass\n"


@pytest.fixture
def package(project):
    return lambda **modules: project(
        {"pyproject.toml": "", "pkg/__init__.py": ""} | {f"pkg/{name}.py": text for name, text in modules.items()}
    )


@pytest.mark.parametrize("flags", [[], ["--diff"]])
def test_a_handler_is_named_by_its_line_in_the_file_on_disk(package, cli, flags):
    root = package(a=CAUGHT)
    cli("convert", "-n", "--summary", "report.md", *flags)
    row = re.search(r"- `pkg/a.py::grow`: at `pkg/a.py:(\d+)`, `except ValueError`", Path("report.md").read_text())[1]
    assert (root / "pkg/a.py").read_text().splitlines()[int(row) - 1] == "    except ValueError:"


def test_an_assert_that_steers_a_handler_is_listed_as_keeping_its_class(package, cli):
    check = "def _grow():\n    n = _size()\n    assert n is not None\n    return n\n"
    package(
        a=check + "def _safely():\n    try:\n        return _grow()\n    except AssertionError:\n        return 0\n"
    )
    assert "under `-O` too:\n- `pkg/a.py::_grow`: " in cli("convert", "-n", "--summary", "report.md").out
    assert "`-O` too:\n- `pkg/a.py::_grow`: " in Path("report.md").read_text()


def test_unsafe_fixes_change_the_class_despite_a_handler(package, cli):
    root = package(a=CAUGHT)
    assert "still raises" not in cli("convert", "-n", "--unsafe-fixes", "--style", "raise").out
    assert "raise ValueError('n must be positive')" in (root / "pkg/a.py").read_text()


def test_a_list_that_is_cut_short_says_so(package, cli, monkeypatch):
    fix_scores(monkeypatch, lambda _: DOUBTFUL)
    package(a="".join(f"def f{n}(n):\n    assert n != {n}\n" for n in range(5)))
    assert "--summary" not in cli("convert", "-n").out
    package(b="def f(n):\n    assert n != 9\n")
    said = cli("convert", "-n", "--summary", "report.md").out
    assert "may guard input (5 of 6):" in said
    assert said.endswith("`--summary FILE` writes this report in full.\n")
    assert (said.count("!="), Path("report.md").read_text().count("!=")) == (5, 6)


def test_many_long_lists_fit_one_screen(package, project, cli, monkeypatch):
    fix_scores(monkeypatch, lambda _: DOUBTFUL)
    module = CHECK + HANDLER + "def doubtful(n):\n    assert n\n"
    module += "def stuck(n):\n    if __debug__:\n        assert n  # assertlint: input\n"
    package(**{f"m{n}": module for n in range(20)})
    project({"setup.cfg": "[flake8]\nmax-complexity = 1\n"})
    said = cli("convert", "-n", "--style", "raise").out
    assert (said.count(" of 20):"), said.count("\n") <= 24) == (3, True)
    assert max(map(len, said.splitlines()[1:])) <= 100


@pytest.mark.parametrize("flags", [[], ["--diff"]])
def test_a_condition_that_is_only_false_is_shown_with_its_message(package, cli, monkeypatch, flags):
    fix_scores(monkeypatch, lambda _: DOUBTFUL)
    package(a=CHECK + "def pick(kind):\n    if kind:\n        assert False, (\n            'no such kind')  # sic\n")
    result = cli("convert", "-n", *flags)
    assert re.search(r"`False, \( ?'no such kind'\)`\n", result.out + result.err)


@pytest.mark.parametrize(("style", "is_listed"), [("raise", True), ("throw-unless", False)])
def test_the_handlers_are_listed_when_classes_change(package, cli, style, is_listed):
    root = package(a=CHECK + HANDLER)
    rows = re.findall(r"no longer catch the new classes:\n- `pkg/a.py:(\d+)`", cli("convert", "--style", style).out)
    lines = (root / "pkg/a.py").read_text().splitlines()
    assert [lines[int(row) - 1] for row in rows] == (["    except AssertionError:"] if is_listed else [])


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("pyproject.toml", "[tool.ruff.lint]\nselect = [\n  'E',\n  'C90',\n]\n", "14, and `max-complexity` is 10"),
        ("ruff.toml", "[lint]\nextend-select = ['PL']\n", "14, and `max-branches` is 12"),
        (".flake8", "[flake8]\nmax_complexity = 13\n", "14, and `max-complexity` is 13"),
        (".flake8", "[flake8]\nmax-complexity = 14\n", None),
        ("ruff.toml", "[lint]\nselect = ['ALL']\nignore = ['C901', 'PLR']\n", None),
        ("ruff.toml", "[lint]\nselect = ['E']  # max-complexity = 1\n", None),
    ],
)
def test_a_function_that_grew_beyond_the_linters_limit_is_named(package, project, cli, name, text, said):
    checks = "".join(f"        assert n != {n}  # assertlint: input\n" for n in range(13))
    excused = "    def excused(self, n):  # noqa\n" + "        if n: pass\n" * 20 + checks
    package(a=CHECK + "class Big:\n    def grow(self, n):\n" + checks + excused)
    project({name: text})
    named = re.findall(r"- `pkg/a.py::([\w.]+)`: (.*)", cli("convert", "-n", "--style", "raise").out)
    assert named == ([("grow", f"about {said}")] if said else [])


@pytest.mark.parametrize(("setting", "is_named"), [("", True), ("[tool.assertlint]\nstyle = 'raise'\n", False)])
def test_the_line_that_saves_the_style_is_named_unless_it_is_there(package, project, cli, setting, is_named):
    package(a=CHECK)
    root = project({"pyproject.toml": setting})
    said = cli("convert", "-n", "--style", "raise").out
    assert ('set `style = "raise"` under `[tool.assertlint]` in `pyproject.toml`' in said) == is_named
    assert (root / "pyproject.toml").read_text() == setting


def test_a_finding_that_a_model_dropped_is_counted_and_only_the_summary_has_its_reason(package, cli, monkeypatch):
    fix_scores(monkeypatch, lambda _: 1.5)
    package(a="def f(n):\n    assert n > 0\n")
    cli("review", "--record", "-", stdin=json.dumps([{"filename": "pkg/a.py", "row": 2, "kind": "invariant"}]))
    answers = Path(".assertlint-answers.json")
    (key,) = json.loads(answers.read_text()).keys() - {"version"}
    answer = {"kind": "invariant", "by": "model", "chance": 0.1, "reason": "<b>only we</b> call it"}
    answers.write_text(json.dumps({"version": 2, key: answer}))
    said = cli("convert", "-n", "--summary", "report.md").out
    assert ("The model dropped 1 finding." in said, "review" in said, cli("review", "--list").json) == (True, False, [])
    assert "with its reasons:\n- `pkg/a.py:2`: `<b>only we</b> call it`\n" in Path("report.md").read_text()


def test_the_diff_has_the_projects_own_hunks_before_the_runtime(package, cli):
    package(z=CHECK)
    assert re.findall(r"\+\+\+ b/(.*)", cli("convert", "-n", "--diff").out) == ["pkg/z.py", "pkg/_checks.py"]


def test_an_assert_that_was_answered_to_check_the_order_of_calls_is_counted(package, cli):
    package(a="class Door:\n    def enter(self):\n        assert self.is_open\n")
    cli("review", "--record", "-", stdin='[{"filename": "pkg/a.py", "row": 3, "kind": "state"}]')
    assert "1 assert checks the order of calls. `--extend-select ASL002` converts" in cli("convert", "-n").out
    assert "order of calls" not in cli("convert", "-n", "--extend-select", "ASL002").out

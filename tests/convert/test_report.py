"""What `convert` says, and in which order."""

import json
import re
from pathlib import Path

import pytest

from assertlint.classify.scoring import Scored
from assertlint.fix.plan import planner
from assertlint.fix.plan.handlers import Handlers

CHECK = "def grow(n):\n    assert n > 0, 'n must be positive'  # assertlint: input\n    return n\n"
CAUGHT = CHECK + "\n\ndef safely(n):\n    try:\n        return grow(n)\n    except ValueError:\n        return 0\n"


@pytest.fixture
def package(project):
    return lambda **modules: project(
        {"pyproject.toml": "", "pkg/__init__.py": ""} | {f"pkg/{name}.py": text for name, text in modules.items()}
    )


def test_outside_data_and_permissions_come_first_and_then_arguments(package, cli, monkeypatch):
    monkeypatch.setattr(Scored, "score", -0.4)
    package(
        a="def _tidy():\n    total = sum(_table())\n    assert total % 2\n",
        b="def scale(factor):\n    assert factor > 0\n",
        c="def _ship():\n    invoice = _latest()\n    assert invoice.is_paid\n",
        d="import os\n\ndef _mode():\n    assert os.environ['MODE'] != 'x'\n",
    )
    listed = cli("convert", "-n").out.partition("though they may guard input")[2]
    assert re.findall(r"pkg/(\w)\.py", listed) == ["c", "d", "b", "a"]


@pytest.mark.parametrize("flags", [[], ["--diff"]])
def test_a_handler_is_named_by_its_line_in_the_file_on_disk(package, cli, flags):
    root = package(a=CAUGHT)
    result = cli("convert", "-n", *flags)
    row = re.search(r"- `pkg/a.py::grow`: at `pkg/a.py:(\d+)`, `except ValueError`", result.out + result.err)[1]
    assert (root / "pkg/a.py").read_text().splitlines()[int(row) - 1] == "    except ValueError:"


def test_an_assert_that_steers_a_handler_is_listed_as_keeping_its_class(package, cli):
    check = "def _grow():\n    n = _size()\n    assert n is not None\n    return n\n"
    package(
        a=check + "def _safely():\n    try:\n        return _grow()\n    except AssertionError:\n        return 0\n"
    )
    assert "`-O` too:\n- `pkg/a.py::_grow`: it only has to outlast `-O`" in cli("convert", "-n").out


def test_code_that_is_named_like_tests_is_pointed_out(package, cli):
    package(**dict.fromkeys(["testsuite/a", "testsuite/b", "plugin/test", "latest", "testing"], CHECK))
    said = cli("convert", "-n", "--style", "raise").out
    assert said.partition("`test-paths`):\n")[2].splitlines() == ["- `pkg/plugin/test.py`", "- `pkg/testsuite`"]


def test_unsafe_fixes_change_the_class_despite_a_handler(package, cli):
    root = package(a=CAUGHT)
    assert "Still raising" not in cli("convert", "-n", "--unsafe-fixes", "--style", "raise").out
    assert "raise ValueError('n must be positive')" in (root / "pkg/a.py").read_text()


def test_a_form_that_differs_is_explained(package, cli):
    package(a="def f(keys):\n    for key in keys:\n        assert key, f'bad {key}'  # assertlint: input\n")
    assert "their neighbours:\n- `pkg/a.py::f`: it becomes a plain `raise`: " in cli("convert", "-n").out


def test_a_list_that_is_cut_short_says_so(package, cli, monkeypatch):
    monkeypatch.setattr(Scored, "score", -0.4)
    package(a="".join(f"def f{n}(n):\n    assert n != {n}\n" for n in range(6)))
    assert "cut short" not in cli("convert", "-n").out
    package(b="def f(n):\n    assert n != 9\n")
    said = cli("convert", "-n", "--summary", "report.md").out
    assert "- and 2 more\n\nLong lists are cut short" in said
    assert (said.count("!="), Path("report.md").read_text().count("!=")) == (5, 7)


def test_a_finding_that_an_answer_removed_is_listed_once_with_its_reason(package, cli, monkeypatch):
    monkeypatch.setattr(Scored, "score", 1.5)
    package(a="def f(n):\n    assert n > 0\n")
    cli("review", "--record", "-", stdin=json.dumps([{"filename": "pkg/a.py", "row": 2, "kind": "invariant"}]))
    answers = Path(".assertlint-answers.json")
    (key,) = json.loads(answers.read_text()).keys() - {"version"}
    answer = {"kind": "invariant", "by": "model", "chance": 0.3, "reason": "<b>only we</b> call it"}
    answers.write_text(json.dumps({"version": 2, key: answer}))
    said = cli("convert", "-n").out
    assert re.search(r"took their finding away:\n- `pkg/a.py:2` `n > 0`: `+[^`]*.*<b>only we</b> call it.*`\n", said)
    assert said.count("pkg/a.py") == 1


def test_the_diff_has_the_projects_own_hunks_before_the_runtime(package, cli):
    package(z=CHECK)
    assert re.findall(r"\+\+\+ b/(.*)", cli("convert", "-n", "--diff").out) == ["pkg/z.py", "pkg/_checks.py"]


@pytest.mark.parametrize("flags", [["--output-format", "concise"], ["--output-format", "gitlab"], ["--statistics"]])
def test_check_does_not_search_for_handlers_that_it_does_not_show(package, cli, monkeypatch, flags):
    package(a=CAUGHT, b="from elsewhere import jit\n\n@jit\n" + CHECK)
    summary = cli("check", "-n").out.splitlines()[-3:]
    monkeypatch.setattr(planner, "handlers_in_the_way", None)
    result = cli("check", "-n", *flags)
    assert (result.code, (result.out + result.err).splitlines()[-3:]) == (1, summary)
    assert summary[1:] == [
        "1 can be fixed with --fix.",
        "1 can be fixed with --fix --unsafe-fixes, which may change behaviour.",
    ]


def test_the_searches_that_gave_up_are_counted(package, cli, monkeypatch):
    package(a=CHECK, b=CHECK)
    assert "gave up" not in cli("convert", "-n", "--diff").err
    monkeypatch.setattr(planner, "handlers_in_the_way", lambda *_, **__: Handlers(complete=False))
    said = cli("convert", "-n").out
    assert "gave up for 2 checks, as some callers cannot be followed." in said
    assert "searched for handlers:\n- `pkg/a.py::grow`\n- `pkg/b.py::grow`\n" in said


def test_an_assert_that_was_answered_to_check_the_order_of_calls_is_listed(package, cli):
    package(a="class Door:\n    def enter(self):\n        assert self.is_open\n")
    cli("review", "--record", "-", stdin='[{"filename": "pkg/a.py", "row": 3, "kind": "state"}]')
    assert "ASL002` converts them):\n- `pkg/a.py:3` `self.is_open`" in cli("convert", "-n").out
    assert "converts them" not in cli("convert", "-n", "--extend-select", "ASL002").out

"""The change can be worked out again for any set of choices, and only what differs is analysed."""

import os
from pathlib import Path

import pytest

from assertlint.classify.weights import WEIGHTS
from assertlint.convert.converter import Converter
from assertlint.convert.outdated import ASSERTION, WIDENED
from assertlint.engine import schedule
from assertlint.engine.run import Options
from assertlint.findings import Place
from assertlint.fix.records import Choice
from assertlint.settings.load import Resolver
from assertlint.sources.discovery import discover

CODE = """
    def grow(n, m):
        assert n > 0, 'n must be positive'  # assertlint: input
        assert m > 0, 'm must be positive'  # assertlint: input
        assert n != m  # assertlint: invariant
"""
TEST = "import pytest\n\nfrom pkg.a import grow\n\nwith pytest.raises(AssertionError):\n    grow(0, 1)\n"


@pytest.fixture
def converter(project):
    def make(code=CODE, held_back=(), **settings):
        project(
            {"pyproject.toml": "", "pkg/__init__.py": "", "pkg/a.py": code, "pkg/b.py": CODE, "tests/test_a.py": TEST}
        )
        resolver = Resolver({"converts": True, **settings})
        options = Options(fixes="safe", cache_folder=os.path.abspath(".assertlint_cache"), workers=1)
        return Converter(discover(["."], resolver, force_exclude=False), resolver, options, {}, held_back)

    return make


def at(row, name="a"):
    return Place(os.path.abspath(f"pkg/{name}.py"), row, 5)


def texts(files):
    return {os.path.basename(file.path): file.new.decode() for file in files}


@pytest.mark.parametrize("style", ["throw-unless", "raise"])
def test_the_usual_choices_give_the_usual_change(converter, style):
    usual = converter(style=style).usual
    again = converter(style=style)
    choices = dict.fromkeys(usual.fixed, Choice())
    assert again.files_for(choices) == usual.files
    assert again.whole_for(choices) == usual


def test_exactly_the_chosen_asserts_are_converted_whatever_their_verdicts(converter, cli):
    whole = converter().whole_for({at(3): Choice("no-import", "say {more}"), at(4): Choice("assertion-error")})
    assert "b.py" not in texts(whole.files)
    assert [
        line.strip() for line in texts(whole.files)["a.py"].splitlines() if "assert n" in line or "raise" in line
    ] == [
        "assert n > 0, 'n must be positive'  # assertlint: input",
        "raise ValueError('say {more}')",
        "raise AssertionError('n must not equal m')",
    ]
    assert [conversion.place for conversion in whole.conversions] == [at(3), at(4)]
    assert cli("check") == cli("check", "-n")


def test_a_file_is_analysed_again_only_for_new_choices(converter, monkeypatch):
    made = converter()
    choices = dict.fromkeys(made.usual.fixed, Choice())
    analysed, analyse = [], schedule.analyse
    monkeypatch.setattr(schedule, "analyse", lambda job, *rest: analysed.append(job.path) or analyse(job, *rest))
    for _ in range(2):
        made.files_for(choices)
        made.files_for(choices | {at(2, "b"): Choice("no-import")})
    assert analysed == [at(2, "b").path]


def test_the_project_is_analysed_once_and_then_only_what_has_changed(converter, project, monkeypatch):
    project({"pkg/c.py": "def same(n):\n    assert n == n + 0  # assertlint: invariant\n"})
    analysed, analyse = [], schedule.analyse
    monkeypatch.setattr(schedule, "analyse", lambda job, *rest: analysed.append(job.path) or analyse(job, *rest))
    assert len(converter().usual.conversions) == 4
    assert sorted(map(os.path.basename, analysed)) == ["a.py", "a.py", "b.py", "b.py", "c.py"]


def test_asserts_that_are_held_back_stay(converter):
    whole = converter(style="raise", held_back={at(3)}).usual
    assert [conversion.place for conversion in whole.conversions] == [at(2), at(2, "b"), at(3, "b")]
    assert whole.verdicts_after[0].place == at(4)  # the check above it now takes two lines


@pytest.mark.parametrize("style", ["throw-unless", "raise"])
def test_a_version_on_trial_is_not_taken_for_the_original(converter, style):
    choices = {at(2): Choice(), at(3, "b"): Choice()}
    expected = converter(style=style).files_for(choices)
    made = converter(style=style)
    for file in made.usual.files:
        if file.old:
            Path(file.path).write_bytes(file.new)
    assert made.files_for(choices) == expected


@pytest.mark.parametrize(
    ("wanted", "written"), [("ValueError", "ValueError"), (WIDENED, "(AssertionError, ValueError)"), (ASSERTION, None)]
)
def test_a_test_can_be_made_exact_widened_or_left(converter, wanted, written):
    made = converter(style="raise")
    (update,) = made.usual.updates
    assert update.candidates == ("ValueError", ASSERTION)
    files = made.files_for(dict.fromkeys(made.usual.fixed, Choice()), {update.test.place: wanted})
    assert texts(files).get("test_a.py") == (written and TEST.replace(ASSERTION, written))


def test_an_assert_that_a_new_check_makes_a_finding_is_converted_too(converter, monkeypatch):
    monkeypatch.setitem(WEIGHTS, "beside-input-check", WEIGHTS["beside-input-check"]._replace(value=20))
    code = "def _other(n, m):\n    assert n, KeyError(n)  # assertlint: invariant\n    assert m > 0\n"
    assert at(3) not in converter(code, select=("ASL001",)).usual.fixed
    assert {at(2), at(3)} <= converter(code, select=("ASL001", "ASL006")).usual.fixed

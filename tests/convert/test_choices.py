"""The change can be worked out again for any set of choices, and only what differs is analysed."""

import os

import pytest

from assertlint.classify.scoring import Scored
from assertlint.convert.converter import Converter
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
    def make(code=CODE, **settings):
        project(
            {"pyproject.toml": "", "pkg/__init__.py": "", "pkg/a.py": code, "pkg/b.py": CODE, "tests/test_a.py": TEST}
        )
        resolver = Resolver({"converts": True, **settings})
        options = Options(fixes="safe", cache_folder=os.path.abspath(".assertlint_cache"), workers=1)
        return Converter(discover(["."], resolver, force_exclude=False), resolver, options, {})

    return make


def at(row, name="a"):
    return Place(os.path.abspath(f"pkg/{name}.py"), row, 5)


def texts(files):
    return {os.path.basename(each.path): each.new.decode() for each in files}


@pytest.mark.parametrize("style", ["throw-unless", "raise"])
def test_the_usual_choices_give_the_usual_change(converter, style):
    usual = converter(style=style).usual
    again = converter(style=style)
    choices = dict.fromkeys(usual.needs_import, Choice())
    assert again.files_for(choices) == usual.files
    assert again.whole_for(choices) == usual


def test_exactly_the_chosen_asserts_are_converted_whatever_their_verdicts(converter, cli):
    whole = converter().whole_for({at(3): Choice("no-import", "say {more}"), at(4): Choice("assertion-error")})
    assert texts(whole.files).keys() == {"a.py"}
    assert [
        line.strip() for line in texts(whole.files)["a.py"].splitlines() if "assert n" in line or "raise" in line
    ] == [
        "assert n > 0, 'n must be positive'  # assertlint: input",
        "raise ValueError('say {more}')",
        "raise AssertionError('n must not equal m')",
    ]
    assert [each.place for each in whole.conversions] == [at(3), at(4)]
    assert cli("check") == cli("check", "-n")


def test_a_file_is_analysed_again_only_for_new_choices(converter, monkeypatch):
    made = converter()
    choices = dict.fromkeys(made.usual.needs_import, Choice())
    analysed, analyse = [], schedule.analyse
    monkeypatch.setattr(schedule, "analyse", lambda job, *rest: analysed.append(job.path) or analyse(job, *rest))
    for _ in range(2):
        made.files_for(choices)
        made.files_for(choices | {at(2, "b"): Choice("no-import")})
    assert analysed == [at(2, "b").path]


def test_an_assert_that_a_later_pass_converts_keeps_its_first_place(converter, monkeypatch):
    is_beside = property(lambda self: 5 if any(cue.name == "beside-input-check" for cue in self.cues) else -5)
    monkeypatch.setattr(Scored, "score", is_beside)
    made = converter(
        "def other(n, m):\n    assert n, KeyError(n)  # assertlint: invariant\n    assert m > 0\n",
        select=("ASL001", "ASL006"),
    )
    assert [change.fixed for change in made.usual.changes] == [1, 2, 1]
    assert {each.place for each in made.usual.conversions} == {at(2), at(3), at(2, "b"), at(3, "b")}
    assert "assert n, KeyError(n)" in (alone := texts(made.files_for({at(3): Choice()}))["a.py"])
    assert "assert m" not in alone

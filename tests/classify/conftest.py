import pytest

from assertlint.classify.judge import Verdicts
from assertlint.settings.model import Settings


@pytest.fixture
def verdicts(module, tmp_path):
    """The verdicts on the asserts of pkg/a.py by their rows. `others` are further modules of the package."""

    def judge(text, others=None, **settings):
        judged = Verdicts(module(text, **(others or {})), Settings(str(tmp_path), **settings))
        return {site.node.lineno: judged.verdict(site) for site in judged.sites}

    return judge


@pytest.fixture
def last(verdicts):
    """The verdict on the last assert."""
    return lambda *arguments, **settings: [*verdicts(*arguments, **settings).values()][-1]


@pytest.fixture
def evidence(last):
    """The names of the evidence for the last assert."""
    return lambda *arguments, **settings: {piece.name for piece in last(*arguments, **settings).evidence}

import pytest

from assertlint.classify import judge, scoring


@pytest.fixture
def verdicts(cli):
    """Each assert's JSON, by `file:row`."""

    def run(*arguments):
        done = cli("explain", *(arguments or ["."]), "--output-format", "json")
        assert done.code == 0, done.err
        return {f"{item['filename']}:{item['location']['row']}": item for item in done.json}

    return run


@pytest.fixture
def scores(monkeypatch):
    """`scores(function)` has a function of the assert's scope name give its score, whatever the weights are."""

    def fix(score_for):
        def assess(case):
            return scoring.assess(case)._replace(score=score_for(case.site.scope.name.rstrip("0123456789")))

        monkeypatch.setattr(judge, "assess", assess)

    return fix


@pytest.fixture
def undecided(scores):
    """Leaves inference leaning slightly to input on all but proved asserts."""
    scores(lambda _: 0.3)


@pytest.fixture
def scored_by_name(scores, monkeypatch):
    """The name of an assert's function gives its score, and its neighbours do not count."""
    scores(lambda name: {"sure_input": 6.0, "sure_invariant": -6.0, "quiet": -1.0}.get(name, 1.0))
    monkeypatch.setattr(judge, "company", lambda standings: [[] for _ in standings])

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
def undecided(monkeypatch):
    """Leaves inference leaning slightly to input on all but proved asserts, whatever the weights are fitted to."""
    monkeypatch.setattr(scoring.Scored, "score", 0.3)


@pytest.fixture
def scored_by_name(monkeypatch):
    """The name of an assert's function gives its score, whatever the weights are fitted to."""
    scores = {"sure_input": 6.0, "sure_invariant": -6.0, "quiet": -1.0}

    def scored(site, boundary, remarks):
        found = scoring.scored(site, boundary, remarks)
        score = scores.get(site.scope.name.rstrip("0123456789"), 1.0)
        fixed = type("Fixed", (scoring.Scored,), {"score": score, "beside": lambda self, *_: self})
        return fixed(*found)

    monkeypatch.setattr(judge, "scored", scored)

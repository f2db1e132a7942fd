import pytest

from assertlint.classify import scoring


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

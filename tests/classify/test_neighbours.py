"""Asserts are evidence for each other, and a fix changes none of it."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assertlint.classify.neighbours import company
from assertlint.classify.scoring import score_of
from assertlint.classify.weights import THRESHOLDS
from assertlint.findings import Standing

INPUT, DOUBTFUL, INVARIANT = 4.0, 0.0, -4.0


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (Standing(1, INPUT, False), {"beside-input-check"}),
        (Standing(1, INVARIANT, False), {"among-invariants"}),
        (Standing(9, INVARIANT, False), {"among-invariants"}),
        (Standing(9, INPUT, False), set()),
    ],
)
def test_what_a_neighbour_says(other, expected):
    assert {cue.name for cue in company([Standing(1, DOUBTFUL, False), other])[0]} == expected


@pytest.mark.parametrize("score", [INPUT, DOUBTFUL, INVARIANT])
def test_an_assert_is_no_evidence_for_itself(score):
    assert company([Standing(1, score, False)]) == [[]]


@pytest.mark.parametrize(
    "converted",
    [
        "throw_unless(y > 0, 'y must be positive')",
        "if not y > 0:\n        raise ValueError('y must be positive')",
        "if not y > 0:\n        msg = f'y must be positive, not {y}'\n        raise SizeError(msg)",
        "if not y > 0:\n        parser.error('y must be positive')",
        "if not y > 0:\n        abort(400, description=TOO_SMALL)",
        "if not y > 0:\n        return Failure(ValueError('y must be positive'))",
    ],
)
@pytest.mark.parametrize("other", ["x", "y > 0", "z.size == 3"])
def test_a_converted_check_counts_as_its_assert_did(last, converted, other):
    template = "def f(x, y):\n    z = g()\n    {}\n    assert " + other + "\n"
    before, after = last(template.format("assert y > 0, 'y must be positive'")), last(template.format(converted))
    assert (after.kind, after.confidence) == (before.kind, before.confidence)
    assert after.probability == pytest.approx(before.probability, abs=0.001)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(1, 3), st.floats(-3, 3) | st.just(-math.inf)), max_size=8))
def test_fixing_a_reported_assert_changes_no_other_score(drawn):
    standings = [Standing(scope, score, False) for scope, score in drawn]
    before = company(standings)
    for index, fixed in enumerate(standings):
        if fixed.score + score_of(before[index]) >= THRESHOLDS["low"]:
            others = standings[:index] + standings[index + 1 :]
            left = [other._replace(has_firm_check=other.scope_row == fixed.scope_row) for other in others]
            assert company(left) == before[:index] + before[index + 1 :]

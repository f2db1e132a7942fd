"""Asserts are evidence for each other, and a fix changes none of it."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assertlint.classify.neighbours import has_firm_check
from assertlint.classify.scoring import THRESHOLDS, in_company, weight_of
from assertlint.findings import Standing

INPUT, DOUBTFUL, INVARIANT = 4.0, 0.0, -4.0


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (Standing(1, INPUT, False), {"beside-input-check"}),
        (Standing(1, INVARIANT, False), {"beside-invariants"}),
        (Standing(9, INVARIANT, False), {"among-invariants"}),
        (Standing(9, INPUT, False), set()),
    ],
)
def test_what_a_neighbour_says(other, expected):
    assert in_company([Standing(1, DOUBTFUL, False), other])[0].keys() == expected


@pytest.mark.parametrize("score", [INPUT, DOUBTFUL, INVARIANT])
def test_an_assert_is_no_evidence_for_itself(score):
    assert in_company([Standing(1, score, False)]) == [{}]


@pytest.mark.parametrize(
    ("statement", "expected"),
    [("throw_unless(y)", True), ("if not y: raise ValueError(y)", True), ("print(y)", False)],
)
def test_a_converted_check_is_a_neighbour(site, statement, expected):
    assert has_firm_check(site(f"def f(x, y):\n    {statement}\n    assert x\n").scope) is expected


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(1, 3), st.floats(-3, 3) | st.just(-math.inf)), max_size=8))
def test_fixing_a_reported_assert_changes_no_other_score(drawn):
    standings = [Standing(scope, score, False) for scope, score in drawn]
    before = in_company(standings)
    for index, fixed in enumerate(standings):
        if fixed.score + weight_of(before[index]) >= THRESHOLDS["low"]:
            others = standings[:index] + standings[index + 1 :]
            left = [each._replace(has_firm_check=each.scope_row == fixed.scope_row) for each in others]
            assert in_company(left) == before[:index] + before[index + 1 :]

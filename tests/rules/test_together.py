"""What holds when several rules name one assert."""

from itertools import combinations

import pytest

from assertlint.api import fix_source
from assertlint.codes import CODES

CROWDED = """\
def load(stream, size, state):
    try:
        assert stream.read(2) == b"P6", "not an image"  # assertlint: input
    except AssertionError:
        return None
    assert size > 0, OverflowError("size must be positive")  # assertlint: input
    assert (size < 9, "too large")  # assertlint: input
    assert state.pop()  # assertlint: invariant  # noqa: ASL003, ASL005
    if not size % 2:
        raise ValueError("size must be odd")
    return stream.read(size)
"""


def test_each_rule_names_its_own(findings):
    assert [(finding.start.row, finding.code) for finding in findings(CROWDED, "ALL")] == [
        (3, "ASL001"),
        (3, "ASL003"),
        (3, "ASL004"),
        (6, "ASL001"),
        (6, "ASL006"),
        (7, "ASL001"),
        (7, "ASL005"),
        (8, "ASL008"),
        (9, "ASL007"),
    ]


def test_findings_and_their_fixes_do_not_depend_on_the_selection(findings):
    everything = findings(CROWDED, "ALL")
    for codes in [*combinations(CODES, 1), *combinations(CODES, 2)]:
        assert findings(CROWDED, *codes) == [finding for finding in everything if finding.code in codes]


@pytest.mark.parametrize("codes", [["ASL001"], ["ASL001", "ASL003", "ASL004", "ASL005", "ASL006"]])
def test_an_assert_gets_one_fix(project, codes):
    project({})
    fixed = fix_source(CROWDED, settings={"select": codes})
    assert fixed.count("stream.read(2)") == fixed.count("throw_unless(") == 1
    assert fixed.count('raise OverflowError("size must be positive")') == 1
    assert 'assert (size < 9, "too large")' in fixed


def test_a_suppression_does_not_let_another_rule_rewrite_a_check_that_cannot_fail(findings):
    text = "def f(size):\n    assert (size < 9, 'too large')  # assertlint: input  # noqa: ASL005\n"
    assert [(finding.code, finding.fix) for finding in findings(text, "ALL")] == [("ASL001", None)]

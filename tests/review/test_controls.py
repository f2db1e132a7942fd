from typing import NamedTuple

import pytest

from assertlint.ask.controls import choose_controls


class Verdict(NamedTuple):
    subject: str
    scope: str
    probability: float
    kind: str = "invariant"
    basis: str = "inference"
    path: str = "a.py"
    is_suppressed: bool = False
    removed_by: str = ""


@pytest.mark.parametrize(("very_sure", "chosen"), [(0, 3), (2, 3), (5, 5), (20, 8)])
def test_a_barely_sure_verdict_is_a_control_only_for_want_of_others(very_sure, chosen):
    chances = [0.08] * 10 + [0.02] * very_sure
    controls = choose_controls(Verdict(str(number), str(number), each) for number, each in enumerate(chances))
    assert [each.probability for each in controls] == sorted(chances)[:chosen]

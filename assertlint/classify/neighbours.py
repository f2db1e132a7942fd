"""Evidence from the other checks in an assert's function and file.

A fix must not change another verdict. So a check that runs under `-O` counts exactly as a reported assert does, whether
a fix or its author wrote it, and the only asserts that count against are those that no neighbour can get reported.
"""

import ast
import math
from collections import Counter
from collections.abc import Sequence

from assertlint.classify.checks import fails, required_by
from assertlint.classify.weights import THRESHOLDS, Cue
from assertlint.findings import Standing
from assertlint.index.index import cached
from assertlint.index.scope import Scope

_SURELY_INVARIANT = -1.5  # so low a score that no neighbour can get the assert reported
_MANY_IN_A_FILE = 20


def company(standings: Sequence[Standing]) -> list[list[Cue]]:
    """The cues for each assert of a file."""
    invariants = sum(standing.score < _SURELY_INVARIANT for standing in standings)
    least = THRESHOLDS["low"] - Cue("beside-input-check").weight - _among(invariants).weight
    reportable = Counter(standing.scope_row for standing in standings if standing.score >= least)
    found = []
    for scope_row, score, is_beside_firm_check in standings:
        others = invariants - (score < _SURELY_INVARIANT)
        cues = [_among(others)] if others else []
        if is_beside_firm_check or reportable[scope_row] - (score >= least):
            cues.append(Cue("beside-input-check"))
        found.append(cues)
    return found


def _among(invariants: int) -> Cue:
    return Cue("among-invariants", amount=min(math.log1p(invariants) / math.log1p(_MANY_IN_A_FILE), 1))


@cached
def has_firm_check(scope: Scope) -> bool:
    """Whether it holds anything that a fix may have written."""
    for site in scope.sites:
        ends_branch = site.parent is not None and site.node is site.block[-1]
        is_helper = required_by(site.node) and not isinstance(site.node, ast.Assert)
        if is_helper or ((ends_branch or isinstance(site.node, ast.Raise)) and fails(site.node)):
            return True
    return False

"""Evidence from the other checks in an assert's function and file.

A fix must not change another verdict. So a check that runs under `-O` counts exactly as a reported assert does, whether
a fix or its author wrote it, and the only asserts that count against are those that no neighbour can get reported.
"""

import ast
import math
from collections import Counter
from collections.abc import Mapping, Sequence

from assertlint.classify.checks import fails, required_by
from assertlint.classify.weights import THRESHOLDS, WEIGHTS, Cue, Weight
from assertlint.findings import Standing
from assertlint.index.index import cached
from assertlint.index.scope import Scope

_MANY_IN_A_FUNCTION = 4
_MANY_IN_A_FILE = 20


def company(standings: Sequence[Standing], weights: Mapping[str, Weight] = WEIGHTS) -> list[list[Cue]]:
    """The cues for each assert of a file."""
    least, lift = THRESHOLDS["low"], weights["beside-input-check"].value
    settled = Counter(scope for scope, score, _ in standings if score + lift < least)
    in_file, found, scores = settled.total(), [], []
    for scope, score, _ in standings:
        beside, elsewhere = settled[scope] - int(score + lift < least), in_file - settled[scope]
        amounts = {
            "beside-invariants": min(beside / _MANY_IN_A_FUNCTION, 1),
            "among-invariants": min(math.log1p(elsewhere) / math.log1p(_MANY_IN_A_FILE), 1),
        }
        found.append([Cue(name, amount=amount) for name, amount in amounts.items() if amount])
        scores.append((scope, score + sum(weights[name].value * amount for name, amount in amounts.items())))
    checking = {scope for scope, score in scores if score >= least}
    reportable = Counter(scope for scope, score in scores if score + lift >= least)
    for standing, (scope, score), cues in zip(standings, scores, found, strict=True):
        if standing.has_firm_check or (scope in checking and reportable[scope] > int(score + lift >= least)):
            cues.append(Cue("beside-input-check"))
    return found


@cached
def has_firm_check(scope: Scope) -> bool:
    """Whether it holds anything that a fix may have written."""
    for site in scope.sites:
        ends_branch = site.parent is not None and site.node is site.block[-1]
        is_helper = required_by(site.node) and not isinstance(site.node, ast.Assert)
        if is_helper or ((ends_branch or isinstance(site.node, ast.Raise)) and fails(site.node)):
            return True
    return False

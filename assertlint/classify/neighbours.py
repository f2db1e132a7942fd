"""Evidence from the other checks in an assert's function and file.

A fix must not change another verdict. So a check that runs under `-O` counts exactly as an assert that is reported
does, whether a fix wrote it or its author did, and the only asserts that count against are those that no neighbour can
get reported.
"""

import ast
import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from assertlint.findings import Standing
from assertlint.program.model import Scope, query
from assertlint.summary.syntax import last_name

PRIORS = {"beside-input-check": 0.7, "beside-invariants": -1.0, "among-invariants": -0.8}
SENTENCES = {
    "beside-input-check": "Its function checks other input too.",
    "beside-invariants": "Other asserts in its function are invariants.",
    "among-invariants": "Elsewhere in this file, asserts are used for invariants.",
}
_MANY_IN_A_FUNCTION = 4
_MANY_IN_A_FILE = 20


def company(standings: Sequence[Standing], weights: Mapping[str, float], least: float) -> list[dict[str, float]]:
    """For each assert of a file, how much of each cue applies. `least` is the lowest score that can be reported."""
    lift = weights["beside-input-check"]
    settled = Counter(each.scope_row for each in standings if each.score + lift < least)
    found, scores = [], []
    for scope, score, _ in standings:
        beside, elsewhere = settled[scope] - (score + lift < least), settled.total() - settled[scope]
        amounts = {
            "beside-invariants": min(beside / _MANY_IN_A_FUNCTION, 1),
            "among-invariants": min(math.log1p(elsewhere) / math.log1p(_MANY_IN_A_FILE), 1),
        }
        found.append({name: amount for name, amount in amounts.items() if amount})
        scores.append(score + sum(weights[name] * amount for name, amount in amounts.items()))
    checking = {
        each.scope_row for each, score in zip(standings, scores, strict=True) if each.has_firm_check or score >= least
    }
    reported: defaultdict[int, set[int]] = defaultdict(set)
    for index, (each, score) in enumerate(zip(standings, scores, strict=True)):
        if each.scope_row in checking and score + lift >= least:
            reported[each.scope_row].add(index)
    for index, each in enumerate(standings):
        if each.has_firm_check or len(reported[each.scope_row]) > (index in reported[each.scope_row]):
            found[index]["beside-input-check"] = 1.0
    return found


@query
def has_firm_check(scope: Scope) -> bool:
    """Whether it holds anything that a fix may have written."""
    for step in scope.body.steps:
        match step.node:
            case ast.Raise(exc=ast.Call()):
                return True
            case ast.Expr(value=ast.Call(func=func)) | ast.Return(value=ast.Call(func=func)):
                if last_name(func).strip("_") in ("throw_unless", "Failure"):
                    return True
    return False

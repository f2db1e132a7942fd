"""What the code alone says about an assert, as weighed evidence and its sum in log-odds of an input check."""

import ast
import math
from collections.abc import Iterable
from typing import NamedTuple

from assertlint.classify.case import Case
from assertlint.classify.evidence import condition, origin, outside, position, wording
from assertlint.classify.order import CallOrder, call_order
from assertlint.classify.proof import earlier_check
from assertlint.classify.weights import BASE, THRESHOLDS, WEIGHTS, Cue
from assertlint.findings import Confidence, Evidence, Kind
from assertlint.index.site import Site

_RULES_OUT_STATE = frozenset({"proved", "nearly-proved", "marked-invariant", "speaks-of-bug"})


class Assessment(NamedTuple):
    cues: list[Cue]
    score: float
    is_proved: bool
    order: CallOrder | None

    @property
    def is_scored(self) -> bool:
        """Whether the score decides its verdict."""
        return not (self.is_proved or self.order)

    @property
    def standing(self) -> float:
        """Its score as a neighbour."""
        return -math.inf if self.is_proved else math.inf if self.order else self.score


def assess(case: Case) -> Assessment:
    cues = [
        *earlier_check(case.site),
        *(cue for kind in (outside, origin, condition, wording, position) for cue in kind.cues(case)),
    ]
    names = {cue.name for cue in cues}
    order = call_order(case) if names.isdisjoint(_RULES_OUT_STATE) else None
    return Assessment(cues, BASE + score_of(cues), "proved" in names, order)


def score_of(cues: Iterable[Cue]) -> float:
    return sum(cue.weight for cue in cues)


def probability(score: float) -> float:
    return (1 + math.tanh(score / 2)) / 2


def kind_at(score: float) -> tuple[Kind, Confidence]:
    if confidence := next((name for name, least in THRESHOLDS.items() if score >= least), None):
        return "input", confidence
    return "invariant", "high" if score <= -THRESHOLDS["high"] else "medium"


def explained(cues: Iterable[Cue], site: Site[ast.Assert], kind: Kind) -> tuple[Evidence, ...]:
    """The strongest for that kind comes first."""
    found, own_place = [], site.place
    for cue in sorted(cues, key=lambda cue: cue.weight, reverse=kind == "input"):
        sentence = WEIGHTS[cue.name].sentence.format(cue.about)
        found.append(Evidence(cue.name, sentence, cue.place or own_place, round(cue.weight, 2)))
        found += [Evidence(cue.name, sentence, place) for sentence, place in cue.route]
    return tuple(found)

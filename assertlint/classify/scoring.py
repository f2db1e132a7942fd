"""What the code alone says about an assert, as weighed evidence and their sum in log-odds of an input check."""

import ast
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from assertlint.classify import neighbours
from assertlint.classify.assessment import EVIDENCE, Assessment, assess
from assertlint.classify.case import Cue
from assertlint.classify.comments import Remarks
from assertlint.classify.weights import FITTED
from assertlint.findings import Confidence, Evidence, Place, Standing
from assertlint.program.model import Site
from assertlint.program.origins import Boundary

# The least score for each confidence that an assert guards input: probabilities of 0.92, 0.5 and 0.33.
THRESHOLDS: dict[Confidence, float] = {"high": 2.45, "medium": 0.0, "low": -0.7}
PRIORS = (
    {"base": -1.0, "marked-invariant": -2.0}
    | neighbours.PRIORS
    | {name: prior for kind in EVIDENCE for name, prior in kind.PRIORS.items()}
)
WEIGHTS: dict[str, float] = {name: FITTED.get(name, prior) for name, prior in PRIORS.items()}
_RULES_OUT_STATE = ("proved", "nearly-proved", "marked-invariant", "speaks-of-bug")


class Scored(NamedTuple):
    assessment: Assessment
    cues: list[Cue]

    @property
    def score(self) -> float:
        return WEIGHTS["base"] + sum(map(_weight, self.cues))

    @property
    def is_proved(self) -> bool:
        """To be an invariant."""
        return any(cue.name == "proved" for cue in self.cues)

    @property
    def is_on_call_order(self) -> bool:
        is_ruled_out = any(cue.name in _RULES_OUT_STATE for cue in self.cues)
        return self.assessment.order_confidence is not None and not is_ruled_out

    def beside(self, amounts: Mapping[str, float], place: Place) -> "Scored":
        added = [Cue(name, neighbours.SENTENCES[name], place, amount) for name, amount in amounts.items()]
        return Scored(self.assessment, self.cues + added)

    def evidence(self, *, for_input: bool) -> tuple[Evidence, ...]:
        """The strongest for that side comes first."""
        found = []
        for cue in sorted(self.cues, key=_weight, reverse=for_input):
            found.append(Evidence(cue.name, cue.sentence, cue.place, round(_weight(cue), 2)))
            found += [Evidence(cue.name, sentence, place) for sentence, place in cue.support]
        return tuple(found)


def scored(site: Site[ast.Assert], boundary: Boundary, remarks: Remarks) -> Scored:
    assessment = assess(site, boundary)
    marked = Cue("marked-invariant", "A comment keeps other linters off it, as for an invariant.", site.place)
    return Scored(assessment, [*assessment.cues, *[marked] * remarks.marked_invariant])


def in_company(standings: Sequence[Standing]) -> list[dict[str, float]]:
    """For all the asserts of one file, how much of each cue about neighbours applies."""
    return neighbours.company(standings, WEIGHTS, THRESHOLDS["low"])


def weight_of(amounts: Mapping[str, float]) -> float:
    return sum(WEIGHTS[name] * amount for name, amount in amounts.items())


def _weight(cue: Cue) -> float:
    return WEIGHTS[cue.name] * cue.amount

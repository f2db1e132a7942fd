"""Adds the evidence up to a verdict. A comment beats a configured rule, which beats inference."""

import ast
import math

from assertlint.classify.assessment import EVIDENCE, Assessment, assess
from assertlint.classify.case import Case, Cue
from assertlint.classify.comments import Remarks
from assertlint.classify.configured import matching_rule
from assertlint.classify.exception import suited_exception
from assertlint.classify.verdict import Verdict
from assertlint.classify.weights import FITTED
from assertlint.findings import Confidence, Evidence, Kind
from assertlint.program.site import Site
from assertlint.program.trail import Tracing
from assertlint.settings.model import Settings

# The least score for each confidence that an assert guards input.
THRESHOLDS: dict[Confidence, float] = {"high": 1.65, "medium": 0.05, "low": -0.65}
PRIORS = {"base": -1.0, "marked-invariant": -2.0} | {
    name: prior for kind in EVIDENCE for name, prior in kind.PRIORS.items()
}
WEIGHTS: dict[str, float] = {name: FITTED.get(name, prior) for name, prior in PRIORS.items()}
_RULES_OUT_STATE = ("checked-before", "marked-invariant", "speaks-of-bug")


def judge(site: Site[ast.Assert], settings: Settings, remarks: Remarks) -> Verdict:
    rule, tracing = matching_rule(site, settings), Tracing(settings.sources, settings.public_api)
    if remarks.stated:
        verdict = _told(
            site, remarks.stated, Evidence("comment", f"A comment says `assertlint: {remarks.stated}`.", site.place)
        )
    elif rule and rule.kind:
        sentence = f'Entry {rule.number} of `[[tool.assertlint.rules]]` says `kind = "{rule.kind}"`.'
        verdict = _told(site, rule.kind, Evidence("configured-rule", sentence, site.place))
    else:
        assessment = assess(site, tracing)
        verdict = _inferred(assessment, all_cues(site, assessment, remarks))
    return verdict._replace(rule=rule, exception="RuntimeError" if verdict.kind == "state" else verdict.exception)


def _told(site: Site[ast.Assert], kind: Kind, evidence: Evidence) -> Verdict:
    return Verdict(kind, "high", float(kind == "input"), (evidence,), suited_exception(Case(site, Tracing()).tested))


def all_cues(site: Site[ast.Assert], assessment: Assessment, remarks: Remarks) -> list[Cue]:
    marked = Cue("marked-invariant", "A comment keeps other linters off it, as for an invariant.", site.place)
    return [*assessment.cues, *[marked] * remarks.marked_invariant]


def is_on_call_order(assessment: Assessment, cues: list[Cue]) -> bool:
    return assessment.order_confidence is not None and not any(cue.name in _RULES_OUT_STATE for cue in cues)


def _inferred(assessment: Assessment, cues: list[Cue]) -> Verdict:
    score = WEIGHTS["base"] + sum(map(_weight, cues))
    probability = 1 / (1 + math.exp(-score))
    if assessment.order_confidence and is_on_call_order(assessment, cues):
        return Verdict(
            "state", assessment.order_confidence, probability, assessment.order_evidence, assessment.exception
        )
    confidence = next((name for name, least in THRESHOLDS.items() if score >= least), None)
    evidence = _evidence(sorted(cues, key=_weight, reverse=confidence is not None))
    if confidence:
        return Verdict("input", confidence, probability, evidence, assessment.exception)
    return Verdict(
        "invariant", "high" if score <= -THRESHOLDS["high"] else "medium", probability, evidence, assessment.exception
    )


def _weight(cue: Cue) -> float:
    return WEIGHTS[cue.name] * cue.amount


def _evidence(cues: list[Cue]) -> tuple[Evidence, ...]:
    evidence = []
    for cue in cues:
        evidence.append(Evidence(cue.name, cue.sentence, cue.place, round(_weight(cue), 2)))
        evidence += [Evidence(cue.name, sentence, place) for sentence, place in cue.support]
    return tuple(evidence)

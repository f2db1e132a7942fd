"""Adds the evidence up to a verdict. A comment beats a configured rule, which beats inference."""

import ast
import math

from assertlint.classify.case import Case
from assertlint.classify.comments import Remarks
from assertlint.classify.configured import matching_rule
from assertlint.classify.exception import suited_exception
from assertlint.classify.scoring import THRESHOLDS, Scored, scored
from assertlint.classify.verdict import Verdict
from assertlint.findings import Evidence, Kind
from assertlint.program.site import Site
from assertlint.program.trail import Tracing
from assertlint.settings.model import Settings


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
        verdict = _inferred(scored(site, tracing, remarks))
    return verdict._replace(rule=rule, exception="RuntimeError" if verdict.kind == "state" else verdict.exception)


def _told(site: Site[ast.Assert], kind: Kind, evidence: Evidence) -> Verdict:
    return Verdict(kind, "high", float(kind == "input"), (evidence,), suited_exception(Case(site, Tracing()).tested))


def _inferred(found: Scored) -> Verdict:
    assessment, score = found.assessment, found.score
    if found.is_proved:
        return Verdict("invariant", "high", 0.0, found.evidence(for_input=False), assessment.exception)
    probability = 1 / (1 + math.exp(-score))
    if assessment.order_confidence and found.is_on_call_order:
        return Verdict(
            "state", assessment.order_confidence, probability, assessment.order_evidence, assessment.exception
        )
    if confidence := next((name for name, least in THRESHOLDS.items() if score >= least), None):
        return Verdict("input", confidence, probability, found.evidence(for_input=True), assessment.exception)
    confidence = "high" if score <= -THRESHOLDS["high"] else "medium"
    return Verdict("invariant", confidence, probability, found.evidence(for_input=False), assessment.exception)

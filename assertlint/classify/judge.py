"""Adds the evidence up to a verdict. A comment beats a configured rule, which beats inference."""

import ast

from assertlint.classify.case import Case, Cue
from assertlint.classify.condition import condition_cues
from assertlint.classify.configured import matching_rule
from assertlint.classify.earlier import earlier_cues
from assertlint.classify.entry import entry_cues
from assertlint.classify.exception import suited_exception
from assertlint.classify.order import call_order
from assertlint.classify.origin import origin_cues
from assertlint.classify.position import position_cues
from assertlint.classify.verdict import Verdict
from assertlint.classify.weights import WEIGHTS
from assertlint.classify.wording import wording_cues
from assertlint.findings import Confidence, Evidence, Kind
from assertlint.program.site import Site
from assertlint.settings.model import Settings

# The least score for each confidence that an assert guards input.
THRESHOLDS: dict[Confidence, float] = {"high": 1.65, "medium": 0.05, "low": -0.65}

_KINDS_OF_EVIDENCE = (origin_cues, entry_cues, earlier_cues, condition_cues, wording_cues, position_cues)
_RULES_OUT_STATE = ("checked-before", "marked-invariant", "speaks-of-bug")


def judge(
    site: Site[ast.Assert], settings: Settings, stated: Kind | None = None, marked_invariant: bool = False
) -> Verdict:
    case = Case(site, settings)
    rule = matching_rule(site, settings)
    evidence: tuple[Evidence, ...]
    confidence: Confidence = "high"
    if stated:
        kind, evidence = stated, (Evidence("comment", f"A comment says `assertlint: {stated}`.", case.place),)
    elif rule and rule.kind:
        sentence = f'Entry {rule.number} of `[[tool.assertlint.rules]]` says `kind = "{rule.kind}"`.'
        kind, evidence = rule.kind, (Evidence("configured-rule", sentence, case.place),)
    else:
        kind, confidence, evidence = _infer(case, marked_invariant)
    exception = "RuntimeError" if kind == "state" else suited_exception(case.tested)
    return Verdict(kind, confidence, evidence, exception, rule)


def cues(case: Case, marked_invariant: bool) -> list[Cue]:
    found = [cue for gather in _KINDS_OF_EVIDENCE for cue in gather(case)]
    if marked_invariant:
        found.append(Cue("marked-invariant", "A comment keeps other linters off it, as for an invariant.", case.place))
    return found


def state_verdict(case: Case, found: list[Cue]) -> tuple[Confidence, tuple[Evidence, ...]] | None:
    return None if any(cue.name in _RULES_OUT_STATE for cue in found) else call_order(case)


def _infer(case: Case, marked_invariant: bool) -> tuple[Kind, Confidence, tuple[Evidence, ...]]:
    found = cues(case, marked_invariant)
    if order := state_verdict(case, found):
        return "state", *order
    score = WEIGHTS["base"] + sum(_weight(cue) for cue in found)
    confidence = next((name for name, least in THRESHOLDS.items() if score >= least), None)
    if confidence:
        return "input", confidence, _evidence(sorted(found, key=_weight, reverse=True))
    return "invariant", "high" if score <= -THRESHOLDS["high"] else "medium", _evidence(sorted(found, key=_weight))


def _weight(cue: Cue) -> float:
    return WEIGHTS[cue.name] * cue.amount


def _evidence(found: list[Cue]) -> tuple[Evidence, ...]:
    evidence = []
    for cue in found:
        evidence.append(Evidence(cue.name, cue.sentence, cue.place, round(_weight(cue), 2)))
        evidence += [Evidence(cue.name, sentence, place) for sentence, place in cue.support]
    return tuple(evidence)

"""The verdict on an assert. A comment beats an answer, which beats a configured rule, which beats inference."""

import ast
import os
from collections.abc import Iterable

from assertlint.classify.case import Case
from assertlint.classify.comments import Remarks
from assertlint.classify.configured import matching_rule
from assertlint.classify.exception import suited_exception
from assertlint.classify.scoring import THRESHOLDS, Scored, scored
from assertlint.classify.teaching import Features, Lessons, features, lessons_of, probability
from assertlint.classify.traits import traits_of
from assertlint.classify.verdict import Verdict
from assertlint.findings import Basis, Confidence, Evidence, Judgement, Kind, Place, Traits
from assertlint.program.site import Site
from assertlint.program.trail import Tracing
from assertlint.settings.answers import Identity
from assertlint.settings.model import Settings

_LEAST_DOUBT = 0.1  # the chance of the other kind
_LEAST_SHIFT_SHOWN = 0.05


def judge(site: Site[ast.Assert], settings: Settings, remarks: Remarks, identity: Identity | None = None) -> Verdict:
    """Without an identity, the answers play no part."""
    rule, answers = matching_rule(site, settings), settings.answers
    if remarks.stated:
        verdict = _told(site, remarks.stated, "comment", f"A comment says `assertlint: {remarks.stated}`.")
    elif answers and identity and (kind := answers.kind_of(identity)):
        verdict = _told(site, kind, "answer", f"The answer in {os.path.basename(answers.path)} is `{kind}`.")
    elif rule and rule.kind:
        sentence = f'Entry {rule.number} of `[[tool.assertlint.rules]]` says `kind = "{rule.kind}"`.'
        verdict = _told(site, rule.kind, "configured-rule", sentence)
    else:
        lessons = lessons_of(answers) if answers and identity else None
        verdict = _inferred(site, _scored(site, settings, remarks), identity, lessons)
    return verdict._replace(rule=rule, exception="RuntimeError" if verdict.kind == "state" else verdict.exception)


def is_doubtful(verdict: Verdict | Judgement) -> bool:
    """Whether it is worth a maintainer's answer."""
    return verdict.basis == "inference" and is_in_doubt(verdict.probability)


def is_in_doubt(chance_of_input: float) -> bool:
    return _LEAST_DOUBT < chance_of_input < 1 - _LEAST_DOUBT


def teachable_traits(site: Site[ast.Assert], settings: Settings, remarks: Remarks) -> Traits | None:
    """None where the score does not decide, so that an answer would say nothing about the scores of others."""
    found = _scored(site, settings, remarks)
    return None if found.is_proved or found.is_on_call_order else traits_of(site, found)


def kind_at(score: float) -> tuple[Kind, Confidence]:
    if confidence := next((name for name, least in THRESHOLDS.items() if score >= least), None):
        return "input", confidence
    return "invariant", "high" if score <= -THRESHOLDS["high"] else "medium"


def with_lesson(evidence: Iterable[Evidence], lessons: Lessons, own: Features, place: Place) -> list[Evidence]:
    """The evidence, with what these answers teach in place of what any others did."""
    found = [piece for piece in evidence if piece.name != "related-answer"]
    if abs(shift := lessons.shift(own)) >= _LEAST_SHIFT_SHOWN:
        (path, scope, subject, _), kind, _ = lessons.chief_teacher(own)
        where = f"`{scope}`" if scope else "the module"
        where += "" if path == place.path else f" of {os.path.basename(path)}"
        sentence = f"Answers bear on it, above all `{kind}` for `{subject}` in {where}."
        # An entry that weighs nothing belongs to the one before it.
        weaker = (index for index, piece in enumerate(found) if 0 < piece.weight / shift < 1)
        found.insert(next(weaker, len(found)), Evidence("related-answer", sentence, place, round(shift, 2)))
    return found


def _scored(site: Site[ast.Assert], settings: Settings, remarks: Remarks) -> Scored:
    return scored(site, Tracing(settings.sources, settings.public_api), remarks)


def _told(site: Site[ast.Assert], kind: Kind, basis: Basis, sentence: str) -> Verdict:
    exception = suited_exception(Case(site, Tracing()).tested)
    evidence = Evidence(basis, sentence, site.place)
    return Verdict(kind, "high", float(kind == "input"), (evidence,), exception, basis=basis)


def _inferred(site: Site[ast.Assert], found: Scored, identity: Identity | None, lessons: Lessons | None) -> Verdict:
    assessment, score, exception = found.assessment, found.score, found.assessment.exception
    if found.is_proved:
        return Verdict("invariant", "high", 0.0, found.evidence(for_input=False), exception, basis="proof")
    if (confidence := assessment.order_confidence) and found.is_on_call_order:
        return Verdict("state", confidence, probability(score), assessment.order_evidence, exception, basis="order")
    own = features(identity, traits_of(site, found)) if identity and lessons else {}
    score += lessons.shift(own) if lessons else 0
    kind, confidence = kind_at(score)
    evidence = found.evidence(for_input=kind == "input")
    if lessons:
        evidence = tuple(with_lesson(evidence, lessons, own, site.place))
    return Verdict(kind, confidence, probability(score), evidence, exception)

"""The verdict on an assert. In order of rank: a comment, a person's answer, a configured rule, a model, inference."""

import ast
import math
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

from assertlint.classify.case import Case
from assertlint.classify.comments import Remarks
from assertlint.classify.configured import matching_rule
from assertlint.classify.exception import suited_exception
from assertlint.classify.neighbours import has_firm_check
from assertlint.classify.scoring import THRESHOLDS, Scored, in_company, scored, weight_of
from assertlint.classify.teaching import Features, Lessons, features, lessons_of, probability
from assertlint.classify.traits import message_words, traits_of
from assertlint.classify.verdict import Verdict
from assertlint.findings import Basis, Confidence, Evidence, Judgement, Kind, Place, Standing, Traits
from assertlint.program.model import Site
from assertlint.program.origins import Boundary
from assertlint.settings.answers import Answer, Identity, Opinion
from assertlint.settings.model import Settings

_LEAST_DOUBT = 0.1  # the chance of the other kind
_LEAST_DOUBT_OF_A_MODEL = 0.25  # its mistakes gather there
_LEAST_SHIFT_SHOWN = 0.05

_Judged = TypeVar("_Judged", Verdict, Judgement)


class Candidate(NamedTuple):
    site: Site[ast.Assert]
    remarks: Remarks
    identity: Identity | None = None  # without one, the answers play no part


class Jury:
    """Judges the asserts of one file, each by its number. They are evidence for each other."""

    def __init__(self, candidates: Sequence[Candidate], settings: Settings) -> None:
        self._candidates = candidates
        self._settings = settings
        self._lessons = lessons_of(settings.answers) if settings.answers else None
        self._scores: dict[int, Scored] = {}

    def verdict(self, number: int) -> Verdict:
        verdict = self._told[number] or self._untold(number)
        rule = matching_rule(self._candidates[number].site, self._settings)
        return verdict._replace(rule=rule, exception="RuntimeError" if verdict.kind == "state" else verdict.exception)

    def is_reported_without_answers(self, number: int) -> bool:
        jury = self._without_answers or self
        verdict = jury._told[number] or jury._inferred(number)
        is_suppressed = self._candidates[number].remarks.suppress("ASL001")
        return is_reported(verdict, self._settings.min_confidence) and not is_suppressed

    def traits(self, number: int) -> Traits | None:
        """None where the score does not decide, so that an answer would say nothing about the scores of others."""
        found = self._scored(number)
        if found.is_proved or found.is_on_call_order:
            return None
        score = round(found.score + weight_of(self._untaught_company[number]), 4)
        return traits_of(self._candidates[number].site, found)._replace(score=score)

    def standing(self, number: int, *, as_told: bool = True) -> Standing:
        scope, told = self._candidates[number].site.scope, as_told and self._told[number]
        if told:
            return Standing(scope.row, score_of_kind(told.kind), has_firm_check(scope))
        found = self._scored(number)
        score = -math.inf if found.is_proved else math.inf if found.is_on_call_order else found.score
        return Standing(scope.row, score, has_firm_check(scope))

    @cached_property
    def _without_answers(self) -> "Jury | None":
        if not any(candidate.identity for candidate in self._candidates):
            return None
        jury = Jury([candidate._replace(identity=None) for candidate in self._candidates], self._settings)
        jury._scores = self._scores
        return jury

    @cached_property
    def _answers(self) -> list[Answer | None]:
        answers = self._settings.answers
        named = [identity and (identity[:3], message_words(site.node)) for site, _, identity in self._candidates]
        counts = Counter(named)
        return [
            answers.about(identity, name[1], is_only_such_message=counts[name] == 1)
            if answers and identity and name
            else None
            for (_, _, identity), name in zip(self._candidates, named, strict=True)
        ]

    @cached_property
    def _told(self) -> list[Verdict | None]:
        """A model's answers are not among these, so that they move no other verdict."""
        return [_told_verdict(*pair, self._settings) for pair in zip(self._candidates, self._answers, strict=True)]

    def _scored(self, number: int) -> Scored:
        if number not in self._scores:
            site, remarks, _ = self._candidates[number]
            self._scores[number] = scored(site, Boundary(self._settings.sources, self._settings.public_api), remarks)
        return self._scores[number]

    @cached_property
    def _features(self) -> list[Features]:
        """Empty where no answer can teach anything."""
        return [
            features(identity, traits_of(site, self._scored(number)))
            if identity and self._lessons and self._lessons.reach(identity) and not self._told[number]
            else {}
            for number, (site, _, identity) in enumerate(self._candidates)
        ]

    def _shift(self, number: int) -> float:
        return self._lessons.shift(self._features[number]) if self._lessons else 0.0

    @cached_property
    def _company(self) -> list[dict[str, float]]:
        standings = enumerate(map(self.standing, range(len(self._candidates))))
        return in_company([each._replace(score=each.score + self._shift(number)) for number, each in standings])

    @cached_property
    def _untaught_company(self) -> list[dict[str, float]]:
        return in_company([self.standing(number, as_told=False) for number in range(len(self._candidates))])

    def _untold(self, number: int) -> Verdict:
        verdict, answer = self._inferred(number), self._answers[number]
        if answer and answer.opinion and verdict.basis != "proof":
            verdict = with_opinion(verdict, answer.kind, answer.opinion, self._candidates[number].site.place)
        may_be_removed = self._without_answers and not is_reported(verdict, self._settings.min_confidence)
        if may_be_removed and self.is_reported_without_answers(number):
            return verdict._replace(removed_by=removal(verdict.evidence))
        return verdict

    def _inferred(self, number: int) -> Verdict:
        found, place = self._scored(number), self._candidates[number].site.place
        assessment, exception = found.assessment, found.assessment.exception
        if found.is_proved:
            return Verdict("invariant", "high", 0.0, found.evidence(for_input=False), exception, basis="proof")
        if (confidence := assessment.order_confidence) and found.is_on_call_order:
            return Verdict(
                "state", confidence, probability(found.score), assessment.order_evidence, exception, basis="order"
            )
        found = found.beside(self._company[number], place)
        score = found.score + self._shift(number)
        kind, confidence = kind_at(score)
        evidence = found.evidence(for_input=kind == "input")
        if self._lessons:
            evidence = tuple(with_lesson(evidence, self._lessons, self._features[number], place))
        return Verdict(kind, confidence, probability(score), evidence, exception)


def score_of_kind(kind: Kind) -> float:
    """For a verdict that was given, and not inferred."""
    return -math.inf if kind == "invariant" else math.inf


def is_doubtful(verdict: Verdict | Judgement) -> bool:
    """Whether it is worth a maintainer's answer."""
    if verdict.basis == "model":
        return is_hesitant(verdict.probability)
    return verdict.basis == "inference" and (is_in_doubt(verdict.probability) or bool(verdict.removed_by))


def is_reported(verdict: Verdict | Judgement, least: Confidence) -> bool:
    return verdict.kind == "input" and THRESHOLDS[verdict.confidence] >= THRESHOLDS[least]


def is_in_doubt(chance_of_input: float) -> bool:
    return _LEAST_DOUBT < chance_of_input < 1 - _LEAST_DOUBT


def is_hesitant(chance_of_input: float) -> bool:
    """Of a model's answer."""
    return _LEAST_DOUBT_OF_A_MODEL <= chance_of_input <= 1 - _LEAST_DOUBT_OF_A_MODEL


def kind_at(score: float) -> tuple[Kind, Confidence]:
    if confidence := next((name for name, least in THRESHOLDS.items() if score >= least), None):
        return "input", confidence
    return "invariant", "high" if score <= -THRESHOLDS["high"] else "medium"


def with_opinion(verdict: _Judged, kind: Kind, opinion: Opinion, place: Place) -> _Judged:
    # Where the chance goes against the kind, the kind holds, as unsurely as can be.
    chance = max(opinion.chance, 0.5) if kind == "input" else min(opinion.chance, 0.49)
    is_sure = max(chance, 1 - chance) >= probability(THRESHOLDS["high"])
    reason = opinion.reason.replace("`", "'") or "no reason given"  # a backtick could end a code span of ours
    sentence = f"A model answered `{kind}`, at {opinion.chance:.0%} that it guards input: {reason}"
    return verdict._replace(
        kind=kind,
        confidence="high" if is_sure else "medium",
        probability=chance,
        evidence=(Evidence("model", sentence, place), *verdict.evidence),
        basis="model",
    )


def removal(evidence: Iterable[Evidence]) -> str:
    """What made an assert lose its finding."""
    causes = (piece.sentence for piece in evidence if piece.name in ("model", "related-answer"))
    return next(causes, "Answers about the asserts near it bear on it.")


def with_lesson(evidence: Iterable[Evidence], lessons: Lessons, own: Features, place: Place) -> list[Evidence]:
    """The evidence, with what these answers teach in place of what any others did."""
    found = [piece for piece in evidence if piece.name != "related-answer"]
    if abs(shift := lessons.shift(own)) >= _LEAST_SHIFT_SHOWN:
        (path, scope, _, _), kind, _, _ = lessons.chief_teacher(own)
        where = f"`{scope}`" if scope else "the module"
        where += "" if path == place.path else f" of {os.path.basename(path)}"
        sentence = f"Answers bear on it, above all `{kind}` for an assert in {where}."
        # An entry that weighs nothing belongs to the one before it.
        weaker = (index for index, piece in enumerate(found) if 0 < piece.weight / shift < 1)
        found.insert(next(weaker, len(found)), Evidence("related-answer", sentence, place, round(shift, 2)))
    return found


def _told_verdict(candidate: Candidate, answer: Answer | None, settings: Settings) -> Verdict | None:
    site, remarks, _ = candidate
    answers = settings.answers
    if remarks.stated:
        return _given(site, remarks.stated, "comment", f"A comment says `assertlint: {remarks.stated}`.")
    if answers and answer and not answer.opinion:
        return _given(
            site, answer.kind, "answer", f"The answer in {os.path.basename(answers.path)} is `{answer.kind}`."
        )
    if (rule := matching_rule(site, settings)) and rule.kind:
        sentence = f'Entry {rule.number} of `[[tool.assertlint.rules]]` says `kind = "{rule.kind}"`.'
        return _given(site, rule.kind, "configured-rule", sentence)
    return None


def _given(site: Site[ast.Assert], kind: Kind, basis: Basis, sentence: str) -> Verdict:
    exception = suited_exception(Case(site, Boundary()).tested)
    evidence = Evidence(basis, sentence, site.place)
    return Verdict(kind, "high", float(kind == "input"), (evidence,), exception, basis=basis)

"""The verdict on an assert. In order of rank: a comment, a person's answer, a rule, a proof, a model, inference."""

import ast
import math
import os
from collections import Counter, defaultdict
from functools import cached_property
from typing import TypeVar

from assertlint.classify.case import Case, is_only_for_type_checkers
from assertlint.classify.comments import Comments
from assertlint.classify.configured import matching_rule
from assertlint.classify.exception import suited_exception
from assertlint.classify.neighbours import company, has_firm_check
from assertlint.classify.scoring import Assessment, assess, explained, kind_at, probability, score_of
from assertlint.classify.subject import on_one_line, subject
from assertlint.classify.teaching import Features, Lessons, features, lessons_of, with_lesson
from assertlint.classify.traits import message_words, traits_of
from assertlint.classify.verdict import Verdict
from assertlint.classify.weights import THRESHOLDS, Cue
from assertlint.findings import Basis, Confidence, Evidence, Judgement, Kind, Place, Standing
from assertlint.index.module import Module
from assertlint.index.site import Site
from assertlint.settings.answers import Answer, Identity, Opinion
from assertlint.settings.model import Settings

_LEAST_DOUBT = 0.1  # the chance of the other kind
_LEAST_DOUBT_OF_A_MODEL = 0.25  # its mistakes gather there
_GROWTH_THAT_OUTDATES = 1.5  # in log-odds, since a model said `invariant`

_Judged = TypeVar("_Judged", Verdict, Judgement)
_Assert = Site[ast.Assert]


class Verdicts:
    """Judges the asserts of one file, which are evidence for each other."""

    def __init__(self, module: Module, settings: Settings) -> None:
        self.sites = [site for site in module.asserts if not is_only_for_type_checkers(site)]
        self.comments = Comments(module)
        self._module = module
        self._settings = settings
        self._has_answers = bool(settings.answers and settings.answers.by_identity)
        self._cases = {site: Case(site, settings, self.comments.on(site.node)) for site in self.sites}
        self._verdicts: dict[_Assert, Verdict] = {}

    def verdict(self, site: _Assert) -> Verdict:
        if site not in self._verdicts:
            answer = self._answers.get(site)
            verdict = self._given(site, answer) or self._inferred_with_answers(site, answer)
            rule = matching_rule(site, self._settings)
            self._verdicts[site] = verdict._replace(rule=rule, failure=answer.failure if answer else "")
        return self._verdicts[site]

    def judgement(self, site: _Assert) -> Judgement:
        verdict, identity, assessment = self.verdict(site), self._identities[site], self._assessments[site]
        innermost = {scope.kind: scope.qualname for scope in reversed(list(site.scope.outwards()))}
        return Judgement(
            path=identity.path,
            start=site.place.position,
            end=self._module.end(site.node),
            scope=identity.scope,
            subject=identity.subject,
            condition=on_one_line(self._module.segment(site.node.test)),
            copy=identity.copy,
            scope_row=site.scope.row if site.scope.parent else 0,
            function=innermost.get("function", ""),
            class_name=innermost.get("class", ""),
            is_suppressed=self._cases[site].remarks.suppress("ASL001"),
            traits=traits_of(site.node, assessment.cues, self._own_score(site)) if assessment.is_scored else None,
            standing=self._standing(site, self._answers.get(site)),
            was_reported=self._is_reported_without_answers(site),
            **{name: value for name, value in verdict._asdict().items() if name != "rule"},
        )

    @cached_property
    def _assessments(self) -> dict[_Assert, Assessment]:
        return {site: assess(case) for site, case in self._cases.items()}

    @cached_property
    def _identities(self) -> dict[_Assert, Identity]:
        equal = defaultdict(list)
        for site in self._module.asserts:
            equal[self._module.path, site.scope.qualname, subject(self._module.segment(site.node.test))].append(site)
        return {
            site: Identity(*names, (number, len(copies)))
            for names, copies in equal.items()
            for number, site in enumerate(copies, 1)
        }

    @cached_property
    def _answers(self) -> dict[_Assert, Answer | None]:
        if not (self._settings.answers and self._has_answers):
            return {}
        named = {site: (self._identities[site][:3], message_words(site.node)) for site in self.sites}
        counts = Counter(named.values())
        return {
            site: self._settings.answers.about(self._identities[site], name[1], is_only_such_message=counts[name] == 1)
            for site, name in named.items()
        }

    def _given(self, site: _Assert, answer: Answer | None) -> Verdict | None:
        """By a comment, a person or a rule."""
        case, answers = self._cases[site], self._settings.answers
        basis: Basis
        if kind := case.remarks.stated:
            basis, sentence = "comment", f"A comment says `assertlint: {kind}`."
        elif answers and answer and not answer.opinion:
            kind = answer.kind
            basis, sentence = "answer", f"The answer in {os.path.basename(answers.path)} is `{kind}`."
        elif (rule := matching_rule(site, self._settings)) and (kind := rule.kind):
            basis, sentence = (
                "configured-rule",
                f'Entry {rule.number} of `[[tool.assertlint.rules]]` says `kind = "{kind}"`.',
            )
        else:
            return None
        evidence = (Evidence(basis, sentence, site.place),)
        exception = "RuntimeError" if kind == "state" else suited_exception(case.tested)
        return Verdict(kind, "high", float(kind == "input"), evidence, exception, basis=basis)

    def _standing(self, site: _Assert, answer: Answer | None, shift: float = 0.0) -> Standing:
        given = self._given(site, answer)
        score = score_of_kind(given.kind) if given else self._assessments[site].standing + shift
        return Standing(site.scope.row, score, has_firm_check(site.scope))

    @cached_property
    def _company_without_answers(self) -> dict[_Assert, list[Cue]]:
        standings = [self._standing(site, None) for site in self.sites]
        return dict(zip(self.sites, company(standings), strict=True))

    @cached_property
    def _company_with_answers(self) -> dict[_Assert, list[Cue]]:
        """A model's answers take no part, so that they move no other verdict."""
        shifts = {site: self._lessons.shift(own) for site, own in self._features.items()}
        standings = [self._standing(site, self._answers[site], shifts[site]) for site in self.sites]
        return dict(zip(self.sites, company(standings), strict=True))

    @cached_property
    def _lessons(self) -> Lessons:
        return lessons_of(self._module.index, self._settings.answers)

    @cached_property
    def _features(self) -> dict[_Assert, Features]:
        """Empty where no answer can teach anything."""
        return {
            site: features(self._identities[site], traits_of(site.node, assessment.cues, 0.0))
            if self._lessons.reach(self._identities[site])
            else {}
            for site, assessment in self._assessments.items()
        }

    def _own_score(self, site: _Assert) -> float:
        return self._assessments[site].score + score_of(self._company_without_answers[site])

    def _inferred(self, site: _Assert, neighbours: list[Cue], shift: float = 0.0) -> Verdict:
        assessment, exception = self._assessments[site], suited_exception(self._cases[site].tested)
        if assessment.is_proved:
            return Verdict(
                "invariant", "high", 0.0, explained(assessment.cues, site, "invariant"), exception, basis="proof"
            )
        if order := assessment.order:
            chance = probability(assessment.score)
            return Verdict("state", order.confidence, chance, order.evidence, "RuntimeError", basis="order")
        score = assessment.score + score_of(neighbours) + shift
        kind, confidence = kind_at(score)
        return Verdict(
            kind, confidence, probability(score), explained(assessment.cues + neighbours, site, kind), exception
        )

    def _is_reported_without_answers(self, site: _Assert) -> bool:
        verdict = self._given(site, None) or self._inferred(site, self._company_without_answers[site])
        return is_reported(verdict, self._settings.min_confidence) and not self._cases[site].remarks.suppress("ASL001")

    def _inferred_with_answers(self, site: _Assert, answer: Answer | None) -> Verdict:
        if not self._has_answers:
            return self._inferred(site, self._company_without_answers[site])
        own = self._features[site]
        verdict = self._inferred(site, self._company_with_answers[site], self._lessons.shift(own))
        if verdict.basis == "inference":
            verdict = verdict._replace(evidence=with_lesson(verdict.evidence, self._lessons, own, site.place))
        if answer and answer.opinion and verdict.basis != "proof" and not self._has_lapsed(site, answer):
            verdict = with_opinion(verdict, answer.kind, answer.opinion, site.place)
            exception = "RuntimeError" if verdict.kind == "state" else suited_exception(self._cases[site].tested)
            verdict = verdict._replace(exception=exception)
        if not is_reported(verdict, self._settings.min_confidence) and self._is_reported_without_answers(site):
            return verdict._replace(removed_by=removal(verdict))
        return verdict

    def _has_lapsed(self, site: _Assert, answer: Answer) -> bool:
        """Whether a model's answer would hide a finding for which there is now far more evidence than it saw."""
        then = answer.opinion.score if answer.opinion and answer.kind != "input" else None
        return then is not None and self._own_score(site) >= max(then + _GROWTH_THAT_OUTDATES, THRESHOLDS["low"])


def score_of_kind(kind: Kind) -> float:
    """For a verdict that was given, and not inferred."""
    return -math.inf if kind == "invariant" else math.inf


def is_doubtful(verdict: Verdict | Judgement) -> bool:
    """Whether it is worth a maintainer's answer."""
    is_inferred = verdict.basis == "inference"
    return verdict.is_undecided or (is_inferred and (is_in_doubt(verdict.probability) or bool(verdict.removed_by)))


def is_reported(verdict: Verdict | Judgement, least: Confidence) -> bool:
    return verdict.kind == "input" and THRESHOLDS[verdict.confidence] >= THRESHOLDS[least]


def is_in_doubt(chance_of_input: float) -> bool:
    return _LEAST_DOUBT < chance_of_input < 1 - _LEAST_DOUBT


def is_hesitant(chance_of_input: float) -> bool:
    """Of a model's answer."""
    return _LEAST_DOUBT_OF_A_MODEL <= chance_of_input <= 1 - _LEAST_DOUBT_OF_A_MODEL


def with_opinion(verdict: _Judged, kind: Kind, opinion: Opinion, place: Place) -> _Judged:
    """An answer that is hesitant, or whose chance goes against its kind, is shown and decides nothing."""
    chance = opinion.chance
    reason = opinion.reason.replace("`", "'") or "no reason given"  # a backtick could end a code span of ours
    said = Evidence("model", f"A model answered `{kind}`, at {chance:.0%} that it guards input: {reason}", place)
    verdict = verdict._replace(evidence=(said, *verdict.evidence))
    if is_hesitant(chance) or (chance > 0.5) != (kind == "input"):
        return verdict._replace(is_undecided=True)
    is_sure = max(chance, 1 - chance) >= probability(THRESHOLDS["high"])
    confidence: Confidence = "high" if is_sure else "medium"
    return verdict._replace(kind=kind, confidence=confidence, probability=chance, basis="model", is_undecided=False)


def removal(verdict: Verdict | Judgement) -> str:
    """What made an assert lose its finding."""
    cause = "model" if verdict.basis == "model" else "related-answer"
    sentences = (piece.sentence for piece in verdict.evidence if piece.name == cause)
    return next(sentences, "Answers about the asserts near it bear on it.")

"""The verdicts under review: which to ask about next, and what each answer does to the rest. It reads no source."""

import heapq
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from assertlint.classify.judge import is_in_doubt, kind_at, score_of_kind, with_lesson
from assertlint.classify.scoring import THRESHOLDS, in_company, weight_of
from assertlint.classify.teaching import Features, Lessons, features, probability, product, variance_of
from assertlint.findings import Confidence, Judgement, Standing
from assertlint.settings.answers import Answer, Identity

Question = list[Judgement]  # an assert, and then its near copies

_NOISE_OF_AN_ANSWER = 10.0  # as a variance in log-odds
_SCORE_OF_CALL_ORDER = -2.6  # about one in fifteen of those verdicts is really on input
_OWN_STAKE = 3.0  # an answer is worth something even if it teaches nothing


class _Open(NamedTuple):
    """An assert whose verdict is inferred."""

    judgement: Judgement
    features: Features


def _opened(judgement: Judgement) -> _Open:
    if judgement.traits is None:
        return _Open(judgement, {})
    return _Open(judgement, features(identity_of(judgement), judgement.traits))


def identity_of(judgement: Judgement) -> Identity:
    return Identity(judgement.path, judgement.scope, judgement.subject, judgement.copy)


def is_reported_at(score: float, least: Confidence = "medium") -> bool:
    return score >= THRESHOLDS[least]


class Inquiry:
    """`judgements` were made with `answers`."""

    def __init__(self, judgements: Sequence[Judgement], answers: Mapping[Identity, Answer]) -> None:
        self._files: defaultdict[str, dict[Identity, Standing]] = defaultdict(dict)
        for each in judgements:
            self._files[each.path][identity_of(each)] = each.standing
        self._teachable = {identity_of(each): _opened(each) for each in judgements if each.basis == "inference"}
        self._inferred = {
            identity_of(each): self._teachable.get(identity_of(each)) or _opened(each)
            for each in judgements
            if each.basis in ("inference", "order") and not each.is_suppressed
        }
        self.learn(answers)

    def learn(self, answers: Mapping[Identity, Answer]) -> None:
        """Takes these in place of all the answers so far."""
        self.answers = answers
        self._lessons = Lessons(answers.values())
        self.scores: dict[Identity, float] = {}  # of those without an answer
        for file in self._files.values():
            standings = [each._replace(score=self._taught(identity, each.score)) for identity, each in file.items()]
            for identity, standing, company in zip(file, standings, in_company(standings), strict=True):
                if identity in self._inferred and identity not in answers:
                    is_scored = identity in self._teachable
                    self.scores[identity] = standing.score + weight_of(company) if is_scored else _SCORE_OF_CALL_ORDER

    def _taught(self, identity: Identity, score: float) -> float:
        if identity in self.answers and identity in self._inferred:
            return score_of_kind(self.answers[identity].kind)
        return score + self._lessons.shift(self._teachable[identity].features) if identity in self._teachable else score

    @property
    def doubtful(self) -> list[Identity]:
        return [identity for identity, score in self.scores.items() if is_in_doubt(probability(score))]

    def unanswered_in(self, path: str) -> list[Judgement]:
        return [self._inferred[identity].judgement for identity in self.scores if identity.path == path]

    def _verdict(self, identity: Identity) -> Judgement:
        """As it stands now, for an assert without an answer."""
        (judgement, own), score = self._inferred[identity], self.scores[identity]
        if judgement.basis == "order":
            return judgement
        kind, confidence = kind_at(score)
        evidence = with_lesson(judgement.evidence, self._lessons, own, judgement.place)
        return judgement._replace(
            kind=kind, confidence=confidence, probability=probability(score), evidence=tuple(evidence)
        )

    def questions(self, *, asks_all: bool = False, skipped: Collection[Identity] = ()) -> Iterator[Question]:
        """The one that teaches most comes first. Each later one allows for what those before it will have taught."""
        stakes = _Stakes((_doubt(score), self._inferred[identity].features) for identity, score in self.scores.items())
        for identity, (_, _, traits, _) in sorted(self.answers.items()):
            stakes.settle(features(identity, traits) if traits else {})

        def ranked(group: list[Identity]) -> tuple[bool, float, list[Identity]]:
            score = self.scores[group[0]]
            doubt, reach = _doubt(score), max(stakes.reach(self._inferred[group[0]].features), 0)
            worth = math.sqrt(doubt) * (reach + _OWN_STAKE * doubt * len(group))
            return not is_in_doubt(probability(score)), -worth, group

        among = [each for each in (self.scores if asks_all else self.doubtful) if each not in skipped]
        heap = sorted(map(ranked, self._near_copies(among)))
        while heap:
            # Worth seldom rises, so one that is still ahead when it is worked out again is taken for the best.
            group = heapq.heappop(heap)[-1]
            if heap and (fresh := ranked(group)) > heap[0]:
                heapq.heappush(heap, fresh)
                continue
            yield [self._verdict(group[0]), *(self._inferred[identity].judgement for identity in group[1:])]
            stakes.settle(self._inferred[group[0]].features)

    def _near_copies(self, among: Iterable[Identity]) -> Iterable[list[Identity]]:
        groups = defaultdict(list)
        for identity in among:
            traits = self._inferred[identity].judgement.traits
            groups[identity.subject, (traits.evidence, traits.message) if traits else identity.path].append(identity)
        return groups.values()


class _Stakes:
    """How much of all the doubt each feature bears on."""

    def __init__(self, doubts: Iterable[tuple[float, Features]]) -> None:
        by_feature: defaultdict[str, float] = defaultdict(float)
        self._by_feature = by_feature
        for doubt, own in doubts:
            for name, value in own.items():
                by_feature[name] += doubt * value

    def reach(self, own: Features) -> float:
        return product(self._by_feature, own)

    def settle(self, own: Features) -> None:
        """Takes away the share that an answer with these features accounts for."""
        share = self.reach(own) / (variance_of(own) + _NOISE_OF_AN_ANSWER)
        for name, value in own.items():
            self._by_feature[name] -= share * value


def _doubt(score: float) -> float:
    return probability(-abs(score))

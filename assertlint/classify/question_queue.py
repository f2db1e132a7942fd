"""The verdicts under review: which to ask about next, and what each answer does to the rest. It reads no source."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from assertlint.classify.judge import (
    is_doubtful,
    is_in_doubt,
    is_reported,
    kind_at,
    removal,
    score_of_kind,
    with_lesson,
)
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


class QuestionQueue:
    """`judgements` were made with `answers`. `least` gives the `min-confidence` of a file."""

    def __init__(
        self,
        judgements: Sequence[Judgement],
        answers: Mapping[Identity, Answer],
        least: Callable[[str], Confidence] = lambda _: "medium",
    ) -> None:
        self._files: defaultdict[str, dict[Identity, Standing]] = defaultdict(dict)
        for each in judgements:
            self._files[each.path][identity_of(each)] = each.standing
        self._least = {path: least(path) for path in self._files}
        self._teachable = {
            identity_of(each): _opened(each) for each in judgements if each.basis in ("inference", "model")
        }
        self._inferred = {
            identity_of(each): self._teachable.get(identity_of(each)) or _opened(each)
            for each in judgements
            if each.basis in ("inference", "model", "order") and not each.is_suppressed
        }
        self._by_model = {identity_of(each): each for each in judgements if each.basis == "model"}
        self._first_answers = answers
        self._were_reported = {identity_of(each) for each in judgements if each.was_reported}
        self.learn(answers)

    def learn(self, answers: Mapping[Identity, Answer]) -> None:
        """Takes these in place of all the answers so far."""
        self.answers = answers
        self._lessons = Lessons(answers.values())
        self.scores: dict[Identity, float] = {}  # of those that no person has answered, as inference has them
        for file in self._files.values():
            standings = [each._replace(score=self._taught(identity, each.score)) for identity, each in file.items()]
            for identity, standing, company in zip(file, standings, in_company(standings), strict=True):
                if identity in self._inferred and not self._is_answered(identity):
                    is_scored = math.isfinite(standing.score)
                    self.scores[identity] = standing.score + weight_of(company) if is_scored else _SCORE_OF_CALL_ORDER
        self.reported = set(filter(self._is_reported, self.scores))
        self.removed = (self._were_reported & self.scores.keys()) - self.reported  # findings that answers took away

    def _is_answered(self, identity: Identity) -> bool:
        """By a person, since the judgements were made."""
        answer = self.answers.get(identity)
        return bool(answer and not answer.opinion and answer != self._first_answers.get(identity))

    def _taught(self, identity: Identity, score: float) -> float:
        if identity in self._inferred and self._is_answered(identity):
            return score_of_kind(self.answers[identity].kind)
        return score + self._lessons.shift(self._features(identity))

    def _features(self, identity: Identity) -> Features:
        is_taught = identity in self._teachable and self._lessons.reach(identity)
        return self._teachable[identity].features if is_taught else {}

    def _is_reported(self, identity: Identity) -> bool:
        least, told = self._least[identity.path], self._by_model.get(identity)
        return is_reported(told, least) if told else self.scores[identity] >= THRESHOLDS[least]

    def _is_doubtful(self, identity: Identity) -> bool:
        if told := self._by_model.get(identity):
            return is_doubtful(told)
        return identity in self.removed or is_in_doubt(probability(self.scores[identity]))

    @property
    def doubtful(self) -> list[Identity]:
        return list(filter(self._is_doubtful, self.scores))

    def unanswered_in(self, path: str) -> list[Judgement]:
        return [self._inferred[identity].judgement for identity in self.scores if identity.path == path]

    def verdict(self, identity: Identity) -> Judgement:
        """As it stands now, for an assert without an answer."""
        judgement, score = self._inferred[identity].judgement, self.scores[identity]
        if judgement.basis != "inference":
            return judgement
        kind, confidence = kind_at(score)
        evidence = with_lesson(judgement.evidence, self._lessons, self._features(identity), judgement.place)
        return judgement._replace(
            kind=kind,
            confidence=confidence,
            probability=probability(score),
            evidence=tuple(evidence),
            removed_by=removal(evidence) if identity in self.removed else "",
        )

    def questions(self, *, asks_all: bool = False, skipped: Collection[Identity] = ()) -> Iterator[Question]:
        """Removed findings come first, and then what teaches most, given what those before it will have taught."""
        stakes = _Stakes((_doubt(score), self._inferred[identity].features) for identity, score in self.scores.items())
        for identity, (_, _, traits, _) in sorted(self.answers.items()):
            stakes.settle(features(identity, traits) if traits else {})

        def ranked(group: list[Identity]) -> tuple[bool, bool, float, list[Identity]]:
            score = self.scores[group[0]]
            doubt, reach = _doubt(score), max(stakes.reach(self._inferred[group[0]].features), 0)
            worth = math.sqrt(doubt) * (reach + _OWN_STAKE * doubt * len(group))
            return not self._is_doubtful(group[0]), group[0] not in self.removed, -worth, group

        among = [each for each in (self.scores if asks_all else self.doubtful) if each not in skipped]
        heap = sorted(map(ranked, self._near_copies(among)))
        while heap:
            # Worth seldom rises, so one that is still ahead when it is worked out again is taken for the best.
            group = heapq.heappop(heap)[-1]
            if heap and (fresh := ranked(group)) > heap[0]:
                heapq.heappush(heap, fresh)
                continue
            yield [self.verdict(group[0]), *(self._inferred[identity].judgement for identity in group[1:])]
            stakes.settle(self._inferred[group[0]].features)

    def _near_copies(self, among: Iterable[Identity]) -> Iterable[list[Identity]]:
        groups = defaultdict(list)
        for identity in among:
            traits = self._inferred[identity].judgement.traits
            likeness = (traits.evidence, traits.message) if traits else identity.path
            groups[identity.subject, likeness, identity in self.removed].append(identity)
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

"""The verdicts under review: which to ask about next, and what each answer does to the rest. It reads no source."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache

from assertlint.classify.judge import is_in_doubt, is_reported, removal, score_of_kind
from assertlint.classify.neighbours import company
from assertlint.classify.scoring import kind_at, probability, score_of
from assertlint.classify.teaching import Features, Lessons, features, with_lesson
from assertlint.classify.weights import THRESHOLDS
from assertlint.findings import Confidence, Judgement, Standing
from assertlint.settings.answers import Answer, Identity

Question = list[Judgement]  # an assert, and then its near copies

_SCORE_OF_CALL_ORDER = -2.6  # about one in fifteen of those verdicts is really on input


def identity_of(judgement: Judgement) -> Identity:
    return Identity(judgement.path, judgement.scope, judgement.subject, judgement.copy)


class QuestionQueue:
    """`judgements` were made with `answers`. `least` gives the `min-confidence` of a file.

    Answers about a file that `is_left_out` teach nothing.
    """

    def __init__(
        self,
        judgements: Sequence[Judgement],
        answers: Mapping[Identity, Answer],
        least: Callable[[str], Confidence] = lambda _: "medium",
        is_left_out: Callable[[str], bool] = lambda _: False,
    ) -> None:
        self._judgements = {identity_of(judgement): judgement for judgement in judgements}
        self._files: defaultdict[str, list[Identity]] = defaultdict(list)
        for identity in self._judgements:
            self._files[identity.path].append(identity)
        self._least = {path: least(path) for path in self._files}
        self._inferred = {
            identity: features(identity, judgement.traits) if judgement.traits else {}
            for identity, judgement in self._judgements.items()
            if judgement.basis in ("inference", "model", "order")
        }
        self._first_answers, self._is_left_out = answers, cache(is_left_out)
        self.learn(answers)

    def learn(self, answers: Mapping[Identity, Answer]) -> None:
        """Takes these in place of all the answers so far."""
        self.answers = answers
        self._lessons = Lessons(answer for answer in answers.values() if not self._is_left_out(answer.identity.path))
        self.scores: dict[Identity, float] = {}  # of those that no person has answered, as inference has them
        for identities in self._files.values():
            standings = list(map(self._standing, identities))
            for identity, (_, score, _), cues in zip(identities, standings, company(standings), strict=True):
                is_open = identity in self._inferred and not self._is_answered(identity)
                if is_open and not self._judgements[identity].is_suppressed:
                    self.scores[identity] = score + score_of(cues) if math.isfinite(score) else _SCORE_OF_CALL_ORDER
        self.reported = set(filter(self._is_reported, self.scores))
        # The findings that answers took away.
        self.removed = {identity for identity in self.scores if self._judgements[identity].was_reported} - self.reported

    def _is_answered(self, identity: Identity) -> bool:
        """By a person, since the judgements were made."""
        answer = self.answers.get(identity)
        return bool(answer and not answer.opinion and answer != self._first_answers.get(identity))

    def _standing(self, identity: Identity) -> Standing:
        standing = self._judgements[identity].standing
        if identity in self._inferred and self._is_answered(identity):
            return standing._replace(score=score_of_kind(self.answers[identity].kind))
        return standing._replace(score=standing.score + self._lessons.shift(self._features(identity)))

    def _features(self, identity: Identity) -> Features:
        return self._inferred.get(identity, {}) if self._lessons.reach(identity) else {}

    def _is_reported(self, identity: Identity) -> bool:
        least, judgement = self._least[identity.path], self._judgements[identity]
        return (
            is_reported(judgement, least) if judgement.basis == "model" else self.scores[identity] >= THRESHOLDS[least]
        )

    def _is_doubtful(self, identity: Identity) -> bool:
        judgement = self._judgements[identity]
        if judgement.basis == "model":
            return False
        return judgement.is_undecided or identity in self.removed or is_in_doubt(probability(self.scores[identity]))

    @property
    def doubtful(self) -> list[Identity]:
        return list(filter(self._is_doubtful, self.scores))

    def unanswered_in(self, path: str) -> list[Judgement]:
        return [self._judgements[identity] for identity in self._files[path] if identity in self.scores]

    def verdict(self, identity: Identity) -> Judgement:
        """As it stands now, for an assert without an answer."""
        judgement, score = self._judgements[identity], self.scores[identity]
        if judgement.basis != "inference":
            return judgement
        kind, confidence = kind_at(score)
        evidence = with_lesson(judgement.evidence, self._lessons, self._features(identity), judgement.place)
        judgement = judgement._replace(
            kind=kind, confidence=confidence, probability=probability(score), evidence=evidence
        )
        return judgement._replace(removed_by=removal(judgement) if identity in self.removed else "")

    def questions(self, *, asks_all: bool = False, skipped: Collection[Identity] = ()) -> Iterator[Question]:
        """Removed findings come first. An answer teaches most about its own file, so full files lead, taking turns."""
        groups = defaultdict(list)
        for identity in self.scores if asks_all else self.doubtful:
            if identity not in skipped:
                traits = self._judgements[identity].traits
                likeness = (traits.evidence, traits.message) if traits else identity.path
                groups[identity.subject, likeness, identity in self.removed].append(identity)
        asked_in = Counter(identity.path for identity in self.answers)
        ranked = []
        for doubt, group in sorted(((self._doubt(group), group) for group in groups.values()), reverse=True):
            first = group[0]
            asked_in[first.path] += 1
            worth = doubt * len(self._files[first.path]) / asked_in[first.path] ** 2
            is_undecided = self._judgements[first].is_undecided
            ranked.append((self._is_doubtful(first), first in self.removed, is_undecided, worth, group))
        for *_, group in sorted(ranked, key=lambda entry: entry[:-1], reverse=True):
            yield [self.verdict(group[0]), *(self._judgements[identity] for identity in group[1:])]

    def _doubt(self, group: list[Identity]) -> float:
        """How many of these near copies are expected to be misjudged."""
        return probability(-abs(self.scores[group[0]])) * len(group)

"""How answers shift the scores of the asserts that resemble them.

The shift is a logistic regression on the features of an assert, fitted to the answers on top of what inference said.
An answer that inference expected therefore teaches little, and a surprise teaches much.
"""

import math
import os
import random
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache
from operator import mul

from assertlint.classify.scoring import probability
from assertlint.classify.traits import words
from assertlint.findings import Evidence, Place, Traits
from assertlint.index.index import Index, cached
from assertlint.settings.answers import Answer, Answers, Identity

Features = dict[str, float]

# How far inference is expected to be off, as a variance in log-odds, for the asserts that share each of these.
_VARIANCES = {
    "project": 1.0,
    "folder": 1.0,
    "file": 1.0,
    "class": 0.5,
    "function": 1.0,
    "name": 2.0,
    "subject": 1.0,
    "evidence": 3.0,
    "same-evidence": 1.5,
    "evidence-in-file": 2.5,
    "condition": 2.0,
    "condition-in-file": 2.0,
    "message": 0.5,
    "has-message": 1.0,
}
_MOST_SWEEPS = 30
_NEWTON_STEPS = 6
_SETTLED = 0.0005
_LEAST_SHIFT_SHOWN = 0.05


@lru_cache(maxsize=8192)
def features(identity: Identity, traits: Traits) -> Features:
    """Scaled so that the sum of the products of two asserts' features is the covariance of their errors."""
    path, scope = identity.path, identity.scope
    owner, _, name = scope.rpartition(".")
    groups = {
        "project": [""],
        "folder": [os.path.dirname(path)],
        "file": [path],
        "class": [f"{path} {owner}"],
        "function": [f"{path} {scope}"],
        "name": sorted(set(words(name))),
        "subject": [identity.subject],
        "evidence": traits.evidence.split(),
        "same-evidence": [traits.evidence],
        "evidence-in-file": [f"{path} {name}" for name in traits.evidence.split()],
        "condition": traits.condition.split(),
        "condition-in-file": [f"{path} {term}" for term in traits.condition.split()],
        "has-message": [str(bool(traits.message))],
        "message": traits.message.split(),
    }
    return {
        f"{group} {member}": math.sqrt(_VARIANCES[group] / len(members))
        for group, members in groups.items()
        for member in members
    }


def product(weights: defaultdict[str, float], own: Features) -> float:
    return float(sum(map(mul, map(weights.__getitem__, own), own.values())))


def variance_of(own: Features) -> float:
    return math.hypot(*own.values()) ** 2


class Lessons:
    def __init__(self, answers: Iterable[Answer]) -> None:
        self._weights: defaultdict[str, float] = defaultdict(float)
        # Sorted, so that the order in which the answers were given plays no part.
        self._teachers = [
            (answer, answer.traits.score, features(answer.identity, answer.traits))
            for answer in sorted(answers, key=lambda answer: answer.identity)
            if answer.traits
        ]
        self._fewest_copies = {
            answer.identity[:3]: answer.identity.copy[1]
            for answer, _, _ in sorted(self._teachers, key=lambda teacher: -teacher[0].identity.copy[1])
            if answer.kind == "invariant"
        }
        self._variances = [variance_of(own) for _, _, own in self._teachers]
        self._pulls = [0.0] * len(self._teachers)  # each answer less its fitted probability
        # Neighbours resemble each other, and taking them in turn would need several times as many sweeps.
        order, shuffle = list(range(len(self._teachers))), random.Random(0).shuffle
        for _ in range(_MOST_SWEEPS):
            shuffle(order)
            if max(map(self._refit, order), default=0) < _SETTLED:
                break

    def _refit(self, index: int) -> float:
        """One step of dual coordinate ascent. Returns its size."""
        answer, score, own = self._teachers[index]
        variance, old = self._variances[index], self._pulls[index]
        others = score + self.shift(own) - old * variance
        label = float(answer.kind == "input")
        # Newton's method cannot overshoot when it starts from the steepest point.
        pull = -others / variance
        for _ in range(_NEWTON_STEPS):
            fitted = probability(others + pull * variance)
            pull += (label - fitted - pull) / (1 + variance * fitted * (1 - fitted))
        self._pulls[index], step, weights = pull, pull - old, self._weights
        for name, value in own.items():
            weights[name] += step * value
        return abs(step)

    def reach(self, identity: Identity) -> bool:
        """False for what may be a new copy of an invariant, which that answer would else cover through its lesson."""
        return bool(self._teachers) and identity.copy[1] <= self._fewest_copies.get(identity[:3], math.inf)

    def shift(self, own: Features) -> float:
        return product(self._weights, own)

    @cached_property
    def _leaders(self) -> dict[tuple[str, bool], int]:
        """For each feature and direction, the answer that pulls hardest."""
        by_pull = sorted(range(len(self._pulls)), key=lambda index: abs(self._pulls[index]))
        return {(name, self._pulls[index] > 0): index for index in by_pull for name in self._teachers[index][2]}

    def chief_teacher(self, own: Features) -> Answer:
        """Of the answers that lead one of the features, the one that does most for a shift that is not zero."""
        is_upwards, parts = self.shift(own) > 0, {}
        for index in sorted({self._leaders.get((name, is_upwards), -1) for name in own} - {-1}):
            theirs = self._teachers[index][2]
            parts[index] = abs(self._pulls[index]) * sum([own[name] * theirs[name] for name in own.keys() & theirs])
        return self._teachers[max(parts, key=parts.__getitem__)][0]


def with_lesson(evidence: Iterable[Evidence], lessons: Lessons, own: Features, place: Place) -> tuple[Evidence, ...]:
    """The evidence, with what these answers teach in place of what any others did."""
    found = [piece for piece in evidence if piece.name != "related-answer"]
    if abs(shift := lessons.shift(own)) >= _LEAST_SHIFT_SHOWN:
        teacher = lessons.chief_teacher(own)
        where = f"`{teacher.identity.scope}`" if teacher.identity.scope else "the module"
        if teacher.identity.path != place.path:
            where += f" of {os.path.basename(teacher.identity.path)}"
        sentence = f"Answers bear on it, above all `{teacher.kind}` for an assert in {where}."
        # An entry that weighs nothing belongs to the one before it.
        weaker = (index for index, piece in enumerate(found) if 0 < piece.weight / shift < 1)
        found.insert(next(weaker, len(found)), Evidence("related-answer", sentence, place, round(shift, 2)))
    return tuple(found)


@cached
def lessons_of(index: Index, answers: Answers | None) -> Lessons:
    """Answers about files that are now left out, such as tests, teach nothing."""
    paths = {identity.path for identity in answers.by_identity} if answers else ()
    return _lessons_without(frozenset(filter(index.project.leaves_out, paths)), answers)


@lru_cache(maxsize=16)
def _lessons_without(paths: frozenset[str], answers: Answers | None) -> Lessons:
    every = answers.by_identity.values() if answers else ()
    return Lessons(answer for answer in every if answer.identity.path not in paths)

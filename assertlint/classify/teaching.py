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

from assertlint.classify.scoring import probability
from assertlint.classify.traits import words
from assertlint.findings import Evidence, Place, Traits
from assertlint.index.index import Index, cached
from assertlint.settings.answers import Answer, Answers, Identity

Features = dict[str, float]

_MOST_SWEEPS = 30
_NEWTON_STEPS = 6
_SETTLED = 0.0005
_LEAST_SHIFT_SHOWN = 0.05


@lru_cache(maxsize=8192)
def features(identity: Identity, traits: Traits) -> Features:
    """Scaled so that the sum of the products of two asserts' features is the covariance of their errors."""
    path, scope = identity.path, identity.scope
    owner, _, name = scope.rpartition(".")
    evidence, terms = traits.evidence.split(), traits.condition.split()
    # With how far inference is expected to be off, as a variance in log-odds, for the asserts that share each.
    groups = {
        "project": (1.0, [""]),
        "folder": (1.0, [os.path.dirname(path)]),
        "file": (1.0, [path]),
        "class": (0.5, [f"{path} {owner}"]),
        "function": (1.0, [f"{path} {scope}"]),
        "name": (2.0, sorted(set(words(name)))),
        "subject": (1.0, [identity.subject]),
        "evidence": (3.0, evidence),
        "same-evidence": (1.5, [traits.evidence]),
        "evidence-in-file": (2.5, [f"{path} {cue}" for cue in evidence]),
        "condition": (2.0, terms),
        "condition-in-file": (2.0, [f"{path} {term}" for term in terms]),
        "has-message": (1.0, [str(bool(traits.message))]),
        "message": (0.5, traits.message.split()),
    }
    return {
        f"{group} {member}": math.sqrt(variance / len(members))
        for group, (variance, members) in groups.items()
        for member in members
    }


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
        variance, old = math.hypot(*own.values()) ** 2, self._pulls[index]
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
        return sum(self._weights[name] * value for name, value in own.items())

    @cached_property
    def _leaders(self) -> dict[tuple[str, bool], int]:
        """For each feature and direction, the answer that pulls hardest."""
        by_pull = sorted(range(len(self._pulls)), key=lambda index: abs(self._pulls[index]))
        return {(name, self._pulls[index] > 0): index for index in by_pull for name in self._teachers[index][2]}

    def chief_teacher(self, own: Features) -> Answer:
        """The answer that leads the feature which does most for a shift that is not zero."""
        shift = self.shift(own)
        name = max(own, key=lambda name: self._weights[name] * own[name] * shift)
        return self._teachers[self._leaders[name, shift > 0]][0]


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

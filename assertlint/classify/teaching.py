"""How answers shift the scores of the asserts that resemble them.

The shift is a logistic regression on the features of an assert, fitted to the answers on top of what inference said.
An answer that inference expected therefore teaches little, and a surprise teaches much.
"""

import math
import os
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from assertlint.classify.traits import words
from assertlint.findings import Traits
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
_SETTLED = 0.002


def probability(score: float) -> float:
    return (1 + math.tanh(score / 2)) / 2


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


class Lessons:
    def __init__(self, answers: Iterable[Answer]) -> None:
        self._weights: defaultdict[str, float] = defaultdict(float)
        # Sorted, so that the order in which the answers were given plays no part.
        self._teachers = [
            (answer, answer.traits.score, features(answer.identity, answer.traits))
            for answer in sorted(answers, key=lambda answer: answer.identity)
            if answer.traits
        ]
        self._pulls = [0.0] * len(self._teachers)  # each answer less its fitted probability
        for _ in range(_MOST_SWEEPS):
            if max(map(self._refit, range(len(self._teachers))), default=0) < _SETTLED:
                break

    def _refit(self, index: int) -> float:
        """One step of dual coordinate ascent. Returns its size."""
        answer, score, own = self._teachers[index]
        variance, old = sum(value * value for value in own.values()), self._pulls[index]
        others = score + self.shift(own) - old * variance
        label = float(answer.kind == "input")
        low, high = label - 1, label
        for _ in range(16):
            pull = (low + high) / 2
            low, high = (pull, high) if pull < label - probability(others + pull * variance) else (low, pull)
        self._pulls[index] = pull
        for name, value in own.items():
            self._weights[name] += (pull - old) * value
        return abs(pull - old)

    def shift(self, own: Features) -> float:
        weight_of = self._weights.get
        return sum([weight_of(name, 0.0) * value for name, value in own.items()])

    def chief_teacher(self, own: Features) -> Answer:
        """The answer that does the most for a shift that is not zero."""
        direction = math.copysign(1, self.shift(own))

        def part(index: int) -> float:
            theirs = self._teachers[index][2]
            return direction * self._pulls[index] * sum([own[name] * theirs[name] for name in own.keys() & theirs])

        return self._teachers[max(range(len(self._teachers)), key=part)][0]


@lru_cache(maxsize=16)
def lessons_of(answers: Answers) -> Lessons:
    return Lessons(answers.by_identity.values())

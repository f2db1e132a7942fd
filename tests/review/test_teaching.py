import random

import pytest

from assertlint.classify.scoring import probability
from assertlint.classify.teaching import Lessons, features
from assertlint.findings import Traits
from assertlint.settings.answers import Answer, Identity


def random_answers(seed):
    pick = random.Random(seed)
    return [
        Answer(
            Identity(f"/p/{pick.choice('abc')}.py", pick.choice(["f", "C.g", ""]), f"x>{number}"),
            pick.choice(["input", "invariant"]),
            Traits(pick.uniform(-9, 9), " ".join(pick.sample("pqrst", 2)), pick.choice("uv"), pick.choice(["", "w"])),
        )
        for number in range(pick.randint(1, 40))
    ]


@pytest.mark.parametrize("seed", range(20))
def test_the_shifts_solve_the_regression_in_any_order_of_answers(seed):
    """At the optimum, each shift is the sum of the answers' residuals, each times its likeness."""
    answers = random_answers(seed)
    lessons, backwards = Lessons(answers), Lessons(reversed(answers))
    rows = [features(answer.identity, answer.traits) for answer in answers]
    residuals = [
        (answer.kind == "input") - probability(answer.traits.score + lessons.shift(row))
        for answer, row in zip(answers, rows, strict=True)
    ]
    for row in rows:
        likenesses = [sum(value * other.get(name, 0) for name, value in row.items()) for other in rows]
        expected = sum(residual * likeness for residual, likeness in zip(residuals, likenesses, strict=True))
        assert lessons.shift(row) == pytest.approx(expected, abs=0.25)
        assert backwards.shift(row) == lessons.shift(row)

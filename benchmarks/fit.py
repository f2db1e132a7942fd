"""Fits the weights of the evidence, and validates them on packages that each fit leaves out.

usage: python benchmarks/fit.py [--write]

A logistic regression, drawn towards each cue's prior and kept to at least a quarter of it, so that no piece of evidence
can count against what its sentence says. The set-aside packages take no part.
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
from corpus import APPLICATIONS, DATA, MORE, labelled
from evidence import examples, with_neighbours
from figures import Answer, figures, print_table

from assertlint.classify import neighbours, weights
from assertlint.classify.scoring import PRIORS, THRESHOLDS

# These keep their priors: they are too rare to fit, or they state a policy that the labels must not outvote.
FIXED = {
    *("proved", "speaks-of-bug", "self-test", "debug-only", "marked-invariant", "error-translated"),
    *("outside-public-api", "outside-data", "nearly-proved", "checked-already", "checked-on-the-way"),
}
PULL_TO_PRIORS = 2.0
LEAST_SHARE_OF_PRIOR = 0.25
SOURCE_WEIGHTS = {"model": 1.0, "maintainer": 0.2}  # the maintainers' rows are all input, and from few packages
NEWTON_STEPS = 12
ROUNDS = 4  # the weights decide what the neighbours are, and the neighbours move the weights
FOLDS = 10


def matrix(chosen, fitted):
    has_neighbours = not neighbours.PRIORS.keys().isdisjoint(fitted)
    every = with_neighbours(chosen, fitted) if has_neighbours else [example.seen.amounts for example in chosen]
    return np.array([[amounts.get(name, 0.0) for name in fitted] for amounts in every])


def fit(amounts, is_input, row_weights, named_priors):
    priors, may_move = np.array([*named_priors.values()]), np.array([name not in FIXED for name in named_priors])
    fitted, least = priors.copy(), priors * LEAST_SHARE_OF_PRIOR
    for _ in range(NEWTON_STEPS):
        chance = 1 / (1 + np.exp(-amounts @ fitted))
        gradient = amounts.T @ (row_weights * (chance - is_input)) + PULL_TO_PRIORS * (fitted - priors)
        curvature = (amounts.T * row_weights * chance * (1 - chance)) @ amounts + PULL_TO_PRIORS * np.eye(len(priors))
        is_free = may_move & ((fitted != least) | (gradient * priors < 0))
        step = np.linalg.solve(curvature[np.ix_(is_free, is_free)], gradient[is_free])
        fitted[is_free] -= step / max(1.0, np.abs(step).max())
        fitted = np.where(fitted / priors < LEAST_SHARE_OF_PRIOR, least, fitted)
    return fitted


def train(training, priors):
    """The weights by name."""
    is_input, row_weights = np.array([example.is_input for example in training]), weigh_rows(training)
    fitted = priors
    for _ in range(ROUNDS):
        found = fit(matrix(training, fitted), is_input, row_weights, priors)
        fitted = dict(zip(priors, found.round(2).tolist(), strict=True))
    return fitted


def scores(chosen, fitted):
    sums = matrix(chosen, fitted) @ np.array([*fitted.values()])
    return np.where([example.seen.is_scored for example in chosen], sums, -np.inf)


def validate(training, priors):
    """Each example's score under weights that never saw its package."""
    names = sorted({example.row["package"] for example in training})
    fold = np.array([names.index(example.row["package"]) % FOLDS for example in training])
    found = np.zeros(len(training))
    for number in range(FOLDS):
        kept = [example for example, own in zip(training, fold, strict=True) if own != number]
        found[fold == number] = scores(training, train(kept, priors))[fold == number]
    return found


def weigh_rows(training):
    """Asserts of one package with the same evidence are mostly copies of each other, and count for less."""
    keys = [(example.row["package"], example.row["source"], *example.seen.amounts) for example in training]
    copies = Counter(keys)
    by_source = [SOURCE_WEIGHTS[example.row["source"]] * example.seen.is_scored for example in training]
    return np.array(by_source) / np.sqrt([copies[key] for key in keys])


def answered(chosen, their_scores):
    """Each row of labels, with what its score says."""
    pairs = zip(chosen, their_scores, strict=True)
    return [(each.row, Answer(score >= THRESHOLDS["medium"], score >= THRESHOLDS["high"])) for each, score in pairs]


def development():
    return [each for each in labelled(DATA, MORE, APPLICATIONS) if each[1] != "set-aside"]


def write(fitted):
    path = Path(weights.__file__)
    head = path.read_text(encoding="utf-8").partition("FITTED = {")[0]
    entries = "".join(f'    "{name}": {weight},\n' for name, weight in fitted.items() if name not in FIXED)
    path.write_text(f"{head}FITTED = {{\n{entries}}}\n", encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="put the weights in assertlint/classify/weights.py")
    options = parser.parse_args()
    training = examples(development())
    print_table({"development, left out of the fit": figures(answered(training, validate(training, PRIORS)))})
    fitted = train(training, PRIORS)
    if options.write:
        write(fitted)
    else:
        changed = {name: weight for name, weight in fitted.items() if weights.FITTED.get(name, PRIORS[name]) != weight}
        print(f"\nWeights that differ from those shipped: {changed or 'none'}")


if __name__ == "__main__":
    main()

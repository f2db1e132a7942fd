"""Fits the weights of the evidence, and validates them on packages that each fit leaves out.

usage: python benchmarks/fit.py [--write]

A logistic regression in which each weight keeps the sign that it has in assertlint/classify/weights.py, so that no
piece of evidence can count against what its sentence says. The set-aside packages take no part.
"""

import argparse
import re
from collections import Counter
from pathlib import Path

import numpy as np
from corpus import for_fitting
from evidence import examples, with_neighbours
from figures import Answer, figures, print_table

from assertlint.classify import weights
from assertlint.classify.weights import THRESHOLDS

SHIPPED = {"base": weights.BASE} | {name: weight.value for name, weight in weights.WEIGHTS.items()}
# These keep their weights: they are too rare to fit, or they state a policy that the labels must not outvote.
FIXED = {
    *("proved", "nearly-proved", "speaks-of-bug", "comment-of-bug", "marked-invariant", "self-test", "example"),
    *("debug-only", "error-translated", "documented-error", "only-constants", "listed-parameter", "outside-public-api"),
    *("credential", "outside-data", "disk-state", "public-parameter", "property-setter"),
    *("document", "read-result", "own-result", "exported-parameter"),
}
PULL_TO_ZERO = 2.0
SMALLEST = 0.05
SOURCE_WEIGHTS = {"model": 1.0, "maintainer": 0.2}  # the maintainers' rows are all input, and from few packages
ONE_PASS_WEIGHT = 0.7  # more-labels.tsv is less sure than the other labels
LEAN_TO_INPUT = 0.15  # in log-odds: a check that `-O` removes costs more than a needless conversion
NEWTON_STEPS = 12
ROUNDS = 3  # the weights decide what the neighbours are, and the neighbours move the weights
FOLDS = 5


def matrix(chosen, fitted):
    columns = {name: number for number, name in enumerate(fitted)}
    found = np.zeros((len(chosen), len(fitted)))
    for row, amounts in zip(found, with_neighbours(chosen, fitted), strict=True):
        for name in amounts.keys() & columns:
            row[columns[name]] = amounts[name]
    return found


def fit(amounts, targets, row_weights, start):
    fitted, may_move = np.array([*start.values()]), np.array([name not in FIXED for name in start])
    signs = np.sign(fitted)
    for _ in range(NEWTON_STEPS):
        chance = 1 / (1 + np.exp(-amounts @ fitted))
        gradient = amounts.T @ (row_weights * (chance - targets)) + PULL_TO_ZERO * fitted
        curvature = (amounts.T * row_weights * chance * (1 - chance)) @ amounts + PULL_TO_ZERO * np.eye(len(fitted))
        is_free = may_move & ((fitted * signs > SMALLEST) | (gradient * signs < 0))
        step = np.linalg.solve(curvature[np.ix_(is_free, is_free)], gradient[is_free])
        fitted[is_free] -= step / max(1.0, np.abs(step).max())
        fitted = signs * np.maximum(fitted * signs, SMALLEST)
    return dict(zip(start, fitted.round(2).tolist(), strict=True))


def train(training, fitted):
    targets, row_weights = np.array([example.chance for example in training]), weigh_rows(training)
    for _ in range(ROUNDS):
        fitted = fit(matrix(training, fitted), targets, row_weights, fitted)
    return fitted | {"base": round(fitted["base"] + LEAN_TO_INPUT, 2)}


def scores(chosen, fitted):
    sums = matrix(chosen, fitted) @ np.array([*fitted.values()])
    return np.where([example.seen.is_scored for example in chosen], sums, -np.inf)


def validate(training, start):
    """Each example's score under weights that were not fitted on its package."""
    names = sorted({example.row["package"] for example in training})
    fold = np.array([names.index(example.row["package"]) % FOLDS for example in training])
    found = np.zeros(len(training))
    for number in range(FOLDS):
        kept = [training[index] for index in np.flatnonzero(fold != number)]
        left_out = [training[index] for index in np.flatnonzero(fold == number)]
        found[fold == number] = scores(left_out, train(kept, start))
    return found


def weigh_rows(training):
    """Asserts of one package with the same evidence are mostly copies of each other, and count for less."""
    keys = [(example.row["package"], example.row["source"], *example.seen.amounts) for example in training]
    copies = Counter(keys)
    by_source = [SOURCE_WEIGHTS[example.row["source"]] * example.seen.is_scored for example in training]
    by_passes = [ONE_PASS_WEIGHT if "chance" in example.row else 1.0 for example in training]
    return np.array(by_source) * by_passes / np.sqrt([copies[key] for key in keys])


def answered(chosen, their_scores):
    """Each row of labels, with what its score says."""
    return [
        (example.row, Answer(score >= THRESHOLDS["medium"], score >= THRESHOLDS["high"]))
        for example, score in zip(chosen, their_scores, strict=True)
    ]


def write(fitted):
    path = Path(weights.__file__)
    text = re.sub(r"(?m)^BASE = .*", f"BASE = {fitted['base']}", path.read_text(encoding="utf-8"))
    text = re.sub(r'("([\w-]+)": Weight\(\s*)[-\d.]+', lambda found: f"{found[1]}{fitted[found[2]]}", text)
    path.write_text(text, encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="put the weights in assertlint/classify/weights.py")
    options = parser.parse_args()
    training = examples(list(for_fitting()))
    print_table({"development, left out of the fit": figures(answered(training, validate(training, SHIPPED)))})
    fitted = train(training, SHIPPED)
    if options.write:
        write(fitted)
    else:
        changed = {name: weight for name, weight in fitted.items() if abs(SHIPPED[name] - weight) > SMALLEST}
        print(f"\nWeights that differ from those shipped: {changed or 'none'}")


if __name__ == "__main__":
    main()

"""Fits the weights of the evidence, and validates them by leaving out one whole package at a time.

usage: python benchmarks/fit.py [--write]

A logistic regression, drawn towards data/priors.tsv and kept to at least a quarter of each prior, so that no piece
of evidence can count against what its sentence says. The set-aside packages take no part.
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
from corpus import table
from evidence import examples
from figures import Answer, figures, print_table

from assertlint.classify import weights
from assertlint.classify.scoring import THRESHOLDS

PRIORS = {row["evidence"]: float(row["prior"]) for row in table("priors.tsv")}
FIXED = {row["evidence"] for row in table("priors.tsv") if row["fitted"] == "no"}
PULL_TO_PRIORS = 2.0
LEAST_SHARE_OF_PRIOR = 0.25
SOURCE_WEIGHTS = {"model": 1.0, "maintainer": 0.2}  # the maintainers' rows are all input, and from few packages
NEWTON_STEPS = 12


def matrix(chosen, names):
    return np.array([[example.amounts.get(name, 0.0) for name in names] for example in chosen])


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


def fit_and_validate(training, priors):
    """The weights by name, and each example's score under weights that never saw its package."""
    amounts = matrix(training, priors)
    is_input = np.array([example.is_input for example in training])
    package = np.array([example.row["package"] for example in training])
    row_weights, scores = weigh_rows(training), np.zeros(len(training))
    for name in set(package):
        left_out = package == name
        scores[left_out] = amounts[left_out] @ fit(amounts, is_input, row_weights * ~left_out, priors)
    return dict(zip(priors, fit(amounts, is_input, row_weights, priors).round(1), strict=True)), scores


def weigh_rows(training):
    """Asserts of one package with the same evidence are mostly copies of each other, and count for less."""
    keys = [(example.row["package"], example.row["source"], *example.amounts) for example in training]
    copies = Counter(keys)
    by_source = [SOURCE_WEIGHTS[example.row["source"]] * (not example.is_state) for example in training]
    return np.array(by_source) / np.sqrt([copies[key] for key in keys])


def figures_of(group, scored):
    return figures(
        [
            (example.row, Answer(*(not example.is_state and score >= THRESHOLDS[name] for name in ("medium", "high"))))
            for example, score in scored
            if example.group == group
        ]
    )


def write(fitted):
    path = Path(weights.__file__)
    head = path.read_text(encoding="utf-8").partition("FITTED = {")[0]
    entries = "".join(f'    "{name}": {weight},\n' for name, weight in fitted.items())
    path.write_text(f"{head}FITTED = {{\n{entries}}}\n", encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="put the weights in assertlint/classify/weights.py")
    options = parser.parse_args()
    training = [example for example in examples() if example.group != "set-aside"]
    fitted, scores = fit_and_validate(training, PRIORS)
    scored = list(zip(training, scores, strict=True))
    print_table({f"{group}, each package left out": figures_of(group, scored) for group in ("development", "more")})
    if options.write:
        write(fitted)
    else:
        changed = {name: float(weight) for name, weight in fitted.items() if weights.FITTED.get(name) != weight}
        print(f"\nWeights that differ from those shipped: {changed or 'none'}")


if __name__ == "__main__":
    main()

"""What the tracing, the prover and the neighbours each add, and whether the probabilities are calibrated.

usage: python benchmarks/ablation.py

Each part is switched off in turn, the weights are fitted again on the development packages, and the set-aside packages
are scored.
"""

from itertools import pairwise

import numpy as np
from corpus import APPLICATIONS, DATA, labelled
from evidence import examples
from figures import figures, print_table
from fit import answered, development, scores, train

from assertlint.classify import neighbours
from assertlint.classify.evidence import earlier
from assertlint.classify.scoring import PRIORS

BANDS = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.01)


def without(chosen, names):
    files = {
        id(example.file): [
            seen._replace(amounts={name: amount for name, amount in seen.amounts.items() if name not in names})
            for seen in example.file
        ]
        for example in chosen
    }
    return [example._replace(file=files[id(example.file)]) for example in chosen]


def scored_without(training, testing, names=()):
    priors = {name: prior for name, prior in PRIORS.items() if name not in names}
    return scores(without(testing, names), train(without(training, names), priors))


def print_calibration(testing, their_scores):
    is_sampled = np.array([example.row["source"] == "model" for example in testing])
    chance, is_input = 1 / (1 + np.exp(-their_scores)), np.array([example.is_input for example in testing])
    print("\n| Probability | Asserts | Mean | Share that are input |\n|---|---|---|---|")
    for low, high in pairwise(BANDS):
        band = is_sampled & (low <= chance) & (chance < high)
        print(f"| {low} to {min(high, 1)} | {band.sum()} | {chance[band].mean():.2f} | {is_input[band].mean():.2f} |")


def main():
    set_aside = [each for each in labelled(DATA, APPLICATIONS) if each[1] == "set-aside"]
    training, testing = examples(development()), examples(set_aside)
    found = {
        "everything": scored_without(training, testing),
        "no tracing": scored_without(examples(development(), traces=False), examples(set_aside, traces=False)),
        "no prover": scored_without(training, testing, earlier.PRIORS),
        "no neighbours": scored_without(training, testing, neighbours.PRIORS),
    }
    print_table({title: figures(answered(testing, each)) for title, each in found.items()})
    print_calibration(testing, found["everything"])


if __name__ == "__main__":
    main()

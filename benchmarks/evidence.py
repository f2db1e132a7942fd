"""The evidence that the classifier finds for each labelled assert, and for the other asserts of its file."""

import math
from concurrent.futures import ProcessPoolExecutor
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from assertlint.classify.case import Case
from assertlint.classify.judge import Verdicts
from assertlint.classify.neighbours import company, has_firm_check
from assertlint.classify.scoring import assess
from assertlint.engine.workspace import Workspace
from assertlint.findings import Standing
from assertlint.settings.model import Settings


class Seen(NamedTuple):
    """One assert, without its neighbours."""

    amounts: dict  # by the name of the evidence
    is_state: bool  # judged a check on the order of calls, whatever its score
    scope_row: int
    has_firm_check: bool

    @property
    def is_scored(self):
        return not self.is_state and "proved" not in self.amounts


class Example(NamedTuple):
    row: dict  # of labels.tsv
    file: list  # of Seen
    number: int

    @property
    def seen(self):
        return self.file[self.number]

    @property
    def is_input(self):
        return self.row["label"] == "input"

    @property
    def chance(self):
        """Of input. A label from one pass comes with the model's own doubt."""
        return int(self.row["chance"]) / 100 if "chance" in self.row else float(self.is_input)


def examples(labelled):
    with ProcessPoolExecutor(2) as pool:
        found = pool.map(of_package, *zip(*((root, rows) for root, _, rows in labelled), strict=True))
        return [example for in_package in found for example in in_package]


def of_package(root, rows):
    """An assert that gets no verdict, as under `if TYPE_CHECKING`, is left out."""
    workspace, settings, found = Workspace(), Settings(str(root)), []
    for name, in_file in groupby(sorted(rows, key=itemgetter("path")), itemgetter("path")):
        verdicts = Verdicts(workspace.module(str(root / name)), settings)
        file = [_seen(Case(site, settings, verdicts.comments.on(site.node))) for site in verdicts.sites]
        numbers = {str(site.node.lineno): number for number, site in enumerate(verdicts.sites)}
        found += [Example(row, file, numbers[row["line"]]) for row in in_file if row["line"] in numbers]
    return found


def _seen(case):
    assessment = assess(case)
    amounts = {"base": 1.0} | {cue.name: cue.amount for cue in assessment.cues}
    return Seen(amounts, bool(assessment.order), case.scope.row, has_firm_check(case.scope))


def with_neighbours(chosen, fitted):
    """The amounts of each example's evidence, where the fitted weights decide what its neighbours are."""

    def standing(seen):
        score = sum(fitted.get(name, 0) * amount for name, amount in seen.amounts.items())
        settled = math.inf if seen.is_state else -math.inf
        return Standing(seen.scope_row, score if seen.is_scored else settled, seen.has_firm_check)

    files = {id(example.file): example.file for example in chosen}
    beside = {key: company(list(map(standing, file))) for key, file in files.items()}
    return [
        example.seen.amounts | {cue.name: cue.amount for cue in beside[id(example.file)][example.number]}
        for example in chosen
    ]

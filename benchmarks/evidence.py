"""The evidence that the classifier finds for each labelled assert, and for the other asserts of its file."""

import gc
import math
from concurrent.futures import ProcessPoolExecutor
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from assertlint.classify import case
from assertlint.classify.comments import Comments
from assertlint.classify.neighbours import company, has_firm_check
from assertlint.classify.scoring import THRESHOLDS, scored
from assertlint.engine.workspace import Workspace
from assertlint.findings import Standing
from assertlint.program.model.site import asserts
from assertlint.program.origins.route import Boundary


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


def examples(labelled, *, traces=True):
    """Without `traces`, no value is followed out of its function."""
    with ProcessPoolExecutor(initializer=_prepare, initargs=(traces,)) as pool:
        found = pool.map(_of_package, *zip(*((root, rows) for root, _, rows in labelled), strict=True))
        return [example for each in found for example in each]


def _prepare(traces):
    gc.disable()
    if not traces:
        case.FULL_EFFORT = case.LOCAL_EFFORT = case.LOCAL_EFFORT._replace(hops=0, searches=0, calls=0)


def _of_package(root, rows):
    gc.collect()
    workspace, found = Workspace(), []
    for name, in_file in groupby(sorted(rows, key=itemgetter("path")), itemgetter("path")):
        module = workspace.tracked(str(root / name)).program.module_at(str(root / name))
        sites, comments = asserts(module), Comments(module)
        file, lines = [_seen(site, comments) for site in sites], [site.node.lineno for site in sites]
        found += [Example(row, file, lines.index(int(row["line"]))) for row in in_file]
    return found


def _seen(site, comments):
    found = scored(site, Boundary(), comments.on(site.node))
    amounts = {"base": 1.0} | {cue.name: cue.amount for cue in found.cues}
    return Seen(amounts, found.is_on_call_order, site.scope.row, has_firm_check(site.scope))


def with_neighbours(chosen, weights):
    """The amounts of each example's evidence, where the weights decide what its neighbours are."""

    def standing(seen):
        score = sum(weights.get(name, 0) * amount for name, amount in seen.amounts.items())
        settled = math.inf if seen.is_state else -math.inf
        return Standing(seen.scope_row, score if seen.is_scored else settled, seen.has_firm_check)

    files = {id(example.file): example.file for example in chosen}
    beside = {key: company(list(map(standing, file)), weights, THRESHOLDS["low"]) for key, file in files.items()}
    return [example.seen.amounts | beside[id(example.file)][example.number] for example in chosen]

"""The evidence that the classifier finds for each labelled assert."""

import ast
import gc
from concurrent.futures import ProcessPoolExecutor
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from corpus import DATA, MORE, packages, table

from assertlint.classify.case import Case
from assertlint.classify.judge import cues, state_verdict
from assertlint.comments import Comments
from assertlint.facts.package import Packages
from assertlint.program.site import sites
from assertlint.settings.model import Settings
from assertlint.sources.read import read_source
from assertlint.sources.syntax import parse


class Example(NamedTuple):
    row: dict  # of labels.tsv
    group: str  # development, set-aside or more
    amounts: dict  # by the name of the evidence
    is_state: bool  # judged a check on the order of calls, whatever its score

    @property
    def is_input(self):
        return self.row["label"] == "input"


def examples():
    work = []
    for data in (DATA, MORE):
        roots, labels = packages(data=data), table("labels.tsv", data)
        for package in table("packages.tsv", data):
            rows = [row for row in labels if row["package"] == package["package"]]
            work.append((roots[package["package"]], package.get("group", "more"), rows))
    with ProcessPoolExecutor(initializer=gc.disable) as pool:
        return [example for found in pool.map(_of_package, *zip(*work, strict=True)) for example in found]


def _of_package(root, group, rows):
    gc.collect()
    return [_example(row, group, case) for row, case in cases(root, rows)]


def _example(row, group, case):
    found = cues(case, Comments(case.module).on(case.node).marked_invariant)
    amounts = {"base": 1.0} | {cue.name: cue.amount for cue in found}
    return Example(row, group, amounts, state_verdict(case, found) is not None)


def cases(root, rows):
    known, settings = Packages(), Settings(str(root))
    for path, in_file in groupby(sorted(rows, key=itemgetter("path")), itemgetter("path")):
        source = read_source(str(root / path), settings.max_file_size)
        module = known.module_for(source)
        by_row = {site.node.lineno: site for site in sites(module, parse(source.code, path), ast.Assert)}
        yield from ((row, Case(by_row[int(row["line"])], settings)) for row in in_file)
        module.forget_trees()

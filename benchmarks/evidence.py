"""The evidence that the classifier finds for each labelled assert."""

import gc
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

from corpus import DATA, MORE, packages, table

from assertlint.classify.comments import Comments
from assertlint.classify.scoring import scored
from assertlint.engine.workspace import Workspace
from assertlint.program.site import asserts
from assertlint.program.trail import Tracing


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
    return [_example(row, group, site) for row, site in sites(root, rows)]


def _example(row, group, site):
    found = scored(site, Tracing(), Comments(site.module).on(site.node))
    amounts = {"base": 1.0} | {cue.name: cue.amount for cue in found.cues}
    return Example(row, group, amounts, found.is_on_call_order)


def sites(root, rows):
    workspace = Workspace()
    for row in rows:
        path = str(root / row["path"])
        module = workspace.tracked(path).program.module_at(path)
        yield row, next(site for site in asserts(module) if site.node.lineno == int(row["line"]))

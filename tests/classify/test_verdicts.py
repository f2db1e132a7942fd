"""Every assert under fixtures/verdicts gets the verdict written beside it."""

import ast
from pathlib import Path

import pytest

from assertlint.classify.judge import judge
from assertlint.facts.package import Packages
from assertlint.program.site import sites
from assertlint.settings.model import Settings
from assertlint.sources.source import Source

ROOT = Path(__file__).parents[2] / "fixtures" / "verdicts"
FILES = sorted(path for path in ROOT.rglob("*.py") if "#:" in path.read_text())


def verdicts(path, packages):
    source = Source.from_bytes(str(path), path.read_bytes())
    module = packages.module_for(source)
    found = {
        site.node.lineno: judge(site, Settings(str(ROOT))) for site in sites(module, ast.parse(source.code), ast.Assert)
    }
    module.forget_trees()
    return found


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_verdicts(path):
    lines = path.read_text().splitlines()
    judged = {
        (row, lines[row - 1].strip()): "invariant" if verdict.confidence == "low" else verdict.kind
        for row, verdict in verdicts(path, Packages()).items()
    }
    assert judged == {(row, line): line.rpartition("#: ")[2] for row, line in judged}


@pytest.mark.parametrize("order", [FILES, FILES[::-1]], ids=["forwards", "backwards"])
def test_a_file_alone_is_judged_as_in_the_tree(order):
    shared = Packages()
    assert [verdicts(path, shared) for path in order] == [verdicts(path, Packages()) for path in order]

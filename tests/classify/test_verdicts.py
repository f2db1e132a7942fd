"""Every assert under fixtures/verdicts gets the verdict written beside it.

`asked` marks one that the code near it does not settle. It is taken for an input check only if `review` asks about it.
"""

from pathlib import Path

import pytest

from assertlint.classify.judge import Verdicts, is_doubtful
from assertlint.engine.workspace import Workspace
from assertlint.settings.model import Settings

ROOT = Path(__file__).parents[2] / "fixtures" / "verdicts"
FILES = sorted(path for path in ROOT.rglob("*.py") if "#:" in path.read_text())


def verdicts_in(path, workspace):
    judged = Verdicts(workspace.module(str(path)), Settings(str(ROOT)))
    return {site.node.lineno: judged.verdict(site) for site in judged.sites}


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_verdicts(path):
    lines = path.read_text().splitlines()
    judged = {}
    for row, verdict in verdicts_in(path, Workspace()).items():
        line, kind = lines[row - 1].strip(), "invariant" if verdict.confidence == "low" else verdict.kind
        is_asked = line.endswith("#: asked") and (kind == "invariant" or is_doubtful(verdict))
        judged[row, line] = "asked" if is_asked else kind
    assert judged == {(row, line): line.rpartition("#: ")[2] for row, line in judged}


@pytest.mark.parametrize("order", [FILES, FILES[::-1]], ids=["forwards", "backwards"])
def test_a_file_alone_is_judged_as_in_the_tree(order):
    shared = Workspace()
    assert [verdicts_in(path, shared) for path in order] == [verdicts_in(path, Workspace()) for path in order]

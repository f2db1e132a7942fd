"""Data flows one way, so no module imports from a later stage."""

import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "assertlint"
STAGES = [
    "__init__ runtime findings codes",
    "paths",
    "settings",
    "sources",
    "index",
    "classify",
    "fix",
    "rules",
    "engine",
    "report",
    "api ask convert reference",
    "codemod demo server",
    "cli",
    "__main__",
]
RANKS = {name: rank for rank, names in enumerate(STAGES) for name in names.split()}


def imported_names(path):
    """Each as a list of its parts, without `assertlint`."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            above = path.relative_to(PACKAGE.parent).parts[: -node.level] if getattr(node, "level", 0) else ()
            prefix = "".join(f"{part}." for part in (*above, getattr(node, "module", None)) if part)
            names = [(prefix + alias.name).split(".") for alias in node.names]
            yield from (name[1:] for name in names if name[0] == "assertlint" and name[1:] and name[1] in RANKS)


@pytest.mark.parametrize(
    "path",
    [path for path in PACKAGE.iterdir() if path.suffix == ".py" or any(path.glob("*.py"))],
    ids=lambda path: path.stem,
)
def test_nothing_imports_from_a_later_stage(path):
    files = sorted(path.rglob("*.py")) if path.is_dir() else [path]
    later = [(file.name, name) for file in files for name in imported_names(file) if RANKS[name[0]] > RANKS[path.stem]]
    assert later == []

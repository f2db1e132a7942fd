"""Data flows one way, so no module imports from a later stage."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "assertlint"
STAGES = [
    "__init__ runtime findings codes keys ledger",
    "paths",
    "settings",
    "sources",
    "summary",
    "program",
    "classify",
    "rules",
    "fix",
    "engine",
    "report",
    "api ask convert reference",
    "codemod demo server",
    "cli",
    "__main__",
]
RANKS = {name: rank for rank, names in enumerate(STAGES) for name in names.split()}
PROGRAM = ["model", "resolve", "calls", "surface", "origins", "errors", "expectations", "proof"]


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


def test_nor_does_a_folder_of_program():
    imports = (
        (PROGRAM.index(file.relative_to(PACKAGE).parts[1]), file.name, name)
        for file in PACKAGE.glob("program/*/**/*.py")
        for name in imported_names(file)
        if name[0] == "program"
    )
    assert [(file, name) for rank, file, name in imports if PROGRAM.index(name[1]) > rank] == []


def test_a_folder_of_program_is_used_only_through_its_face():
    past_the_face = [
        (file.name, name)
        for file in PACKAGE.rglob("*.py")
        for name in imported_names(file)
        if name[0] == "program" and len(name) > 3 and not file.is_relative_to(PACKAGE.joinpath(*name[:2]))
    ]
    assert past_the_face == []


def test_no_modules_of_program_import_each_other_in_a_circle():
    """The classes in model/ refer to each other, as a tree's nodes do."""
    files = (file for folder in PROGRAM[1:] for file in (PACKAGE / "program" / folder).rglob("*.py"))
    imports = {
        file.relative_to(PACKAGE).with_suffix("").parts: {
            tuple(each) for name in imported_names(file) for each in (name, name[:-1])
        }
        for file in files
    }
    assert set(TopologicalSorter(imports).static_order()) >= set(imports)  # it raises CycleError otherwise

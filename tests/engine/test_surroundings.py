"""A file is checked whatever lies around it, and memory is freed without changing a result."""

import os

import pytest

from assertlint.engine import workspace
from assertlint.engine.workspace import Workspace
from assertlint.sources import project as projects

CHECK = "def _check(n):\n    assert n > 0  # assertlint: input\n"
CALLER = "from pkg.a import _check\ndef use(n):\n    with suppress(ValueError):\n        _check(n)\n"
PACKAGE = {"pyproject.toml": "", "pkg/__init__.py": "", "pkg/a.py": CHECK, "pkg/use.py": CALLER}
NEIGHBOURS = {
    "broken": lambda path: path.write_text("from pkg.a import _check\n_check(\n"),
    "binary": lambda path: path.write_bytes(b"_check \0\xff"),
    "unknown encoding": lambda path: path.write_text("# coding: nothing\n_check\n"),
    "too deep": lambda path: path.write_text("x = " + "[" * 5000 + "_check" + "]" * 5000),
    "long sum": lambda path: path.write_text("def f(_check):\n    return _check" + " + 1" * 20_000),
    "long chain": lambda path: path.write_text("def f(x):\n    return x._check" + ".y()" * 400),
    "huge": lambda path: path.write_text("_check = 1\n" * 1_000_000),
    "pipe": os.mkfifo,
    "folder": os.mkdir,
    "broken link": lambda path: path.symlink_to("nowhere"),
    "link to itself": lambda path: path.symlink_to(path.name),
    "link to the project": lambda path: path.symlink_to(".."),
}


@pytest.mark.parametrize("kind", NEIGHBOURS)
def test_a_neighbour_that_cannot_be_used_changes_nothing(project, cli, kind):
    root = project(PACKAGE)
    before = cli("check", "pkg/a.py")
    assert "pkg/use.py" in before.out
    NEIGHBOURS[kind](root / "pkg/odd.py")
    assert cli("check", "pkg/a.py") == cli("check", "pkg/a.py", "--no-cache") == before


def test_a_folder_that_cannot_be_listed_changes_nothing(project, cli, monkeypatch):
    project({**PACKAGE, "pkg/locked/b.py": ""})
    before, scandir = cli("check", "pkg/a.py"), os.scandir
    # Permissions would not stop root.
    monkeypatch.setattr(os, "scandir", lambda path: scandir(f"{path}/b.py" if str(path).endswith("locked") else path))
    assert cli("check", "pkg/a.py") == before


def seen_from(path):
    found = Workspace().project(str(path))
    return sorted(os.path.basename(path) for path in found.files)


def test_a_home_folder_is_no_project(project, monkeypatch):
    root = project({".git/HEAD": "", "a.py": "", "work/setup.py": "", "work/b.py": "", "old/deep/c.py": ""})
    monkeypatch.setenv("HOME", str(root))
    assert seen_from(root / "a.py") == ["a.py"]


@pytest.mark.parametrize("folder", ["site-packages", "dist-packages"])
def test_installed_packages_are_apart(project, folder):
    names = ["six.py", "one/__init__.py", "one/a.py", "two/__init__.py"]
    root = project({"setup.py": "", **{f"env/{folder}/{name}": "" for name in names}}) / "env" / folder
    assert seen_from(root / "six.py") == ["six.py"]
    assert seen_from(root / "one/a.py") == ["__init__.py", "a.py"]


def test_a_huge_repository_gives_way_to_the_project_inside(project, monkeypatch):
    root = project({".git/HEAD": "", "app/setup.py": "", "app/a.py": "", **{f"more/m{n}.py": "" for n in range(20)}})
    assert len(seen_from(root / "app/a.py")) == 22
    monkeypatch.setattr(projects, "_MOST_ENTRIES", 10)
    assert seen_from(root / "app/a.py") == ["a.py", "setup.py"]


@pytest.mark.parametrize("flags", [[], ["--no-cache"]])
def test_freeing_memory_changes_no_result(project, cli, monkeypatch, flags):
    files = {f"copy{n}/{name}": text for n in range(6) for name, text in PACKAGE.items()}
    project({".git/HEAD": "", **files})
    plenty = cli("check", "--no-cache")
    monkeypatch.setattr(workspace, "_MOST_PARSED", 0)
    monkeypatch.setattr(workspace, "_MOST_READ", 0)
    assert cli("check", *flags) == plenty
    project({"copy0/pkg/use.py": ""})
    assert plenty != cli("check", *flags) == cli("check", "--no-cache")

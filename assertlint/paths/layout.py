"""Which package a file belongs to. It is the same whether the file is checked alone or in a tree."""

import os
from collections.abc import Iterator

from assertlint.paths.import_root import is_import_root
from assertlint.paths.testcode import TEST_FOLDERS, is_test_file, modules_under

PACKAGING_FILES = ("pyproject.toml", "setup.cfg", "setup.py")
PROJECT_MARKERS = (*PACKAGING_FILES, ".git")
SOURCE_FOLDERS = ("src", "lib", "site-packages")
TOOL_FOLDERS = frozenset(
    {".direnv", ".eggs", ".mypy_cache", ".nox", ".pixi", ".pytest_cache", ".ruff_cache", ".tox", ".venv"}
    | {"__pypackages__", "_build", "build", "dist", "node_modules", "site-packages", "venv"}
)
_LARGEST_GAP = 3  # folders without an __init__.py between a file and its package


def upwards(folder: str) -> Iterator[str]:
    """The folder and those above it, without the root of the file system."""
    while (parent := os.path.dirname(folder)) != folder:
        yield folder
        folder = parent


def _is_project(folder: str) -> bool:
    markers = [marker for marker in PROJECT_MARKERS if os.path.exists(os.path.join(folder, marker))]
    # A subpackage may have a module called `setup`.
    return bool(markers) and not (
        markers == ["setup.py"] and is_regular(folder) and is_regular(os.path.dirname(folder))
    )


def project_folder(path: str) -> str | None:
    """The nearest folder above `path` that holds packaging files or a repository."""
    return next((folder for folder in upwards(os.path.dirname(path)) if _is_project(folder)), None)


def project_folders(folder: str) -> list[str]:
    """The projects at and around a folder, outermost first, as far as its repository or the user's home."""
    found: list[str] = []
    for current in upwards(folder):
        if found and current == os.path.expanduser("~"):
            break
        if _is_project(current):
            found.append(current)
            if os.path.exists(os.path.join(current, ".git")):
                break
    return found[::-1]


def marked_folders(folder: str) -> list[str]:
    """A home folder may be a repository of dotfiles, but is no project."""
    return [project for project in project_folders(folder) if project != os.path.expanduser("~")]


def package_root(folder: str, known: dict[str, bool] | None = None) -> str | None:
    """The top folder of the package that the files in `folder` belong to, or None if each stands alone.

    `known` remembers which folders are where imports start.
    """
    root, known = topmost_package(folder), {} if known is None else known
    while root and os.path.basename(root) not in TEST_FOLDERS:
        if root not in known:
            known[root] = is_import_root(root, project_folder(os.path.join(root, "__init__.py")))
        if not known[root]:
            break
        inner = [between for between in upwards(folder) if len(between) > len(root)][::-1]
        root = next(filter(is_regular, inner), inner[0] if inner else None)
    return root


def topmost_package(folder: str) -> str | None:
    """By paths alone."""
    root, below, gap = None, None, 0
    for current in upwards(folder):
        is_package = is_regular(current)
        is_source_folder = os.path.basename(current) in SOURCE_FOLDERS and not is_package
        if _is_project(current) or (is_source_folder and not is_regular(os.path.dirname(current))):
            # With no __init__.py on the way, the folder below is a namespace package.
            return root or (current if is_package else below)
        root, gap = (current, 0) if is_package else (root, gap + 1)
        if gap > _LARGEST_GAP:
            break
        below = current
    return root


def is_regular(folder: str) -> bool:
    return os.path.isfile(os.path.join(folder, "__init__.py"))


def is_subpackage(folder: str) -> bool:
    return is_regular(folder) and is_regular(os.path.dirname(folder)) and not _is_project(folder)


def package_files(root: str) -> list[str]:
    """The modules under a package's top folder, without its tests."""
    return sorted(path for path in modules_under(root) if not is_test_file(os.path.basename(path)))

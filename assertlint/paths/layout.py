"""Which package a file belongs to. Only the file's own path decides, so it is the same alone and in a tree."""

import os
from collections.abc import Iterator

from assertlint.paths.testcode import TEST_FOLDERS, is_test_file

PROJECT_MARKERS = ("pyproject.toml", "setup.py", "setup.cfg", ".git")
SOURCE_FOLDERS = ("src", "lib", "site-packages")
ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")
TOOL_FOLDERS = frozenset(
    {".direnv", ".eggs", ".mypy_cache", ".nox", ".pixi", ".pytest_cache", ".ruff_cache", ".tox", ".venv"}
    | {"__pypackages__", "_build", "build", "dist", "node_modules", "site-packages", "venv"}
)
_LARGEST_GAP = 3  # folders without an __init__.py between a file and its package


def _upwards(folder: str) -> Iterator[str]:
    while (parent := os.path.dirname(folder)) != folder:
        yield folder
        folder = parent


def _is_project(folder: str) -> bool:
    return any(os.path.exists(os.path.join(folder, marker)) for marker in PROJECT_MARKERS)


def project_folder(path: str) -> str | None:
    """The nearest folder above `path` that holds packaging files or a repository."""
    return next((folder for folder in _upwards(os.path.dirname(path)) if _is_project(folder)), None)


def project_folders(folder: str) -> list[str]:
    """The projects at and around a folder, outermost first, as far as its repository or the user's home."""
    found: list[str] = []
    for current in _upwards(folder):
        if found and current == os.path.expanduser("~"):
            break
        if _is_project(current):
            found.append(current)
            if os.path.exists(os.path.join(current, ".git")):
                break
    return found[::-1]


def package_root(folder: str) -> str | None:
    """The top folder of the package that the files in `folder` belong to, or None if each stands alone."""
    root, below, gap = None, None, 0
    for current in _upwards(folder):
        is_package = os.path.isfile(os.path.join(current, "__init__.py"))
        is_source_folder = os.path.basename(current) in SOURCE_FOLDERS and not is_package
        if _is_project(current) or (is_source_folder and not _inside_package(current)):
            # With no __init__.py on the way, the folder below is a namespace package.
            return root or (current if is_package else below)
        root, gap = (current, 0) if is_package else (root, gap + 1)
        if gap > _LARGEST_GAP:
            break
        below = current
    return root


def _inside_package(folder: str) -> bool:
    return os.path.isfile(os.path.join(os.path.dirname(folder), "__init__.py"))


def package_files(root: str) -> list[str]:
    """The modules under a package's top folder, without its tests."""
    paths = []
    for folder, subfolders, names in os.walk(root):
        is_environment = "pyvenv.cfg" in names
        subfolders[:] = [
            name for name in subfolders if name.isidentifier() and name not in TEST_FOLDERS and not is_environment
        ]
        paths += [folder + os.sep + name for name in names if name.endswith(".py") and not is_test_file(name)]
    return sorted(paths)

"""The Python files of a whole project: its packages, its loose modules and its tests."""

import os
from collections.abc import Iterator
from functools import cached_property

from assertlint.paths.gitignore import IgnoreRules
from assertlint.paths.layout import (
    ENVIRONMENT_MARKERS,
    PROJECT_MARKERS,
    SOURCE_FOLDERS,
    TOOL_FOLDERS,
    package_root,
    project_folder,
    project_folders,
)
from assertlint.paths.testcode import TEST_FOLDERS, is_test_file

PACKAGING_FILES = ("pyproject.toml", "setup.cfg", "setup.py")
_DOCUMENT_SUFFIXES = (".rst", ".md", ".txt", ".doctest")
_MOST_DOCUMENTS = 200  # in one folder; more are a data set
_UNMARKED_DEPTH = 1  # of folders that are no packages, where nothing says that this is a project


class Package:
    """`root` is the top folder, or the file itself for a module that stands alone."""

    def __init__(self, root: str, *, standalone: bool) -> None:
        self.root = root
        self.standalone = standalone
        self.name = os.path.splitext(os.path.basename(root))[0] if standalone else os.path.basename(root)
        self.files: list[str] = []  # sorted, and without tests
        self.tests: list[str] = []

    @cached_property
    def paths(self) -> dict[str, str]:
        """The path of each module, by its dotted name."""
        return {self.module_name(path): path for path in (*self.tests, *self.files)}

    def module_name(self, path: str) -> str:
        inside = path[len(self.root) :].rpartition(".")[0]
        return (self.name + inside.replace(os.sep, ".")).removesuffix(".__init__")

    @cached_property
    def _namespaces(self) -> list[str]:
        """What may precede the package's name in an import, if the folders above it are namespace packages."""
        above = os.path.dirname(self.root).split(os.sep)
        return [".".join(above[-depth:]) + "." for depth in (1, 2, 3)]

    def without_namespace(self, name: str) -> str:
        if name.partition(".")[0] != self.name:
            for namespace in self._namespaces:
                if f"{name}.".startswith(f"{namespace}{self.name}."):
                    return name[len(namespace) :]
        return name

    def holds(self, name: str) -> bool:
        """Whether an absolute dotted name lies in it."""
        return self.without_namespace(name).partition(".")[0] == self.name


class Project:
    def __init__(self, root: str) -> None:
        self.root = root
        self.modules: dict[str, list[str]] = {}  # the paths in each folder, which may be none
        self.is_marked = root in project_folders(root)
        self.plain_folders: set[str] = set()  # those that start no project of their own
        above = None if self.is_marked else project_folder(root)
        self.packaging = [
            path for name in PACKAGING_FILES if above and os.path.isfile(path := os.path.join(above, name))
        ]
        self.documents: list[str] = []  # which may hold doctests
        self._test_folders: set[str] = set()
        self._regular: set[str] = set()  # the folders that have an __init__.py and start no project
        self._package_roots: dict[str, str | None] = {}
        self._walk()

    def _walk(self) -> None:
        rules = IgnoreRules(self.root) if os.path.isfile(os.path.join(self.root, ".gitignore")) else None
        pending = [(self.root, 0)]
        for folder, depth in pending:
            entries = _entries(folder)
            is_package, name = "__init__.py" in entries, os.path.basename(folder)
            is_foreign = (
                name in TOOL_FOLDERS
                or (rules and folder != self.root and rules.ignore(folder))
                or not entries.keys().isdisjoint(ENVIRONMENT_MARKERS)
            )
            is_inner = is_package and os.path.dirname(folder) in self._regular
            if folder != self.root and is_foreign and not (is_inner or (is_package and name in TOOL_FOLDERS)):
                continue
            depth = 0 if is_package else depth
            if not self.is_marked and depth > _UNMARKED_DEPTH:
                continue
            self._add(folder, entries)
            subfolders = (each for key, each in entries.items() if key[0] != "." and each.is_dir(follow_symlinks=False))
            pending += [(each.path, depth + 1) for each in subfolders if each.name != "__pycache__"]

    def _add(self, folder: str, entries: dict[str, os.DirEntry[str]]) -> None:
        self.modules[folder] = [entry.path for name, entry in entries.items() if name.endswith(".py")]
        self.packaging += [entries[name].path for name in PACKAGING_FILES if name in entries]
        documents = [entry.path for name, entry in entries.items() if name.endswith(_DOCUMENT_SUFFIXES)]
        self.documents += documents if len(documents) <= _MOST_DOCUMENTS else ()
        if entries.keys().isdisjoint(PROJECT_MARKERS):
            self.plain_folders.add(folder)
            self._regular.update([folder] * ("__init__.py" in entries))
        parent, name = os.path.split(folder)
        if folder != self.root and (name in TEST_FOLDERS or parent in self._test_folders):
            self._test_folders.add(folder)

    @property
    def files(self) -> Iterator[str]:
        return (path for paths in self.modules.values() for path in paths)

    @property
    def listed(self) -> set[str]:
        """Every file that an answer may rest on."""
        return {*self.files, *self.packaging, *self.documents}

    def is_test(self, path: str) -> bool:
        folder, _, name = path.rpartition(os.sep)
        return folder in self._test_folders or is_test_file(name)

    def _package_root(self, folder: str) -> str | None:
        if folder not in self._package_roots:
            parent = os.path.dirname(folder)
            is_inner = folder in self._regular and parent in self._regular
            self._package_roots[folder] = self._package_root(parent) if is_inner else package_root(folder)
        return self._package_roots[folder]

    @cached_property
    def packages(self) -> dict[str, Package]:
        """By root."""
        found: dict[str, Package] = {}
        for path in sorted(self.files):
            root = self._package_root(path.rpartition(os.sep)[0])
            package = found.get(root or path) or found.setdefault(
                root or path, Package(root or path, standalone=not root)
            )
            (package.tests if self.is_test(path) else package.files).append(path)
        return found

    @cached_property
    def by_name(self) -> dict[str, list[Package]]:
        found: dict[str, list[Package]] = {}
        for package in self.packages.values():
            found.setdefault(package.name, []).append(package)
        return found

    @cached_property
    def library_names(self) -> frozenset[str]:
        """Of the packages that are more than tests."""
        return frozenset(package.name for package in self.packages.values() if package.files)

    def may_reshape(self, path: str) -> bool:
        """Whether a file's coming or going can change which packages there are."""
        folder, name = os.path.split(path)
        has_others = any(other != path and not self.is_test(other) for other in self.modules.get(folder, ()))
        is_inner = self.is_test(path) or (has_others and self._package_root(folder) is not None)
        return name in ("__init__.py", *PACKAGING_FILES) or not (is_inner or name.endswith(_DOCUMENT_SUFFIXES))

    def package_of(self, path: str) -> Package:
        """Also for a file that is not listed, such as a notebook."""
        root = self._package_root(os.path.dirname(path)) if path.endswith(".py") else None
        return self.packages.get(root or path) or Package(root or path, standalone=not root)

    def packages_holding(self, name: str) -> list[Package]:
        """Those that an absolute import may mean."""
        return [each for part in name.split(".")[:4] for each in self.by_name.get(part, ()) if each.holds(name)]


def _entries(folder: str) -> dict[str, os.DirEntry[str]]:
    try:
        return {entry.name: entry for entry in os.scandir(folder)}
    except OSError:
        return {}  # reported if the folder is itself checked


def possible_roots(folder: str) -> Iterator[str]:
    """The folders that may be the project of the files in `folder`. The first whose walk gets to them is."""
    yield from project_folders(folder)
    package = package_root(folder)
    if package and os.path.basename(beside := os.path.dirname(package)) != "site-packages":
        yield os.path.dirname(beside) if os.path.basename(beside) in SOURCE_FOLDERS else beside
    yield package or folder
    yield folder

"""The Python files of a whole project: its packages, its loose modules and its tests."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from operator import attrgetter

from assertlint.paths.gitignore import IgnoreRules
from assertlint.paths.layout import (
    ENVIRONMENT_MARKERS,
    PROJECT_MARKERS,
    SOURCE_FOLDERS,
    TOOL_FOLDERS,
    package_root,
    project_folder,
    project_folders,
    topmost_package,
)
from assertlint.paths.strays import PACKAGING_FILES
from assertlint.paths.testcode import TEST_FOLDERS, is_test_file

BAZEL_FILES = ("BUILD", "BUILD.bazel", "BUCK")
_FILE_LISTS = ("MANIFEST.in", "hatch.toml", "meson.build", "CMakeLists.txt", "Makefile.am", "Dockerfile")
_BUILD_FILES = (*PACKAGING_FILES, *BAZEL_FILES, *_FILE_LISTS)
_DOCUMENT_SUFFIXES = (".rst", ".md", ".txt", ".doctest")
_STREAM_SUFFIXES = (".out", ".err", ".stdout", ".stderr", ".output")
_OUTPUT_SUFFIXES = (".ambr", ".snap", ".golden", ".expected", ".json", ".yml", ".yaml", ".t", *_STREAM_SUFFIXES)
_MOST_DOCUMENTS = 200  # in one folder; more are a data set
_MOST_ENTRIES = 100_000  # folders and modules; more are not one project
_INSTALLED = ("site-packages", "dist-packages")
_MARKERS = frozenset({*PROJECT_MARKERS, *ENVIRONMENT_MARKERS, *_BUILD_FILES})
_UNMARKED_DEPTH = 1  # of folders that are no packages, where nothing says that this is a project

_Entries = dict[str, str]  # the paths of the files in a folder that matter here, by name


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
    """A folder of installed packages, or one that holds too much, counts without its subfolders."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.modules: dict[str, list[str]] = {}  # the paths in each folder, which may be none
        self.is_marked = root in _marked_folders(root)
        self._plain: set[str] = set()  # the folders that start no project of their own
        above = None if self.is_marked else project_folder(root)
        self.packaging = [
            path for name in PACKAGING_FILES if above and os.path.isfile(path := os.path.join(above, name))
        ]
        self.documents: list[str] = []  # which may hold doctests, or what tests expect
        self.links: dict[str, str] = {}  # what each symbolic link to a module or a folder leads to
        self._strays: dict[str, bool] = {}
        self._test_folders: set[str] = set()
        self._regular: set[str] = set()  # the folders that have an __init__.py and start no project
        self._package_roots: dict[str, str | None] = {}
        for folder, entries in self._walk():
            self._add(folder, entries)

    def _walk(self) -> list[tuple[str, _Entries]]:
        has_rules = self.is_marked and os.path.isfile(os.path.join(self.root, ".gitignore"))
        rules = IgnoreRules(self.root) if has_rules else None
        found: list[tuple[str, _Entries]] = []
        pending, count = [(self.root, 0, False)], 0
        for folder, depth, is_in_package in pending:
            entries, subfolders, links = _listing(folder)
            is_package = "__init__.py" in entries
            depth = 0 if is_package else depth
            if found and not (is_package and is_in_package) and self._is_apart(folder, entries, depth, rules):
                continue
            found.append((folder, entries))
            self.links |= {link: os.path.realpath(link) for link in links}
            count += len(subfolders) + sum(name.endswith(".py") for name in entries)
            if count > _MOST_ENTRIES or os.path.basename(self.root) in _INSTALLED:
                return found[:1]
            is_regular = is_package and entries.keys().isdisjoint(PROJECT_MARKERS)
            pending += [(path, depth + 1, is_regular) for path in subfolders]
        return found

    def _is_apart(self, folder: str, entries: _Entries, depth: int, rules: IgnoreRules | None) -> bool:
        is_package = "__init__.py" in entries
        if os.path.basename(folder) in (*TOOL_FOLDERS, *_INSTALLED):
            return not is_package
        if not entries.keys().isdisjoint(ENVIRONMENT_MARKERS):
            return True
        if self.is_marked:
            return rules is not None and rules.ignore(folder)
        return not is_package and (depth > _UNMARKED_DEPTH or not entries.keys().isdisjoint(PROJECT_MARKERS))

    def _add(self, folder: str, entries: _Entries) -> None:
        self.modules[folder] = [path for name, path in entries.items() if name.endswith(".py")]
        self.packaging += [entries[name] for name in _BUILD_FILES if name in entries]
        if entries.keys().isdisjoint(PROJECT_MARKERS):
            self._plain.add(folder)
            self._regular.update([folder] * ("__init__.py" in entries))
        parent, name = os.path.split(folder)
        if folder != self.root and (name in TEST_FOLDERS or parent in self._test_folders):
            self._test_folders.add(folder)
        has_output = folder in self._test_folders or name == "__snapshots__"
        for suffixes in (_DOCUMENT_SUFFIXES, *[_OUTPUT_SUFFIXES] * has_output):
            documents = [path for path in entries.values() if path.endswith(suffixes)]
            self.documents += documents if len(documents) <= _MOST_DOCUMENTS else ()

    @property
    def files(self) -> Iterator[str]:
        return (path for paths in self.modules.values() for path in paths)

    @property
    def listed(self) -> set[str]:
        """Every file that an answer may rest on."""
        return {*self.files, *self.packaging, *self.documents}

    def add_unsaved(self, paths: Iterable[str]) -> None:
        """Lists the modules that only an editor has, also in a folder that is not there yet."""
        for path in paths:
            folder = os.path.dirname(path)
            if path.endswith(".py") and (folder in self.modules or not os.path.exists(folder)):
                self.modules[folder] = sorted({*self.modules.get(folder, ()), path})

    def goes_on_in(self, folder: str) -> bool:
        """Whether it is surely the project of a folder, given that it is that of the folder above."""
        return folder in self._plain if self.is_marked else self._is_subpackage(folder)

    def _is_subpackage(self, folder: str) -> bool:
        return folder in self._regular and os.path.dirname(folder) in self._regular

    def is_test(self, path: str) -> bool:
        folder, _, name = path.rpartition(os.sep)
        return folder in self._test_folders or is_test_file(name)

    def _package_root(self, folder: str) -> str | None:
        if folder not in self._package_roots:
            parent, is_inner = os.path.dirname(folder), self._is_subpackage(folder)
            root = self._package_root(parent) if is_inner else None
            self._package_roots[folder] = root or package_root(folder, self._strays)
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

    @property
    def shape(self) -> list[str]:
        """Which packages there are, and what decides which one an import means."""
        roots = (root for root, package in self.packages.items() if package.files or not package.standalone)
        inits = (path for path in self.files if path.endswith("__init__.py"))
        return sorted({*roots, *inits, *self.packaging, *self.library_names, *map(" ".join, self.links.items())})

    def package_of(self, path: str) -> Package:
        """Also for a file that is not listed, such as a notebook."""
        root = self._package_root(os.path.dirname(path)) if path.endswith(".py") else None
        return self.packages.get(root or path) or Package(root or path, standalone=not root)

    def packages_holding(self, name: str) -> list[Package]:
        """Those that an absolute import may mean."""
        return [each for part in name.split(".")[:4] for each in self.by_name.get(part, ()) if each.holds(name)]


def _listing(folder: str) -> tuple[_Entries, list[str], list[str]]:
    """With its subfolders and its links. All are sorted, so that no answer depends on the file system's order."""
    entries, subfolders, links, suffixes = ({}, [], [], (".py", *_DOCUMENT_SUFFIXES, *_OUTPUT_SUFFIXES))
    with suppress(OSError):  # reported if the folder is itself checked
        for entry in sorted(os.scandir(folder), key=attrgetter("name")):
            name = entry.name
            if entry.is_symlink() and name.removesuffix(".py").isidentifier():
                links.append(entry.path)
            if name in _MARKERS:
                entries[name] = entry.path
            elif entry.is_dir(follow_symlinks=False):
                subfolders += [entry.path] * (name[0] != "." and name != "__pycache__")
            elif name.endswith(suffixes):
                entries[name] = entry.path
    return entries, subfolders, links


def _marked_folders(folder: str) -> list[str]:
    """A home folder may be a repository of dotfiles, but is no project."""
    return [each for each in project_folders(folder) if each != os.path.expanduser("~")]


def possible_roots(folder: str) -> Iterator[str]:
    """The folders that may be the project of the files in `folder`. The first whose walk gets to them is."""
    yield from _marked_folders(folder)
    package = topmost_package(folder)
    if package and os.path.basename(beside := os.path.dirname(package)) not in _INSTALLED:
        yield os.path.dirname(beside) if os.path.basename(beside) in SOURCE_FOLDERS else beside
    yield package or folder
    yield folder

"""The Python files of a whole project: its packages, its loose modules and its tests."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property

from assertlint.findings import FileError
from assertlint.paths.gitignore import IgnoreRules, under_ignore_rules
from assertlint.paths.layout import (
    PACKAGING_FILES,
    PROJECT_MARKERS,
    SOURCE_FOLDERS,
    TOOL_FOLDERS,
    marked_folders,
    package_root,
    project_folder,
    topmost_package,
)
from assertlint.paths.read import start_of
from assertlint.settings.globs import entries_below
from assertlint.settings.load import BOUNDARIES, Resolver
from assertlint.settings.model import Settings
from assertlint.sources.discovery import is_excluded
from assertlint.sources.installed import installed_names, is_separate
from assertlint.sources.testcode.contents import holds_tests
from assertlint.sources.testcode.places import is_test_entry

BAZEL_FILES = ("BUILD", "BUILD.bazel", "BUCK")
_FILE_LISTS = ("MANIFEST.in", "hatch.toml", "meson.build", "CMakeLists.txt", "Makefile.am", "Dockerfile")
_BUILD_FILES = (*PACKAGING_FILES, *BAZEL_FILES, *_FILE_LISTS)
_DOCUMENT_SUFFIXES = (".rst", ".md", ".txt", ".doctest")
_MOST_DOCUMENTS = 200  # in one folder; more are a data set
_MOST_ENTRIES = 100_000  # folders and modules; more are not one project
_INSTALLED = ("site-packages", "dist-packages")
_UNMARKED_DEPTH = 1  # of folders that are no packages, where nothing says that this is a project

_Entries = dict[str, os.DirEntry[str]]  # by name


class Package:
    """`root` is the top folder, or the file itself for a module that stands alone."""

    def __init__(self, root: str, *, standalone: bool) -> None:
        self.root = root
        self.standalone = standalone
        self.name = os.path.splitext(os.path.basename(root))[0] if standalone else os.path.basename(root)
        self.files: list[str] = []  # sorted, and without the tests that their names or places give away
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
    """A folder of installed packages, or one that holds too much, counts without its subfolders.

    With the run's `resolver`, its flags count in what is test code and what is excluded.
    """

    def __init__(self, root: str, resolver: Resolver | None = None) -> None:
        self.root = root
        self.modules: dict[str, list[str]] = {}  # the paths in each folder, which may be none
        self.is_marked = root in marked_folders(root)
        above = None if self.is_marked else project_folder(root)
        self.packaging = [
            path for name in PACKAGING_FILES if above and os.path.isfile(path := os.path.join(above, name))
        ]
        self.documents: list[str] = []  # which may hold doctests
        self.links: dict[str, str] = {}  # what each symbolic link to a module or a folder leads to
        self._resolver = resolver or Resolver()
        self._settings: dict[str, Settings] = {}  # by folder
        self._test_folders: set[str] = set()
        self._is_test: dict[str, bool] = {}
        self._not_own: set[str] = set()  # other people's folders and modules
        self._plain: set[str] = set()  # the folders that start no project of their own
        self._regular: set[str] = set()  # those of them that have an __init__.py
        self._package_roots: dict[str, str | None] = {}
        self._import_roots: dict[str, bool] = {}
        for folder, entries in self._walk():
            if folder == root or self._continues_in(folder, entries):
                self._add(folder, entries)

    def _walk(self) -> list[tuple[str, _Entries]]:
        found: list[tuple[str, _Entries]] = []
        pending, count = [(self.root, 0, False)], 0
        for folder, depth, is_in_package in pending:
            entries = _listing(folder)
            is_package, is_plain = "__init__.py" in entries, entries.keys().isdisjoint(PROJECT_MARKERS)
            depth = 0 if is_package else depth
            if found and is_separate(folder, entries):
                self._not_own.add(folder)
                continue
            if found and not (is_package and is_in_package) and self._is_apart(folder, is_package, is_plain, depth):
                continue
            for name in installed_names(folder, entries, is_top=not found) & entries.keys():
                self._not_own.add(entries.pop(name).path)
            found.append((folder, entries))
            subfolders = [entry.path for entry in entries.values() if _is_entered(entry)]
            count += len(subfolders) + sum(name.endswith(".py") for name in entries)
            if count > _MOST_ENTRIES or os.path.basename(self.root) in _INSTALLED:
                return found[:1]
            pending += [(path, depth + 1, is_package and is_plain) for path in subfolders]
        return found

    def _is_apart(self, folder: str, is_package: bool, is_plain: bool, depth: int) -> bool:
        if os.path.basename(folder) in (*TOOL_FOLDERS, *_INSTALLED):
            return not is_package
        if self.is_marked:
            return self._is_ignored(folder)
        return not is_package and (depth > _UNMARKED_DEPTH or not is_plain)

    def _continues_in(self, folder: str, entries: _Entries) -> bool:
        """A sample project among the tests is a project of its own."""
        parent = os.path.dirname(folder)
        is_sample = parent in self._test_folders and not entries.keys().isdisjoint(PROJECT_MARKERS)
        return parent in self.modules and not is_sample

    def _add(self, folder: str, entries: _Entries) -> None:
        parent = os.path.dirname(folder)
        if parent in self._settings and BOUNDARIES.isdisjoint(entries):
            self._settings[folder] = self._settings[parent]
        if folder != self.root and (
            parent in self._test_folders or is_test_entry(folder, True, self._settings_in(parent))
        ):
            self._test_folders.add(folder)
        files = [entry.path for entry in entries.values() if not entry.is_dir(follow_symlinks=False)]
        self.modules[folder] = [path for path in files if path.endswith(".py")]
        self.packaging += [entries[name].path for name in _BUILD_FILES if name in entries]
        documents = [path for path in files if path.endswith(_DOCUMENT_SUFFIXES)]
        if len(documents) <= _MOST_DOCUMENTS:
            self.documents += documents
        for name, entry in entries.items():
            if entry.is_symlink() and name.removesuffix(".py").isidentifier():
                self.links[entry.path] = os.path.realpath(entry.path)
        if entries.keys().isdisjoint(PROJECT_MARKERS):
            self._plain.add(folder)
            if "__init__.py" in entries:
                self._regular.add(folder)

    def _settings_in(self, folder: str) -> Settings:
        if folder not in self._settings:
            try:
                self._settings[folder] = self._resolver.for_folder(folder)
            except FileError:  # reported if a file in the folder is itself checked
                self._settings[folder] = Settings(self.root)
        return self._settings[folder]

    @cached_property
    def _ignore_rules(self) -> IgnoreRules | None:
        has_rules = os.path.isfile(os.path.join(self.root, ".gitignore")) or under_ignore_rules(self.root)
        return IgnoreRules(self.root) if has_rules else None

    def _is_ignored(self, path: str) -> bool:
        return self._ignore_rules is not None and self._ignore_rules.ignore(path)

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
        """It may read the file. `Package.tests` has those that can be told without reading every one."""
        if path not in self._is_test:
            settings = self._settings_in(os.path.dirname(path))
            self._is_test[path] = self._is_placed_as_test(path) or holds_tests(
                path, start_of(path, settings.max_file_size), settings
            )
        return self._is_test[path]

    def _is_placed_as_test(self, path: str) -> bool:
        for entry in entries_below(self.root, path):
            if entry in self.modules:
                return entry in self._test_folders
            if is_test_entry(entry, entry != path, self._settings_in(os.path.dirname(entry))):
                return True
        return False

    def leaves_out(self, path: str) -> bool:
        """Whether a run on the whole project passes a file over: as a test, excluded, ignored or other people's."""
        for entry in entries_below(self.root, path):
            if entry in self._not_own or is_excluded(entry, entry != path, self._settings_in(os.path.dirname(entry))):
                return True
            if entry.startswith(self.root + os.sep) and os.path.lexists(entry) and self._is_ignored(entry):
                return True
        return self.is_test(path)

    def _package_root(self, folder: str) -> str | None:
        if folder not in self._package_roots:
            parent, is_inner = os.path.dirname(folder), self._is_subpackage(folder)
            root = self._package_root(parent) if is_inner else None
            self._package_roots[folder] = root or package_root(folder, self._import_roots)
        return self._package_roots[folder]

    @cached_property
    def packages(self) -> dict[str, Package]:
        """By root."""
        found: dict[str, Package] = {}
        for path in sorted(self.files):
            root = self._package_root(path.rpartition(os.sep)[0])
            if (package := found.get(root or path)) is None:
                package = found[root or path] = Package(root or path, standalone=not root)
            (package.tests if self._is_placed_as_test(path) else package.files).append(path)
        return found

    @cached_property
    def _by_name(self) -> dict[str, list[Package]]:
        found: dict[str, list[Package]] = {}
        for package in self.packages.values():
            found.setdefault(package.name, []).append(package)
        return found

    def package_of(self, path: str) -> Package:
        """Also for a file that is not listed, such as a notebook."""
        root = self._package_root(os.path.dirname(path)) if path.endswith(".py") else None
        return self.packages.get(root or path) or Package(root or path, standalone=not root)

    def packages_holding(self, name: str) -> list[Package]:
        """Those that an absolute import may mean."""
        named = (package for part in name.split(".")[:4] for package in self._by_name.get(part, ()))
        return [package for package in named if package.holds(name)]


def _listing(folder: str) -> _Entries:
    """Sorted, so that no answer depends on the file system's order."""
    with suppress(OSError):  # reported if the folder is itself checked
        return dict(sorted((entry.name, entry) for entry in os.scandir(folder)))
    return {}


def _is_entered(entry: os.DirEntry[str]) -> bool:
    return entry.is_dir(follow_symlinks=False) and entry.name[0] != "." and entry.name != "__pycache__"


def possible_roots(folder: str) -> Iterator[str]:
    """The folders that may be the project of the files in `folder`. The first whose walk gets to them is."""
    yield from marked_folders(folder)
    package = topmost_package(folder)
    if package and os.path.basename(beside := os.path.dirname(package)) not in _INSTALLED:
        yield os.path.dirname(beside) if os.path.basename(beside) in SOURCE_FOLDERS else beside
    yield package or folder
    yield folder

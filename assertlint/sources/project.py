"""The Python files of a whole project: its packages, its loose modules and its tests."""

import os
from collections.abc import Iterable, Iterator
from functools import cached_property

from assertlint.findings import FileError
from assertlint.paths import layout
from assertlint.paths.gitignore import IgnoreRules, under_ignore_rules
from assertlint.paths.layout import PACKAGING_FILES, PROJECT_MARKERS, SOURCE_FOLDERS, TOOL_FOLDERS, is_regular
from assertlint.paths.read import start_of
from assertlint.settings.globs import entries_below
from assertlint.settings.load import Resolver
from assertlint.settings.model import Settings
from assertlint.sources.discovery import is_passed_over
from assertlint.sources.testcode.contents import holds_tests
from assertlint.sources.testcode.places import is_test_entry
from assertlint.sources.walk import Folder, folders_under

BAZEL_FILES = ("BUILD", "BUILD.bazel", "BUCK")
_FILE_LISTS = ("MANIFEST.in", "hatch.toml", "meson.build", "CMakeLists.txt", "Makefile.am", "Dockerfile")
_BUILD_FILES = (*PACKAGING_FILES, *BAZEL_FILES, *_FILE_LISTS)
_DOCUMENT_SUFFIXES = (".rst", ".md", ".txt", ".doctest")
_MOST_DOCUMENTS = 200  # in one folder; more are a data set
_MOST_ENTRIES = 100_000  # folders and modules; more are not one project
_INSTALLED = ("site-packages", "dist-packages")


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
        self.is_marked = root in layout.marked_folders(root)
        self.modules: dict[str, list[str]] = {}  # the paths in each folder, which may be none
        self.documents: list[str] = []  # which may hold doctests
        self.links: dict[str, str] = {}  # what each symbolic link to a module or a folder leads to
        above = None if self.is_marked else layout.project_folder(root)
        self.packaging = [path for name in PACKAGING_FILES if above and os.path.isfile(path := f"{above}/{name}")]
        self._resolver = resolver or Resolver()
        self._boundaries: dict[str, str] = {}  # by folder
        self._is_in_tests = {root: False}  # by folder
        self._is_test: dict[str, bool] = {}
        self._is_left_out: dict[str, bool] = {}
        self._package_roots: dict[str, str | None] = {}
        self._import_roots: dict[str, bool] = {}
        for folder in self._folders():
            self._add(folder)

    def _folders(self) -> list[Folder]:
        found: list[Folder] = []
        count = 0
        for folder in folders_under(self.root, errors=[]):  # they are reported if the folder is itself checked
            if found and self._is_apart(folder):
                folder.entries.clear()
                continue
            for name in [name for name in folder.entries if name[0] == "." or name == "__pycache__"]:
                del folder.entries[name]
            found.append(folder)
            self._boundaries[folder.path] = folder.boundary
            count += 1 + sum(name.endswith(".py") for name in folder.entries)
            if count > _MOST_ENTRIES or os.path.basename(self.root) in _INSTALLED:
                return found[:1]
        return found

    def _is_apart(self, folder: Folder) -> bool:
        parent, name = os.path.split(folder.path)
        is_package, is_project = "__init__.py" in folder.entries, not folder.entries.keys().isdisjoint(PROJECT_MARKERS)
        if is_project and self._lies_in_tests(parent):  # a sample project
            return True
        if is_package and (name in TOOL_FOLDERS or not self.is_marked or is_regular(parent)):
            return False
        if name in TOOL_FOLDERS or name in _INSTALLED:
            return True
        # Where nothing says that this is a project, it reaches only one folder beyond its packages.
        is_far = is_project or not (parent == self.root or is_regular(parent))
        return self._is_ignored(folder.path) if self.is_marked else is_far

    def _add(self, folder: Folder) -> None:
        entries = folder.entries
        files = [entry.path for entry in entries.values() if not entry.is_dir(follow_symlinks=False)]
        self.modules[folder.path] = [path for path in files if path.endswith(".py")]
        self.packaging += [entries[name].path for name in _BUILD_FILES if name in entries]
        documents = [path for path in files if path.endswith(_DOCUMENT_SUFFIXES)]
        if len(documents) <= _MOST_DOCUMENTS:
            self.documents += documents
        for name, entry in entries.items():
            if entry.is_symlink() and name.removesuffix(".py").isidentifier():
                self.links[entry.path] = os.path.realpath(entry.path)

    def _settings_in(self, folder: str) -> Settings:
        try:
            return self._resolver.for_folder(self._boundaries.get(folder, folder))
        except FileError:  # reported if a file in the folder is itself checked
            return Settings(self.root)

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
        return folder in self.modules and (self.is_marked or layout.is_subpackage(folder))

    def is_test(self, path: str) -> bool:
        """It may read the file. `Package.tests` has those that can be told without reading every one."""
        if path not in self._is_test:
            settings = self._settings_in(os.path.dirname(path))
            self._is_test[path] = self._is_placed_as_test(path) or holds_tests(
                path, start_of(path, settings.max_file_size), settings
            )
        return self._is_test[path]

    def _is_placed_as_test(self, path: str) -> bool:
        folder = path.rpartition(os.sep)[0]
        return self._lies_in_tests(folder) or is_test_entry(path, False, self._settings_in(folder))

    def _lies_in_tests(self, folder: str) -> bool:
        if folder not in self._is_in_tests:
            for entry in reversed(list(entries_below(self.root, folder))):
                parent = os.path.dirname(entry)
                if entry not in self._is_in_tests:
                    is_inner = self._is_in_tests.get(parent)
                    self._is_in_tests[entry] = is_inner or is_test_entry(entry, True, self._settings_in(parent))
        return self._is_in_tests[folder]

    def leaves_out(self, path: str) -> bool:
        """Whether a run on the whole project passes a file over: as a test, excluded, ignored or other people's."""
        if path not in self._is_left_out:
            entries = (entry for entry in entries_below(self.root, path) if entry.startswith(self.root + os.sep))
            try:
                self._is_left_out[path] = (
                    any(os.path.lexists(entry) and self._is_ignored(entry) for entry in entries)
                    or is_passed_over(path, self._resolver, force_exclude=True, top=self.root)
                    or self.is_test(path)
                )
            except FileError:  # in its settings
                self._is_left_out[path] = True
        return self._is_left_out[path]

    def _package_root(self, folder: str) -> str | None:
        if folder not in self._package_roots:
            root = self._package_roots.get(os.path.dirname(folder)) if layout.is_subpackage(folder) else None
            self._package_roots[folder] = root or layout.package_root(folder, self._import_roots)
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


def possible_roots(folder: str) -> Iterator[str]:
    """The folders that may be the project of the files in `folder`. The first whose walk gets to them is."""
    yield from layout.marked_folders(folder)
    package = layout.topmost_package(folder)
    if package and os.path.basename(beside := os.path.dirname(package)) not in _INSTALLED:
        yield os.path.dirname(beside) if os.path.basename(beside) in SOURCE_FOLDERS else beside
    yield package or folder
    yield folder

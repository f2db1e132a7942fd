"""A project as one package sees it."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import wraps
from importlib.util import decode_source
from operator import attrgetter
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

from assertlint.index.module import Module
from assertlint.index.scope import Scope
from assertlint.index.texts import Group, Texts, imports_name, unit_of
from assertlint.sources.project import Package


class _Indexed(Protocol):
    @property
    def index(self) -> Index: ...


_HOLDING_TREES = ("top", "asserts", "sites", "bindings", "children")  # cached by modules and scopes

_First = TypeVar("_First", bound=_Indexed)
_Rest = ParamSpec("_Rest")
_Result = TypeVar("_Result")
_Question = Callable[Concatenate[_First, _Rest], _Result]


def cached(function: _Question[_First, _Rest, _Result]) -> _Question[_First, _Rest, _Result]:
    """Keeps each result for as long as the trees of the first argument's index. It takes no keyword arguments."""
    return _remembering(function, attrgetter("index.memos"))


def cached_fact(function: _Question[_First, _Rest, _Result]) -> _Question[_First, _Rest, _Result]:
    """The same for arguments and a result that hold no tree, so that it outlasts `Index.release`."""
    return _remembering(function, attrgetter("index.facts"))


def _remembering(
    function: _Question[_First, _Rest, _Result], memos_of: Callable[[_First], dict[object, Any]]
) -> _Question[_First, _Rest, _Result]:
    @wraps(function)
    def remembering(first: _First, /, *rest: _Rest.args, **keywords: _Rest.kwargs) -> _Result:
        memos, key = memos_of(first), (function, first, rest)
        if key not in memos:
            memos[key] = function(first, *rest, **keywords)
        result: _Result = memos[key]
        return result

    return remembering


class Index:
    """It holds for one version of the files. After an edit, make a new one from the same texts."""

    def __init__(self, texts: Texts) -> None:
        self.index = self
        self.texts = texts
        self.project = texts.project
        self.memos: dict[object, Any] = {}
        self.facts: dict[object, Any] = {}
        self.modules: dict[str, Module] = {}
        self.scopes: list[Scope] = []
        self.packages_read: set[tuple[str, str]] = set()  # the unit and the name of each, for the cache
        self.characters_parsed = 0

    def module_at(self, path: str, code: str | None = None) -> Module:
        """`code` saves decoding a file again, and is needed for a notebook."""
        if path not in self.modules:
            package = self._read(self.project.package_of(path))
            self.modules[path] = Module(self, package, path, _decoded(self.texts.of(path)) if code is None else code)
        return self.modules[path]

    def module_named(self, name: str, importer: Module) -> Module | None:
        """The module of the project that an absolute import means."""
        package = self.package_named(name, importer)
        path = package and package.paths.get(package.without_namespace(name))
        return self.module_at(path) if path else None

    def package_named(self, name: str, importer: Module) -> Package | None:
        """The package that an absolute dotted name lies in. None means that the name is foreign."""
        if importer.package.holds(name) and not importer.package.standalone:
            return importer.package
        found = self.project.packages_holding(name)
        return max(found, key=lambda package: _nearness(package.root, importer.path), default=None)

    def text_of(self, path: str) -> str:
        """For a packaging file or a document."""
        return self.texts.of(path).decode(errors="replace")

    def files_with(self, word: str, near: Module) -> list[str]:
        """The modules that hold a word, nearest first, among those of a package and those that import it. No tests."""
        paths = [path for path in self.holders(near.package.root, word) if path != near.path]
        folder, root = os.path.dirname(near.path) + os.sep, near.package.root + os.sep
        paths.sort(key=lambda path: (not path.startswith(folder), not path.startswith(root)))
        return [near.path, *paths] if near.holds(word) else paths

    @cached_fact
    def tests_with(self, word: str) -> list[str]:
        """The test modules of the whole project that hold a word."""
        return self.texts.in_tests().holding(word)

    @cached_fact
    def documents_with(self, word: str) -> list[str]:
        return self.texts.in_documents().holding(word)

    @cached_fact
    def importers(self, root: str) -> list[str]:
        """The modules outside a package that may import it, without tests."""
        package = self.project.packages.get(root)
        if not package:
            return []
        own = self.texts.in_package(package).paths
        holders = (path for path in self.texts.in_product().holding(package.name) if path not in own)
        return [path for path in holders if imports_name(self.texts.of(path), package.name)]

    @cached_fact
    def holders(self, root: str, word: str) -> list[str]:
        """The same in no order, for the package at `root`."""
        package = self.project.packages.get(root)
        if not package:
            return []
        return self.texts.in_package(package).holding(word) + self._importing(root).holding(word)

    @cached_fact
    def _importing(self, root: str) -> Group:
        for path in self.importers(root):
            self._read(self.project.package_of(path))
        return self.texts.group(" ".join(self.importers(root)), self.importers(root))

    def release(self) -> None:
        """Breaks the reference cycles, since counting references frees trees far faster than the collector does."""
        for owner in (*self.modules.values(), *self.scopes):
            for name in _HOLDING_TREES:
                vars(owner).pop(name, None)
        self.modules, self.scopes, self.memos = {}, [], {}
        self.characters_parsed = 0

    def _read(self, package: Package) -> Package:
        self.packages_read.add((unit_of(package), package.name))
        return package


def _nearness(root: str, path: str) -> int:
    return len(os.path.commonpath([root, path]))


def _decoded(data: bytes) -> str:
    try:
        return decode_source(data)
    except (SyntaxError, ValueError, LookupError):
        return ""  # reported if that file is checked itself

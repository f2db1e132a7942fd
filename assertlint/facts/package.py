"""A package's modules, read only as far as a verdict needs."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cached_property, wraps
from importlib.util import decode_source
from typing import Any, TypeVar

from assertlint.paths.layout import package_files, package_root
from assertlint.program.module import Module
from assertlint.program.scope import Scope
from assertlint.sources.source import Source

T = TypeVar("T")

_LARGEST_NEIGHBOUR = 10_000_000  # bytes
_SEARCHES_WORTH_AN_INDEX = 60
_FILES_WORTH_AN_INDEX = 3
_BASE_LIST = re.compile(rb"class[ \t]+\w+[^\n(]*\(([^:]*)")
_DEFINED = re.compile(rb"def (\w+)\(")
_WORD_BYTES = bytes(byte if byte > 127 or chr(byte).isalnum() or chr(byte) == "_" else 32 for byte in range(256))
_LONGEST_REEXPORT_CHAIN = 6


class Package:
    """`root` is the top folder, or the file itself for a module that stands alone."""

    def __init__(self, root: str, *, standalone: bool) -> None:
        self.root = root
        self.standalone = standalone
        self.name = os.path.splitext(os.path.basename(root))[0] if standalone else os.path.basename(root)
        self.memo: dict[object, Any] = {}
        self._modules: dict[str, Module] = {}
        self._mentioning: dict[str, list[str]] = {}
        self.checked_files = 0

    @cached_property
    def paths(self) -> dict[str, str]:
        """The path of each module, by its dotted name."""
        return {self.module_name(path): path for path in ([] if self.standalone else package_files(self.root))}

    def module_name(self, path: str) -> str:
        inside = os.path.splitext(path[len(self.root) :])[0]
        return (self.name + inside.replace(os.sep, ".")).removesuffix(".__init__")

    @cached_property
    def namespaces(self) -> list[str]:
        """What may precede the package's name in an import, if the folders above it are namespace packages."""
        above = os.path.dirname(self.root).split(os.sep)
        return [".".join(above[-depth:]) + "." for depth in (1, 2, 3)]

    def without_namespace(self, name: str) -> str:
        if not name.startswith(self.name):
            for namespace in self.namespaces:
                if f"{name}.".startswith(f"{namespace}{self.name}."):
                    return name[len(namespace) :]
        return name

    def module_at(self, path: str) -> Module:
        if path not in self._modules:
            try:
                code = decode_source(read_neighbour(path))
            except (SyntaxError, ValueError, LookupError):
                code = ""  # reported when that file is itself checked
            self._modules[path] = Module(self, path, self.module_name(path), code)
        return self._modules[path]

    def module(self, name: str) -> Module | None:
        return self.module_at(self.paths[name]) if name in self.paths else None

    def substitute(self, source: Source) -> Module:
        """Takes a module's text from `source` and not from the disk. Call it before anything else is asked."""
        name = self.module_name(source.path)
        module = self._modules[source.path] = Module(self, source.path, name, source.code)
        self.paths[name] = source.path
        self._contents[source.path] = source.code.encode(errors="replace")
        return module

    @cached_property
    def _contents(self) -> dict[str, bytes]:
        return {path: read_neighbour(path) for path in self.paths.values()}

    @cached_property
    def _index(self) -> dict[bytes, list[str]]:
        index = defaultdict(list)
        for path, data in self._contents.items():
            for word in set(data.translate(_WORD_BYTES).split()):
                index[word].append(path)
        return index

    def paths_mentioning(self, name: str) -> list[str]:
        """The modules whose bytes hold an identifier, if only in a string or comment."""
        if name not in self._mentioning:
            word = name.encode()
            if len(self._mentioning) < _SEARCHES_WORTH_AN_INDEX and self.checked_files < _FILES_WORTH_AN_INDEX:
                self._mentioning[name] = [path for path, data in self._contents.items() if _has_word(data, word)]
            else:
                self._mentioning[name] = self._index.get(word, [])
        return self._mentioning[name]

    @cached_property
    def _heirs(self) -> dict[bytes, list[str]]:
        heirs = defaultdict(list)
        for path, data in self._contents.items():
            for word in set(b" ".join(_BASE_LIST.findall(data)).translate(_WORD_BYTES).split()):
                heirs[word].append(path)
        return heirs

    def paths_inheriting(self, name: str) -> list[str]:
        """The modules that seem to have an identifier among the bases of a class."""
        return self._heirs.get(name.encode(), [])

    @cached_property
    def _definitions(self) -> Counter[bytes]:
        return Counter(name for data in self._contents.values() for name in _DEFINED.findall(data))

    def count_definitions(self, name: str) -> int:
        """How many functions and methods have a name."""
        return self._definitions[name.encode()]

    def lookup(self, name: str, hops: int = _LONGEST_REEXPORT_CHAIN) -> Scope | None:
        """The module, class or function that an absolute dotted name means, through re-exports."""
        parts = self.without_namespace(name).split(".")
        if parts[0] != self.name or not hops:
            return None
        length = next((n for n in range(len(parts), 0, -1) if ".".join(parts[:n]) in self.paths), 0)
        module = self.module(".".join(parts[:length]))
        return self.lookup_in(module, parts[length:], hops) if module else None

    def lookup_in(self, module: Module, parts: list[str], hops: int = _LONGEST_REEXPORT_CHAIN) -> Scope | None:
        """What a dotted name, given in parts, means at the top of `module`."""
        if parts and parts[0] not in module.top.members:
            if parts[0] in module.imports:
                return self.lookup(".".join([module.imports[parts[0]], *parts[1:]]), hops - 1)
            starred = (self.lookup(".".join([star, *parts]), hops // 2) for star in module.star_imports)
            return next(filter(None, starred), None)
        scope: Scope | None = module.top
        for part in parts:
            scope = scope and scope.members.get(part)
        return scope


class Packages:
    """Finds the module for each checked file. It keeps one package at a time, so check files in path order."""

    def __init__(self) -> None:
        self._current: Package | None = None

    def release_unless_for(self, path: str) -> bool:
        """Lets go of the current package if a file lies outside it, and says whether none is held."""
        if self._current and not path.startswith(self._current.root + os.sep):
            self._current = None
        return self._current is None

    def module_for(self, source: Source) -> Module:
        root = package_root(os.path.dirname(source.path)) if source.path.endswith(".py") else None
        if root is None:
            return Package(source.path, standalone=True).substitute(source)
        if self._current is None or self._current.root != root:
            self._current = Package(root, standalone=False)
        module = self._current.module_at(source.path)
        if module.text[1:] == source.code and self._current.paths.get(module.name) == source.path:
            self._current.checked_files += 1
            return module
        # Standard input and the like get a package of their own, so that other files' verdicts do not depend on it.
        return Package(root, standalone=False).substitute(source)


def per_package(compute: Callable[[Package], T]) -> Callable[[Package], T]:
    """Remembers a fact on its package."""

    @wraps(compute)
    def remembered(package: Package) -> T:
        if compute not in package.memo:
            package.memo[compute] = compute(package)
        result: T = package.memo[compute]
        return result

    return remembered


def read_neighbour(path: str) -> bytes:
    """A neighbour's bytes. One that cannot be used is reported when it is itself checked."""
    try:
        if os.path.isfile(path) and os.path.getsize(path) <= _LARGEST_NEIGHBOUR:
            with open(path, "rb") as file:
                return file.read()
    except OSError:
        pass
    return b""


def _has_word(data: bytes, word: bytes) -> bool:
    offset = -1
    while (offset := data.find(word, offset + 1)) >= 0:
        end = offset + len(word)
        if not (data[max(offset - 1, 0) : offset] + data[end : end + 1]).translate(_WORD_BYTES).strip():
            return True
    return False

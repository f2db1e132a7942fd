"""Which files hold a word. This is the only search across files, and it only chooses what to read."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from assertlint.findings import FileError
from assertlint.paths.links import links_of
from assertlint.paths.project import Package, Project
from assertlint.paths.read import read_bytes
from assertlint.program.model import limits

_SEARCHES_WORTH_AN_INDEX = 8
_BASE_LIST = re.compile(rb"class[ \t]+\w+[^\n(]*\(([^:]*)")
_STAR = re.compile(rb"import *\*")
_WORD_BYTES = bytes(byte if byte > 127 or chr(byte).isalnum() or chr(byte) == "_" else 32 for byte in range(256))


class Contents:
    """The bytes of a project's files, each read once, with those of unsaved buffers in their place."""

    def __init__(self, project: Project, buffers: dict[str, bytes], links: dict[str, list[str]] | None = None) -> None:
        self.project = project
        self.size = 0  # of all that it has read
        self.answers: dict[tuple[object, ...], object] = {}  # about these very bytes, where there is no ledger
        self._given = dict(buffers)
        self._data = dict(buffers)
        self._links = links or {}
        self._indexes: dict[tuple[Package, bool], Index] = {}
        self._with_text: dict[tuple[str, ...], list[str]] = {}

    def of(self, path: str) -> bytes:
        if path not in self._data:
            self._data[path] = _read(path)
            self.size += len(self._data[path])
        return self._data[path]

    def holds(self, path: str, word: str) -> bool:
        return _has(self.of(path), word.encode(errors="surrogatepass"))

    def replace(self, path: str, data: bytes | None) -> None:
        """With None, the file is read again."""
        for table in self._given, self._data:
            table.pop(path, None)
            table.update({} if data is None else {path: data})
        self._with_text.clear()
        self.answers.clear()
        for index in self._indexes.values():
            index.note_change(path)

    def keep_only(self, package: Package | None) -> None:
        """Frees all but the modules that are tied to a package."""
        self._indexes = {key: index for key, index in self._indexes.items() if package and key == self._key(package)}
        kept = (path for index in self._indexes.values() for path in index.paths if path in self._data)
        self._data = {path: self._data[path] for path in kept} | self._given

    def are_tied(self, one: Package, other: Package) -> bool:
        return self._key(one) == self._key(other)

    def _key(self, package: Package, *, tests: bool = False) -> tuple[Package, bool]:
        return self._tied.get(package, [package])[0], tests

    def index(self, package: Package, *, tests: bool = False) -> "Index":
        """Of a package and all those that are tied to it by imports, or of the tests that may import them."""
        key = self._key(package, tests=tests)
        if key not in self._indexes:
            tied = self._tied.get(package, [package])
            self._indexes[key] = Index(self, self._tests_of(tied) if tests else [p for t in tied for p in t.files])
        return self._indexes[key]

    def _tests_of(self, tied: list[Package]) -> list[str]:
        """All of the project's, but for those that are nearer to another copy."""
        namesakes = [(own, self.project.by_name.get(own.name, [own])) for own in tied]
        return [
            path
            for other in self.project.packages.values()
            if other.tests and any(_is_among_nearest(own, every, other.root) for own, every in namesakes)
            for path in other.tests
        ]

    def files_with(self, *texts: str) -> list[str]:
        if texts not in self._with_text:
            wanted, files = [text.encode() for text in texts], self.project.files
            self._with_text[texts] = [path for path in files if any(map(self._glimpse(path).__contains__, wanted))]
        return self._with_text[texts]

    def _glimpse(self, path: str) -> bytes:
        """Without keeping it, since a whole project need not fit in memory."""
        return self._data[path] if path in self._data else _read(path)

    def _linked(self, path: str) -> list[str]:
        if path not in self._links:
            self._links[path] = links_of(path, self._glimpse(path), self.project)
        return self._links[path]

    @cached_property
    def _tied(self) -> dict[Package, list[Package]]:
        packages = [package for package in self.project.packages.values() if package.files]
        groups = {package: [package] for package in packages}
        for package in packages if len(packages) > 1 else ():
            for name in sorted({name for path in package.files for name in self._linked(path)}):
                other = nearest(self.project.by_name[name], package.root)
                if other in groups and groups[other] is not groups[package]:
                    smaller, larger = sorted((groups[package], groups[other]), key=len)
                    larger += smaller
                    groups.update(dict.fromkeys(smaller, larger))
        return groups


def _read(path: str) -> bytes:
    """Empty for a file that cannot be used, which is reported when it is itself checked."""
    with suppress(FileError):
        return read_bytes(path, limits.FILE_BYTES)
    return b""


def nearest(packages: Iterable[Package], path: str) -> Package:
    """Of packages with one name, the one that a file most likely means. Python prefers `name/` to `name.py`."""
    return max(packages, key=lambda package: (_shared_depth(package.root, path), not package.standalone))


def _is_among_nearest(package: Package, namesakes: list[Package], path: str) -> bool:
    return _shared_depth(package.root, path) >= _shared_depth(nearest(namesakes, path).root, path)


def _shared_depth(one: str, other: str) -> int:
    pairs = list(zip(one.replace("\\", "/").split("/"), other.replace("\\", "/").split("/"), strict=False))
    return next((depth for depth, (mine, theirs) in enumerate(pairs) if mine != theirs), len(pairs))


class Index:
    def __init__(self, contents: Contents, paths: list[str]) -> None:
        self._contents = contents
        self.paths = sorted(paths)
        self._listed = set(paths)
        self._answers: dict[str, list[str]] = {}
        self._changed: set[str] = set()  # since the tables below may have been built
        self._searches = 0
        self._bases_by_path: dict[str, set[bytes]] = {}

    def __contains__(self, path: str) -> bool:
        return path in self._listed

    def note_change(self, path: str) -> None:
        if path in self._listed:
            self._changed.add(path)
            self._answers.clear()

    def holding(self, word: str) -> list[str]:
        """In order, the files whose bytes hold a word, if only in a comment. `*` stands for a star import."""
        if word not in self._answers:
            self._searches += 1
            wanted, data = word.encode(errors="surrogatepass"), self._contents.of
            if word == "*":
                found = [path for path in self.paths if _STAR.search(data(path))]
            else:
                is_indexed = self._searches > _SEARCHES_WORTH_AN_INDEX
                found = (
                    [path for path in self._words.get(wanted, ()) if path not in self._changed] if is_indexed else []
                )
                found += [path for path in (self._changed if is_indexed else self.paths) if _has(data(path), wanted)]
            self._answers[word] = sorted(found)
        return self._answers[word]

    def inheriting(self, word: str) -> list[str]:
        """The files that may have a class with this name among its bases, or under another name."""
        wanted = word.encode(errors="surrogatepass")
        renamed = wanted + b" as ", b"= " + wanted + b"\n", b"= " + wanted + b"\r"
        return [
            path
            for path in self.holding(word)
            if wanted in self._bases(path) or any(each in self._contents.of(path) for each in renamed)
        ]

    def _bases(self, path: str) -> set[bytes]:
        if path not in self._bases_by_path or path in self._changed:
            listed = b" ".join(_BASE_LIST.findall(self._contents.of(path)))
            self._bases_by_path[path] = set(listed.translate(_WORD_BYTES).split())
        return self._bases_by_path[path]

    @cached_property
    def _words(self) -> dict[bytes, list[str]]:
        index = defaultdict(list)
        for path in self.paths:
            for word in set(self._contents.of(path).translate(_WORD_BYTES).split()):
                index[word].append(path)
        return index


def _has(data: bytes, word: bytes) -> bool:
    offset = -1
    while (offset := data.find(word, offset + 1)) >= 0:
        end = offset + len(word)
        if not (data[max(offset - 1, 0) : offset] + data[end : end + 1]).translate(_WORD_BYTES).strip():
            return True
    return False

"""The bytes of a project's files, and which of them hold a word. Nothing here parses."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

from assertlint.findings import FileError
from assertlint.paths.project import Package, Project
from assertlint.paths.read import read_bytes

_LARGEST_NEIGHBOUR = 10_000_000  # bytes
_SEARCHES_WORTH_A_TABLE = 30  # building one costs about as much as this many passes over the text
_WORD_BYTE = rb"[\w\x80-\xff]"
_TO_SPACES = bytes(byte if re.match(_WORD_BYTE, bytes([byte])) else ord(" ") for byte in range(256))


class Texts:
    """Each file is read once. `buffers` has the bytes that stand in for files, such as an editor's."""

    def __init__(self, project: Project, buffers: dict[str, bytes]) -> None:
        self.project = project
        self.buffers = buffers
        self._on_disk: dict[str, bytes] = {}
        self._groups: dict[str, Group] = {}

    def of(self, path: str) -> bytes:
        """Empty for a file that cannot be read, which is reported only if it is checked itself."""
        return self.buffers[path] if path in self.buffers else self.on_disk(path)

    def on_disk(self, path: str) -> bytes:
        if path not in self._on_disk:
            self._on_disk[path] = b""
            with suppress(FileError):
                self._on_disk[path] = read_bytes(path, _LARGEST_NEIGHBOUR)
        return self._on_disk[path]

    @property
    def size(self) -> int:
        """The bytes that are held."""
        return sum(map(len, self._on_disk.values()))

    def in_package(self, package: Package) -> "Group":
        return self._group(package.root, package.files)

    def in_product(self) -> "Group":
        return self._group("product", (path for package in self.project.packages.values() for path in package.files))

    def in_tests(self) -> "Group":
        return self._group("tests", (path for package in self.project.packages.values() for path in package.tests))

    def in_documents(self) -> "Group":
        return self._group("documents", self.project.documents)

    def _group(self, name: str, paths: Iterable[str]) -> "Group":
        if name not in self._groups:
            self._groups[name] = Group(self, paths)
        return self._groups[name]


class Group:
    """Files that are searched together."""

    def __init__(self, texts: Texts, paths: Iterable[str]) -> None:
        self._texts = texts
        self.paths = frozenset(paths)
        self._searches = 0
        self._table: defaultdict[bytes, list[str]] = defaultdict(list)  # by word, for the files on disk

    def holding(self, word: str) -> list[str]:
        """The sorted paths of the files that hold a whole word, be it only in a comment."""
        texts, wanted = self._texts, word.encode(errors="replace")
        self._searches += 1
        if self._searches == _SEARCHES_WORTH_A_TABLE:
            self._fill_table()
        if self._searches < _SEARCHES_WORTH_A_TABLE:
            listed, unlisted = [], self.paths
        else:
            listed = [path for path in self._table.get(wanted, ()) if path not in texts.buffers]
            unlisted = self.paths.intersection(texts.buffers)
        return sorted(listed + [path for path in unlisted if _holds(texts.of(path), wanted)])

    def _fill_table(self) -> None:
        for path in self.paths:
            for word in set(self._texts.on_disk(path).translate(_TO_SPACES).split()):
                self._table[word].append(path)


def _holds(data: bytes, word: bytes) -> bool:
    start = data.find(word)
    while start >= 0:
        end = start + len(word)
        if (start == 0 or _TO_SPACES[data[start - 1]] == 32) and (end == len(data) or _TO_SPACES[data[end]] == 32):
            return True
        start = data.find(word, end)
    return False

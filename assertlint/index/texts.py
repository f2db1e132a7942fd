"""The bytes of a project's files, and which of them hold a word. Nothing here parses."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from assertlint.findings import FileError
from assertlint.paths.read import read_bytes
from assertlint.sources.project import Package, Project

_LARGEST_NEIGHBOUR = 10_000_000  # bytes
_SEARCHES_WORTH_A_TABLE = 30  # building one costs about as much as this many passes over the text
_WORD_BYTE = rb"[\w\x80-\xff]"
_IMPORT = re.compile(rb"(?:\xef\xbb\xbf)?[ \t]*(?:from|import)[ \t][^#]*")
_TO_SPACES = bytes(byte if re.match(_WORD_BYTE, bytes([byte])) else ord(" ") for byte in range(256))


class Texts:
    """Each file is read once. `buffers` has the bytes that stand in for files, such as an editor's."""

    def __init__(self, project: Project, buffers: dict[str, bytes]) -> None:
        self.project = project
        self.buffers = buffers
        self._on_disk: dict[str, bytes] = {}
        self._groups: dict[str, Group] = {}
        self._earlier: dict[frozenset[str], Group] = {}  # whose tables still hold, if they are wanted again

    def of(self, path: str) -> bytes:
        return self.buffers[path] if path in self.buffers else self.on_disk(path)

    def on_disk(self, path: str) -> bytes:
        if path not in self._on_disk:
            self._on_disk[path] = read_neighbour(path)
        return self._on_disk[path]

    def renew(self) -> None:
        """Forgets the files that have changed on disk. The caller sets `project` anew."""
        changed = {path for path, data in self._on_disk.items() if read_neighbour(path) != data}
        self._on_disk = {path: data for path, data in self._on_disk.items() if path not in changed}
        self._earlier = {group.paths: group for group in self._groups.values() if changed.isdisjoint(group.paths)}
        self._groups = {}

    @property
    def size(self) -> int:
        """The bytes that are held."""
        return sum(map(len, self._on_disk.values()))

    def in_package(self, package: Package) -> "Group":
        return self.group(package.root, package.files)

    def in_product(self) -> "Group":
        return self.group("product", (path for package in self.project.packages.values() for path in package.files))

    def in_tests(self) -> "Group":
        return self.group("tests", (path for package in self.project.packages.values() for path in package.tests))

    def in_documents(self) -> "Group":
        return self.group("documents", self.project.documents)

    def group(self, name: str, paths: Iterable[str]) -> "Group":
        if name not in self._groups:
            listed = frozenset(paths)
            self._groups[name] = self._earlier.get(listed) or Group(self, listed)
        return self._groups[name]


class Group:
    """Files that are searched together."""

    def __init__(self, texts: Texts, paths: frozenset[str]) -> None:
        self._texts = texts
        self.paths = paths
        self._searches = 0
        self._containing: dict[bytes, list[str]] = {}  # for the files on disk
        self._table: defaultdict[bytes, list[str]] = defaultdict(list)  # by word, for the files on disk

    def holding(self, word: str) -> list[str]:
        """The sorted paths of the files that hold a whole word, be it only in a comment."""
        texts, wanted = self._texts, word.encode(errors="replace")
        self._searches += wanted not in self._containing
        if self._searches >= _SEARCHES_WORTH_A_TABLE and not self._table:
            self._fill_table()
        if self._table:
            listed = [path for path in self._table.get(wanted, ()) if path not in texts.buffers]
            unlisted = list(self.paths.intersection(texts.buffers))
        else:
            listed, unlisted = [], self.containing(wanted)
        return sorted(listed + [path for path in unlisted if next(_offsets(texts.of(path), wanted), None) is not None])

    def containing(self, part: bytes) -> list[str]:
        """The same for any bytes. The answer outlives an index, which is dropped when memory is short."""
        texts = self._texts
        if part not in self._containing:
            self._containing[part] = [path for path in self.paths if part in texts.on_disk(path)]
        unsaved = [path for path in self.paths.intersection(texts.buffers) if part in texts.buffers[path]]
        return sorted(unsaved + [path for path in self._containing[part] if path not in texts.buffers])

    def _fill_table(self) -> None:
        for path in self.paths:
            for word in set(self._texts.on_disk(path).translate(_TO_SPACES).split()):
                self._table[word].append(path)


def unit_of(package: Package) -> str:
    """What is indexed and cached as one: a package, or all the modules that stand alone in a folder."""
    return os.path.join(os.path.dirname(package.root), "*") if package.standalone else package.root


def read_neighbour(path: str) -> bytes:
    """Empty for a file that cannot be read, which is reported only if it is checked itself."""
    try:
        return read_bytes(path, _LARGEST_NEIGHBOUR)
    except FileError:
        return b""


def imports_name(data: bytes, name: str) -> bool:
    """Whether a line of a file starts like an import and holds a name."""
    word = os.fsencode(name)
    return any(_IMPORT.fullmatch(data, data.rfind(b"\n", 0, start) + 1, start) for start in _offsets(data, word))


def _offsets(data: bytes, word: bytes) -> Iterator[int]:
    """Of a whole word."""
    end = 0
    while word and (start := data.find(word, end)) >= 0:
        end = start + len(word)
        if not (data[start - 1 : start] + data[end : end + 1]).translate(_TO_SPACES).strip():
            yield start

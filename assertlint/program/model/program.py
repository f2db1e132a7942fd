"""One version of a project. Its modules are summarised when a question leads to them."""

from __future__ import annotations

import os
from collections.abc import Iterator
from importlib.util import decode_source
from typing import TYPE_CHECKING

from assertlint.keys import LISTING, file_key, key_of, module_key, word_key
from assertlint.ledger import Ledger, Record
from assertlint.paths.project import Package
from assertlint.program.model.index import Contents, nearest
from assertlint.program.model.module import Module
from assertlint.summary.file import Summary
from assertlint.summary.pieces import Pieces
from assertlint.summary.search import words_in

if TYPE_CHECKING:
    from assertlint.program.model.queries import Memo

_HOLDERS = "holders of "


class Program:
    """`summaries` may be shared with earlier versions. After a change to `contents`, make a new program."""

    identity = "program"

    def __init__(self, contents: Contents, summaries: dict[str, Summary], ledger: Ledger | None = None) -> None:
        self.program = self
        self.project = contents.project
        self.contents = contents
        self.summaries = summaries
        self.ledger = ledger
        self.memos: dict[tuple[object, ...], Memo] = {}
        self.reading: set[int | Memo] = set()  # by the query that is being answered
        self.modules: dict[str, Module] = {}
        self.pieces: dict[str, Pieces] = {}  # of the modules whose syntax has been read

    def module_at(self, path: str, code: str | None = None) -> Module:
        """`code` saves decoding a file again, and is needed for a notebook."""
        if path not in self.modules:
            if path not in self.summaries:
                self.summaries[path] = Summary(path, _decoded(self.contents.of(path)) if code is None else code)
            self.modules[path] = Module(self, self.project.package_of(path), self.summaries[path])
        return self.modules[path]

    def release(self) -> None:
        """Breaks the reference cycles, as counting references frees trees much faster than the collector does."""
        self.memos.clear()
        self.reading = set()
        for module in self.modules.values():
            if top := vars(module).pop("top", None):
                top.release()
        self.modules.clear()
        self.summaries, self.pieces = {}, {}

    def text_of(self, path: str) -> str:
        """For a file that is no module, such as pyproject.toml."""
        self.reading.add(file_key(path))
        return self.contents.of(path).decode(errors="replace")

    def documents_holding(self, word: str) -> list[str]:
        """The paths of the text files that may hold a word."""
        self.reading.add(word_key(word))
        return [path for path in self.project.documents if word.encode() in self.contents.of(path)]

    def note_holders(self, word: str, paths: list[str]) -> None:
        """For an answer that rests on these files holding a word, without having read them."""
        if self.ledger:
            name = f"{_HOLDERS}{word} {key_of(*paths)}"
            self.reading.update(keys := (key_of(name), word_key(word)))
            self.ledger.add({name: Record.of("", (word, paths), keys)})

    def keys_of_lost_words(self, changed: set[str]) -> Iterator[int]:
        """Those from `note_holders` that no longer hold."""
        for name, record in self.ledger.records.items() if self.ledger else ():
            if name.startswith(_HOLDERS):
                word, paths = record.read()
                if not all(self.contents.holds(path, word) for path in changed.intersection(paths)):
                    yield key_of(name)

    def package_named(self, name: str, importer: Module) -> Package | None:
        """The package that an absolute dotted name lies in."""
        if importer.package.holds(name) and not importer.package.standalone:
            return importer.package
        found = self.project.packages_holding(name)
        return nearest(found, importer.path) if found else None

    def note_module(self, name: str) -> None:
        """For an answer that rests on whether there is a module of that name."""
        self.reading.add(module_key(name.rpartition(".")[2]))

    def module_in(self, package: Package, name: str) -> Module | None:
        self.note_module(name)
        path = package.paths.get(package.without_namespace(name))
        return self.module_at(path) if path else None

    def modules_of(self, package: Package) -> list[str]:
        """The paths of its modules, without its tests."""
        self.reading.add(LISTING)
        return package.files

    def modules_holding(self, word: str, near: Module, *, tests: bool = False) -> list[str]:
        """The paths of the modules that are tied to `near` and may hold a word, nearest first."""
        self.reading.add(word_key(word))
        found = self.contents.index(near.package, tests=tests).holding(word)
        return found if tests else self._nearest_first(found, near)

    def modules_tied_to(self, module: Module) -> list[str]:
        """The paths of its package's modules, and of those of the packages that imports tie to that."""
        self.reading.add(LISTING)
        index = self.contents.index(module.package)
        return index.paths if module.path in index else [module.path, *index.paths]

    def files_with(self, *texts: str) -> list[str]:
        """The paths of all the project's files, tied or not and tests too, whose bytes hold one of the texts."""
        self.reading.update(map(word_key, words_in(" ".join(texts))))
        return self.contents.files_with(*texts)

    def representative(self, module: Module) -> Module:
        """One module for all that are tied together, so that they share the answers that are about them all."""
        self.reading.add(LISTING)
        index = self.contents.index(module.package)
        return self.module_at(index.paths[0]) if module.path in index else module

    def modules_inheriting(self, word: str, near: Module) -> list[str]:
        self.reading.add(word_key(word))
        return self._nearest_first(self.contents.index(near.package).inheriting(word), near)

    def _nearest_first(self, paths: list[str], near: Module) -> list[str]:
        folder, root = os.path.dirname(near.path) + os.sep, near.package.root + os.sep
        others = [path for path in paths if path != near.path]
        return [near.path, *sorted(others, key=lambda path: (not path.startswith(folder), not path.startswith(root)))]


def _decoded(data: bytes) -> str:
    try:
        return decode_source(data)
    except (SyntaxError, ValueError, LookupError):
        return ""  # reported when that file is itself checked

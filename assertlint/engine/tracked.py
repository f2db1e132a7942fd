"""One project as it changes: its files, and the results that still hold."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from assertlint.engine.stamps import Stamp, digest, stamp_of_bytes, take_stamp
from assertlint.findings import FileError
from assertlint.keys import LISTING, file_key, module_key, word_key
from assertlint.ledger import Ledger, Record
from assertlint.paths.project import Project

if TYPE_CHECKING:
    from assertlint.program.model import Contents, Module, Program
    from assertlint.sources.source import Source
    from assertlint.summary.file import Summary


class Learned(NamedTuple):
    """What a worker process sends back, for the main one to keep."""

    records: dict[str, Record]
    fingerprints: dict[str, bytes]


class Listing(NamedTuple):
    """What a project was like when its results were made."""

    paths: set[str]
    shape: str

    @classmethod
    def of(cls, project: Project) -> Listing:
        return cls(project.listed, digest(ascii(project.shape).encode()))


class Tracked:
    """Without a ledger it remembers nothing, and takes the files not to change."""

    def __init__(self, project: Project, ledger: Ledger | None) -> None:
        self.project = project
        self.ledger = ledger
        self.listing = Listing(set(), "")
        self.buffers: dict[str, bytes] = {}
        self.stamps: dict[str, Stamp] = {}
        self.fingerprints: dict[str, bytes] = {}  # of the files whose syntax some result has read
        self.is_unsaved = False
        self._new_fingerprints: list[str] = []
        self._contents: Contents | None = None
        self._summaries: dict[str, Summary] = {}
        self._program: Program | None = None

    def __getstate__(self) -> dict[str, object]:
        """A worker process reads the files for itself."""
        return vars(self) | {"_contents": None, "_summaries": {}, "_program": None}

    def module_of(self, source: Source, data: bytes) -> Module:
        """For a file that is to be checked, which may have changed since it was read as a neighbour."""
        known = self._summaries.get(source.path)
        if known and known.text[1:] != source.code:
            self._forget(source.path, data)
        return self.program.module_at(source.path, source.code)

    @property
    def program(self) -> Program:
        if self._program is None:
            from assertlint.program.model import Contents, Program

            if self._contents is None:
                links = {path: stamp.links for path, stamp in self.stamps.items()}
                self._contents = Contents(self.project, self.buffers, links)
            self._program = Program(self._contents, self._summaries, self.ledger)
        return self._program

    @property
    def bytes_read(self) -> int:
        """It only grows, until the project changes."""
        return self._contents.size if self._contents else 0

    def are_tied(self, one: str, other: str) -> bool:
        """Whether questions about two files are likely to read the same modules."""
        packages = self.project.package_of(one), self.project.package_of(other)
        return self._contents is None or self._contents.are_tied(*packages)

    def free_memory(self, next_path: str | None, *, keep_skeletons: bool) -> None:
        """Keeps the results, and the bytes of the modules that are tied to the next file."""
        self._end_program()
        for summary in self._summaries.values():
            summary.free_memory()
        kept = (path for path in self._summaries if keep_skeletons and next_path and self.are_tied(path, next_path))
        self._summaries = {path: self._summaries[path] for path in kept}
        if self._contents:
            self._contents.keep_only(self.project.package_of(next_path) if next_path else None)

    def _end_program(self) -> None:
        self._keep_fingerprints()
        if self._program:
            self._program.release()
        self._program = None

    def _forget(self, path: str, data: bytes | None) -> None:
        """Makes the next question read a file anew, or take `data` for it."""
        self._end_program()
        self._summaries.pop(path, None)
        if self._contents:
            self._contents.replace(path, data)

    def _forget_files(self) -> None:
        self._end_program()
        self._summaries, self._contents = {}, None

    def _forget_results(self) -> None:
        self._forget_files()
        self.fingerprints, self.is_unsaved = {}, True
        if self.ledger:
            self.ledger.records = {}

    def _keep_fingerprints(self) -> None:
        read = self._program.pieces if self._program else {}
        for path in read.keys() - self.fingerprints.keys():
            self.fingerprints[path] = read[path].fingerprint
            self._new_fingerprints.append(path)

    def take_learned(self) -> Learned:
        self._keep_fingerprints()
        new, self._new_fingerprints = self._new_fingerprints, []
        fingerprints = {path: self.fingerprints[path] for path in new if path in self.fingerprints}
        return Learned(self.ledger.take_added() if self.ledger else {}, fingerprints)

    def learn(self, learned: Learned) -> None:
        if self.ledger and learned.records:
            self.ledger.records |= learned.records
            self.is_unsaved = True
        self.fingerprints |= learned.fingerprints

    def stamp(self, path: str) -> Stamp:
        """Also for a file that the project does not list. Raises FileError as reading does."""
        if path not in self.stamps:
            self.stamps[path] = self._stamped(path)
        return self.stamps[path]

    def _stamped(self, path: str) -> Stamp:
        if path in self.buffers:
            return stamp_of_bytes(path, self.buffers[path], self.project)
        return take_stamp(path, self.stamps.get(path), self.project)

    def set_buffer(self, path: str, data: bytes | None) -> None:
        """With None, the file on disk counts again."""
        self.buffers.pop(path, None)
        self.buffers.update({} if data is None else {path: data})
        if self.ledger:
            self._catch_up_with([path], set())
        else:
            self._forget_files()

    def catch_up(self, project: Project) -> None:
        """Looks at every file again, and drops the results that a change has outdated."""
        if not self.ledger:
            self._forget_files()
            self.project = project
            return
        before, self.listing = self.listing, Listing.of(project)
        if self.listing != before or not self._contents:  # else the program knows the old one's packages
            self._forget_files()
            self.project = project
        self.is_unsaved |= self.listing != before
        if self.listing.shape != before.shape:
            self._forget_results()
            self.stamps = {}  # whose links name the old packages
        self._catch_up_with(self.listing.paths | self.stamps.keys(), self.listing.paths ^ before.paths)

    def _catch_up_with(self, paths: Iterable[str], moved: set[str]) -> None:
        before, changed, is_relinked = dict(self.stamps), [], False
        for path in paths:
            old = before.get(path)
            try:
                new = self.stamps[path] = self._stamped(path)
            except FileError:
                new = None
                self.stamps.pop(path, None)
            if new is not old:
                self.is_unsaved = True
                is_relinked |= (old.links if old else []) != (new.links if new else [])
                changed += [path] * (path in moved or (old and old.digest) != (new and new.digest))
        for path in changed:
            self._forget(path, self.buffers.get(path))
        if not (changed or moved):
            return
        # Where other packages are tied together, every search has other files to look at.
        if not (self.ledger and self.ledger.records) or (is_relinked and self._ties(before) != self._ties(self.stamps)):
            self._forget_results()
        else:
            self._outdate(self.ledger, {*changed, *moved}, moved)

    def _ties(self, stamps: dict[str, Stamp]) -> set[tuple[str, str]]:
        linked = ((path, name) for path, stamp in stamps.items() for name in stamp.links)
        return {(self.project.package_of(path).root, name) for path, name in linked}

    def _outdate(self, ledger: Ledger, changed: set[str], moved: set[str]) -> None:
        from assertlint.summary.pieces import keys_in, revision
        from assertlint.summary.search import words_in

        outdated = {module_key(os.path.basename(path).removesuffix(".py")) for path in moved}
        outdated.update([LISTING] * any(path.endswith(".py") for path in moved))
        revisions = {}
        for path in changed:
            old = self.fingerprints.pop(path, None)
            if path.endswith(".py"):
                summary = self.program.module_at(path).summary
                revisions[path] = revision(old, summary)
                outdated |= revisions[path].outdated
                self.fingerprints.update({path: summary.pieces.fingerprint} if old else {})
            else:
                words = words_in(self.program.text_of(path)) if path in self.listing.paths else ()
                outdated.update([file_key(path)], keys_in(old) if old else (), map(word_key, words))
        new_rows = {path: each.new_row for path, each in revisions.items() if any(each.shifts)}
        ledger.drop(outdated.union(self.program.keys_of_lost_words(changed), ledger.keys_of_rows_in_words(new_rows)))
        ledger.move_rows(new_rows)

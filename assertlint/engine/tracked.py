"""One project as it changes: its files, and the results that still hold."""

from __future__ import annotations

import os
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from assertlint.engine.stamps import Stamp, stamp_of_bytes, take_stamp
from assertlint.findings import FileError
from assertlint.keys import LISTING, file_key, word_key
from assertlint.ledger import Ledger, Record
from assertlint.paths.project import Project

if TYPE_CHECKING:
    from assertlint.program.index import Contents
    from assertlint.program.module import Module
    from assertlint.program.program import Program
    from assertlint.sources.source import Source
    from assertlint.summary.file import Summary
    from assertlint.summary.pieces import Stretch

_MOST_PARSED = 2_500_000  # characters whose trees are held; a tree takes about 50 bytes for each


class Learned(NamedTuple):
    """What a worker process sends back, for the main one to keep."""

    records: dict[str, Record]
    stretches: dict[str, list[Stretch]]


class Tracked:
    """Without a ledger it remembers nothing, and takes the files not to change."""

    def __init__(self, project: Project, ledger: Ledger | None) -> None:
        self.project = project
        self.ledger = ledger
        self.buffers: dict[str, bytes] = {}
        self.stamps: dict[str, Stamp] = {}
        self.stretches: dict[str, list[Stretch]] = {}  # of the files whose syntax some result has read
        self.is_unsaved = False
        self._new_stretches: dict[str, list[Stretch]] = {}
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
            self.forget(source.path, data)
        return self.program.module_at(source.path, source.code)

    @property
    def program(self) -> Program:
        if self._program is None:
            from assertlint.program.index import Contents
            from assertlint.program.program import Program

            links = {path: stamp.links for path, stamp in self.stamps.items()}
            self._contents = self._contents or Contents(self.project, self.buffers, links)
            self._program = Program(self._contents, self._summaries, self.ledger)
        return self._program

    def let_go(self, *, wholly: bool) -> bool:
        """Frees the trees if they have grown many, or with `wholly` all that was read. Says whether it did."""
        if not (
            self._program and (wholly or sum(each.parsed_size for each in self._summaries.values()) > _MOST_PARSED)
        ):
            return False
        self._keep_stretches()
        self._program, self._summaries = None, {}
        self._contents = None if wholly else self._contents
        return True

    def forget(self, path: str, data: bytes | None) -> None:
        """Makes the next question read a file anew, or take `data` for it."""
        self._keep_stretches()
        self._program = None
        self._summaries.pop(path, None)
        if self._contents:
            self._contents.replace(path, data)

    def _keep_stretches(self) -> None:
        read = self._program.stretches if self._program else {}
        new = {path: stretches for path, stretches in read.items() if path not in self.stretches}
        self.stretches |= new
        self._new_stretches |= new

    def take_learned(self) -> Learned:
        records = self.ledger.added if self.ledger else {}
        if self.ledger:
            self.ledger.added = {}
        self._keep_stretches()
        new, self._new_stretches = self._new_stretches, {}
        return Learned(records, {path: each for path, each in new.items() if self.stretches.get(path) is each})

    def learn(self, learned: Learned) -> None:
        if self.ledger and learned.records:
            self.ledger.records |= learned.records
            self.is_unsaved = True
        self.stretches |= learned.stretches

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
        if self.ledger is None:
            self.forget(path, data)
        else:
            self._catch_up_with([path], set())

    def catch_up(self, project: Project, listed_before: set[str]) -> None:
        """Looks at every file again, and drops the results that a change has outdated."""
        listed = project.listed
        moved = listed ^ listed_before
        self.project, before = project, self.project
        if moved:
            self.let_go(wholly=True)
            if any(map(project.may_reshape, moved)):
                self._start_over()
        elif self._contents:
            self.project = before  # whose packages the program knows
        self._catch_up_with(sorted(listed | self.stamps.keys()), moved)

    def _start_over(self) -> None:
        self.let_go(wholly=True)
        self.stamps, self.stretches, self.is_unsaved = {}, {}, True
        if self.ledger:
            self.ledger.records = {}

    def _catch_up_with(self, paths: list[str], moved: set[str]) -> None:
        changed = []
        for path in paths:
            old, new = self.stamps.get(path), None
            with suppress(FileError):
                new = self._stamped(path)
            if new is old:
                continue
            self.is_unsaved = True
            self.stamps.pop(path, None)
            self.stamps.update({path: new} if new else {})
            if (old and old.digest) != (new and new.digest):
                changed.append((path, (old.links if old else []) != (new.links if new else [])))
        for path, _ in changed:
            self.forget(path, self.buffers.get(path))
        if self.ledger and self.ledger.records and changed:
            self._outdate([path for path, _ in changed], moved, is_relinked=any(flag for _, flag in changed))
        elif changed:
            self.let_go(wholly=True)
            self.stretches = {}

    def _outdate(self, changed: list[str], moved: set[str], *, is_relinked: bool) -> None:
        assert self.ledger
        if is_relinked:  # other packages are now tied together, and so every search has other files to look at
            self.let_go(wholly=True)
            self.ledger.records, self.stretches = {}, {}
            return
        from assertlint.summary.pieces import revision
        from assertlint.summary.search import words_in

        outdated = (
            {LISTING, *(word_key(os.path.basename(path).removesuffix(".py")) for path in moved)} if moved else set()
        )
        revisions = {}
        for path in changed:
            outdated.add(file_key(path))
            old = self.stretches.pop(path, None)
            if path.endswith(".py"):
                revisions[path], new = revision(old, self.program.module_at(path).summary)
                outdated |= revisions[path].outdated
                self.stretches.update({path: new} if new else {})
            else:
                outdated.update(key for _, _, key in old or ())
                outdated.update(map(word_key, words_in(self.program.text_of(path))))
        self.ledger.drop(outdated)
        for path, each in revisions.items():
            self.ledger.move_rows(path, each.new_row)

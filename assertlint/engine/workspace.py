"""The projects that are being checked. It takes changed files and unsaved buffers, and keeps what they leave valid."""

import gc
import os
import sys
from collections.abc import Collection

from assertlint.engine.tracked import Tracked
from assertlint.ledger import Ledger
from assertlint.paths.project import Project, possible_roots

_MOST_HELD = 220_000_000  # bytes, beyond what a process has when it starts or has just freed all it can
_BYTES_A_BLOCK = 115  # for each small object that Python counts, with its share of the large ones
_COPIES_OF_A_FILE = 2  # its bytes, and for some files the text and its mask


class Workspace:
    """With `remembers`, results are kept until a change outdates them, and with `cache_folder` between runs too."""

    def __init__(self, cache_folder: str | None = None, *, remembers: bool = False) -> None:
        self._cache_folder = cache_folder
        self._remembers = remembers or cache_folder is not None
        self._projects: dict[str, Project] = {}
        self._tracked: dict[str, Tracked] = {}  # by root
        self._by_folder: dict[str, Tracked] = {}
        self._held: list[int] = []  # before the first two files since memory was last freed
        self._floor = 0  # what it held when it had nothing to free
        self._last_path = ""

    def tracked(self, path: str) -> Tracked:
        """The project of a file. Only the path decides, so it is the same for a file alone and in a tree."""
        folder = os.path.dirname(path)
        if folder not in self._by_folder:
            above = self._by_folder.get(os.path.dirname(folder))
            is_inside = above and above.project.goes_on_in(folder)
            self._by_folder[folder] = above if above and is_inside else self._open(self._project_of(folder))
        return self._by_folder[folder]

    def _project_of(self, folder: str) -> Project:
        for root in possible_roots(folder):
            if root not in self._projects:
                self._projects[root] = Project(root)
            if folder in self._projects[root].modules:
                break
        return self._projects[root]

    def _open(self, project: Project) -> Tracked:
        if project.root not in self._tracked:
            tracked = self._tracked[project.root] = Tracked(project, Ledger() if self._remembers else None)
            if self._cache_folder:
                from assertlint.engine.cache import load

                load(self._cache_folder, tracked)
            if self._remembers:
                tracked.catch_up(project)
        return self._tracked[project.root]

    def set_buffer(self, path: str, data: bytes | None) -> None:
        """Takes unsaved bytes for a file. With None, the file on disk counts again."""
        self.tracked(path).set_buffer(path, data)

    def refresh(self, unsaved: Collection[str] = ()) -> None:
        """Looks for files that have changed on disk, come or gone. Buffers that are `unsaved` count as files."""
        self._projects, self._by_folder = {}, {}
        for root, tracked in self._tracked.items():
            self._projects[root] = Project(root)
            self._projects[root].add_unsaved(tracked.buffers.keys() & unsaved)
            tracked.catch_up(self._projects[root])

    def make_room_for(self, path: str) -> None:
        """Frees what was read for earlier files, once that has grown too much."""
        held, own, last_path = self._bytes_held(), self.tracked(path), self._last_path or path
        self._floor, self._last_path = self._floor or held, path
        if len(self._held) < 2:
            self._held.append(held)
        elif held - self._floor > _MOST_HELD / 4 and not (
            self.tracked(last_path) is own and own.are_tied(last_path, path)
        ):
            self._free(path, keep_skeletons=False)
        # If one file takes all the room, the next is likely to read the same.
        elif held - self._floor > max(_MOST_HELD, 1.2 * (self._held[1] - self._floor)):
            self._free(path, keep_skeletons=True)
            if self._held[0] - self._floor > _MOST_HELD * 2 / 3:
                self._free(path, keep_skeletons=False)

    def _free(self, path: str, *, keep_skeletons: bool) -> None:
        own = self.tracked(path)
        for tracked in self._tracked.values():
            tracked.free_memory(path if tracked is own else None, keep_skeletons=keep_skeletons)
        if not keep_skeletons:
            gc.collect()  # for any cycles that are left
            self._floor = self._bytes_held()
        self._held = [self._bytes_held()]

    def _bytes_held(self) -> int:
        """An estimate, of which only differences mean anything."""
        read = sum(tracked.bytes_read for tracked in self._tracked.values())
        return sys.getallocatedblocks() * _BYTES_A_BLOCK + read * _COPIES_OF_A_FILE

    def save(self) -> None:
        for tracked in self._tracked.values():
            tracked.learn(tracked.take_learned())
            if self._cache_folder:
                from assertlint.engine.cache import save

                save(self._cache_folder, tracked)

"""The projects that are being checked, with the unsaved bytes that stand in for some of their files."""

from __future__ import annotations

import gc
import os
from typing import TYPE_CHECKING

from assertlint.index.texts import Texts, unit_of
from assertlint.settings.load import Resolver
from assertlint.sources.project import Project, possible_roots

if TYPE_CHECKING:
    from assertlint.index.index import Index
    from assertlint.index.module import Module

_MOST_PARSED = 2_400_000  # characters, whose trees take about 70 bytes each
_MOST_READ = 45_000_000  # bytes


class Workspace:
    """With the run's `resolver`, its flags count in what is test code and what is excluded."""

    def __init__(self, cache_folder: str | None = None, resolver: Resolver | None = None) -> None:
        self.resolver = resolver
        self.cache_folder = cache_folder
        self.buffers: dict[str, bytes] = {}
        self._projects: dict[str, Project] = {}  # by root
        self._by_folder: dict[str, Project] = {}
        self._texts: dict[str, Texts] = {}  # by the project's root
        self._indexes: dict[str, Index] = {}  # by `unit_of`

    def __getstate__(self) -> dict[str, object]:
        """A worker process reads the files for itself."""
        return vars(self) | {"_texts": {}, "_indexes": {}}

    def project(self, path: str) -> Project:
        """Only the path decides, so it is the same for a file alone and in a tree."""
        folder = os.path.dirname(path)
        if folder not in self._by_folder:
            above = self._by_folder.get(os.path.dirname(folder))
            self._by_folder[folder] = above if above and above.goes_on_in(folder) else self._project_of(folder)
        return self._by_folder[folder]

    def _project_of(self, folder: str) -> Project:
        for root in possible_roots(folder):
            if root not in self._projects:
                self._projects[root] = Project(root, self.resolver)
                unsaved = (path for path in self.buffers if path.startswith(root + os.sep) and not os.path.exists(path))
                self._projects[root].add_unsaved(unsaved)
            if folder in self._projects[root].modules:
                break
        return self._projects[root]

    def index(self, path: str) -> Index:
        """That of a file's package."""
        from assertlint.index.index import Index

        project = self.project(path)
        unit = unit_of(project.package_of(path))
        if unit not in self._indexes:
            if project.root not in self._texts:
                self._texts[project.root] = Texts(project, self.buffers)
            self._texts[project.root].project = project
            self._indexes[unit] = Index(self._texts[project.root])
        return self._indexes[unit]

    def module(self, path: str) -> Module:
        return self.index(path).module_at(path)

    def set_buffer(self, path: str, data: bytes | None) -> None:
        """With None, the file on disk counts again."""
        if self.buffers.get(path) == data:
            return
        readers = {index.texts for index in self._indexes.values()}
        before = [texts.of(path) for texts in readers]
        if data is None:
            del self.buffers[path]
        else:
            self.buffers[path] = data
        if before != [texts.of(path) for texts in readers]:
            self._drop_indexes()

    def refresh(self) -> None:
        """For when files may have changed, come or gone."""
        self._projects, self._by_folder = {}, {}
        self._drop_indexes()
        for texts in self._texts.values():
            texts.renew()

    def _drop_indexes(self) -> None:
        while self._indexes:
            self._indexes.popitem()[1].release()

    def make_room(self) -> None:
        """Frees the syntax trees once they have grown too many. Call it between files."""
        if sum(index.characters_parsed for index in self._indexes.values()) > _MOST_PARSED:
            for index in self._indexes.values():
                index.release()
            if sum(texts.size for texts in self._texts.values()) > _MOST_READ:
                self._texts, self._indexes = {}, {}
                gc.collect()

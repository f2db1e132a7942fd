"""The projects that are being checked. It takes changed files and unsaved buffers, and keeps what they leave valid."""

import os

from assertlint.engine.tracked import Tracked
from assertlint.ledger import Ledger
from assertlint.paths.project import Project, possible_roots


class Workspace:
    """With `remembers`, results are kept until a change outdates them, and with `cache_folder` between runs too."""

    def __init__(self, cache_folder: str | None = None, *, remembers: bool = False) -> None:
        self._cache_folder = cache_folder
        self._remembers = remembers or cache_folder is not None
        self._projects: dict[str, Project] = {}
        self._tracked: dict[str, Tracked] = {}  # by root
        self._by_folder: dict[str, Tracked] = {}

    def tracked(self, path: str) -> Tracked:
        """The project of a file. Only the path decides, so it is the same for a file alone and in a tree."""
        folder = os.path.dirname(path)
        if folder not in self._by_folder:
            above = self._by_folder.get(os.path.dirname(folder))
            is_inside = above and above.project.is_marked and folder in above.project.plain_folders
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

                tracked.catch_up(project, load(self._cache_folder, tracked))
            elif self._remembers:
                tracked.catch_up(project, set())
        return self._tracked[project.root]

    def set_buffer(self, path: str, data: bytes | None) -> None:
        """Takes unsaved bytes for a file. With None, the file on disk counts again."""
        self.tracked(path).set_buffer(path, data)

    def refresh(self) -> None:
        """Looks for files that have changed on disk, come or gone."""
        self._projects, self._by_folder = {}, {}
        for root, tracked in self._tracked.items():
            project = self._projects[root] = Project(root)
            if self._remembers:
                tracked.catch_up(project, tracked.project.listed)
            else:
                tracked.let_go(wholly=True)
                tracked.project = project

    def let_go_of_others(self, path: str) -> bool:
        """Frees what was read for other projects than a file's, and trees that have grown many. Says whether it did."""
        own = self.tracked(path)
        return any([tracked.let_go(wholly=tracked is not own) for tracked in self._tracked.values()])  # noqa: C419

    def save(self) -> None:
        if self._cache_folder:
            from assertlint.engine.cache import save

            for tracked in self._tracked.values():
                tracked.learn(tracked.take_learned())
                save(self._cache_folder, tracked)

"""What git would see in a folder."""

import os
from functools import cached_property

from assertlint.paths.git import ask_git
from assertlint.paths.layout import project_folder


def in_repository(folder: str) -> bool:
    while not os.path.exists(os.path.join(folder, ".git")):
        folder, below = os.path.dirname(folder), folder
        if folder == below:
            return False
    return True


def under_ignore_rules(folder: str) -> bool:
    """Whether something above the folder may ignore files in it. An unpacked release counts as a repository."""
    project = project_folder(os.path.join(folder, ".gitignore"))
    return in_repository(folder) or (project is not None and os.path.isfile(os.path.join(project, ".gitignore")))


class IgnoreRules:
    """For the paths below one folder. Git itself is asked only once a pattern matches something."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._unignored = unignored_paths(folder)

    def ignore(self, path: str) -> bool:
        # rignore cannot name a path that is not UTF-8, which is better checked than lost.
        if path in self._unignored or "\ufffd" in os.fsencode(path).decode(errors="replace"):
            return False
        return path not in self._tracked_all_the_same

    @cached_property
    def _tracked_all_the_same(self) -> set[str]:
        """The files that git tracks though a pattern matches them, and the folders on the way to them."""
        if not in_repository(self._folder):
            return set()
        paths = set()
        for name in ask_git(self._folder, "ls-files", "--cached", "--ignored", "--exclude-standard"):
            while name:
                paths.add(os.path.join(self._folder, os.path.normpath(name)))
                name = os.path.dirname(name)
        return paths


def git_would_ignore(path: str) -> bool:
    """Whether `git add` would pass over a file, which need not exist yet."""
    return bool(ask_git(os.path.dirname(path), "check-ignore", "--stdin", paths=[os.path.basename(path)]))


def unignored_paths(folder: str) -> set[str]:
    import rignore

    entries = rignore.walk(
        folder,  # type: ignore[arg-type]
        ignore_hidden=False,
        read_ignore_files=False,
        read_parents_ignores=under_ignore_rules(folder),
        # Without this, the rules of a folder above the repository would count.
        require_git=in_repository(folder),
        overrides=["!.git", "!__pycache__", "!*.pyc"],
    )
    paths: set[str] = set()
    while True:
        try:
            paths.update(map(str, entries))
            return paths
        except (OSError, ValueError):
            # git passes over a bad pattern too, and our own walk reports a folder that cannot be read.
            continue

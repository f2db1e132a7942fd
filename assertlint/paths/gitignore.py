"""What git would see in a folder."""

import os

from assertlint.paths.git import answer_of_git, ask_git
from assertlint.paths.layout import project_folder, upwards


def in_repository(folder: str) -> bool:
    return any(os.path.exists(os.path.join(current, ".git")) for current in upwards(folder))


def under_ignore_rules(folder: str) -> bool:
    """Whether something above the folder may ignore files in it. An unpacked release counts as a repository."""
    project = project_folder(os.path.join(folder, ".gitignore"))
    return in_repository(folder) or (project is not None and os.path.isfile(os.path.join(project, ".gitignore")))


class IgnoreRules:
    """For a walk from one folder, which does not enter those that are ignored.

    Only git knows what it tracks and how it is configured. Where it cannot say, rignore reads the patterns.
    """

    def __init__(self, folder: str) -> None:
        question = ("ls-files", "--others", "--ignored", "--exclude-standard", "--directory")
        names = answer_of_git(folder, *question) if in_repository(folder) else None
        self._ignored = {os.path.join(folder, os.path.normpath(name)) for name in names or ()}
        # A folder that was named is checked though git ignores all of it.
        self._unignored = unignored_paths(folder) if names is None or "./" in names else None

    def ignore(self, path: str) -> bool:
        if self._unignored is None:
            return path in self._ignored
        # rignore cannot name a path that is not UTF-8, which is better checked than lost.
        return path not in self._unignored and "\ufffd" not in os.fsencode(path).decode(errors="replace")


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

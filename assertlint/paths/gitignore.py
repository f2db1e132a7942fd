"""What git would see in a folder."""

import os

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


def is_ignored(path: str, unignored: set[str] | None) -> bool:
    """rignore cannot name a path that is not UTF-8, which is better checked than lost."""
    return (
        unignored is not None and path not in unignored and "\ufffd" not in os.fsencode(path).decode(errors="replace")
    )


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

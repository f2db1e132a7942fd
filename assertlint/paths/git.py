"""Questions that only git can answer."""

import os
from collections.abc import Iterable

_SET_FOR_HOOKS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


def ask_git(folder: str, *arguments: str, paths: Iterable[str] = ()) -> list[str]:
    """The fields that a command prints with `-z`. There are none if git is missing, or outside a repository."""
    return answer_of_git(folder, *arguments, paths=paths) or []


def answer_of_git(folder: str, *arguments: str, paths: Iterable[str] = ()) -> list[str] | None:
    """None if it fails."""
    import subprocess

    # A repository's own configuration could otherwise name a program for git to run.
    command = ["git", "-c", "core.fsmonitor=", "-C", folder, *arguments, "-z"]
    # A hook gets these for the top of its own repository, and they would mislead git in any other folder.
    environment = {name: value for name, value in os.environ.items() if name not in _SET_FOR_HOOKS}
    fields = b"".join(os.fsencode(path) + b"\0" for path in paths)
    try:
        done = subprocess.run(command, input=fields, capture_output=True, env=environment, check=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    return os.fsdecode(done.stdout).split("\0")[:-1]

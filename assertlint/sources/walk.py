"""The folders of a tree, without other people's code that lies inside it."""

import os
from collections.abc import Collection, Iterator
from typing import NamedTuple

from assertlint.findings import FileError
from assertlint.paths.layout import PROJECT_MARKERS, is_regular, marked_folders
from assertlint.paths.read import start_of
from assertlint.settings.load import BOUNDARIES

_LARGEST_RECORD = 10_000_000  # bytes


class Folder(NamedTuple):
    path: str
    entries: dict[str, os.DirEntry[str]]  # by name, in order; the walk enters the subfolders that are left in it
    boundary: str  # the folder at or above it whose settings it has


def folders_under(top: str, errors: list[FileError]) -> Iterator[Folder]:
    """Each comes before those inside it. Links to folders are not followed."""
    pending = [(top, top)]
    for path, boundary in pending:
        try:
            entries = dict(sorted((entry.name, entry) for entry in os.scandir(path)))
        except OSError as error:
            errors.append(FileError(path, f"cannot be read: {error.strerror}"))
            continue
        if path != top and is_separate(path, entries):
            continue
        for name in installed_names(path, entries, is_top=path == top):
            entries.pop(name, None)
        boundary = boundary if BOUNDARIES.isdisjoint(entries) else path
        yield Folder(path, entries, boundary)
        pending += [(entry.path, boundary) for entry in entries.values() if entry.is_dir(follow_symlinks=False)]


def is_separate(folder: str, names: Collection[str]) -> bool:
    """Whether a folder with these entries is an environment, or another repository that is checked out in a project."""
    is_environment = "pyvenv.cfg" in names or "conda-meta" in names
    return is_environment or (".git" in names and bool(marked_folders(os.path.dirname(folder))))


def installed_names(folder: str, names: Collection[str], *, is_top: bool) -> set[str]:
    """The entries that `pip install --target` put in a folder.

    There are none if a run starts in a folder that holds nothing else, as its user must then mean them.
    """
    records = (os.path.join(folder, name, "RECORD") for name in names if name.endswith(".dist-info"))
    rows = (row for path in records for row in os.fsdecode(start_of(path, _LARGEST_RECORD)).splitlines())
    installed = {row.partition(",")[0].partition("/")[0] for row in rows}
    if installed and is_top:
        rest = (name for name in names if name not in installed)
        if not any(name.endswith(".py") or name in PROJECT_MARKERS or is_regular(f"{folder}/{name}") for name in rest):
            return set()
    return installed

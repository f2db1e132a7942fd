"""Other people's code that lies inside a project."""

import os
from collections.abc import Collection

from assertlint.paths.layout import ENVIRONMENT_MARKERS, PROJECT_MARKERS, is_regular, marked_folders
from assertlint.paths.read import start_of

_LARGEST_RECORD = 10_000_000  # bytes


def is_separate(folder: str, names: Collection[str]) -> bool:
    """Whether a folder with these entries is an environment, or another repository that is checked out in a project."""
    if any(marker in names for marker in ENVIRONMENT_MARKERS):
        return True
    return ".git" in names and bool(marked_folders(os.path.dirname(folder)))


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

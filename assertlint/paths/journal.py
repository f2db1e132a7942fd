"""Where `convert` keeps the files that it overwrites. It is not in the cache, which may be deleted at any time."""

import os

from assertlint.paths.layout import project_folders


def journal_folder(path: str) -> str:
    """The same for every path in a project, so that the next run finds it wherever that starts."""
    path = os.path.abspath(path)
    folder, here = path if os.path.isdir(path) else os.path.dirname(path), os.getcwd()
    is_elsewhere = os.path.isdir(folder) and not _with_separator(folder).startswith(_with_separator(here))
    return os.path.join(next(iter(project_folders(folder)), folder if is_elsewhere else here), ".assertlint_journal")


def _with_separator(folder: str) -> str:
    """Every `check` looks for a journal, and pathlib is slow to import."""
    return os.path.normcase(os.path.join(folder, ""))

"""The name that a folder is imported by, which its path alone does not always tell."""

import keyword
import os
import re
from itertools import islice

from assertlint.paths.layout import SOURCE_FOLDERS, is_regular, package_root, project_folder
from assertlint.paths.read import start_of
from assertlint.paths.testcode import modules_under
from assertlint.settings.globs import entries_below

_MOST_FILES = 50
_MOST_BYTES = 20_000  # of each, for its imports


def import_name(folder: str, distribution: str) -> list[str]:
    """Its parts, or none for a folder that is no package and sits in none, such as `src`."""
    top, root = project_folder(os.path.join(folder, "__init__.py")) or os.getcwd(), package_root(folder) or folder
    parts: list[str] = []
    namespaces = 0  # the first parts, which have no __init__.py, and may be only where the package is kept
    for current in entries_below(top, folder):
        name = os.path.basename(current)
        is_source_folder = name in (*SOURCE_FOLDERS, "python") and not is_regular(os.path.dirname(current))
        is_import_root = len(current) < len(root) if is_regular(current) else is_source_folder or current == top
        if is_import_root or not name.isidentifier() or keyword.iskeyword(name):
            break
        namespaces = 0 if is_regular(current) or not parts else namespaces + 1
        parts.insert(0, name)
    for start in range(namespaces + 1) if namespaces else ():
        if _is_called(".".join(parts[start : namespaces + 1]), root, distribution):
            return parts[start:]
    return parts if is_source_folder or not is_regular(root) else parts[namespaces:]


def _is_called(name: str, root: str, distribution: str) -> bool:
    """By the name of the project, or by the package's own imports."""
    texts = (start_of(path, _MOST_BYTES).decode(errors="replace") for path in islice(modules_under(root), _MOST_FILES))
    is_imported = any(re.search(rf"(?m)^\s*(?:from|import)\s+{re.escape(name)}\b", text) for text in texts)
    return is_imported or re.sub("[-_.]", "", name).lower() == re.sub("[-_.]", "", distribution).lower()

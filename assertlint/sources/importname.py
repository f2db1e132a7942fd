"""The name that a folder is imported by, which its path alone does not always tell."""

import keyword
import os
import re
from collections.abc import Iterator

from assertlint.paths.layout import is_regular, package_files, package_root, project_folder
from assertlint.paths.read import start_of
from assertlint.settings.globs import entries_below

_SOURCE_FOLDERS = ("src", "lib", "python", "site-packages")
_MOST_BYTES = 20_000  # of each module, for its imports


def import_name(folder: str, distribution: str) -> list[str]:
    """Its parts, or none for a folder that is no package and sits in none, such as `src`."""
    top = project_folder(os.path.join(folder, "__init__.py")) or os.getcwd()
    chain = list(_possible_packages(folder, top))
    regular = [number for number, link in enumerate(chain, 1) if is_regular(link)]
    # Folders above the last __init__.py are namespace packages, or only where the package is kept.
    names = [[os.path.basename(link) for link in chain[:length]][::-1] for length in range(len(chain) + 1)]
    candidates = names[max(regular, default=1) :]
    if len(candidates) < 2:
        return names[-1]
    files = package_files(chain[max(regular, default=1) - 1])
    text = b"\n".join(start_of(path, _MOST_BYTES) for path in files).decode(errors="replace")
    for parts in reversed(candidates):
        depth = len(parts) - len(candidates[0]) + 1
        dotted = ".".join(parts[:depth])
        is_imported = re.search(rf"^\s*(?:from|import)\s+{re.escape(dotted)}\b", text, re.MULTILINE)
        if is_imported or re.sub("[-_.]", "", dotted).lower() == re.sub("[-_.]", "", distribution).lower():
            return parts
    in_source_folder = os.path.basename(os.path.dirname(chain[-1])) in _SOURCE_FOLDERS
    return candidates[-1] if in_source_folder or not regular else candidates[0]


def _possible_packages(folder: str, top: str) -> Iterator[str]:
    """The folder and those above it, as far as current could be a package."""
    root = package_root(folder) or folder
    for current in entries_below(top, folder):
        name = os.path.basename(current)
        is_import_root = len(current) < len(root) and is_regular(current)
        if is_import_root or not name.isidentifier() or keyword.iskeyword(name):
            return
        is_inner = is_regular(os.path.dirname(current))
        if (current == top or (name in _SOURCE_FOLDERS and not is_inner)) and not is_regular(current):
            return
        yield current

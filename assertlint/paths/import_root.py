"""Whether a folder with a needless `__init__.py` is where imports start, rather than a package."""

import os
import re
import sys
from itertools import islice

from assertlint.paths.read import start_of
from assertlint.paths.testcode import modules_under

CONTAINERS = ("src", "source", "lib", "python", "dags")  # seldom the name of a package
_MOST_FILES = 30
_MOST_BYTES = 20_000  # of each
_IMPORT = re.compile(r"^[ \t]*(?:from|import) +(\.*)(\w*)(?:\.(\w+))?", re.MULTILINE)


def is_import_root(folder: str, project: str | None) -> bool:
    """The project's imports decide: does it write `folder.shop`, or `shop`? With neither, the folder's name does."""
    holds_project = _has_module(folder, "manage") or _has_module(folder, "src")
    is_likely = holds_project or folder == project or os.path.basename(folder) in CONTAINERS
    init = os.path.join(folder, "__init__.py")
    has_code = re.search(r"(?m)^(?:def|class) " if is_likely else r"(?m)^(?:def|class|from|import) ", _text(init))
    if has_code or not (is_likely or os.path.isfile(init)):
        return False
    lead = 0
    for top in dict.fromkeys([folder, project or folder]):
        for path in islice(modules_under(top, without=()), _MOST_FILES):
            lead += sum(_vote(folder, path, *found) for found in set(_IMPORT.findall(_text(path))))
            if lead > 2:
                return False
    return lead < 0 or (lead == 0 and is_likely)


def _vote(folder: str, importer: str, dots: str, first: str, second: str) -> int:
    """1 for an import that needs the folder to be a package, and -1 for one that starts in it."""
    if dots:
        return int(importer.rsplit(os.sep, len(dots))[0] == folder)
    if first == os.path.basename(folder):
        return -1 if second and _has_module(folder, first, second) and not _has_module(folder, second) else 1
    is_inside = _has_module(folder, first, second) if second else _has_module(folder, first)
    if second and not is_inside and os.path.isdir(os.path.join(folder, first)):
        return 1  # a library's name, which a subpackage shares
    if not is_inside or first in sys.stdlib_module_names or _has_module(os.path.dirname(folder), first):
        return 0
    # A module may be named after the library that it wraps.
    own = os.path.join(folder, first)
    is_wrapper = any(found[:2] == ("", first) for found in _IMPORT.findall(_text(f"{own}.py")))
    return 0 if is_wrapper or (not second and importer.startswith(own + os.sep)) else -1


def _has_module(folder: str, *names: str) -> bool:
    stem = os.path.join(folder, *names)
    return os.path.isfile(f"{stem}.py") or os.path.isdir(stem)


def _text(path: str) -> str:
    return start_of(path, _MOST_BYTES).decode("utf-8-sig", "replace")

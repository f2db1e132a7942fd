"""Whether a folder that looks like a package, if only by a stray `__init__.py`, is where imports start instead."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

PACKAGING_FILES = ("pyproject.toml", "setup.cfg", "setup.py")
CONTAINERS = ("src", "source", "lib", "python", "dags")  # seldom the name of a package
_MOST_FILES = 30  # to read inside the folder, and as many beside it
_MOST_CHARACTERS = 20_000  # of each
_CLEAR_LEAD = 3  # modules
_IMPORT = re.compile(r"^[ \t]*(?:from|import) +(\.*)(\w*)(?:\.(\w+))?", re.MULTILINE)
_DOTTED_TEXT = re.compile(r"""["'](\w+)\.(\w+)[\w.:]*["']""")
_ROOT_SETTINGS = r"package[-_]dir|where|from|sources|pythonpath|module-root|python-source|find\w*_packages"


def is_stray(folder: str, project: str | None) -> bool:
    """The project's imports vote: does it write `folder.shop`, or `shop`? Its build settings break a tie."""
    init = os.path.join(folder, "__init__.py")
    is_likely = folder == project or os.path.basename(folder) in CONTAINERS or _has_module(folder, "manage")
    if re.search(r"(?m)^(?:def|class) " if is_likely else r"(?m)^(?:def|class|from|import) ", _start_of(init)):
        return False
    settings = "\n".join(_start_of(os.path.join(project, name)) for name in PACKAGING_FILES) if project else ""
    is_declared = bool(project and folder != project and is_left_out_of_names(folder, project, settings))
    if not (is_likely or is_declared or os.path.isfile(init)):
        return False
    votes = _Votes(folder)
    if votes.lead_after(_files_in(folder, "")) < _CLEAR_LEAD and project and folder != project and not is_declared:
        votes.lead_after(_files_in(project, folder))
    return votes.lead < 0 or (votes.lead == 0 and (is_likely or is_declared))


def is_left_out_of_names(folder: str, project: str, settings: str) -> bool:
    """Whether the text of the packaging files starts imports in a folder, or gives it another name."""
    name, path = re.escape(os.path.basename(folder)), re.escape(folder[len(project) + 1 :].replace(os.sep, "/"))
    whole = rf"""(?:\./)?{path}/?(?![\w./-]|["']? *[:=])"""
    as_root, renamed = rf"\b(?:{_ROOT_SETTINGS}) *[=(\]]\W*{whole}", rf"package[-_]dir\W+(?!{name}\b)[\w.]+\W+{whole}"
    distribution = re.search(r"\bname *=\W*([\w-]+)", settings) if os.path.basename(folder) in CONTAINERS else None
    if distribution and _has_module(folder, distribution[1].replace("-", "_")):
        return True
    return bool(re.search(rf"{as_root}|{renamed}|\bpackages *=\W*{path}/\w", settings))


class _Votes:
    """Each module that is imported counts once."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._long: set[tuple[str, str]] = set()
        self._short: set[tuple[str, str]] = set()
        self._libraries = set(sys.stdlib_module_names)  # with which a module of the folder may share its name

    @property
    def lead(self) -> int:
        """Of the names that make the folder a package."""
        return len(self._long) - sum(first not in self._libraries for first, _ in self._short)

    def lead_after(self, paths: Iterator[str]) -> int:
        for path in islice(paths, _MOST_FILES):
            text = _start_of(path)
            for dots, first, second in _IMPORT.findall(text):
                if not dots:
                    self._count(path, first, second)
                elif path.rsplit(os.sep, len(dots))[0] == self._folder:
                    self._long.add((".", first))
            if self.lead >= _CLEAR_LEAD:
                break
            for first, second in _DOTTED_TEXT.findall(text):
                if _has_module(self._folder, first, second) or _has_module(
                    os.path.dirname(self._folder), first, second
                ):
                    self._count(path, first, second)
        return self.lead

    def _count(self, importer: str, first: str, second: str) -> None:
        folder = self._folder
        if first == os.path.basename(folder):
            is_inner = second and _has_module(folder, first, second) and not _has_module(folder, second)
            (self._short if is_inner else self._long).add((first, second))
        elif _has_module(folder, first) and not _has_module(os.path.dirname(folder), first):
            is_wrapper = importer.startswith(os.path.join(folder, first, "")) or importer.endswith(
                f"{os.sep}{first}.py"
            )
            if not (_has_module(folder, first, second) if second else not is_wrapper):
                self._libraries.add(first)
            self._short.add((first, second))


def _has_module(folder: str, *names: str) -> bool:
    stem = os.path.join(folder, *names)
    return os.path.isfile(f"{stem}.py") or os.path.isdir(stem)


def _files_in(top: str, skipped: str) -> Iterator[str]:
    """The shallowest first."""
    pending = [top]
    for folder in islice(pending, _MOST_FILES):
        with suppress(OSError):
            paths = [os.path.join(folder, name) for name in sorted(os.listdir(folder)) if name[0] != "."]
            if os.path.join(folder, "pyvenv.cfg") not in paths:
                yield from (path for path in paths if path.endswith(".py"))
                pending += [
                    path for path in paths if path != skipped and "__pycache__" not in path and os.path.isdir(path)
                ]


def _start_of(path: str) -> str:
    with suppress(OSError):  # reported if the file is itself checked
        if os.path.isfile(path):
            with open(path, encoding="utf-8-sig", errors="replace") as file:
                return file.read(_MOST_CHARACTERS)
    return ""

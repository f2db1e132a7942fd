"""Builds that list their files, and code that goes through a folder's modules or a module's names. All by text."""

import os
import re
from fnmatch import fnmatch

from assertlint.findings import Evidence, Place
from assertlint.index.index import Index, cached
from assertlint.index.module import Module

_TOML_LIST = re.compile(r"(?m)^[\w.]*\b(?:includes?|py-modules|packages) *= *\[[^\]]*\]")
_BUILD_TABLE = re.compile(r"\[+(?:build|tool\.(?:hatch\.build|setuptools|pdm\.build))")
_FOLDER_LISTER = re.compile(
    r"\b(iter_modules|walk_packages|listdir|scandir|iterdir|r?glob|walk)\(.*?(?= if |$)", re.MULTILINE
)
_SKIPS_PRIVATE = re.compile(r"""startswith\(\(?["'](?:_["']|[a-z])|\[0\] *[!=]= *["']_["']|\.ispkg\b""")
_NAME_LISTERS = [
    *(
        re.compile(rf"{word}\((?<!\w{word}\()([\w.\[\]]*)[,)](?![\[]|\.get|\.update)")
        for word in ("dir", "vars", "getmembers", "globals")
    ),
    re.compile(r"\.__dict__(?<!self\.__dict__)(?!\[|\.get|\.update)()"),
]
_LOOKS_UP = re.compile(r"^(?!.*\bfor\b).* in |\b(?:eval|exec|__import__|get_type_hints|len)\(|^\s*(?:#|>>>|\.\.\.)")
_PICKS = re.compile(r"""__module__|issubclass|startswith\(["'][a-zA-Z]|hasattr\(.*, ["'][a-zA-Z]""")
_ROWS_OF_A_LOOP = 8  # in which a filter on what is listed is looked for


def place_in(path: str, text: str, offset: int) -> Place:
    return Place(path, text.count("\n", 0, offset) + 1, 1)


def against_import(clause: str, place: Place) -> Evidence:
    return Evidence("import", f"{place.brief} {clause}", place)


def build_listing(module: Module, origin: str) -> Evidence | None:
    """A build that names this file, and not that of `origin`."""
    inside = os.path.relpath(module.path, os.path.dirname(module.package.root)).replace(os.sep, "/")
    for path, text, start, end in _file_lists(module.index):
        beside = os.path.relpath(module.path, os.path.dirname(path)).replace(os.sep, "/")
        spellings = [inside, module.name if "." in module.name else "", beside if "/" in inside else ""]
        for name in (name for name in spellings if name and name in text):
            found = re.compile(rf"(?<![\w.-]){re.escape(name)}(?![\w.:])").search(text, start, end)
            if found and origin.rpartition(".")[2] not in re.findall(r"\w+", text[start:end]):
                return against_import("lists the files to ship one by one", place_in(path, text, found.start()))
    return None


@cached
def _file_lists(index: Index) -> list[tuple[str, str, int, int]]:
    """The stretches of build files that may say what is shipped, each with its path and text."""
    found = []
    for path in index.project.packaging:
        name, text = os.path.basename(path), index.text_of(path)
        if name.endswith(".toml"):
            for listed in _TOML_LIST.finditer(text):
                if _BUILD_TABLE.match(text, text.rfind("\n[", 0, listed.start()) + 1):
                    found.append((path, text, *listed.span()))
        elif "py_modules" in text or name not in ("setup.py", "setup.cfg", "MANIFEST.in", "Dockerfile"):
            found.append((path, text, 0, len(text)))
    return found


@cached
def renaming(index: Index, package: str) -> Evidence | None:
    """A build that ships the package's top folder under another name, or only what is in it."""
    name = re.escape(package)
    renames = re.compile(
        rf"""package[-_]dir\W[^\n]*\n?[^\n]*?(?<!{name})(?<!{name}["' ])(?<!\w)[=:] *["']?{name}["'\n]"""
        rf"""|\b(?:from|where|pythonpath) *= *\[?["']{name}["']|packages *= *\[["']{name}/"""
    )
    for path in index.project.packaging:
        if found := renames.search(text := index.text_of(path)):
            return against_import("ships it under another name", place_in(path, text, found.start()))
    return None


def folder_listing(near: Module, folder: str) -> Evidence | None:
    """Code that goes through the modules of this very folder, and would meet a new private one."""
    index, name = near.index, os.path.basename(folder)
    inside = index.project.modules.get(folder, [])
    for path in dict.fromkeys([*inside, *index.files_with("__path__", near), *index.tests_with("__path__")]):
        anchors = {f"{name}.__path__", *(["__file__", "__path__", "__package__"] if path in inside else [])}
        text = index.text_of(path)
        lines = text.split("\n") if any(anchor in text for anchor in anchors) and _FOLDER_LISTER.search(text) else []
        for number, line in enumerate(lines):
            if anchors.isdisjoint(re.findall(r"[\w.]+", line) + re.findall(r"(?<![\w.])\w+", line)):
                continue
            lister = _FOLDER_LISTER.search(line)
            # Any other string leads to another folder, or leaves modules out.
            strings = re.findall(r"""["']([^"']*)["']""", lister[0] if lister else line)
            if all(fnmatch("_checks.py", string.rpartition("/")[2]) for string in strings):
                anchors.update(re.findall(r"(\w+) ?= ?", line))
                is_code = lister and number + 1 in index.module_at(path).rows_with(lister[1])
                if is_code and not _SKIPS_PRIVATE.search("".join(lines[number : number + _ROWS_OF_A_LOOP])):
                    clause = "goes through the package's modules, and would meet a new one"
                    return against_import(clause, Place(path, number + 1, 1))
    return None


@cached
def name_listing(module: Module) -> Evidence | None:
    """Code that goes through the names of this very module."""
    index, stem = module.index, module.stem
    for other in map(index.module_at, dict.fromkeys([module.path, *index.files_with(stem, module)])):
        for row, listed in _listed_by(other):
            if listed:
                is_named = listed.rpartition(".")[2] == stem or f"{stem} as {listed}" in other.text
                is_meant = is_named and listed.partition(".")[0] in other.top.bindings
            else:
                is_meant = other is module or (f"{stem} import *" in other.text and "__all__" not in module.text)
            if is_meant:
                return against_import("goes through its names, and would meet a new one", Place(other.path, row, 1))
    return None


@cached
def _listed_by(module: Module) -> list[tuple[int, str]]:
    """Each row with what it lists, which is empty for the file itself. Picking by a prefix or a base is no listing."""
    found = []
    for match in (match for lister in _NAME_LISTERS for match in lister.finditer(module.text)):
        row = module.text.count("\n", 0, match.start())
        line, following = module.lines[row], "".join(module.lines[row : row + _ROWS_OF_A_LOOP])
        listed = match[1] or "".join(re.findall(r"([\w.]+)\.__dict__", line)[:1])
        is_of_locals = not listed and "globals" not in line and module.span_at(row)
        if not (
            is_of_locals or _LOOKS_UP.search(line) or _PICKS.search(following) or module.masked[match.start()] in ' "'
        ):
            found.append((row, listed.removeprefix("sys.modules[__name__]")))
    return found

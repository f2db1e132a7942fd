"""Whether the project's builds ship a file wherever they ship the module that is to import it."""

import ast
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from assertlint.findings import FileError
from assertlint.paths.project import BAZEL_FILES
from assertlint.paths.relative import relative
from assertlint.program.model import Module, Program, query
from assertlint.settings.files import parse_toml
from assertlint.summary.syntax import last_name, walk

# Keys of TOML files. Poetry's and flit's `include` only add to the package.
_SETTING = re.compile(
    r"(?:tool\.)?(?:setuptools\.(?:py-modules|packages(?:\.find\.\w+clude)?)|poetry\.(?:packages\.include|exclude)"
    r"|(?:hatch\.)?build\.(?:targets\.\w+\.)?(?:include|only-include|packages|exclude|force-include)"
    r"|pdm\.(?:build\.)?\w+cludes|flit\.(?:module\.name|sdist\.exclude)|uv\.build-backend\.(?:module-name|\w+-exclude))"
)
_SETUP_KEYS = ("py_modules", "packages", "include", "exclude")
_SETUP_CFG = re.compile(rf"^({'|'.join(_SETUP_KEYS)}) *=(.*(?:\n[ \t].*)*)", re.MULTILINE)
_PATH = re.compile(r"(?<![\w.*/-])[\w.*/-]*(?:\.py\b|\w/[\w*-]*)")
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


class _Entry(NamedTuple):
    text: str
    pattern: str  # for paths from the build file's folder
    group: str  # the list that it is in


def why_not_shipped(module: Module, path: str) -> str:
    """Why a build may have the module without the file at `path`, which need not exist yet. Empty if none does."""
    program = module.program
    builds = [each for each in program.project.packaging if _is_under(module.path, each) or _is_under(path, each)]
    naming = (entry for each in builds for entry in _covering(program, each, path) if entry.text.endswith(".py"))
    is_named = any("*" not in entry.text and entry.group != "exclude" for entry in naming)
    for build in builds:
        own, wanted = _covering(program, build, module.path), _covering(program, build, path)
        mine, its = {entry.group for entry in own}, {entry.group for entry in wanted}
        if "exclude" in its - mine:
            entry = next(each for each in wanted if each.group == "exclude")
            return f"{_where(program, build, entry)} leaves {os.path.basename(path)} out of the build"
        # In Bazel a file that is named may be in another target, which this one does not depend on.
        is_bazel = os.path.basename(build) in BAZEL_FILES
        shared = {entry.group for entry in own if entry in wanted} if is_bazel else its
        alone = [each for each in own if each.group not in (*shared, "exclude")]
        if alone and (is_bazel or not is_named):
            return f"{_where(program, build, alone[0])} lists it for the build, but not with {os.path.basename(path)}"
    return ""


def _is_under(path: str, build: str) -> bool:
    return path.startswith(os.path.dirname(build) + os.sep)


def _where(program: Program, build: str, entry: _Entry) -> str:
    text = program.text_of(build)
    found = re.search(rf"(?<![\w./*]){re.escape(entry.text)}(?![\w./*])", text)
    row = text.count("\n", 0, found.start() if found else 0) + 1
    return f"{relative(build, program.project.root)}:{row}"


def _covering(program: Program, build: str, path: str) -> list[_Entry]:
    inside = path[len(os.path.dirname(build)) + 1 :].replace(os.sep, "/")
    entries = _entries(program, build) if _is_under(path, build) else ()
    return [entry for entry, pattern in entries if pattern.fullmatch(inside)]


@query
def _entries(program: Program, build: str) -> list[tuple[_Entry, re.Pattern[str]]]:
    text, name = program.text_of(build).removeprefix("\ufeff"), os.path.basename(build)
    with suppress(FileError, SyntaxError, ValueError, RecursionError, MemoryError, re.error):  # so would the build fail
        if name.endswith(".toml"):
            found = _in_toml(build, text)
        elif name == "setup.py":
            found = _in_setup_script(text)
        else:
            found = _in_plain_text(name, re.sub("#.*", "", text))
        return [(entry, re.compile(entry.pattern)) for entry in dict.fromkeys(found)]
    return []


def _in_toml(path: str, text: str) -> Iterator[_Entry]:
    pending: list[tuple[str, object]] = list(parse_toml(path, text.encode()).items())
    for key, value in pending:
        if isinstance(value, dict) and not key.endswith("force-include"):
            pending += [(f"{key}.{name}", inner) for name, inner in value.items()]
        elif isinstance(value, list | dict):
            pending += [(key, inner) for inner in value]
        elif isinstance(value, str) and _SETTING.fullmatch(key):
            target = "".join(re.findall(r"targets\.(\w+)", key))
            if "setuptools" in key:
                yield _of_setuptools(key, value)
            else:
                listed = value.replace(".", "/") if key.endswith("name") else value
                yield _of_path(listed, "exclude" if "exclude" in key else target)._replace(text=value)


def _in_setup_script(text: str) -> Iterator[_Entry]:
    nodes = walk(ast.parse(text))
    values = [(last_name(each.targets[0]), each.value) for each in nodes if isinstance(each, ast.Assign)]
    values += [(last_name(each.target), each.value) for each in nodes if isinstance(each, ast.AugAssign)]
    given = [(each.arg, each.value) for each in nodes if isinstance(each, ast.keyword)]
    for each in (node for node in nodes if isinstance(node, ast.Dict)):
        given += [(getattr(key, "value", None), value) for key, value in zip(each.keys, each.values, strict=True)]
    for key, value in (each for each in given if each[0] in _SETUP_KEYS):
        names = {each.id for each in walk(value) if isinstance(each, ast.Name)}
        parts = [value, *(assigned for name, assigned in values if name in names)]
        for node in (node for part in parts for node in walk(part)):
            if key == "packages" and isinstance(node, ast.Call):
                # What it finds is narrowed only by `include`, which is read in its own turn.
                yield from [_of_setuptools(key, "*")] * all(each.arg != "include" for each in node.keywords)
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield _of_setuptools(str(key), node.value)


def _in_plain_text(name: str, text: str) -> Iterator[_Entry]:
    if name == "setup.cfg":
        options = "".join(each for each in re.split(r"(?m)^(?=\[)", text) if each.startswith("[options"))
        listed = ((key, each) for key, value in _SETUP_CFG.findall(options) for each in value.replace(",", " ").split())
        yield from (_of_setuptools(key, each) for key, each in listed)
    elif name == "MANIFEST.in":
        for command, *given in filter(None, map(str.split, text.splitlines())):
            start = f"{given.pop(0)}/**/" if command == "recursive-exclude" and given else ""
            yield from (_of_path(start + each, "exclude")._replace(text=each) for each in given if "exclude" in command)
    elif name == "Dockerfile":
        for each in " ".join(re.findall(r"(?m)^(?:COPY|ADD) (.*) \S+\s*$", text)).split():
            yield _of_path("**" if each == "." else each, "")._replace(text=each)
    else:
        # A list of files is not made whole by the name of their folder, which may be where they go.
        for each in _PATH.findall(text):
            yield _of_path(each, "files" if each.endswith(".py") else "folders", is_anchored="/" not in each)


def _of_setuptools(key: str, name: str) -> _Entry:
    path = re.escape(name.replace(".", "/")).replace(r"\*", ".*")
    pattern = f"(?:.*/)?{path}" + (r"\.py" if key.endswith("modules") else "/[^/]+")
    return _Entry(name, pattern, "exclude" if key.endswith("exclude") else "")


def _of_path(text: str, group: str, *, is_anchored: bool = False) -> _Entry:
    parts = re.split(r"(\*\*/?|[*?]|\[!?\w[\w-]*\])", text.removeprefix("./").strip("/"))
    escaped = (part.replace("!", "^") if part.startswith("[") else re.escape(part) for part in parts)
    path = "".join(map(_WILDCARDS.get, parts, escaped))
    return _Entry(text, f"{'' if is_anchored else '(?:.*/)?'}{path}(?:/.*)?", group)

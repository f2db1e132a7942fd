"""The functions that a change has taken over the limit that the project's linter sets on branches."""

import ast
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from assertlint.findings import FileError
from assertlint.fix.records import PlannedFile
from assertlint.paths.read import read_bytes
from assertlint.settings.files import LARGEST_CONFIGURATION

_CONFIGURATIONS = (
    "pyproject.toml",
    "ruff.toml",
    ".ruff.toml",
    "setup.cfg",
    "tox.ini",
    ".flake8",
    ".pylintrc",
    "pylintrc",
)
_DECISIONS = ast.If, ast.For, ast.AsyncFor, ast.While, ast.ExceptHandler, ast.match_case
_SUPPRESSION = re.compile(rb"#.*(?:noqa|pylint: *disable)")
_FUNCTIONS = ast.FunctionDef, ast.AsyncFunctionDef


class _Rule(NamedTuple):
    setting: str
    default: int
    selectors: tuple[str, ...]  # ruff's code for it, and the groups that hold it


_COMPLEXITY = _Rule("max-complexity", 10, ("C901", "C90", "C9", "C", "ALL"))
_BRANCHES = _Rule("max-branches", 12, ("PLR0912", "PLR091", "PLR09", "PLR0", "PLR", "PL", "ALL"))


class Grown(NamedTuple):
    name: str
    size: int
    setting: str
    limit: int


def grown_functions(file: PlannedFile, root: str) -> Iterator[Grown]:
    """The counts are near to those of ruff, flake8 and pylint, which differ among themselves."""
    if not (limits := _limits(root)):
        return
    lines = file.new.splitlines()
    for (name, old), (_, new) in zip(_functions(file.old or b""), _functions(file.new), strict=False):
        is_excused = _SUPPRESSION.search(lines[new.lineno - 1])
        for rule, limit in limits.items():
            before, size = _size(old, rule), _size(new, rule)
            if size > max(limit, before) and not (is_excused and before > limit):
                yield Grown(name, size, rule.setting, limit)
                break


def _limits(root: str) -> dict[_Rule, int]:
    text = ""
    for name in _CONFIGURATIONS:
        with suppress(FileError):
            text += read_bytes(os.path.join(root, name), LARGEST_CONFIGURATION).decode(errors="replace") + "\n"
    text = re.sub("#.*", "", text)
    selected, ignored = (
        re.findall(r"\w+", " ".join(re.findall(rf"{key}\s*=\s*(\[[^\]]*|.*)", text))) for key in ("select", "ignore")
    )
    limits = {}
    for rule in _COMPLEXITY, _BRANCHES:
        given = re.search(rule.setting.replace("-", "[-_]") + r"\s*[=:]\s*(\d+)", text)
        # The most specific selector decides.
        named = next((code for code in rule.selectors if code in selected + ignored), None)
        if named not in ignored and (given or named):
            limits[rule] = int(given[1]) if given else rule.default
    return limits


def _functions(data: bytes) -> Iterator[tuple[str, ast.stmt]]:
    try:
        pending: list[tuple[str, ast.AST]] = [("", ast.parse(data))]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return
    while pending:
        name, node = pending.pop()
        if isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
            name = f"{name}.{node.name}" if name else node.name
        if isinstance(node, _FUNCTIONS):
            yield name, node
        pending += [(name, child) for child in reversed(list(ast.iter_child_nodes(node)))]


def _size(function: ast.AST, rule: _Rule) -> int:
    nodes = list(ast.walk(function))
    if rule is _COMPLEXITY:
        return sum(isinstance(node, _DECISIONS + _FUNCTIONS) for node in nodes)
    blocks = (getattr(node, field, None) for node in nodes for field in ("orelse", "finalbody"))
    others = [block for block in blocks if isinstance(block, list) and block]
    elifs = sum(len(block) == 1 and isinstance(block[0], ast.If) for block in others)
    return sum(isinstance(node, _DECISIONS) for node in nodes) + len(others) - elifs

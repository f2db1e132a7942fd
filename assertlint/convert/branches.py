"""The functions that a change has taken over the limit that the project's linter sets on branches."""

import ast
import os
import re
from collections.abc import Iterator

from assertlint.fix.records import PlannedFile
from assertlint.index.syntax import walk
from assertlint.paths.read import start_of
from assertlint.settings.files import LARGEST_CONFIGURATION

_CONFIGURATIONS = "pyproject.toml", "ruff.toml", ".ruff.toml", "setup.cfg", "tox.ini", ".flake8", ".pylintrc"
_BRANCHES = ast.If, ast.For, ast.AsyncFor, ast.While, ast.ExceptHandler, ast.match_case
# For each setting, its default, and ruff's codes that hold its rule, from the most specific.
_LIMITS = {
    "max-complexity": (10, ["C901", "C90", "C9", "C", "ALL"]),
    "max-branches": (12, ["PLR0912", "PLR09", "PLR", "PL", "ALL"]),
}


def grown_functions(file: PlannedFile, root: str) -> Iterator[tuple[str, str]]:
    """Each with its excess in words. The linters count in different ways, and this count is near to all of them."""
    if not (limits := list(_limits(root))):
        return
    limit, setting = min(limits)
    for (_, before), (name, after) in zip(_sizes(file.old or b""), _sizes(file.new), strict=False):
        if before <= limit < after:
            yield name, f"about {after}, and `{setting}` is {limit}"


def _limits(root: str) -> Iterator[tuple[int, str]]:
    data = b"\n".join(start_of(os.path.join(root, name), LARGEST_CONFIGURATION) for name in _CONFIGURATIONS)
    text = re.sub("#.*", "", data.decode(errors="replace"))
    selected, ignored = (
        re.findall(r"\w+", " ".join(re.findall(rf"{key}\s*=\s*(\[[^\]]*|.*)", text))) for key in ("select", "ignore")
    )
    for setting, (default, codes) in _LIMITS.items():
        given = re.search(setting.replace("-", "[-_]") + r"\s*[=:]\s*(\d+)", text)
        named = next((code for code in codes if code in selected + ignored), None)
        if named not in ignored and (given or named):
            yield int(given[1]) if given else default, setting


def _sizes(data: bytes) -> list[tuple[str, int]]:
    try:
        nodes = walk(ast.parse(data))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    functions = (node for node in nodes if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef))
    ordered = sorted(functions, key=lambda function: function.lineno)
    return [(function.name, 1 + sum(isinstance(node, _BRANCHES) for node in walk(function))) for function in ordered]

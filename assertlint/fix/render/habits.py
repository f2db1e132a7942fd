"""How code is laid out: a file's indentation, and the width that its package keeps to."""

import ast
import os
import re
from collections.abc import Iterator
from itertools import islice, pairwise
from zlib import crc32

from assertlint.findings import FileError
from assertlint.fix.render.printer import Page
from assertlint.paths.project import Package
from assertlint.program.module import Module
from assertlint.program.program import Program
from assertlint.program.queries import query
from assertlint.sources.syntax import parse
from assertlint.summary.syntax import last_name

DEFAULT_LIMIT = 88
_LIMITS = (DEFAULT_LIMIT, 100, 120)
_ENOUGH = 3  # lines, or modules, to show a habit and not a slip
_SAMPLED_MODULES = 24
_INDENT_AFTER_HEADER = re.compile(r"\n(?:def|class|if|for|while|with|try|async)\b[^\n]*:\n+([ \t]+)\S")


def page_of(module: Module, configured: int | None) -> Page:
    found = _INDENT_AFTER_HEADER.search(module.text)
    if not configured:
        configured = _limit_in([module]) if module.package.standalone else _limit_of(module.program, module.package)
    return Page(configured, found[1] if found else "    ")


@query
def _limit_of(program: Program, package: Package) -> int:
    # In the order of a hash, so that a new module changes one place in the sample at most.
    paths = sorted(program.modules_of(package), key=lambda path: (crc32(os.fsencode(package.module_name(path))), path))
    modules = map(program.module_at, paths)
    own = (module for module in modules if "\ndef throw_unless(" not in module.text)
    return _limit_in(list(islice(own, _SAMPLED_MODULES)))


def _limit_in(sample: list[Module]) -> int:
    """The default, unless enough lines are wider, in enough modules that they are not one table or generated file."""
    widths = [_wide_lines(module) for module in sample]
    for limit in _LIMITS[:-1]:
        beyond = [sum(width > limit for width in module) for module in widths]
        if sum(beyond) < _ENOUGH or sum(map(bool, beyond)) < min(_ENOUGH, len(sample) // _ENOUGH):
            return limit
    return _LIMITS[-1]


def _wide_lines(module: Module) -> list[int]:
    """The widths of the lines that a formatter would have split at the default limit."""
    wide = {row for row, line in enumerate(module.lines) if len(line) > DEFAULT_LIMIT and "#" not in line}
    try:
        rows = wide and wide.intersection(_rows_with_a_list(parse(module.text[1:], module.path)))
    except (FileError, RecursionError):
        return []
    return [len(module.lines[row]) for row in rows]


def _rows_with_a_list(tree: ast.AST) -> Iterator[int]:
    """Leaves out all that a fix may remove or write, so that fixing a package does not change its width."""
    pending = [tree]
    for node in pending:
        if isinstance(node, ast.Assert | ast.Raise | ast.JoinedStr):
            continue
        if isinstance(node, ast.Call) and last_name(node.func).strip("_") in ("throw_unless", "Failure"):
            continue
        pending += [*node.body, *node.orelse] if isinstance(node, ast.If) else ast.iter_child_nodes(node)
        items = [item for field in ("args", "keywords", "elts", "keys") for item in _listed(node, field)]
        yield from (one.lineno for one, other in pairwise(items) if one.lineno == other.lineno)


def _listed(node: ast.AST, field: str) -> list[ast.expr]:
    items = getattr(node, field, None)
    return list(filter(None, items)) if isinstance(items, list) else []

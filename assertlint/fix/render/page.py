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
from assertlint.program.model import Module, Program, query
from assertlint.settings.tools.formatters import DEFAULT_WIDTH, Formatting
from assertlint.sources.syntax import parse
from assertlint.summary.syntax import last_name

_COMMON_LIMITS = (DEFAULT_WIDTH, 100, 120, 140, 160)
_RARER_LIMITS = (79, 80, 90, 95, 99, 110, 115, 119, 127, 130)
_MARGIN = 8  # columns
_ENOUGH_FOR_AN_EDGE = 10  # lines that are missing beyond it, for each that is there
_ENOUGH = 3  # lines, or modules, to show a custom and not a slip
_SAMPLED_MODULES = 24
_INDENT_AFTER_HEADER = re.compile(r"\n(?:def|class|if|for|while|with|try|async)\b[^\n]*:\n+([ \t]+)\S")


def page_of(module: Module, line_length: int | None, formatting: Formatting) -> Page:
    found = _INDENT_AFTER_HEADER.search(module.text)
    limit = line_length or formatting.width
    if not limit:
        # A linter says only how wide lines may be. A formatter without settings may well keep them narrower.
        shown = _limit_in([module]) if module.package.standalone else _limit_of(module.program, module.package)
        limit = min([shown, *(rule.limit for rule in formatting.length_rules)])
    return Page(limit, found[1] if found else "    ", sorting=formatting.sorting)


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

    def is_kept(limit: int) -> bool:
        beyond = [sum(width > limit for width in module) for module in widths]
        return sum(beyond) < _ENOUGH or sum(map(bool, beyond)) < min(_ENOUGH, len(sample) // _ENOUGH)

    common = next(filter(is_kept, _COMMON_LIMITS), _COMMON_LIMITS[-1])
    every = [width for module in widths for width in module]
    return next((limit for limit in _RARER_LIMITS if limit < common and _is_an_edge(every, limit, common)), common)


def _is_an_edge(widths: list[int], limit: int, common: int) -> bool:
    """Whether lines crowd up to `limit`, so that it is no chance that next to none go on towards `common`."""
    below = sum(limit - _MARGIN < width <= limit for width in widths)
    beyond = sum(limit < width <= common for width in widths)
    expected = below * min(common - limit, _MARGIN) / _MARGIN
    return expected >= _ENOUGH_FOR_AN_EDGE * (beyond + 1) and (
        limit + 1 not in widths or limit + 1 not in _RARER_LIMITS
    )


def _wide_lines(module: Module) -> list[int]:
    """The widths of the lines that are near any limit, and that a formatter could have split."""
    narrowest = _RARER_LIMITS[0] - _MARGIN
    wide = {row for row, line in enumerate(module.lines) if len(line) > narrowest and "#" not in line}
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

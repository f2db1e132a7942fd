"""Brings the "Raises" sections of docstrings up to date."""

import ast
import re
from collections.abc import Iterator, Mapping

from assertlint.convert.outdated import ASSERTION
from assertlint.convert.sections import Entry, entries
from assertlint.findings import Edit, Place, Position
from assertlint.fix.expectations.reach import Raiser, functions_of, package_of, reached
from assertlint.fix.records import RUNTIME_BASES, Conversion
from assertlint.fix.writer.literals import width
from assertlint.index.module import Module
from assertlint.index.scope import Scope
from assertlint.index.syntax import DEFINITIONS, words
from assertlint.sources.source import Source

_COMMON_WORDS = words(
    "a an and any are assert assertionerror be by does f for from got has have if in is it its len must no not of on or"
    " raise raised raises self should than that the this to when with"
)


def edits_of_docstrings(
    source: Source, module: Module, converted: Mapping[Place, Conversion], limit: int
) -> Iterator[Edit]:
    code_rows = set(module.rows_with(ASSERTION))
    rows = (row for row, line in enumerate(module.lines) if ASSERTION in line and row not in code_rows)
    for scope in dict.fromkeys(map(module.scope_at, rows)):
        node = scope.node
        if not isinstance(node, DEFINITIONS) or not ast.get_docstring(node):
            continue
        first, last = node.body[0].lineno, node.body[0].end_lineno or 0
        for entry in entries(module.lines[first : last + 1]):
            classes = _classes(_described(scope, entry, converted), converted)
            if classes != [ASSERTION]:
                can_wrap = first < first + entry.line < last
                yield from _edits(source, first + entry.line, entry, classes, limit if can_wrap else None)


def _described(scope: Scope, entry: Entry, converted: Mapping[Place, Conversion]) -> list[Raiser]:
    """The asserts that an entry speaks of: those that share its words, and the function's own before others."""
    near = package_of(scope.module)
    levels = {
        raiser: level
        for function in functions_of(scope)
        for raiser, level in reached(near, function, [function.node]).items()
    }
    own = [raiser for raiser, level in levels.items() if not level]
    said = _words(entry.description)
    for group in own, list(levels):
        shared = {raiser: common for raiser in group if (common := frozenset(said & _words(_text(raiser))))}
        kinds = set(shared.values())
        if best := [raiser for raiser, common in shared.items() if not any(common < other for other in kinds)]:
            return best
    # A docstring tells callers of the checks on their input, and not of invariants.
    return [raiser for raiser in own or levels if raiser.place in converted or isinstance(raiser.node, ast.Raise)]


def _text(raiser: Raiser) -> str:
    text = raiser.scope.module.segment(raiser.node) if isinstance(raiser.node, ast.stmt) else ""
    return text.replace("isinstance", "instance type")


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower())) - _COMMON_WORDS


def _classes(raisers: list[Raiser], converted: Mapping[Place, Conversion]) -> list[str]:
    """The runtime is private, so its classes go by the built-in ones that callers can catch."""
    errors = [
        error
        for raiser in raisers
        for error in (converted[raiser.place].errors if raiser.place in converted else [ASSERTION])
    ]
    names = (error.rpartition(".")[2] for error in errors)
    return sorted({RUNTIME_BASES.get(name, name) for name in names}) or [ASSERTION]


def _edits(source: Source, row: int, entry: Entry, classes: list[str], limit: int | None) -> Iterator[Edit]:
    old = source.lines[row - 1].rstrip("\r\n")
    beside = re.findall(r"\w+", old.partition(": ")[0] if old[entry.end :].lstrip()[:1] else old)
    classes = [name for name in classes if name == ASSERTION or name not in beside] or classes
    names = " or ".join(old[entry.start : entry.end].replace(ASSERTION, name) for name in classes)
    new = old[: entry.start] + names + old[entry.end :]
    cut = new.rfind(" ", entry.start + len(names) + 1, (limit or 0) + 1)
    if limit and width(old) <= limit < width(new) and cut > 0:
        indent, below = (line[: len(line) - len(line.lstrip())] for line in (old, source.lines[row]))
        is_continued = source.lines[row].strip() and len(below) > len(indent)
        new = f"{new[:cut]}\n{below if is_continued else indent + '    '}{new[cut + 1 :]}"
    yield Edit(Position(row, entry.start + 1), Position(row, len(old) + 1), new[entry.start :])

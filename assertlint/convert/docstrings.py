"""Brings the "Raises" sections of Google, NumPy and Sphinx docstrings up to date."""

import ast
import re
from collections.abc import Iterator, Mapping
from itertools import takewhile

from assertlint.convert.outdated import ASSERTION
from assertlint.findings import Edit, Place, Position
from assertlint.fix.expectations.reach import Raiser, functions_of, package_of, reached
from assertlint.fix.records import RUNTIME_BASES, Conversion
from assertlint.index.module import Module
from assertlint.index.scope import Scope
from assertlint.index.syntax import DEFINITIONS, words

_ENTRY = re.compile(
    r"""[\s"'*-]*(?P<field>[:@]raises?:? +|Raises: +)?"""
    r"""(?P<name>(?::(?:exc|class):)?`*AssertionError`*)(?=\s*$|\s*[:("']| -| if | when )"""
)
_HEADING = re.compile(r"""[\s"']*:?([A-Za-z ]+)(?::|\n\s*-{3,})\s*$""", re.MULTILINE)
_COMMON_WORDS = words(
    "a an and any are assert assertionerror be by does f for from got has have if in is it its len must no not of on or"
    " raise raised raises self should than that the this to when with"
)


def edits_of_docstrings(module: Module, converted: Mapping[Place, Conversion]) -> Iterator[Edit]:
    for row, line in enumerate(module.lines):
        if ASSERTION not in line or not (entry := _ENTRY.match(line)):
            continue
        scope = module.scope_at(row)
        if not isinstance(scope.node, DEFINITIONS) or not ast.get_docstring(scope.node):
            continue
        docstring = scope.node.body[0]
        headings = _HEADING.findall(module.text_between(docstring.lineno, row - 1))
        if row > (docstring.end_lineno or 0) or not (entry["field"] or headings[-1:] in (["Raises"], ["Raise"])):
            continue
        classes = _classes(_described(scope, _description(module.lines[row:]), converted), converted)
        if classes and classes != [ASSERTION]:
            names = " or ".join(entry["name"].replace(ASSERTION, name) for name in classes)
            yield Edit(Position(row, entry.start("name") + 1), Position(row, entry.end("name") + 1), names)


def _described(scope: Scope, description: str, converted: Mapping[Place, Conversion]) -> list[Raiser]:
    """The asserts that an entry speaks of: the function's own before others, and those that share most words."""
    levels: dict[Raiser, int] = {}
    for function in functions_of(scope):
        levels |= reached(package_of(scope.module), function, [function.node])
    raisers = [raiser for raiser in levels if not levels[raiser]] or list(levels)
    shared = {raiser: _words(description) & _words(raiser.scope.module.segment(raiser.node)) for raiser in raisers}
    if any(shared.values()):
        return [raiser for raiser in raisers if not any(shared[raiser] < other for other in shared.values())]
    if any(levels[raiser] and raiser.place not in converted for raiser in raisers):
        return []  # it may speak of any check that the function reaches
    # A docstring tells callers of the checks on their input, and not of invariants.
    return [raiser for raiser in raisers if raiser.place in converted or isinstance(raiser.node, ast.Raise)]


def _classes(raisers: list[Raiser], converted: Mapping[Place, Conversion]) -> list[str]:
    """The runtime is private, so its classes go by the built-in ones that callers can catch."""
    names: set[str] = set()
    for raiser in raisers:
        errors = converted[raiser.place].errors if raiser.place in converted else [ASSERTION]
        names.update(error.rpartition(".")[2] for error in errors)
    return sorted({RUNTIME_BASES.get(name, name) for name in names})


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower().replace("isinstance", "instance type"))) - _COMMON_WORDS


def _description(lines: list[str]) -> str:
    """The first line, and those that are indented under it."""
    deeper = lines[0].removesuffix(lines[0].lstrip()) + " "
    return " ".join([lines[0], *takewhile(lambda line: line.startswith(deeper), lines[1:])])

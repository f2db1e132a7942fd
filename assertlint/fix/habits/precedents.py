"""The statements with which a project already fails."""

import ast
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass

from assertlint.fix.form import makes_text
from assertlint.fix.habits.arguments import arguments_of
from assertlint.fix.habits.ways import Way, call_in, callee_of, way_through
from assertlint.fix.habits.web import reply_status
from assertlint.index.index import Index, cached
from assertlint.index.module import Module
from assertlint.index.site import Site
from assertlint.index.syntax import last_name, walk
from assertlint.settings.model import COPY_NAME
from assertlint.sources.foreign import VENDOR_FOLDER, says_generated
from assertlint.sources.project import Package

# A call that soon has some text. Unless it is named like a check, it must start a block.
_HELPER_CALL = re.compile(
    r"""\n(?:(?<=:\n)[ \t]+(?!print|log|warn)[\w.]+|[ \t]+(?:\w+\.)?_?(?:requir|ensur|check|expect|fail|fatal)\w*)"""
    r"""\((?=[^"']{0,200}["'][^"'\n]*\w \w)"""
)
_ENOUGH = 50  # further files are read only while there are fewer statements than this
_MOST_FILES = 60


@dataclass(frozen=True, eq=False, slots=True)
class Precedent:
    site: Site[ast.AST]
    call: ast.Call
    way: Way
    message: ast.expr  # one of the call's arguments
    text: ast.expr  # the same, or the value of the variable that is passed
    test: ast.expr | None  # None for a statement that does not end an `if`
    status: int | None  # as `reply_status` gives it


@cached
def precedents_near(module: Module) -> list[Precedent]:
    """Those of a file, and then those of the nearest others."""
    around: list[Precedent] = []
    for path in _files_around(module.index, module.package, os.path.dirname(module.path))[:_MOST_FILES]:
        if len(around) < _ENOUGH and path != module.path:
            around += _lent_by(module.index.module_at(path))[:_ENOUGH]
    return precedents_in(module) + around


@cached
def precedents_calling(module: Module, name: str) -> list[Precedent]:
    """Those that call something by a name, however far away in the package."""
    index, found = module.index, [own for own in precedents_in(module) if last_name(own.call.func) == name]
    holders = set(index.files_with(name, module))
    for path in _files_around(index, module.package, os.path.dirname(module.path)):
        if len(found) < _ENOUGH and path != module.path and (module.package.standalone or path in holders):
            found += [lent for lent in _lent_by(index.module_at(path)) if last_name(lent.call.func) == name]
    return found[:_ENOUGH]


@cached
def _files_around(index: Index, package: Package, folder: str) -> list[str]:
    """Nearest first, and without vendored code."""
    paths = index.project.modules.get(folder, []) if package.standalone else package.files
    routes = {other: os.path.relpath(other, folder).split(os.sep) for other in set(map(os.path.dirname, paths))}
    distances = {
        other: (route.count(os.pardir), len(route), other != folder)
        for other, route in routes.items()
        if not any(map(VENDOR_FOLDER.fullmatch, route))
    }
    ranked = ((distances[other], path) for path in paths if (other := os.path.dirname(path)) in distances)
    return [path for _, path in sorted(ranked)]


@cached
def _lent_by(module: Module) -> list[Precedent]:
    is_copy = module.stem == COPY_NAME or says_generated(module.index.texts.of(module.path))
    return [] if is_copy or module.index.project.leaves_out(module.path) else precedents_in(module)


@cached
def precedents_in(module: Module) -> list[Precedent]:
    rows, row, counted = set(module.rows_with("raise")), 0, 0
    for found in _HELPER_CALL.finditer(module.text):
        row, counted = row + module.text.count("\n", counted, found.end()), found.end()
        rows.add(row)
    sites = dict.fromkeys(site for row in sorted(rows) for site in module.sites_at(row))
    return [precedent for site in sites for precedent in _precedent(site)]


def _precedent(site: Site[ast.AST]) -> Iterator[Precedent]:
    # An earlier conversion's `raise AssertionError` says nothing about the project's habits.
    if not (call := call_in(site.node)) or last_name(call.func) == "AssertionError":
        return
    texts = {argument: text for argument in arguments_of(call) if makes_text(text := _text_of(site, argument))}
    message = max(texts, key=lambda argument: _spaces_in(texts[argument]), default=None)
    if not message or not _spaces_in(texts[message]):
        return
    if way := way_through(callee_of(site.scope, call.func), isinstance(site.node, ast.Raise)):
        test = site.parent.node.test if site.parent and isinstance(site.parent.node, ast.If) else None
        test = next(iter(call.args), message) if way.takes_condition else test
        status = reply_status(way.error, call)
        if test is not message and (not status or status >= 400):
            yield Precedent(site, call, way, message, texts[message], test, status)


def _text_of(site: Site[ast.AST], argument: ast.expr) -> ast.expr:
    """For a variable that the statement before has just set, its value."""
    match argument, site.block[site.position - 1]:
        case ast.Name(id=name), ast.Assign(targets=[ast.Name(id=target)], value=value) if name == target:
            return value
    return argument


def _spaces_in(node: ast.expr) -> int:
    return sum(str(part.value).count(" ") for part in walk(node) if isinstance(part, ast.Constant))

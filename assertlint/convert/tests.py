"""Edits the classes that a test expects, and keeps its statement laid out as a formatter would."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from assertlint.convert.outdated import ASSERTION, Update
from assertlint.findings import Edit, FileError, Place, Position
from assertlint.fix.model import Import, UnfixableError
from assertlint.fix.names import Names
from assertlint.fix.writer.imports import import_edits, with_line_ends
from assertlint.fix.writer.layout import reformatted
from assertlint.fix.writer.literals import width
from assertlint.fix.writer.style import Style
from assertlint.index.mentions import Mention
from assertlint.index.module import Module
from assertlint.index.names import full_name, lookup
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import SIMPLE_STATEMENTS, end_of, start_of
from assertlint.sources.importname import import_name
from assertlint.sources.source import Source

_IN_PROSE = re.compile(rf"\b(?P<article>[Aa]n `*)?{ASSERTION}\b")


def edits_of_tests(source: Source, module: Module, updates: list[Update], style: Style) -> tuple[list[Edit], set[str]]:
    """With the names of the classes that they write."""
    mentions = {mention.place: mention for mention in module.mentions(ASSERTION)}
    imports: set[Import] = set()
    expected: dict[Place, list[str]] = {}
    by_site: defaultdict[Site[ast.AST], list[Edit]] = defaultdict(list)
    try:
        for update in updates:
            mention = mentions[update.test.place]
            names = Names(mention.site)
            spelled = [_spelled(names, error) for error in update.errors]
            imports |= names.imports
            expected[mention.place] = spelled
            by_site[mention.site].append(_replacement(mention, spelled))
        added = import_edits(source, module, imports, updates[0].test.place.row, style) if imports else []
    except UnfixableError as reason:
        raise FileError(source.path, f"the tests in it cannot be updated: {reason}") from None
    edits = [edit for site in by_site for edit in _laid_out(site, by_site[site], style)]
    remarks = {edit.start: edit for place in expected for edit in _remarks(mentions[place], expected)}
    edits += [remark for start, remark in remarks.items() if not any(edit.start <= start < edit.end for edit in edits)]
    classes = {name for spelled in expected.values() for name in spelled}
    return added + [with_line_ends(source, edit) for edit in edits], classes


def edit_of_doctest(update: Update, near: Module) -> Edit:
    _, row, column = update.test.place
    return Edit(Position(row, column), Position(row, column + len(ASSERTION)), _with_module(near, update.errors[0]))


def _with_module(near: Module, error: str) -> str:
    """A class of the project as a traceback names it: by the module that defines it, with any namespace."""
    cls = lookup(near, error) if "." in error else None
    if not isinstance(cls, Scope):
        return error
    namespaces = import_name(cls.module.package.root, "")[:-1]
    return ".".join([*namespaces, full_name(cls)])


def _spelled(names: Names, error: str) -> str:
    origin, _, name = _with_module(names.module, error).rpartition(".")
    return names.imported(origin, name) if origin else names.builtin(name)


def _replacement(mention: Mention, classes: list[str]) -> Edit:
    """Within a tuple, the classes join the other members."""
    module, node = mention.site.module, mention.node
    if isinstance(mention.parent, ast.Tuple):
        members = ([module.segment(member)] if member is not node else classes for member in mention.parent.elts)
        if "#" not in module.segment(mention.parent):
            node, classes = mention.parent, list(dict.fromkeys(name for names in members for name in names))
    text = classes[0] if len(classes) == 1 else f"({', '.join(classes)})"
    return Edit(module.place(node).position, module.end(node), text)


def _remarks(mention: Mention, expected: dict[Place, list[str]]) -> Iterator[Edit]:
    """For the comments on and just above a statement, and for the test's docstring if its statements all agree."""
    module, test, classes = mention.site.module, mention.site.scope, expected[mention.place]
    starts = {mention.place.row: module.lines[mention.place.row].find("#")}  # where the prose starts in each row
    row = mention.site.place.row - 1
    while module.lines[row].lstrip().startswith("#"):
        starts[row] = 0
        row -= 1
    others = module.mentions(ASSERTION, module.rows_with(ASSERTION, test))
    if (
        test.function
        and ast.get_docstring(test.function)
        and all(expected.get(other.place) == classes for other in others)
    ):
        docstring = test.function.body[0]
        starts |= dict.fromkeys(range(docstring.lineno, end_of(docstring)[0] + 1), 0)
    names = " or ".join(name.rpartition(".")[2] for name in classes)
    for row, start in starts.items():
        for found in _IN_PROSE.finditer(module.lines[row], start) if start >= 0 and ASSERTION not in classes else ():
            article = found["article"] or ""
            article = article if names[0] in "AEIOU" else article.replace("n ", " ")
            yield Edit(Position(row, found.start() + 1), Position(row, found.end() + 1), article + names)


def _laid_out(site: Site[ast.AST], edits: list[Edit], style: Style) -> list[Edit]:
    """The edits as they are, unless the statement was formatted before or has now grown too wide."""
    lines, node = site.module.lines, site.node
    first, last = start_of(node)[0], end_of(node)[0]
    if isinstance(node, ast.With | ast.AsyncWith):
        rows = range(end_of(node.items[-1].context_expr)[0], node.body[0].lineno)
        last = next((row for row in rows if lines[row].rstrip().endswith(":")), 0)
    indent = lines[first][: start_of(node)[1]]
    if type(node) not in (*SIMPLE_STATEMENTS, ast.With, ast.AsyncWith) or not last or indent.strip():
        return edits
    old = "\n".join(lines[first : last + 1])

    def shifted(position: Position) -> Position:
        return Position(position.row - first + 1, position.column)

    new = Source("", old).edited_text(Edit(shifted(start), shifted(end), text) for start, end, text in edits)

    def is_too_wide(text: str) -> bool:
        return any(width(line) > style.width for line in text.split("\n"))

    with suppress(UnfixableError):  # the names alone are still right
        was_formatted = last > first and indent + reformatted(old.lstrip(), indent, style) == old
        if ";" not in old and (was_formatted or (is_too_wide(new) and not is_too_wide(old))):
            start, end = Position(first, len(indent) + 1), Position(last, len(lines[last]) + 1)
            return [Edit(start, end, reformatted(new.lstrip(), indent, style))]
    return edits

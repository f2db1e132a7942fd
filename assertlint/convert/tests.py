"""Edits the classes that a test expects, and keeps its statement laid out as a formatter would."""

import ast
from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

from assertlint.convert.outdated import ASSERTION, Update
from assertlint.findings import Edit, FileError, Position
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
from assertlint.index.syntax import SIMPLE_STATEMENTS, dotted, end_of, start_of
from assertlint.sources.importname import import_name
from assertlint.sources.source import Source


class Rewording(NamedTuple):
    edits: list[Edit]
    classes: set[str]  # the names that they write


def edits_of_tests(source: Source, module: Module, updates: list[Update], style: Style) -> Rewording:
    mentions = {mention.place: mention for mention in module.mentions(ASSERTION)}
    imports: set[Import] = set()
    classes: set[str] = set()
    by_site: defaultdict[Site[ast.AST], list[Edit]] = defaultdict(list)
    try:
        for update in updates:
            mention = mentions[update.test.place]
            names = Names(mention.site)
            spelled = [_spelled(names, error) for error in update.errors]
            imports |= names.imports
            classes.update(spelled)
            by_site[mention.site].append(_replacement(mention, spelled))
        added = import_edits(source, module, imports, updates[0].test.place.row, style) if imports else []
    except UnfixableError as reason:
        raise FileError(source.path, f"the tests in it cannot be updated: {reason}") from None
    edits = (edit for site in by_site for edit in _laid_out(site, by_site[site], style))
    return Rewording(added + [with_line_ends(source, edit) for edit in edits], classes)


def with_module(near: Module, error: str) -> str:
    """A class of the project as a traceback names it: by the module that defines it, with any namespace."""
    cls = lookup(near, error) if "." in error else None
    if not isinstance(cls, Scope):
        return error
    namespaces = import_name(cls.module.package.root, "")[:-1]
    return ".".join([*namespaces, full_name(cls)])


def _spelled(names: Names, error: str) -> str:
    origin, _, name = with_module(names.module, error).rpartition(".")
    return names.imported(origin, name) if origin else names.builtin(name)


def _replacement(mention: Mention, classes: list[str]) -> Edit:
    module, node, whole = mention.site.module, mention.node, mention.parent
    text = _one_or_tuple(classes)
    if isinstance(whole, ast.Tuple) and _lists_classes(whole, mention.chain[2]):
        others = [module.segment(member) for member in whole.elts if member is not node]
        new = [name for name in classes if name not in others]
        if new or "#" in module.segment(whole) or others[0].startswith("*"):
            text = ", ".join(new or classes)
        else:
            node, text = whole, _one_or_tuple(others)
    return Edit(module.place(node).position, module.end(node), text)


def _lists_classes(members: ast.Tuple, holder: ast.AST) -> bool:
    """A table of parameters and its rows are tuples too, and must keep their length."""
    if isinstance(holder, ast.Tuple):
        return all(dotted(member).endswith(("Error", "Exception")) for member in members.elts)
    is_expected = isinstance(holder, ast.Call) and "raises" in dotted(holder.func).lower()
    return is_expected or isinstance(holder, ast.keyword | ast.ExceptHandler)


def _one_or_tuple(classes: list[str]) -> str:
    return classes[0] if len(classes) == 1 else f"({', '.join(classes)})"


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

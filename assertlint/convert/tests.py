"""Edits the classes that a test expects, and keeps its call laid out as a formatter would."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

import libcst as cst

from assertlint.convert.outdated import ASSERTION, Update
from assertlint.findings import Edit, FileError, Position
from assertlint.fix.plan.model import Import, UnfixableError
from assertlint.fix.plan.names import Names
from assertlint.fix.render.imports import Importer
from assertlint.fix.render.layout import document
from assertlint.fix.render.parts import refuse_if_too_deep
from assertlint.fix.render.printer import Page, width
from assertlint.program.model import Mention, Module, Site
from assertlint.sources.source import Source
from assertlint.summary.steps import end_of, start_of
from assertlint.summary.syntax import dotted


class Rewording(NamedTuple):
    edits: list[Edit]
    classes: set[str]  # the names that they write


def edits_of_tests(source: Source, module: Module, updates: list[Update], page: Page) -> Rewording:
    mentions = {mention.place: mention for mention in module.mentions(ASSERTION)}
    imports: set[Import] = set()
    classes: set[str] = set()
    by_host: dict[ast.expr, list[Edit]] = {}
    try:
        for update in updates:
            mention = mentions[update.test.place]
            names = Names(Site(ast.copy_location(ast.Pass(), mention.node), mention.scope, mention.step))
            bound = [_bound(names, error) for error in update.errors]
            imports |= names.imports
            classes.update(bound)
            node, text = _replacement(module, mention, bound, is_member=update.test.form == "member")
            outer = (host for host in by_host if start_of(host) <= start_of(node) < end_of(host))
            by_host.setdefault(next(outer, None) or _host(mention, node), []).append(Edit(*_span(source, node), text))
        first_use = updates[0].test.place.row
        added = Importer(source, module, module.tree, first_use, page).edits(imports) if imports else []
    except UnfixableError as reason:
        raise FileError(source.path, f"the tests in it cannot be updated: {reason}") from None
    edits = [edit for host, inside in by_host.items() for edit in _laid_out(source, host, inside, page)]
    return Rewording(added + edits, classes)


def _bound(names: Names, error: str) -> str:
    origin, _, name = error.rpartition(".")
    return names.imported(origin, name) if origin else names.builtin(name)


def _replacement(module: Module, mention: Mention, classes: list[str], *, is_member: bool) -> tuple[ast.AST, str]:
    whole = mention.parent
    if not is_member or not isinstance(whole, ast.Tuple):
        return mention.node, classes[0] if len(classes) == 1 else f"({', '.join(classes)})"
    others = [dotted(each) for each in whole.elts if each is not mention.node]
    new = [name for name in classes if name not in others]
    if new or "#" in module.segment(whole):
        return mention.node, ", ".join(new or classes[:1])
    return whole, others[0] if len(others) == 1 else f"({', '.join(others)})"


def _host(mention: Mention, edited: ast.AST) -> ast.expr:
    """The largest expression that starts on the row of the call that takes the classes."""
    around = [node for node in mention.chain[mention.chain.index(edited) :] if isinstance(node, ast.expr)]
    row = next((node for node in around if isinstance(node, ast.Call)), around[0]).lineno
    return [node for node in around if node.lineno >= row][-1]


def _span(source: Source, node: ast.AST) -> tuple[Position, Position]:
    return source.position(*start_of(node)), source.position(*end_of(node))


def _laid_out(source: Source, host: ast.expr, edits: list[Edit], page: Page) -> Iterator[Edit]:
    """The edits as they are, unless the code was formatted before or has now grown too wide."""
    start, end = _span(source, host)
    rows = Source(source.path, "".join(source.lines[start.row - 1 : end.row]))
    above = start.row - 1
    moved = [Edit(Position(a.row - above, a.column), Position(b.row - above, b.column), text) for a, b, text in edits]
    old, new = rows.code.rstrip("\n"), Source(source.path, rows.edited_text(moved)).code.rstrip("\n")
    before, after = old[: start.column - 1], old.rpartition("\n")[2][end.column - 1 :]
    indent = before[: len(before) - len(before.lstrip())]
    page = Page(page.limit, page.unit, indent, width(before))

    def printed(text: str) -> str:
        code = text[len(before) : len(text) - len(after)]
        refuse_if_too_deep(code, ast.Expr(host))
        tail = after.partition("#")[0].rstrip()
        return page.print([document(cst.parse_expression(code), bare=True), tail]).removesuffix(tail)

    def is_too_wide(text: str) -> bool:
        return any(width(line) > page.limit for line in text.split("\n"))

    try:
        is_call = isinstance(host, ast.Call | ast.Tuple) and "#" not in old[: len(old) - len(after)]
        if is_call and (before + printed(old) + after == old or (is_too_wide(new) and not is_too_wide(old))):
            edits = [Edit(start, end, printed(new))]
    except (UnfixableError, cst.ParserSyntaxError):
        pass  # the names alone are still right
    yield from edits

"""What a reader who has nothing else needs to judge an assert. It holds facts, and nothing of our verdict.

All code that reaches a prompt or `review --list` passes through here.
"""

import ast
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from assertlint.ask import rows
from assertlint.ask.masking import masked
from assertlint.classify.access import Level, access
from assertlint.classify.traits import message_words
from assertlint.engine.answering import site_of
from assertlint.engine.workspace import Workspace
from assertlint.findings import Judgement
from assertlint.fix.habits.offers import offered
from assertlint.index.callers import Use, named_by, uses
from assertlint.index.index import Index, cached
from assertlint.index.module import Module
from assertlint.index.scope import CONSTRUCTORS, Scope
from assertlint.index.site import Site
from assertlint.index.syntax import is_special
from assertlint.report.context import Context
from assertlint.report.frame import clipped
from assertlint.settings.load import Resolver

_MOST_ROWS = 16  # of an assert
_MOST_USES_COUNTED, _MOST_USES_SHOWN = 10, 3
_ROOM_FOR_USES = 220  # characters, after which no further one is shown
_METHODS_OF_BUILT_INS = {name for kind in (dict, list, set, str) for name in dir(kind) if not is_special(name)}


class Line(NamedTuple):
    path: str
    row: int
    number: int  # the row as its reader counts it, which in a notebook is within a cell
    text: str


class Note(NamedTuple):
    """About other places than the assert's own."""

    sentence: str
    lines: tuple[Line, ...] = ()
    callee: str = ""  # tells apart the notes on the uses of two functions, which may read alike


class Way(NamedTuple):
    """A statement with which the project fails."""

    statement: str
    note: str


class Excerpt(NamedTuple):
    title: str  # names its function
    lines: tuple[Line, ...]
    marked: range  # the rows of the assert
    notes: tuple[Note, ...]
    ways: tuple[Way, ...]
    likeness: tuple[str, ...]  # equal for near copies, of which one verdict and one message are true
    message: str  # as `Traits` have it


class Excerpts:
    """Only files that `check` would look at are quoted, so none that git ignores."""

    def __init__(self, resolver: Resolver, workspace: Workspace, context: Context, *, with_ways: bool) -> None:
        self._resolver, self._workspace, self._context, self._with_ways = resolver, workspace, context, with_ways
        self._use_notes: dict[tuple[str, int], list[Note]] = {}

    def of(self, judgements: Iterable[Judgement]) -> dict[Judgement, Excerpt]:
        ordered = sorted(set(judgements), key=lambda judgement: judgement.place)
        return {judgement: self._excerpt(judgement) for judgement in ordered}

    def _excerpt(self, judgement: Judgement) -> Excerpt:
        site = site_of(judgement, self._workspace)
        scope, marked, stores = site.scope, rows.rows_of(site.node, _MOST_ROWS), rows.stores(site)
        own = [*rows.blocks(site), *rows.bindings(site, site.node.test), *marked]
        around = [*rows.headers(scope), *rows.parameters(site), *rows.neighbours(site)]
        around += [row for store in stores for row in (store.scope.row, store.place.row)]
        # A stored value is told by the calls of the constructor that got it.
        functions = [scope, *(store.scope for store in stores if store.scope.name in CONSTRUCTORS)]
        notes = [note for function in dict.fromkeys(functions) for note in self._uses(function)]
        if self._with_ways:
            shown = {*own, *around}
            unseen = (quoted for quoted in rows.nearest_raises(site) if not shown.issuperset(quoted))
            notes += [Note("An error in the same file:", self._lines(site.module, quoted)) for quoted in unseen]
        level, reason = access(scope, self._resolver.for_file(judgement.path).public_api)
        if level == Level.EXPORTED:
            notes.append(Note(f"`{scope.qualname}` {reason}."))
        evidence = judgement.traits.evidence if judgement.traits else ""
        return Excerpt(
            title=self._title(scope, judgement.start.row, judgement.path),
            lines=self._lines(site.module, own + around),
            marked=marked,
            notes=tuple(notes),
            ways=self._ways(site) if self._with_ways else (),
            likeness=(
                scope.name,
                evidence,
                str(judgement.copy),
                site.module.segment(site.node),
                *(site.module.lines[row].strip() for row in own),
            ),
            message=message_words(site.node),
        )

    def _uses(self, function: Scope) -> list[Note]:
        if not _is_called_by_name(function):
            return []
        key = function.module.path, function.row
        if key not in self._use_notes:
            own = function.module
            every = uses(function, wanted=lambda module, _: _may_quote(module.path, own))
            found = list(islice((use for use in every if _is_telling(use, function)), _MOST_USES_COUNTED))
            is_partial = len(found) == _MOST_USES_COUNTED or (function.owner and function.name in _METHODS_OF_BUILT_INS)
            count = f"{len(found)} or more" if is_partial else len(found)
            sentence = f"Uses of `{named_by(function).qualname}` outside tests: {count}."
            self._use_notes[key] = [Note(sentence, callee=repr(function)), *self._callers(found, function)]
        return self._use_notes[key]

    def _callers(self, found: list[Use], function: Scope) -> list[Note]:
        """One use for each caller. Sure calls come first."""
        by_caller: dict[Scope, Use] = {}
        for use in sorted(found, key=lambda use: (not use.mention.call, not use.is_certain)):
            by_caller.setdefault(use.mention.site.scope, use)
        by_caller.pop(function, None)
        notes: list[Note] = []
        size = 0
        for caller, (mention, is_certain) in islice(by_caller.items(), _MOST_USES_SHOWN):
            if size > _ROOM_FOR_USES or (notes and not mention.call):
                break
            node = mention.call or mention.node
            shown = [caller.row, *rows.blocks(mention.site, 1), *rows.bindings(mention.site, node, 2)]
            lines = self._lines(caller.module, [*shown, *rows.rows_of(node, 5)])
            opening = "In" if is_certain else "Perhaps in"
            notes.append(
                Note(
                    f"- {opening} {self._title(caller, mention.place.row, function.module.path)}:",
                    lines,
                    repr(function),
                )
            )
            size += sum(len(line.text) for line in lines)
        return notes

    def _ways(self, site: Site[ast.Assert]) -> tuple[Way, ...]:
        ways = []
        for offer in offered(site):
            if _may_quote(offer.place.path, site.module):
                facts = [f"{offer.uses}x, as in {self._context.display(offer.place.path)}"]
                facts += [f"raises {offer.raises}"] if offer.raises else []
                facts += [f"derives from {', '.join(offer.bases)}"] if offer.bases else []
                facts += [clipped(offer.doc.strip())] if offer.doc else []
                ways.append(Way(masked(offer.statement), "; ".join(facts)))
        return tuple(ways)

    def _title(self, scope: Scope, row: int, known_path: str) -> str:
        path, title = scope.module.path, f"`{scope.qualname}`" if scope.parent else "the top level"
        if cell := self._context.cell_and_row(path, row)[0]:
            title += f" of cell {cell}"
        return title if path == known_path else f"{title} of {self._context.display(path)}"

    def _lines(self, module: Module, wanted: Iterable[int]) -> tuple[Line, ...]:
        texts, path = _masked_lines(module), module.path
        shown = [row for row in sorted(set(wanted)) if texts[row].strip()]
        return tuple(Line(path, row, self._context.cell_and_row(path, row)[1], _narrow(texts[row])) for row in shown)


def _may_quote(path: str, asked: Module) -> bool:
    return path == asked.path or not _is_left_out(asked.index, path)


def _is_telling(use: Use, function: Scope) -> bool:
    """Not `options.get(...)` for a method `get`, nor the decorator of its own setter."""
    is_own = use.mention.site is function.site
    return not is_own and (use.is_certain or function.name not in _METHODS_OF_BUILT_INS)


def _is_called_by_name(scope: Scope) -> bool:
    return scope.kind == "function" and (scope.name in CONSTRUCTORS or not is_special(scope.name))


@cached
def _is_left_out(index: Index, path: str) -> bool:
    return index.project.leaves_out(path)


@cached
def _masked_lines(module: Module) -> list[str]:
    return masked(module.text).split("\n")


def _narrow(line: str) -> str:
    """With half its indentation, which still shows the blocks."""
    text = line.expandtabs(4)
    code = text.lstrip(" ")
    return " " * ((len(text) - len(code) + 1) // 2) + clipped(code)

"""The functions of a package that may tell two classes of error apart, found by their text alone.

It only chooses what the search for handlers has to parse.
"""

import re
from bisect import bisect_right
from typing import NamedTuple

from assertlint.fix.grounds.clauses import ASSERTION, Lineage, catching_for_others
from assertlint.index.index import cached
from assertlint.index.module import Module
from assertlint.index.outline import Span

_WORD = re.compile(r"\w+")


class Watchers(NamedTuple):
    rows: dict[str, set[int]]  # by path, those of their `def`s
    words: set[str]  # all that they hold

    def add(self, module: Module, row: int) -> Span | None:
        """Returns the function that a row belongs to or decorates, if that is new."""
        span, rows = module.span_at(row), self.rows.setdefault(module.path, set())
        if not span and module.lines[row].lstrip().startswith("@"):
            span = next(iter(module.spans[bisect_right(module.spans, row, key=lambda span: span.row) :]), None)
        if not span:
            self.words.update(_WORD.findall(module.text_between(max(row - 5, 1), row)))
        elif span.row not in rows:
            rows.add(span.row)
            self.words.update(_WORD.findall(module.masked, span.start, span.end))
            return span
        return None


def watchers_of(module: Module, new: Lineage) -> Watchers:
    return _watchers(module.index.module_at(next(iter(module.package.files), module.path)), new)


@cached
def _watchers(first: Module, new: Lineage) -> Watchers:
    found, index = Watchers({}, set()), first.index
    shared = set()  # the names of aliases, decorators and the like, through which other functions catch
    for word in new ^ ASSERTION:
        pattern = re.compile(rf"{word}(?<!raise {word})(?![\w(]|: \w|`)")
        for module in map(index.module_at, index.files_with(word, first)):
            for row in module.rows_with(word) if pattern.search(module.text) else ():
                if pattern.search(line := module.lines[row]):
                    span = found.add(module, row)
                    shared.update(_helper_names(module, span, new) if span else re.findall(r"^ *(\w+) = ", line))
    for word in shared:
        for module in map(index.module_at, index.files_with(word, first)):
            for row in module.rows_with(word):
                found.add(module, row)
    if "AssertionError" not in new:
        for module in map(index.module_at, index.files_with("pydantic", first)):
            for span in module.spans:
                found.add(module, span.row)
    return found


def _helper_names(module: Module, span: Span, new: Lineage) -> list[str]:
    """Its name, if a function catches for other code that it is given."""
    header, _, body = module.masked[span.start : span.end].partition("):")
    is_manager = span.name in ("__exit__", "__aexit__")
    calls_a_parameter = any(f" {name}(" in body for name in _WORD.findall(header)[2:])
    if not (is_manager or (not span.indent and ("yield" in body or "def " in body or calls_a_parameter))):
        return []
    function = module.scope_at(span.row)
    return [(function.owner or function).name] if catching_for_others(function, new) else []

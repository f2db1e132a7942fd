"""Follows an error up through the callers of a function, until a handler would notice its new class.

In a large package nearly everything calls everything, so one climb has a budget. It is spent on the surest and
nearest callers, and it counts steps and not time, so the answer does not depend on what was checked before.
"""

import ast
import re
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count, islice
from typing import NamedTuple

from assertlint.facts.handlers.changes import Catcher, Change
from assertlint.facts.handlers.classes import BLANKET, with_bases
from assertlint.facts.handlers.guards import guards_of_site
from assertlint.facts.handlers.uses import POSSIBLE, SURE, Search, searches
from assertlint.program.scope import Scope
from assertlint.program.site import Site

_MOST_DOUBT = 2  # along one chain of calls
_MOST_FUNCTIONS = 50
_MOST_MODULES = 10  # besides those that name a function inside a `try` for one of the classes
_MOST_SEARCHES = 8  # for one function; a constructor has one for each subclass
_LONGEST_TRY = 20_000  # characters
_WORD = re.compile(r"\w+")


class _Callers(NamedTuple):
    """What one module does with a function's error."""

    catchers: list[tuple[int, Catcher]]  # each after its doubt, as below
    passing_on: list[tuple[int, Scope]]


class _Lead(NamedTuple):
    search: Search
    guarded_paths: list[str]
    callers: dict[str, _Callers]  # by path, as far as they are known


def changed_catchers(site: Site[ast.stmt], raised: frozenset[str]) -> list[Catcher]:
    """The nearest handler that tells a plain `AssertionError` from an instance of the classes named in `raised`.

    The list is empty if the class can change unnoticed.
    """
    package, key = site.module.package, (changed_catchers, raised)
    if key not in package.memo:
        package.memo[key] = _Climber(Change(package, BLANKET | with_bases(raised)))
    climber: _Climber = package.memo[key]
    if not climber.change.differing:
        return []
    catcher, escapes = climber.change.through(guards_of_site(site))
    function = next((scope for scope in site.scope.outwards() if scope.kind == "function"), None)
    if not catcher and escapes and function:
        catcher = climber.catcher_above(function)
    return [catcher] if catcher else []


class _Climber:
    def __init__(self, change: Change) -> None:
        self.change = change
        self._package = change.package
        self._above: dict[Scope, Catcher | None] = {}
        self._around: dict[Scope, Catcher | None] = {}
        self._leads: dict[Scope, list[_Lead]] = {}
        self._guarded_words: dict[str, frozenset[str]] = {}
        self._naming_paths = {path for name in change.differing for path in self._package.paths_mentioning(name)}
        self._class_names = [re.compile(rf"{name}(?<!raise {name})") for name in sorted(change.differing)]

    def catcher_above(self, function: Scope) -> Catcher | None:
        if function not in self._above:
            self._above[function] = self._climb(function)
        return self._above[function]

    def _climb(self, start: Scope) -> Catcher | None:
        pending, order = [(SURE, 0, start)], count(1)
        seen, opened = {start}, {start.module.path}
        for _ in range(_MOST_FUNCTIONS):
            if not pending:
                break
            doubt, _, function = heappop(pending)
            if function not in self._around:
                self._around[function] = next(self.change.leaving(function), None)
            if catcher := self._around[function]:
                return _doubted(catcher, doubt)
            for callers in self._callers(function, opened):
                for more, catcher in callers.catchers:
                    if doubt + more <= _MOST_DOUBT:
                        return _doubted(catcher, doubt + more)
                for more, caller in callers.passing_on:
                    if caller not in seen and doubt + more <= _MOST_DOUBT:
                        seen.add(caller)
                        heappush(pending, (doubt + more, next(order), caller))
        return None

    def _callers(self, function: Scope, opened: set[str]) -> Iterator[_Callers]:
        if function not in self._leads:
            wanted = islice(searches(function), _MOST_SEARCHES if self.change.is_noticed_anywhere else 0)
            self._leads[function] = [_Lead(search, self._guarded_paths(search), {}) for search in wanted]
        for search, guarded_paths, known in self._leads[function]:
            for path in search.paths[:_MOST_MODULES]:
                if len(opened) < _MOST_MODULES:
                    opened.add(path)
            for path in dict.fromkeys([*(path for path in search.paths if path in opened), *guarded_paths]):
                if path not in known:
                    known[path] = self._read(search, path, function)
                yield known[path]

    def _read(self, search: Search, path: str, function: Scope) -> _Callers:
        catchers = []
        passing_on: dict[tuple[int, Scope], None] = {}
        for use in search.uses_in(self._package.module_at(path)):
            catcher, escapes = self.change.at(use, function)
            if catcher:
                catchers.append((use.doubt, catcher))
            elif escapes and use.doubt < POSSIBLE and use.scope.kind == "function":
                passing_on[use.doubt, use.scope] = None
        return _Callers(catchers, list(passing_on))

    def _guarded_paths(self, search: Search) -> list[str]:
        naming = (path for path in search.paths if path in self._naming_paths)
        return [path for path in naming if search.name in self._words_in_guards(path)]

    def _words_in_guards(self, path: str) -> frozenset[str]:
        """The words in the blocks that name one of the classes in their `except` or `with`, from the raw text."""
        if path not in self._guarded_words:
            text = self._package.module_at(path).text
            blocks = (
                _guarded_block(text, found.start()) for name in self._class_names for found in name.finditer(text)
            )
            self._guarded_words[path] = frozenset(_WORD.findall(" ".join(blocks)))
        return self._guarded_words[path]


def _guarded_block(text: str, offset: int) -> str:
    start = text.rfind("\n", 0, offset)
    line = text[start + 1 : offset]
    head = line.lstrip()
    indent = line[: len(line) - len(head)]
    if head.startswith("except"):
        opening = text.rfind(f"\n{indent}try:", max(start - _LONGEST_TRY, 0), start)
        return text[opening:start] if opening >= 0 else ""
    if head.startswith(("with ", "async with ")):
        end = re.compile(rf"\n(?!{indent}[ \t]|\n)").search(text, offset)
        return text[offset : end.start() if end else None]
    return ""


def _doubted(catcher: Catcher, doubt: int) -> Catcher:
    return catcher if doubt == SURE else Catcher(catcher.place, catcher.sentence.replace(" would ", " may "))

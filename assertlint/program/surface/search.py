"""Searches a whole project for the calls that reach a module without importing it."""

import ast
from collections.abc import Callable
from typing import Any, NamedTuple

from assertlint.findings import Place
from assertlint.program.model import Mention, Program, Scope, lasting
from assertlint.summary.search import Sieve, offsets_of

Found = list[tuple[str, Place]]  # a pattern for what the code at a place reaches


def _maybe_called(text: str, start: int, end: int) -> bool:
    return text.startswith("(", end)


class Search(NamedTuple):
    signs: tuple[str, ...]  # a file that holds none is not read
    words: frozenset[str]
    patterns_at: Callable[[Mention], list[str]]
    sieve: Sieve = _maybe_called
    in_tests: bool = False

    def __repr__(self) -> str:
        return self.patterns_at.__name__

    def may_matter(self, text: str, start: int, end: int) -> bool:
        return self.sieve(text, start, end) or text.startswith(" as ", end)


def _revived(found: Any) -> Found:
    return [(pattern, Place(*place)) for pattern, place in found]


@lasting(_revived)
def found_by(program: Program, search: Search) -> Found:
    found = []
    for path in program.files_with(*search.signs):
        if search.in_tests or not program.project.is_test(path):
            module = program.module_at(path)
            text = module.summary.text
            for word in sorted(search.words):
                module.note_word(word)
                if any(search.may_matter(text, start, start + len(word)) for start in offsets_of(word, text)):
                    found += _found_in(module.top, search, word)
    return found


@lasting(_revived)
def _found_in(top: Scope, search: Search, word: str) -> Found:
    mentions = list(top.module.mentions(word, search.may_matter))
    aliases = [alias for each in mentions if (alias := getattr(each.node, "asname", None))]
    mentions += (each for alias in aliases for each in top.module.mentions(alias, _maybe_called))
    mentions = [each for each in mentions if isinstance(each.node, ast.expr)]
    return [(pattern, mention.place) for mention in mentions for pattern in search.patterns_at(mention)]

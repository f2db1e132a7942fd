"""The tests that would notice a check's new class or message."""

import ast
import re
from typing import NamedTuple

from assertlint.findings import Evidence
from assertlint.fix.expectations.model import ASSERTION
from assertlint.fix.expectations.reach import package_of
from assertlint.fix.expectations.suspects import tests_by_assert
from assertlint.fix.expectations.wording import NO_MESSAGE, Wording, pieces_of
from assertlint.fix.records import Noticed
from assertlint.index.site import Site

_QUOTED_WORDS = 4  # in a row, for a test to be taken to quote a message


class InTheWay(NamedTuple):
    holding: tuple[Evidence, ...]  # the check must raise `AssertionError` itself
    noticing: tuple[Evidence, ...]  # these fail unless they are edited


class Quote(NamedTuple):
    evidence: Evidence
    is_whole: bool  # whether the error may show nothing besides the message


def tests_in_the_way(site: Site[ast.stmt], lineage: frozenset[str], *, edits_tests: bool) -> InTheWay:
    """`lineage` has the names of the new class and its bases, and none if the check returns."""

    def holds(test: Noticed) -> bool:
        if test.form == "doctest":
            return not (edits_tests and lineage and len(test.waits_for) == 1)
        return test.form == "exact" or (edits_tests and (test.form == "fixed" or not lineage))

    tests = tests_noticing(site, lineage)
    return InTheWay(tuple(_evidence(test) for test in tests if holds(test)), tuple(map(_evidence, tests)))


def tests_noticing(site: Site[ast.stmt], lineage: frozenset[str], reworded: str = "") -> tuple[Noticed, ...]:
    """Those that mind the new class or message. `reworded` is the text that replaces the assert's own, if any does."""
    is_subclass, is_same = ASSERTION in lineage, lineage - {"Exception", "BaseException"} == {ASSERTION}
    found = []
    for test, wording in _waiting_for(site, only_strict=is_subclass):
        if reworded and wording and wording.text not in reworded:
            found.append(test._replace(form="exact"))
        elif not is_subclass or (not is_same and test.form in ("exact", "doctest")):
            found.append(test)
    return tuple(found)


def quoting_test(site: Site[ast.Assert]) -> Quote | None:
    """One that reads the assert's message. If the assert has none, it is one that allows none."""
    waiting = _waiting_for(site, only_strict=True)
    tests = {test: wording for test, wording in waiting if wording and (site.node.msg or wording == NO_MESSAGE)}
    if not tests:
        return None
    expected = "this message" if site.node.msg else f"an {ASSERTION} without a message"
    return Quote(_evidence(next(iter(tests)), expected), any(wording.is_whole for wording in tests.values()))


def is_quoted_in_tests(site: Site[ast.Assert]) -> bool:
    """Whether any test has words of its message, as one of a program's output may. It reads every test."""
    for piece in pieces_of(site.scope, site.node.msg) if site.node.msg else ():
        words = piece.split()
        starts = range(max(len(words) - _QUOTED_WORDS, 0) + 1) if len(words) > 1 else ()
        for phrase in (" ".join(words[start : start + _QUOTED_WORDS]) for start in starts):
            paths = site.index.tests_with(max(re.findall(r"\w+", phrase), key=len, default=ASSERTION))
            if any(phrase.encode(errors="replace") in site.index.texts.of(path) for path in paths):
                return True
    return False


def _waiting_for(site: Site[ast.stmt], *, only_strict: bool) -> list[tuple[Noticed, Wording | None]]:
    """With `only_strict`, not the tests that take any subclass with any message."""
    key = "tests", site.module.package.root, only_strict
    if key not in site.index.facts:
        site.index.facts[key] = tests_by_assert(package_of(site.module), only_strict=only_strict)
    return list(site.index.facts[key].get(site.place, ()))


def _evidence(test: Noticed, expected: str = f"an {ASSERTION}") -> Evidence:
    return Evidence("test", f"this {'doctest' if test.form == 'doctest' else 'test'} expects {expected}", test.place)

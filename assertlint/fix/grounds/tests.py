"""The tests that would notice a check's new class or message."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from assertlint.findings import Evidence, Place
from assertlint.fix.expectations.model import ASSERTION, Expectation
from assertlint.fix.expectations.reach import package_of
from assertlint.fix.expectations.related import files_around, tests_related_to
from assertlint.fix.expectations.suspects import suspects_of
from assertlint.fix.expectations.wording import accepts, pieces_of
from assertlint.fix.records import Noticed
from assertlint.index.index import cached
from assertlint.index.module import Module
from assertlint.index.site import Site
from assertlint.index.syntax import conjuncts

_QUOTED_WORDS = 4  # in a row, for a test to be taken to quote a message


class InTheWay(NamedTuple):
    holding: tuple[Evidence, ...]  # the check must raise `AssertionError` itself
    noticing: tuple[Evidence, ...]  # these fail unless they are edited


class Quote(NamedTuple):
    evidence: Evidence
    is_whole: bool  # whether the error may show nothing besides the message


def tests_in_the_way(site: Site[ast.stmt], lineage: frozenset[str], *, edits_tests: bool) -> InTheWay:
    """`lineage` has the names of the new class and its bases, and none if the check returns."""

    def holds(test: Expectation) -> bool:
        if test.form == "doctest":
            return not (edits_tests and lineage and _is_settled(site, test))
        return test.form == "exact" or (edits_tests and (test.form == "fixed" or not lineage))

    tests = list(_minding(site, lineage))
    return InTheWay(tuple(_evidence(test) for test in tests if holds(test)), tuple(map(_evidence, tests)))


def tests_noticing(site: Site[ast.stmt], lineage: frozenset[str], reworded: str = "") -> tuple[Noticed, ...]:
    """Those that mind the new class or message. `reworded` is the text that replaces the assert's own, if any does."""
    near, tests = package_of(site.module), list(_minding(site, lineage))
    quoting = [test for test in _waiting_for(site, strict=True) if test.wording]
    if _is_bare(site):
        tests += [test for test in quoting if test.form == "doctest" and _wants_silence(test)]
    refusing = (test for test in quoting if reworded and test.wording and not accepts(test.wording, reworded))
    unedited = (_noticed(near, test)._replace(form="exact") for test in refusing)
    return (*(_noticed(near, test) for test in dict.fromkeys(tests)), *unedited)


def quoting_test(site: Site[ast.stmt], *, edits_tests: bool) -> Quote | None:
    """One that reads the assert's message. If the assert has none, it is one that allows none."""
    tests = [test for test in _waiting_for(site, strict=True) if test.wording]
    if _is_bare(site):
        tests = [test for test in tests if _wants_silence(test) and not (edits_tests and _is_settled(site, test))]
    if not tests:
        return None
    expected = f"an {ASSERTION} without a message" if _is_bare(site) else "this message"
    return Quote(_evidence(tests[0], expected), any(test.wording and test.wording.is_whole for test in tests))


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


def _minding(site: Site[ast.stmt], lineage: frozenset[str]) -> Iterator[Expectation]:
    if lineage - {"Exception", "BaseException"} != {ASSERTION}:
        is_subclass = ASSERTION in lineage
        for test in _waiting_for(site, strict=is_subclass):
            if not is_subclass or test.form in ("exact", "doctest"):
                yield test


def _waiting_for(site: Site[ast.stmt], *, strict: bool) -> list[Expectation]:
    return _by_assert(site.module, files_around(site.scope), strict).get(site.place, [])


@cached
def _by_assert(module: Module, around: frozenset[str], strict: bool) -> dict[Place, list[Expectation]]:
    found = defaultdict(list)
    for test in tests_related_to(module, around, strict=strict):
        for raiser in suspects_of(package_of(module), test).raisers:
            if raiser.scope.module is module:
                found[raiser.place].append(test)
    return found


@cached
def _noticed(near: Module, test: Expectation) -> Noticed:
    raisers, is_certain = suspects_of(near, test)
    return Noticed(test.place, test.name, test.form, test.rows, tuple(raiser.place for raiser in raisers), is_certain)


def _is_settled(site: Site[ast.stmt], test: Expectation) -> bool:
    """Whether it is a doctest that can be given the output of the one assert that it waits for."""
    if test.form != "doctest" or len(suspects_of(package_of(site.module), test).raisers) != 1:
        return False
    # An `and` without a message may become several checks.
    return isinstance(site.node, ast.Assert) and (bool(site.node.msg) or len(conjuncts(site.node.test)) == 1)


def _is_bare(site: Site[ast.stmt]) -> bool:
    return isinstance(site.node, ast.Assert) and not site.node.msg


def _wants_silence(test: Expectation) -> bool:
    return bool(test.wording and accepts(test.wording, "") and not accepts(test.wording, "some message"))


def _evidence(test: Expectation, expected: str = f"an {ASSERTION}") -> Evidence:
    return Evidence("test", f"this {'doctest' if test.form == 'doctest' else 'test'} expects {expected}", test.place)

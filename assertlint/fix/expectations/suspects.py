"""Which asserts a test may be waiting for: those that it calls, and of these the ones whose message it quotes."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator

from assertlint.findings import Place
from assertlint.fix.expectations.examples import examples_in
from assertlint.fix.expectations.model import ASSERTION, Expectation
from assertlint.fix.expectations.reach import Raiser, reached
from assertlint.fix.expectations.wording import TELLING, Wording, fit, pieces_of
from assertlint.fix.expectations.written import SYNONYM, written_in
from assertlint.fix.records import Noticed
from assertlint.index.index import cached
from assertlint.index.module import Module

_PLANTED = re.compile(r"side_effect\W+AssertionError")
_PATCHES = re.compile(r"side_effect|patch\b|setattr\(")


def tests_by_assert(near: Module, *, only_strict: bool) -> dict[Place, list[tuple[Noticed, Wording | None]]]:
    """For the package for which `near` stands."""
    found = defaultdict(list)
    for test in _expectations(near):
        if not only_strict or test.wording or test.form in ("exact", "doctest"):
            noticed = _noticed(near, test)
            for place in noticed.waits_for:
                found[place].append((noticed, test.wording))
    return found


def _expectations(near: Module) -> Iterator[Expectation]:
    index, package = near.index, near.package
    for path in sorted(index.texts.in_tests().paths) + index.files_with(ASSERTION, near):
        text = index.texts.of(path)
        if ASSERTION.encode() not in text and SYNONYM.encode() not in text:
            continue
        # A test must name a script to load it, and likewise a package other than the one that it lies in.
        home = index.project.package_of(path)
        is_apart = package.standalone or (home is not package and home.files)
        if is_apart and path != near.path and package.name.encode(errors="replace") not in text:
            continue
        if path in home.tests:
            yield from written_in(index.module_at(path))
        if b">>>" in text:
            yield from examples_in(path, index.module_at(path).text[1:], index.module_at(path))
    for path in index.documents_with(ASSERTION):
        yield from examples_in(path, index.text_of(path), None)


@cached
def _noticed(near: Module, test: Expectation) -> Noticed:
    scope, wording = test.scope, test.wording
    raisers = list(reached(near, scope, test.code))
    is_certain = not (scope and _PLANTED.search(scope.module.text))
    if wording and wording.text and (quoted := _quoted(near, wording, raisers)):
        raisers = quoted
    elif scope and scope.kind == "function":
        if _PATCHES.search(scope.text + " ".join(scope.decorators)):
            is_certain = False  # the error may come from a fake
        if wording and not wording.text:  # the messages may stand in a table of parameters
            texts = (text for node in scope.decorator_list for text in pieces_of(scope, node))
            if listed := [raiser for text in texts for raiser in _quoted(near, Wording(text), [])]:
                raisers, is_certain = list(dict.fromkeys(listed + raisers)), False
        if not raisers:  # what it calls was made elsewhere in the test
            levels = reached(near, scope, [scope.node])
            raisers, is_certain = [raiser for raiser in levels if levels[raiser]], False
    fitting = [raiser for raiser in raisers if not wording or fit(wording, raiser.scope, raiser.message) is not None]
    fitting.sort(key=_checks_a_type)  # most tests pass a bad value of the right type
    name = scope.qualname.replace(".", "::") if scope else ""
    return Noticed(test.place, name, test.form, test.rows, tuple(raiser.place for raiser in fitting), is_certain)


def _quoted(near: Module, wording: Wording, raisers: list[Raiser]) -> list[Raiser]:
    """Those with the most of the test's words in their message. If it calls none, they may be anywhere."""
    scores = {raiser: fit(wording, raiser.scope, raiser.message) or 0 for raiser in raisers}
    if len(wording.text) >= TELLING and len(wording.text) not in scores.values():
        # The longest word may be a value that the message only shows.
        longest = sorted(re.findall(r"[A-Za-z]+", wording.text), key=len)[-3:]
        paths = sorted({path for word in longest for path in near.index.files_with(word, near)})
        modules = (near.index.module_at(path) for path in paths if b"assert " in near.index.texts.of(path))
        for site in (site for module in modules for site in module.asserts):
            scores[Raiser(site.scope, site.node)] = fit(wording, site.scope, site.node.msg) or 0
    most = max(scores.values(), default=0)
    best = [raiser for raiser, score in scores.items() if score == most and score]
    return [raiser for raiser in best if raiser in raisers] or best


def _checks_a_type(raiser: Raiser) -> bool:
    return isinstance(raiser.node, ast.Assert) and "isinstance(" in raiser.scope.module.segment(raiser.node.test)

"""The tests that would notice a guard's new class or message."""

import ast
from collections.abc import Iterator

from assertlint.findings import Evidence
from assertlint.fix.plan.errors import ErrorClass
from assertlint.fix.plan.request import Request
from assertlint.program.expectations import (
    Expectation,
    Raiser,
    accepts,
    expectations,
    fit,
    may_be_waiting,
    may_load,
    suspects_of,
)
from assertlint.program.model import Module, Site
from assertlint.summary.syntax import conjuncts

_ASSERTION = frozenset({"AssertionError"})
_TAKING_SUBCLASSES = ("classes", "member", "fixed")
_ANY_MESSAGE = "some message"


def tests_in_the_way(request: Request, lineage: frozenset[str]) -> tuple[Evidence, ...]:
    """Those that are known to lead to the assert."""
    found = noticing(request.site, lineage)
    return tuple(_evidence(each) for each, is_traced in found if is_traced and each.form != "shown")


def tests_that_hold_the_class(
    request: Request, lineage: frozenset[str], *, updates: bool, found_only: bool
) -> tuple[Evidence, ...]:
    """Those for which the guard must raise `AssertionError` itself. With `updates`, the others are edited to suit.

    With `found_only`, a test from which no way to any assert was found holds nothing back.
    """
    first, _ = _subject(request.site)
    return tuple(
        _evidence(each)
        for each, is_traced in noticing(request.site, lineage)
        if each.form in ("exact", "opaque", "doctest") or (each.form == "fixed" and updates)
        if is_traced or (not found_only and _leads_nowhere(first, each))
        if not (updates and _is_settled(first, each))
    )


def _leads_nowhere(first: Module, test: Expectation) -> bool:
    return test.form in ("exact", "doctest") and bool(test.trials) and not suspects_of(first, test).raisers


def tests_that_need_the_text(request: Request, errors: list[ErrorClass]) -> tuple[Evidence, ...]:
    """Those that take the message for the error's whole text, if one of these errors may show more."""
    if all(each.habit.keeps_text if each.habit else "KeyError" not in each.lineage for each in errors):
        return ()
    first, raiser = _subject(request.site)
    return tuple(
        _evidence(each, "the message and nothing more")
        for each in expectations(first, False)
        if any(trial.needs == "text" for trial in each.trials) and raiser in suspects_of(first, each).raisers
    )


def tests_that_allow_no_message(request: Request, *, updates: bool) -> tuple[Evidence, ...]:
    first, raiser = _subject(request.site)
    return tuple(
        _evidence(each, "an AssertionError without a message")
        for each in expectations(first, True)
        if _needs_silence(request.site, each) and raiser in suspects_of(first, each).raisers
        if not (updates and _is_settled(first, each))
    )


def noticing(site: Site[ast.stmt], lineage: frozenset[str]) -> Iterator[tuple[Expectation, bool]]:
    """Each that may fail once the assert raises such a class, and whether a way from it to the assert is known."""
    first, raiser = _subject(site)
    for each in expectations(first, lineage >= _ASSERTION):
        minds_class = not lineage >= _ASSERTION if each.form in _TAKING_SUBCLASSES else lineage != _ASSERTION
        if (minds_class or _needs_silence(site, each)) and _may_notice(first, each, raiser):
            yield each, raiser in suspects_of(first, each).raisers


def quoting(site: Site[ast.stmt], message: str) -> Iterator[Expectation]:
    """Those that ask for the assert's own message, and would not take this one."""
    first, raiser = _subject(site)
    for each in expectations(first, False):
        wordings = (trial.wording for trial in each.trials if trial.wording)
        fits = {fit(wording, raiser) for wording in wordings if not accepts(wording, message)}
        is_traced = "possible" in fits and raiser in suspects_of(first, each).raisers
        if is_traced or ("quoted" in fits and may_be_waiting(first, each, raiser)):
            yield each


def _may_notice(first: Module, expectation: Expectation, raiser: Raiser) -> bool:
    raisers = suspects_of(first, expectation).raisers
    if raiser in raisers or expectation.form == "shown":
        return raiser in raisers
    if not may_load(first, expectation.place.path):
        return False
    if expectation.form == "opaque" and all(first.program.project.is_test(each.place.path) for each in raisers):
        # Text also comes from where no call leads, such as another process.
        wordings = [trial.wording for trial in expectation.trials if trial.wording]
        return not wordings or any(fit(each, raiser) != "impossible" for each in wordings)
    return may_be_waiting(first, expectation, raiser)


def _is_settled(first: Module, expectation: Expectation) -> bool:
    """Whether it is a doctest that can be given the output of the one assert that it waits for."""
    if expectation.form != "doctest" or not expectation.place.column:
        return False
    raisers, complete = suspects_of(first, expectation)
    nodes = [raiser.node for raiser in raisers]
    if not complete or len(nodes) != 1 or not isinstance(node := nodes[0], ast.Assert):
        return False
    return bool(node.msg) or len(conjuncts(node.test)) == 1  # an `and` may become several guards


def _needs_silence(site: Site[ast.stmt], expectation: Expectation) -> bool:
    wordings = (trial.wording for trial in expectation.trials if trial.wording)
    is_bare = getattr(site.node, "msg", True) is None
    return is_bare and any(accepts(each, "") and not accepts(each, _ANY_MESSAGE) for each in wordings)


def _subject(site: Site[ast.stmt]) -> tuple[Module, Raiser]:
    return site.scope.program.representative(site.module), Raiser(site.scope, site.node)


def _evidence(expectation: Expectation, expected: str = "an AssertionError") -> Evidence:
    kind = "doctest" if expectation.form == "doctest" else "test"
    return Evidence(
        "test", f"this {kind} expects {expected}", expectation.place._replace(column=expectation.place.column or 1)
    )

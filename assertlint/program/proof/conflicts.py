"""Finds simple facts that contradict each other."""

from collections.abc import Iterator

from assertlint.program.model.scope import Scope
from assertlint.program.proof.arithmetic import Arithmetic, Comparison
from assertlint.program.proof.facts import Fact, Why
from assertlint.program.proof.formulas import FALSE, TRUE, equal, is_fixed, replaced
from assertlint.program.proof.kinds import are_disjoint, class_named, is_subclass, members, rules_out_none
from assertlint.program.proof.terms import INTEGERS, NONE, NUMBERS, ZERO, Term, bare, kind_of, parts_of

_Tests = dict[Term, Why]
_COMPARISONS = ("<", "<=", "==")


def conflict(facts: list[Fact], *, is_strict: bool) -> Why | None:
    """Each fact is a single test, or its negation."""
    passed: _Tests = {}
    failed: _Tests = {}
    for formula, why in facts:
        if formula[0] == "not":
            failed.setdefault(formula[1], why)
        else:
            passed.setdefault(formula, why)
            if formula[0] == "is" and is_fixed(formula[2]) and formula[2] != NONE:
                passed.setdefault(("==", *formula[1:]), why)
    for test, why in passed.items():
        for other in [failed[test]] if test in failed else _against(test, passed, failed):
            return why | other
    return _of_numbers(passed, failed, is_strict)


def _against(test: Term, passed: _Tests, failed: _Tests) -> Iterator[Why]:
    if test[0] == "is" and test[2] == NONE:
        yield from (why for other, why in passed.items() if _needs_a_value(other, test[1]))
    elif test[0] == "==" and is_fixed(test[2]):
        yield from _against_value(test[1], test[2], passed, FALSE)
        yield from _against_value(test[1], test[2], failed, TRUE)
    elif test[0] == "isinstance":
        yield from _against_class(test[1], test[2], passed, failed)


def _needs_a_value(test: Term, term: Term) -> bool:
    if test[0] in ("<", "<="):
        return any(term in (bare(side), bare(side[1]) if side[0] == "len" else None) for side in test[1:])
    if bare(test[1]) != term:
        return False
    if test[0] == "isinstance":
        return rules_out_none(test[2])
    return test[0] == "true" or (test[0] == "==" and kind_of(test[2]) is not None)


def _against_value(term: Term, value: Term, tests: _Tests, impossible: Term) -> Iterator[Why]:
    """Equal values may differ in class, as 1 and 1.0 do, so tests of class and identity are left out."""
    for test, why in tests.items():
        if test[0] == "==" and test[1] == term:
            outcome = equal(value, test[2])
        elif test[0] == "true" and bare(test[1]) == term:
            outcome = replaced(test, test[1], value)
        else:
            continue
        if outcome == impossible:
            yield why


def _against_class(term: Term, cls: Term, passed: _Tests, failed: _Tests) -> Iterator[Why]:
    for test, why in passed.items():
        if test[:2] == ("isinstance", term) and test[2] != cls and are_disjoint(class_named(cls), class_named(test[2])):
            yield why
    excluded: dict[Term, Why] = {}
    for test, why in failed.items():
        if test[:2] == ("isinstance", term) and is_subclass(class_named(cls), test[2]):
            yield why
        elif test[0] in ("is", "==") and test[1] == term and test[2][0] == "member":
            excluded[test[2]] = why
    is_enum = excluded and isinstance(enum := class_named(cls), Scope) and members(enum)
    if is_enum and isinstance(enum, Scope) and all(("member", enum, name) in excluded for name in members(enum)):
        yield frozenset().union(*excluded.values())


def _of_numbers(passed: _Tests, failed: _Tests, is_strict: bool) -> Why | None:
    both = ((passed, True), (failed, False))
    comparisons = [
        Comparison(test[0], test[1], test[2], holds, why)
        for tests, holds in both
        for test, why in tests.items()
        if test[0] in _COMPARISONS and test[2][:2] != ("constant", "str") and test[2][0] != "member"
    ]
    if not comparisons:
        return None
    sides = {side for each in comparisons for side in (each.left, each.right)}
    numbers = {
        one
        for each in comparisons
        for one, other in ((each.left, each.right), (each.right, each.left))
        if each.holds and kind_of(other) in NUMBERS
    }
    for tests, holds in both:
        for test, why in tests.items():
            if test[0] == "true" and any(("len", test[1]) in parts_of(side) for side in sides):
                comparisons.append(Comparison("<", ZERO, ("len", test[1]), holds, why))
            elif test[0] == "true" and bare(test[1]) in numbers:
                comparisons.append(Comparison("==", bare(test[1]), ZERO, not holds, why))
    classes = ((test[1], test[2], why) for test, why in passed.items() if test[0] == "isinstance")
    integers = {term: why for term, cls, why in classes if class_named(cls) in INTEGERS} if is_strict else None
    return Arithmetic(integers).conflict(comparisons)

"""Finds comparisons that cannot all hold, by eliminating one unknown after another."""

import math
from fractions import Fraction
from typing import NamedTuple

from assertlint.program.proof.facts import Why
from assertlint.program.proof.terms import INTEGERS, NUMBERS, ONE, ZERO, Term, kind_of

_MOST_BOUNDS = 60
_Sum = dict[Term, int | Fraction]  # the factor of each term, with that of ONE for the constant


class Comparison(NamedTuple):
    sign: str  # `<`, `<=` or `==`
    left: Term
    right: Term
    holds: bool
    why: Why


class _Bound(NamedTuple):
    """Says that a sum is at most zero, or below it."""

    total: _Sum
    is_strict: bool
    why: Why


class Arithmetic:
    """`integers` are known to be whole by more than their form. None takes every number for whole."""

    def __init__(self, integers: dict[Term, Why] | None) -> None:
        self.integers = integers
        self.bounds: list[_Bound] = []
        self.seen: set[Term] = set()

    def conflict(self, comparisons: list[Comparison]) -> Why | None:
        # `not a < b` says `b <= a` only if neither is NaN, and nothing that has passed a comparison is.
        ordered = {side for each in comparisons if each.holds for side in (each.left, each.right)}
        unequal = []
        for each in comparisons:
            sign, left, right, holds, why = each
            if holds:
                self.bounds.append(self._bound(left, sign == "<", right, why))
                self.bounds += [self._bound(right, False, left, why)] if sign == "==" else []
            elif all(side in ordered or self._has_order(side) for side in (left, right)):
                if sign == "==":
                    unequal.append((self._bound(left, True, right, why), self._bound(right, True, left, why)))
                else:
                    self.bounds.append(self._bound(right, sign == "<=", left, why))
        for pair in unequal * 2 if len(unequal) > 1 else unequal:
            for one, other in (pair, pair[::-1]):
                if (found := _conflict([*self.bounds, one])) is not None:
                    self.bounds.append(other._replace(why=found))
                    break
        return _conflict(self.bounds)

    def _is_whole(self, term: Term) -> bool:
        if term[0] == "constant":
            return term[1] in INTEGERS
        if term[0] == "operation" and term[1] in ("+", "-", "*", "//", "%"):
            return self._is_whole(term[2]) and self._is_whole(term[3])
        return self.integers is None or kind_of(term) in INTEGERS or term in self.integers

    def _has_order(self, term: Term) -> bool:
        return term[0] == "constant" or kind_of(term) == "str" or self._is_whole(term) or self.integers is None

    def _bound(self, left: Term, is_strict: bool, right: Term, why: Why) -> _Bound:
        total: _Sum = {}
        self._add(total, left, 1)
        self._add(total, right, -1)
        why = why.union(*(self.integers.get(term, ()) for term in total)) if self.integers else why
        if is_strict and self._is_whole(left) and self._is_whole(right):
            total[ONE], is_strict = total.get(ONE, 0) + 1, False
        return _Bound({term: factor for term, factor in total.items() if factor}, is_strict, why)

    def _add(self, total: _Sum, term: Term, factor: int) -> None:
        # Sums of floats are rounded, so only those of integers are taken apart.
        match term:
            case ("constant", kind, value) if kind in NUMBERS and (kind != "float" or math.isfinite(value)):
                total[ONE] = total.get(ONE, 0) + factor * (Fraction(value) if kind == "float" else value)
            case ("operation", "+" | "-" as sign, left, right) if self._is_whole(term):
                self._add(total, left, factor)
                self._add(total, right, factor if sign == "+" else -factor)
            case ("operation", "*", ("constant", "int", times), other) if self._is_whole(other):
                self._add(total, other, factor * times)
            case _:
                total[term] = total.get(term, 0) + factor
                if term not in self.seen:
                    self.seen.add(term)
                    self._limit(term)

    def _limit(self, term: Term) -> None:
        """Adds the range that a term has by its form."""
        highest = None
        match term:
            case ("len", _) | ("count", _):
                pass
            case ("applied", _, "abs", inner) if self._is_whole(inner):
                pass
            case ("operation", "%" | "&" as sign, left, ("constant", "int", size)) if size > 0 and self._is_whole(left):
                highest = size - (sign == "%")
            case _:
                return
        self.bounds.append(self._bound(ZERO, False, term, frozenset()))
        self.bounds += [] if highest is None else [_Bound({term: 1, ONE: -highest}, False, frozenset())]


def _conflict(bounds: list[_Bound]) -> Why | None:
    while len(bounds) <= _MOST_BOUNDS:
        chosen = None
        for total, is_strict, why in bounds:
            term = next((term for term in total if term != ONE), None)
            if term is None and (total.get(ONE, 0) > 0 or (is_strict and not total.get(ONE))):
                return why
            chosen = chosen or term
        if chosen is None:
            break
        above = [each for each in bounds if each.total.get(chosen, 0) > 0]
        below = [each for each in bounds if each.total.get(chosen, 0) < 0]
        bounds = [each for each in bounds if chosen not in each.total]
        bounds += [_without(chosen, one, other) for one in above for other in below]
    return None


def _without(term: Term, one: _Bound, other: _Bound) -> _Bound:
    total = {each: factor * -other.total[term] for each, factor in one.total.items()}
    for each, factor in other.total.items():
        total[each] = total.get(each, 0) + factor * one.total[term]
    kept = {each: factor for each, factor in total.items() if factor}
    return _Bound(kept, one.is_strict or other.is_strict, one.why | other.why)

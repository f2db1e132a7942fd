"""Finds facts that cannot all hold.

A few constants cut all values into a few stretches, within which no test tells one value from another. So it is
enough to try an example from each stretch.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from assertlint.program.proof.facts import SIZED, Fact, Value, constant, substituted

_OTHER = object()  # equals none of the constants, and like NaN is neither above nor below a number


def conflict(facts: Sequence[Fact], *, is_strict: bool) -> Sequence[Fact]:
    """Some that contradict each other, none of which can be left out. It is empty if they may all hold."""
    if not _is_impossible(facts, is_strict):
        return ()
    needed = facts
    for fact in facts:
        others = [each for each in needed if each is not fact]
        needed = others if _is_impossible(others, is_strict) else needed
    return needed


def _is_impossible(facts: Sequence[Fact], is_strict: bool) -> bool:
    about: defaultdict[frozenset[Value], set[Fact]] = defaultdict(set)
    for fact in _with_lengths(_with_classes(facts), is_strict):
        about[fact.unknowns].add(fact)
    return any(
        any(fact.opposite in group for fact in group)
        or not any(
            all(_outcome(fact, example, is_strict) in (fact.holds, None) for fact in group)
            for example in _examples(list(unknowns), group, is_strict)
        )
        for unknowns, group in about.items()
    )


def _with_classes(facts: Sequence[Fact]) -> Sequence[Fact]:
    """Each value gets the built-in class that `isinstance` has found for it."""
    for test, left, right, holds in facts:
        if test == "isinstance" and holds and right.kind is type and left.name and not (left.kind or left.is_length):
            facts = [substituted(fact, left.name, left._replace(kind=right.constant)) for fact in facts]
    return facts


def _with_lengths(facts: Sequence[Fact], is_strict: bool) -> list[Fact]:
    """A container is true if it has a length. An array need not be."""
    measured = () if is_strict else {side for fact in facts for side in fact.sides}
    return [
        Fact("<", constant(0), fact.left.length, fact.holds)
        if fact.test == "true" and fact.left.name and (fact.left.kind in SIZED or fact.left.length in measured)
        else fact
        for fact in facts
    ]


def _examples(unknowns: list[Value], facts: set[Fact], is_strict: bool) -> list[dict[Value, Any]]:
    if len(unknowns) == 1:
        constants = {side.constant for fact in facts for side in fact.sides}
        return [{unknowns[0]: example} for example in _stretches(unknowns[0], constants)]
    if len(unknowns) == 2 and (not is_strict or all(each.is_integer for each in unknowns)):
        return [dict(zip(unknowns, pair, strict=True)) for pair in ((0, 1), (0, 0), (1, 0))]
    return [dict.fromkeys(unknowns, _OTHER)]


def _stretches(value: Value, constants: set[Any]) -> list[Any]:
    numbers = sorted({0, *(each for each in constants if isinstance(each, int | float))})
    if value.is_integer:
        near = {math.floor(number) + step for number in numbers for step in (-1, 0, 1)}
        return [number for number in near if number >= 0 or not value.is_length]
    between = [(low + high) / 2 for low, high in pairwise([numbers[0] - 1, *numbers, numbers[-1] + 1])]
    texts = [each for each in constants if isinstance(each, str)]
    return [_OTHER, *texts, *numbers, *between, *([] if value.kind else [None])]


def _outcome(fact: Fact, example: dict[Value, Any], is_strict: bool) -> bool | None:
    """None where the example does not decide it. An example also stands for what equals it, as 1.0 equals 1."""
    left, right = (example.get(side, side.constant) for side in fact.sides)
    if fact.test == "true":
        return None if left is _OTHER else bool(left)
    if fact.test == "in" or left is right is _OTHER:
        return None
    if fact.test == "isinstance":
        return _is_instance(constant(None) if left is None else fact.left, fact.right, is_strict)
    if fact.test == "==":
        return None if is_strict and {left, right} == {_OTHER, None} else bool(left == right)  # a column may equal None
    if fact.test == "is":
        is_single = left is None or (not example and isinstance(left, bool))
        return left is right if is_single or left != right else None
    return _is_in_order(fact, left, right, is_strict)


def _is_in_order(fact: Fact, left: Any, right: Any, is_strict: bool) -> bool | None:
    if left is None or right is None:
        return not fact.holds  # it raises, so it had neither outcome
    if not all(side is _OTHER or isinstance(side, int | float) for side in (left, right)):
        return None
    if left is _OTHER or right is _OTHER:
        return False if is_strict else not fact.holds
    return bool(left < right if fact.test == "<" else left <= right)


def _is_instance(value: Value, cls: Value, is_strict: bool) -> bool | None:
    kind = int if value.is_length else value.kind
    if cls.kind is not type:
        return False if kind is type(None) and not is_strict else None
    if kind is None or (kind, cls.constant) == (int, bool):
        return None
    return issubclass(kind, cls.constant)  # no class derives from two of the built-in ones

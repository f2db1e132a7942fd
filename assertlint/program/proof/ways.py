"""The ways in which an assert might still fail. Each is a set of facts that would all have to hold at one point."""

import ast
from collections.abc import Callable, Iterable
from typing import NamedTuple

from assertlint.program.proof.facts import Fact, Value, substituted


class Reason(NamedTuple):
    """One step of a proof."""

    wording: str  # with `{}` for the code of `quoted`
    node: ast.AST
    quoted: ast.expr


Way = dict[Fact, tuple[Reason, ...]]
Ways = list[Way]


def with_facts(ways: Ways, facts: Iterable[Fact], *reasons: Reason) -> Ways:
    added = dict.fromkeys(facts, reasons)
    return [added | way for way in ways]


def with_value(ways: Ways, name: str, value: Value, reason: Reason) -> Ways:
    """From after an assignment to before it. Nothing stays known of the old value's fields."""
    ways = changed(ways, lambda fact: None if any(side.name.startswith(f"{name}.") for side in fact.sides) else fact)
    return [
        {
            substituted(fact, name, value): (*why, reason) if name in (fact.left.name, fact.right.name) else why
            for fact, why in way.items()
        }
        for way in ways
    ]


def without_variables(ways: Ways, variables: set[str]) -> Ways:
    return changed(ways, lambda fact: fact if variables.isdisjoint(side.variable for side in fact.sides) else None)


def changed(ways: Ways, change: Callable[[Fact], Fact | None]) -> Ways:
    """A fact that is left out is no longer known, which can only make a proof fail."""
    return [{new: why for fact, why in way.items() if (new := change(fact))} for way in ways]


def variables_in(ways: Ways) -> set[str]:
    return {side.variable for way in ways for fact in way for side in fact.sides if side.name}


def distinct(ways: Ways) -> Ways:
    """Without a way that only adds facts to another, since ruling that one out rules out both."""
    kept: Ways = []
    for way in sorted(ways, key=len):
        if not any(other.keys() <= way.keys() for other in kept):
            kept.append(way)
    return kept

"""One run of a function, seen at one spot, in the course of one attempt at a proof."""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from assertlint.program.calls.callees import Callee
from assertlint.program.model.scope import Scope
from assertlint.program.proof.facts import GaveUpError, Option, Reason
from assertlint.program.proof.terms import Kind, Symbol, Term
from assertlint.program.proof.writes import Spot
from assertlint.summary.steps import Point, Step, end_of

Key = tuple[object, ...]

_DEEPEST = 3  # functions away from the assert


class Invocation(NamedTuple):
    """A call that runs a function."""

    scope: Scope
    step: Step
    node: ast.Call
    callee: Callee

    @property
    def spot(self) -> Spot:
        """When its arguments have been worked out."""
        row, column = end_of(self.node)
        return Spot.inside(self.step)._replace(point=(row, column - 1))


@dataclass
class Budget:
    left: int

    def spend(self, amount: int = 1) -> None:
        self.left -= amount
        if self.left < 0:
            raise GaveUpError


@dataclass
class Attempt:
    """One that is not strict minds neither NaN nor what calls may change.

    It is much cheaper, and where it fails a strict one would too.
    """

    is_strict: bool
    looks_far: bool  # into other functions
    public_api: tuple[str, ...] | None
    budget: Budget
    callers: dict[Key, Invocation] = field(default_factory=dict)  # the one that is being tried, by frame
    symbols: dict[Key, Term] = field(default_factory=dict)
    parameters: dict[Term, Frame] = field(default_factory=dict)  # those for which no caller is being tried
    # What has been met in making the term in hand.
    read: list[tuple[Frame, str]] = field(default_factory=list)
    reasons: list[Reason] = field(default_factory=list)
    nesting: int = 0

    def __enter__(self) -> Attempt:
        return self

    def __exit__(self, *_: object) -> None:
        """Its frames refer back to it, and that cycle would keep their trees alive."""
        self.symbols, self.parameters, self.read = {}, {}, []


@dataclass(frozen=True, eq=False)
class Frame:
    attempt: Attempt
    scope: Scope
    spot: Spot
    key: Key  # tells this run's values from those of another run
    depth: int = 0
    caller: tuple[Frame, Invocation] | None = None
    later: Frame | None = None  # the same run, at the spot from which this one was looked back to
    since: Point | None = None  # the start of a loop, if this is some earlier turn of it

    @classmethod
    def first(cls, attempt: Attempt, scope: Scope, spot: Spot, key: Key = (), depth: int = 0) -> Frame:
        """A run that was not reached through a call."""
        call = attempt.callers.get(key)
        outer = cls.first(attempt, call.scope, call.spot, (*key, call.node), depth + 1) if call else None
        return cls(attempt, scope, spot, key, depth, (outer, call) if outer and call else None)

    @property
    def looks_far(self) -> bool:
        return self.attempt.looks_far and self.depth < _DEEPEST

    def back_at(self, spot: Spot) -> Frame:
        return replace(self, spot=spot, later=self)

    def in_earlier_turn(self, since: Point, spot: Spot, turn: object) -> Frame:
        return replace(self, spot=spot, later=self, since=since, key=(*self.key, turn))

    def calling(self, call: Invocation, spot: Spot) -> Frame:
        key = (*self.key_at(end_of(call.node)), "calls", call.node)
        return Frame(self.attempt, call.callee.function, spot, key, self.depth + 1, (self.back_at(call.spot), call))

    def key_at(self, point: Point) -> Key:
        frame = self
        while frame.later and frame.since and point < frame.since:
            frame = frame.later
        return frame.key

    def symbol(
        self,
        point: Point,
        name: Key,
        kind: Kind = None,
        options: Callable[[], list[Option] | None] | None = None,
        *,
        is_far: bool = False,
    ) -> Term:
        """For a value that arises at a point. It is the same whenever it is asked for."""
        key = self.key_at(point), point, *name
        if key not in self.attempt.symbols:
            self.attempt.symbols[key] = "symbol", Symbol(kind, options, is_far=is_far)
        return self.attempt.symbols[key]

    def note(self, wording: str, node: ast.AST, quoted: ast.expr | str = "") -> None:
        self.attempt.reasons.append(Reason(wording, self.scope, node, quoted))

"""The records that pass from analysis to fixes and reports.

They are named tuples of plain values, so they cross process boundaries and fit the JSON cache as they are.
"""

import os
from typing import Literal, NamedTuple

Confidence = Literal["low", "medium", "high"]
Kind = Literal["input", "invariant", "state"]
# What decided a verdict. `order` is the inference that an assert guards the order of calls, which has no score.
Basis = Literal["comment", "answer", "configured-rule", "proof", "model", "order", "inference"]
BuiltinError = Literal["ValueError", "TypeError", "RuntimeError"]

CONFIDENCES: tuple[Confidence, ...] = ("low", "medium", "high")


class Position(NamedTuple):
    """Rows and columns count from 1, and columns count characters."""

    row: int
    column: int


class Place(NamedTuple):
    path: str  # absolute
    row: int
    column: int

    @property
    def position(self) -> Position:
        return Position(self.row, self.column)

    @property
    def brief(self) -> str:
        """As a note names it."""
        return f"{os.path.basename(self.path)}:{self.row}"


class Evidence(NamedTuple):
    name: str
    sentence: str
    place: Place
    weight: float = 0.0  # above zero speaks for input, below for an invariant, and zero only informs


class Edit(NamedTuple):
    """Replaces the text from `start` up to, and without, `end`."""

    start: Position
    end: Position
    content: str


class Fix(NamedTuple):
    safe: bool
    title: str
    preview: str  # the new statement, before it is laid out to suit the file
    edits: tuple[Edit, ...] = ()  # filled in only for the formats that print them, because they need libcst


class Finding(NamedTuple):
    code: str
    message: str
    path: str  # absolute
    start: Position
    end: Position
    confidence: Confidence
    evidence: tuple[Evidence, ...]
    exception: BuiltinError
    fix: Fix | None
    fix_note: str  # why there is no fix, why it is unsafe, or why it has an unusual form
    scope: str  # the qualified name of the enclosing function or class
    subject: str  # the checked condition, without its layout; with `scope`, what a baseline remembers
    surroundings: str = ""  # tells it from others with the same `scope` and `subject`
    fix_is_accepted: bool = False  # by a comment, so that it is applied even if it is unsafe

    @property
    def place(self) -> Place:
        return Place(self.path, *self.start)

    @property
    def is_fixable(self) -> bool:
        """Whether `--fix` alone fixes it."""
        return self.fix is not None and (self.fix.safe or self.fix_is_accepted)


class Traits(NamedTuple):
    """What inference made of an assert, before any answer. The texts are words with spaces between."""

    score: float  # in log-odds of an input check
    evidence: str
    condition: str
    message: str


class Standing(NamedTuple):
    """An assert as it is judged without its neighbours."""

    scope_row: int
    score: float  # infinite for a verdict that evidence cannot move
    has_firm_check: bool  # whether its scope has a check that is no assert


class Judgement(NamedTuple):
    """The verdict on one assert, whether or not it is reported."""

    path: str  # absolute
    start: Position
    end: Position
    kind: Kind
    confidence: Confidence
    probability: float  # that it guards input
    evidence: tuple[Evidence, ...]
    exception: BuiltinError
    scope: str
    subject: str
    condition: str  # as it is written, on one line
    copy: tuple[int, int]  # the nth of so many with this `scope` and `subject`
    scope_row: int  # of its `def` or `class`, and 0 at the top of a module
    function: str  # the qualified name of the innermost one around it, if any
    class_name: str  # likewise
    is_suppressed: bool  # a comment keeps ASL001 off it, whatever the verdict
    basis: Basis
    traits: Traits | None  # what an answer about it teaches with
    standing: Standing  # before what answers about other asserts teach
    was_reported: bool  # whether ASL001 would report it if there were no answers
    removed_by: str  # a sentence, if a model's answer or one about another assert took that finding away
    failure: str = ""  # the statement that an answer stores for when the check fails; it has not been checked
    is_undecided: bool = False  # a model was asked and hesitated, so the verdict is still the inferred one
    unreported: tuple[str, ...] = ()  # why rules that name it gave no finding, if that was asked

    @property
    def place(self) -> Place:
        return Place(self.path, *self.start)


class FileError(Exception):
    """A file that cannot be used, and why."""

    def __init__(self, path: str, cause: str) -> None:
        super().__init__(path, cause)
        self.path = path
        self.cause = cause

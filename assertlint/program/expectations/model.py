"""What a test expects, and where that may come from."""

import ast
from typing import Literal, NamedTuple

from assertlint.findings import Place
from assertlint.program.model import Scope

NAME = "AssertionError"

Form = Literal[
    "classes",  # a tuple of classes may stand in its place
    "member",  # of such a tuple
    "fixed",  # a subclass will do, but it cannot be edited
    "exact",  # a subclass will not do
    "opaque",  # read as text, or used in a way that is not understood
    "shown",  # in a document that is not known to be run
    "doctest",
]
# Of the error: only to be of a class or a subclass, to have the message as its whole text, or to be of that very class.
Need = Literal["kind", "text", "class"]


class Value(NamedTuple):
    scope: Scope
    node: ast.expr


class Wording(NamedTuple):
    """What a test asks of the message."""

    pattern: str  # a regular expression to search it with
    text: str  # the same without escapes, to hold against a message with holes


class Trial(NamedTuple):
    """Code that is meant to raise."""

    scope: Scope
    statements: tuple[ast.stmt, ...]
    given: tuple[tuple[str, Value], ...] = ()  # the scope's parameters in this run
    wording: Wording | None = None
    needs: Need = "kind"


class Expectation(NamedTuple):
    place: Place  # of the word `AssertionError`
    test: str  # its name within the file, as pytest gives it; empty if it is the whole file or unknown
    form: Form
    trials: tuple[Trial, ...]  # none if it is not known what it applies to


class Raiser(NamedTuple):
    """An assert, a `raise`, or a call of a library's assertion."""

    scope: Scope
    node: ast.AST

    @property
    def place(self) -> Place:
        return self.scope.module.place(self.node)


class Suspects(NamedTuple):
    raisers: frozenset[Raiser]
    complete: bool  # whether the error can come from nowhere else

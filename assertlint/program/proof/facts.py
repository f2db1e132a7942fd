"""What a proof knows, and why."""

import ast
from typing import NamedTuple

from assertlint.program.model.scope import Scope
from assertlint.program.proof.terms import Term


class Reason(NamedTuple):
    """One step of a proof. Its sentence is only written if the proof succeeds."""

    wording: str  # with `{}` for the code of `quoted`
    scope: Scope
    node: ast.AST
    quoted: ast.expr | str = ""


Why = frozenset[object]  # reasons, and the marks of the alternatives that a search has taken


class Fact(NamedTuple):
    formula: Term
    why: Why


class Option(NamedTuple):
    """One of the things that a value can be, with what holds if it is."""

    value: Term
    facts: list[Fact]
    why: Why


class GaveUpError(Exception):
    """The proof has used up its budget."""

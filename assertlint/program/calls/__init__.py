"""The call graph."""

from assertlint.program.calls.callees import Callee, Callees, callees, methods_named, overrides
from assertlint.program.calls.callers import callers, calls_from_elsewhere, may_be_used
from assertlint.program.calls.edges import Batch, Edge
from assertlint.program.calls.guesses import guessed_edges_into
from assertlint.program.calls.incoming import edges_into, through_decorators, through_use
from assertlint.program.calls.outgoing import (
    NOTHING_GIVEN,
    Given,
    called_at,
    every_edge,
    guessed_edges,
    named_edges,
    overriding,
    parts_of,
    sure_edges,
)
from assertlint.program.calls.size import is_small
from assertlint.program.calls.uses import COMMON_METHODS, uses, uses_where
from assertlint.program.calls.walk import Walk

__all__ = [
    "COMMON_METHODS",
    "NOTHING_GIVEN",
    "Batch",
    "Callee",
    "Callees",
    "Edge",
    "Given",
    "Walk",
    "called_at",
    "callees",
    "callers",
    "calls_from_elsewhere",
    "edges_into",
    "every_edge",
    "guessed_edges",
    "guessed_edges_into",
    "is_small",
    "may_be_used",
    "methods_named",
    "named_edges",
    "overrides",
    "overriding",
    "parts_of",
    "sure_edges",
    "through_decorators",
    "through_use",
    "uses",
    "uses_where",
]

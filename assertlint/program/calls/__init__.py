"""The call graph."""

from assertlint.program.calls.callees import CALLED_ON_INSTANCE, Callee, Callees, callees, methods_named, overrides
from assertlint.program.calls.callers import callers, calls_from_elsewhere, may_be_used
from assertlint.program.calls.edges import REMAKE, UNKNOWN_CALL, Batch, Edge
from assertlint.program.calls.incoming import edges_at, edges_into, through_decorators, through_use
from assertlint.program.calls.outgoing import (
    NOTHING_GIVEN,
    Given,
    called_at,
    every_edge,
    guessed_edges,
    key_of,
    named_edges,
    overriding,
    parts_of,
    sure_edges,
)
from assertlint.program.calls.size import is_small
from assertlint.program.calls.uses import (
    COMMON_METHODS,
    Use,
    computed_lookups,
    lookups_of,
    uses,
    uses_of_name,
    uses_where,
)
from assertlint.program.calls.values.moves import follow
from assertlint.program.calls.values.search import Holder, ValueSearch, runs_later
from assertlint.program.calls.walk import Walk

__all__ = [
    "CALLED_ON_INSTANCE",
    "COMMON_METHODS",
    "NOTHING_GIVEN",
    "REMAKE",
    "UNKNOWN_CALL",
    "Batch",
    "Callee",
    "Callees",
    "Edge",
    "Given",
    "Holder",
    "Use",
    "ValueSearch",
    "Walk",
    "called_at",
    "callees",
    "callers",
    "calls_from_elsewhere",
    "computed_lookups",
    "edges_at",
    "edges_into",
    "every_edge",
    "follow",
    "guessed_edges",
    "is_small",
    "key_of",
    "lookups_of",
    "may_be_used",
    "methods_named",
    "named_edges",
    "overrides",
    "overriding",
    "parts_of",
    "runs_later",
    "sure_edges",
    "through_decorators",
    "through_use",
    "uses",
    "uses_of_name",
    "uses_where",
]

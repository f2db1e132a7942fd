"""The handlers that would notice a guard's new class."""

from typing import NamedTuple

from assertlint.findings import Evidence
from assertlint.fix.plan.request import Request
from assertlint.program.errors.propagation import catcher_of


class Handlers(NamedTuple):
    evidence: tuple[Evidence, ...] = ()  # a handler that was found, or else where the search stopped
    gave_up: bool = False


def handlers_in_the_way(request: Request, lineage: frozenset[str]) -> Handlers:
    catcher = None if lineage == {"AssertionError"} else catcher_of(request.site, lineage)
    return Handlers((Evidence("handler", catcher.sentence, catcher.place),), catcher.gave_up) if catcher else Handlers()

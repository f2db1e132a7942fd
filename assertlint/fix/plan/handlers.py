"""The handlers that would notice a guard's new class."""

from typing import NamedTuple

from assertlint.findings import Evidence
from assertlint.fix.plan.request import Request
from assertlint.program.errors.propagation import catcher_of


class Handlers(NamedTuple):
    evidence: tuple[Evidence, ...] = ()
    complete: bool = True  # False if the search gave up before it found anything

    @property
    def gave_up(self) -> bool:
        return not self.complete


def handlers_in_the_way(request: Request, lineage: frozenset[str], *, found_only: bool = False) -> Handlers:
    """Whatever may tell the classes apart, or else the place where the search gave up.

    With `found_only`, just a handler that surely would stop catching the error, or newly swallow it and carry on.
    """
    catcher = None if lineage == {"AssertionError"} else catcher_of(request.site, lineage, found_only=found_only)
    if not catcher or (found_only and catcher.gave_up):
        return Handlers(complete=not catcher)
    return Handlers((Evidence("handler", catcher.sentence, catcher.place),), not catcher.gave_up)

"""The handlers that would notice a guard's new class."""

from typing import NamedTuple

from assertlint.findings import Evidence
from assertlint.fix.plan.request import Request
from assertlint.program.errors import catcher_of


class Handlers(NamedTuple):
    evidence: tuple[Evidence, ...] = ()
    complete: bool = True  # False if the search gave up before it found anything
    who: str = ""  # the subject of "... may treat the new class differently"


def handlers_in_the_way(request: Request, lineage: frozenset[str], *, found_only: bool = False) -> Handlers:
    """Whatever may tell the classes apart, or else the function whose callers were too many.

    With `found_only`, just a handler that surely would stop catching the error, or newly swallow it and carry on.
    """
    catcher, complete = catcher_of(request.site, lineage, found_only=found_only)
    if catcher:
        line = catcher.place.brief
        who = f"{catcher.outsider} (see {line})" if catcher.outsider else f"code in {line}"
        return Handlers((Evidence("handler", catcher.sentence, catcher.place),), who=who)
    if complete or found_only:
        return Handlers(complete=complete)
    scope = request.site.scope
    sentence = f"Too much may call `{scope.name}()` to show that nothing would catch the new error."
    who = "not all callers could be followed, and one"
    return Handlers((Evidence("handler", sentence, scope.place),), complete=False, who=who)

"""Evidence from who calls the function, and with what."""

from collections.abc import Iterator

from assertlint.classify.case import Case, Cue
from assertlint.facts.api import Level
from assertlint.facts.project import is_application
from assertlint.facts.provenance import nearest_calls
from assertlint.facts.references import references

_CLEAR_TRAIL = 0.5


def caller_cues(case: Case) -> Iterator[Cue]:
    function, trail = case.scope, case.trail
    if trail and trail.level is not None and is_application(case.module.package):
        yield Cue("application", "The package is an application, so its own code makes the calls.", case.place)
    if not case.own_parameters or case.access.level in (Level.PRIVATE, Level.EXPORTED):
        return
    calls = nearest_calls(function)
    if not calls:
        if not function.name.startswith("__") or function.name == "__init__":
            if next(references(function), None) is None:
                sentence = f"Nothing in the package calls `{function.qualname}`, so it is there for users."
                yield Cue("only-users-call", sentence, function.place)
        return
    trails = (case.tracer.from_callers(function, origin.name) for origin in case.own_parameters)
    if not any(trail and trail.strength > _CLEAR_TRAIL for trail in trails):
        sentence = f"The package calls `{function.qualname}` with values that it made itself."
        yield Cue("own-arguments", sentence, calls[0].scope.module.place(calls[0].node))

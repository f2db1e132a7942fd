"""Evidence from the function that takes the value in: whether it looks made for users, and who else calls it."""

import ast
import re
from collections.abc import Iterator

from assertlint.classify.case import Case, Cue
from assertlint.facts.api import Level, foreign_receiver
from assertlint.facts.calls import default_of
from assertlint.facts.provenance import Trail, nearest_calls
from assertlint.facts.references import CONSTRUCTORS, references
from assertlint.program.scope import Scope, per_scope

_CLEAR_TRAIL = 0.5
_MANUAL_LENGTH = 300  # characters; a shorter docstring is as likely a note among developers
_END_OF_HEADER = re.compile(r": *\n\s*[ru]?\s*")
_ARRAY_LIBRARIES = ("numpy", "torch", "jax", "tensorflow", "pandas", "scipy")


def entry_cues(case: Case) -> Iterator[Cue]:
    if (trail := case.trail) and trail.level is not None:
        yield from _made_for_users(trail)
        if not case.module.imported_packages.isdisjoint(_ARRAY_LIBRARIES):
            sentence = "It is in array code, where asserts are a usual way to check arguments."
            yield Cue("array-code", sentence, case.place, trail.share)
    if not case.trail and (receiver := foreign_receiver(case.scope)):
        sentence = f"`{case.scope.name}` is handed to `{receiver}`, so other people's code decides when it runs."
        yield Cue("callback", sentence, case.scope.place)
    if case.settings.public_api is not None and not case.trail:
        yield Cue("outside-public-api", "No value gets here from what `public-api` lists.", case.place)
    if case.own_parameters and case.access.level in (Level.INTERNAL, Level.PUBLIC):
        yield from _own_arguments(case)


def _made_for_users(trail: Trail) -> Iterator[Cue]:
    entry = trail.entry
    if _is_documented(entry) or (entry.name in CONSTRUCTORS and entry.owner and _is_documented(entry.owner)):
        yield Cue("documented", f"`{entry.qualname}` is documented at length, as for users.", entry.place, trail.share)
    default = default_of(entry, trail.parameter)
    if default and not (isinstance(default, ast.Constant) and default.value is None):
        sentence = f"`{trail.parameter}` is an option with a default."
        yield Cue("option", sentence, entry.module.place(default), trail.share)
    is_special = entry.name.startswith("__") and entry.name not in CONSTRUCTORS
    if trail.share > 0.1 and not is_special and not any(found.scope is not entry for found in references(entry)):
        sentence = f"Nothing in the package calls `{entry.qualname}`, so it is there for users."
        yield Cue("only-users-call", sentence, entry.place, trail.share)


@per_scope
def _is_documented(scope: Scope) -> bool:
    """Masking blanks a docstring, so a long one leaves a long gap straight after the header."""
    gap = _END_OF_HEADER.search(scope.module.masked, scope.header, scope.end)
    return gap is not None and len(gap[0]) > _MANUAL_LENGTH


def _own_arguments(case: Case) -> Iterator[Cue]:
    function = case.scope
    if calls := nearest_calls(function):
        trails = (case.tracer.from_callers(function, origin.name, max(case.depth, 1)) for origin in case.own_parameters)
        if not any(trail and trail.strength > _CLEAR_TRAIL for trail in trails):
            sentence = f"The package calls `{function.qualname}` with values that it made itself."
            yield Cue("own-arguments", sentence, calls[0].scope.module.place(calls[0].node))

"""Evidence from the function that takes the value in: whether it looks made for users, and who else calls it."""

import ast
import re
from collections.abc import Iterator
from itertools import islice

from assertlint.classify.case import Case, Cue, share, strength
from assertlint.program.calls import calls_from_elsewhere, may_be_used
from assertlint.program.model import CONSTRUCTORS, Scope
from assertlint.program.origins import Effort, Origin, trace_back
from assertlint.program.resolve import imported_packages
from assertlint.program.surface import Level, foreign_receiver, is_offered_by_top, is_runnable, package_top
from assertlint.summary.search import words_in

_CLEAR_ORIGIN = 0.5
_CALLS_TRIED = 3
_NEARBY = Effort(steps=40, hops=1, searches=0, calls=1)
_PROMISE = re.compile(r"\b(?:[Rr]aise|[Tt]hrow)s?\b.*\bAssertionError\b", re.DOTALL)
_ARRAY_LIBRARIES = ("numpy", "torch", "jax", "tensorflow", "pandas", "scipy")


PRIORS = {
    "only-users-call": 0.5,
    "own-arguments": -1.0,
    "typed-parameter": -0.5,
    "documented-parameter": 0.6,
    "documented-error": 2.0,
    "part-of-a-program": -0.5,
    "option": 0.5,
    "array-code": 0.4,
    "outside-public-api": -3.0,
    "callback": 1.5,
}


def cues(case: Case) -> Iterator[Cue]:
    if origin := case.origin:
        yield from _made_for_users(origin)
        if not imported_packages(case.module).isdisjoint(_ARRAY_LIBRARIES):
            sentence = "It is in array code, where asserts are a usual way to check arguments."
            yield Cue("array-code", sentence, case.place, share(origin))
    if case.own_parameters and any(map(_promises_error, _described_by(case.scope))):
        yield Cue("documented-error", "The docstring tells callers to expect an `AssertionError`.", case.scope.place)
    if not (case.origin or case.outside_origin) and (receiver := foreign_receiver(case.scope)):
        sentence = f"`{case.scope.name}` is handed to `{receiver}`, so other people's code decides when it runs."
        yield Cue("callback", sentence, case.scope.place)
    if case.boundary.public_api is not None and not (case.origin or case.outside_origin):
        yield Cue("outside-public-api", "No value gets here from what `public-api` lists.", case.place)
    # A bare assert in internal code is not reported whoever calls it.
    levels = (Level.INTERNAL, Level.PUBLIC) if case.effort.searches else (Level.PUBLIC,)
    if case.own_parameters and not case.outside_origin and case.access.level in levels:
        yield from _own_arguments(case)


def _made_for_users(origin: Origin) -> Iterator[Cue]:
    entry = origin.entry
    if origin.kind == "parameter" and any(origin.name in words_in(_docstring(each)) for each in _described_by(entry)):
        yield Cue("documented-parameter", f"The docstring describes `{origin.name}`.", entry.place, share(origin))
    default = entry.body.signature[origin.name].default if origin.kind == "parameter" else None
    if default and not (isinstance(default, ast.Constant) and default.value is None):
        sentence = f"`{origin.name}` is an option with a default."
        yield Cue("option", sentence, entry.module.place(default), share(origin))
    annotation = entry.body.signature[origin.name].node.annotation if origin.kind == "parameter" else None
    if annotation:
        yield Cue(
            "typed-parameter",
            f"`{origin.name}` has a declared type, so a type checker watches its callers.",
            origin.place,
            share(origin),
        )
    if origin.level >= Level.PUBLIC and is_runnable(package_top(entry.module)) and not is_offered_by_top(entry):
        yield Cue(
            "part-of-a-program",
            "The package is a program too, and its top does not offer this.",
            entry.place,
            share(origin),
        )
    is_special = entry.name.startswith("__") and entry.name not in CONSTRUCTORS
    if share(origin) > 0.1 and not is_special and origin.level >= Level.PUBLIC and not may_be_used(entry):
        sentence = f"Nothing in the package calls `{entry.qualname}`, so it is there for users."
        yield Cue("only-users-call", sentence, entry.place, share(origin))


def _described_by(entry: Scope) -> list[Scope]:
    return [entry, entry.owner] if entry.owner and entry.name in CONSTRUCTORS else [entry]


def _promises_error(scope: Scope) -> bool:
    return scope.parent is not None and bool(_PROMISE.search(_docstring(scope)))


def _docstring(scope: Scope) -> str:
    first = getattr(scope.node, "body", [None])[0]
    text = getattr(first.value, "value", "") if isinstance(first, ast.Expr) else ""
    return text if isinstance(text, str) else ""


def _own_arguments(case: Case) -> Iterator[Cue]:
    function = case.scope
    calls = list(islice(calls_from_elsewhere(function), _CALLS_TRIED))
    given = ((call, node) for call in calls for name in case.own_parameters for node, _ in call.arguments_for(name))
    origins = (
        origin for call, node in given for origin in trace_back(call.scope, node, case.boundary, _NEARBY).origins
    )
    if calls and not any(origin.kind == "outside" or strength(origin) > _CLEAR_ORIGIN for origin in origins):
        sentence = f"The package calls `{function.qualname}` with values that it made itself."
        yield Cue("own-arguments", sentence, calls[0].scope.module.place(calls[0].node))

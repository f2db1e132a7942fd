"""Evidence from whether the checked values come from the package's users, or from the package itself."""

import ast
import re
from collections.abc import Iterator

from assertlint.classify.access import Level, is_called, is_hidden_in_a_program
from assertlint.classify.case import Case, share, traced
from assertlint.classify.origins import Origin, calls_of
from assertlint.classify.outside import imports_any
from assertlint.classify.weights import Cue
from assertlint.index.callers import named_by
from assertlint.index.index import cached
from assertlint.index.scope import Scope
from assertlint.index.syntax import DEFINITIONS, is_special, words

_OPENNESS = {Level.PRIVATE: 0.05, Level.INTERNAL: 0.3, Level.PUBLIC: 0.8, Level.EXPORTED: 1.0}
_ARRAY_LIBRARIES = words("numpy torch jax tensorflow pandas scipy")
_STATE_NAME = re.compile(r"(?:^|_)(?:state|node|context|ctx|stack|cache|parent|loop)s?(?:_|$)")
_PROMISE = re.compile(r"\b(?:[Rr]aise|[Tt]hrow)s?\b.{0,500}\bAssertionError\b", re.DOTALL)


def cues(case: Case) -> Iterator[Cue]:
    parameters, is_outside = case.origins("parameter"), bool(case.origins("outside"))
    origin = max(parameters, key=lambda found: share(found) * _OPENNESS[case.access(found.scope).level], default=None)
    is_open = origin is not None and case.access(origin.scope).level > Level.PRIVATE
    if origin and (is_open or not is_outside):
        yield _parameter(case, origin)
    if origin and is_open:
        yield from _made_for_users(case, origin)
    elif case.settings.public_api is not None and not is_outside:
        yield Cue("outside-public-api")
    if plugin := case.nearest("plugin"):
        yield traced("plugin-result", plugin)
    if origin and origin.scope is case.scope and not origin.value.hops and _PROMISE.search(_docstring(case.scope)):
        yield Cue("documented-error", place=case.scope.place, amount=share(origin))
    if not is_outside:
        yield from _own_values(case)


def _parameter(case: Case, origin: Origin) -> Cue:
    level, reason = case.access(origin.scope)
    is_listed = case.settings.public_api is not None and level is Level.EXPORTED
    name = "listed-parameter" if is_listed else f"{level.name.lower()}-parameter"
    about = f"`{origin.name}` is a parameter of `{origin.scope.qualname}`, which {reason}"
    return traced(name, origin)._replace(about=about, place=origin.scope.place)


def _own_values(case: Case) -> Iterator[Cue]:
    field = case.nearest("field")
    if not (field or case.origins("parameter") or case.origins("plugin")):
        yield Cue("only-constants" if case.origins("global") and not case.origins("result") else "no-input")
    found = {
        "private-state": None if case.is_in_constructor else field,
        "unset-field": case.nearest("unset"),
        "running-total": case.nearest("total"),
        "state-name": case.nearest("name", _STATE_NAME),
    }
    yield from (traced(name, origin) for name, origin in found.items() if origin)


def _made_for_users(case: Case, origin: Origin) -> Iterator[Cue]:
    entry, amount = origin.scope, share(origin)
    if not origin.value.leads:
        yield Cue("computed-result", origin.name, amount=amount)
    if origin.value.was("passed"):
        yield Cue("passed-value", amount=amount)
    if imports_any(case.module, _ARRAY_LIBRARIES):
        yield Cue("array-code", amount=amount)
    if ">>>" in _docstring(entry) or "Example" in _docstring(entry):
        yield Cue("documented-example", named_by(entry).qualname, entry.place, amount)
    if entry.owner and _docstring(entry.owner):
        yield Cue("documented-class", entry.owner.name, entry.owner.place, amount)
    if parameter := entry.parameters.get(origin.name):
        if parameter.default and getattr(parameter.default, "value", 0) is not None:
            yield Cue("option", origin.name, entry.module.place(parameter.default), amount)
        if parameter.annotation:
            yield Cue("typed-parameter", origin.name, entry.place, amount)
    if case.settings.public_api is None:
        yield from _own_callers(case, entry, amount)


def _own_callers(case: Case, entry: Scope, amount: float) -> Iterator[Cue]:
    called = named_by(entry)
    if is_hidden_in_a_program(entry):
        # A program's modules export names for each other, so this takes back more of what an export earned.
        is_exported = case.access(entry).level is Level.EXPORTED
        yield Cue("part-of-a-program", place=entry.place, amount=amount if is_exported else amount / 2)
    if called.owner and not is_called(called.owner):
        yield Cue("users-class", called.owner.name, called.owner.place, amount)
    if not is_special(called.name) and not is_called(called):
        yield Cue("only-users-call" if called.function else "users-constructor", called.qualname, entry.place, amount)
    given = case.origins("parameter") + case.origins("outside")
    if entry.function and not any(found.value.was("passed") for found in given) and (calls := calls_of(entry, False)):
        yield Cue("own-arguments", called.qualname, calls[0][0].place, amount)


@cached
def _docstring(scope: Scope) -> str:
    """A constructor's includes its class's."""
    described = (found.node for found in dict.fromkeys([scope, named_by(scope)]))
    return "".join(ast.get_docstring(node, clean=False) or "" for node in described if isinstance(node, DEFINITIONS))

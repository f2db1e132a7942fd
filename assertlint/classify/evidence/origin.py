"""Evidence from whether the checked values come from the package's users, or from the package itself."""

import ast
import re
from collections.abc import Iterator

from assertlint.classify.access import Level, is_called, is_hidden_in_a_program
from assertlint.classify.case import Case, share, traced
from assertlint.classify.origins import Origin
from assertlint.classify.outside import imports_any
from assertlint.classify.weights import Cue
from assertlint.index.callers import named_by
from assertlint.index.index import cached
from assertlint.index.scope import Scope
from assertlint.index.syntax import DEFINITIONS, dotted, is_special, words

_OPENNESS = {Level.PRIVATE: 0.05, Level.INTERNAL: 0.3, Level.PUBLIC: 0.8, Level.EXPORTED: 1.0}
_TENSOR_LIBRARIES = words("torch jax tensorflow")
_ARRAY_LIBRARIES = words("numpy pandas scipy")
_STATE_NAME = re.compile(r"(?:^|_)(?:state|node|context|ctx|stack|cache|parent|loop)s?(?:_|$)")
_PROMISE = re.compile(r"\b(?:[Rr]aise|[Tt]hrow)s?\b.{0,500}\bAssertionError\b", re.DOTALL)


def cues(case: Case) -> Iterator[Cue]:
    parameters, is_outside = case.origins("parameter"), bool(case.origins("outside"))
    origin = max(parameters, key=lambda found: share(found) * _OPENNESS[case.access(found.scope).level], default=None)
    if origin and case.access(origin.scope).level > Level.PRIVATE:
        yield _parameter(case, origin)
        yield from _made_for_users(case, origin)
    elif case.settings.public_api is not None and not is_outside:
        yield Cue("outside-public-api")
    if plugin := case.nearest("plugin"):
        yield traced("plugin-result", plugin)
    if is_outside:
        return
    may_vary = parameters or plugin or case.origins("field") or case.origins("result")
    if case.origins("global") and not may_vary:
        yield Cue("only-constants")
    compares_two = isinstance(case.node.test, ast.Compare) and not (case.inspects_content or case.narrows)
    if compares_two and not (case.message or plugin) and _results(case.scope) & set(map(dotted, case.nodes)):
        yield Cue("own-result")
    own_values = {
        "private-state": None if case.is_in_constructor else case.nearest("field"),
        "unset-field": case.nearest("unset"),
        "running-total": case.nearest("total"),
        "state-name": case.nearest("name", _STATE_NAME),
    }
    yield from (traced(name, origin) for name, origin in own_values.items() if origin)


def _parameter(case: Case, origin: Origin) -> Cue:
    level, reason = case.access(origin.scope)
    name = f"{level.name.lower()}-parameter" if case.settings.public_api is None else "listed-parameter"
    about = f"`{origin.name}` is a parameter of `{origin.scope.qualname}`, which {reason}"
    return traced(name, origin)._replace(about=about, place=origin.scope.place)


def _made_for_users(case: Case, origin: Origin) -> Iterator[Cue]:
    entry, called, amount = origin.scope, named_by(origin.scope), share(origin)
    if not origin.value.leads:
        yield Cue("computed-result", origin.name, amount=amount)
    if imports_any(case.module, _TENSOR_LIBRARIES):
        yield Cue("array-code", amount=amount)
    elif imports_any(case.module, _ARRAY_LIBRARIES):
        yield Cue("array-code", amount=amount / 3)
    if ">>>" in _docstring(entry) or "Example" in _docstring(entry):
        yield Cue("documented-example", called.qualname, entry.place, amount)
    if not origin.value.hops and _PROMISE.search(_docstring(entry)):
        yield Cue("documented-error", place=entry.place, amount=amount)
    if entry.owner and _docstring(entry.owner):
        yield Cue("documented-class", entry.owner.name, entry.owner.place, amount)
    default = entry.parameters[origin.name].default if entry.function else None
    if default and getattr(default, "value", 0) is not None:
        yield Cue("option", origin.name, entry.module.place(default), amount)
    if case.settings.public_api is not None:
        return
    if is_hidden_in_a_program(entry):
        # A program's modules export names for each other, so this takes back more of what an export earned.
        is_exported = case.access(entry).level is Level.EXPORTED
        yield Cue("part-of-a-program", place=entry.place, amount=amount if is_exported else amount / 2)
    if not is_special(called.name) and not is_called(called):
        yield Cue("only-users-call", called.qualname, entry.place, amount)


@cached
def _results(scope: Scope) -> set[str]:
    """The variables that a function makes and then returns."""
    values = (site.node.value for site in scope.sites if isinstance(site.node, ast.Return))
    returned = (dotted(item) for value in values for item in (value.elts if isinstance(value, ast.Tuple) else [value]))
    return {name for name in returned if name in scope.bindings and name not in scope.parameters}


@cached
def _docstring(scope: Scope) -> str:
    """A constructor's includes its class's."""
    described = (found.node for found in dict.fromkeys([scope, named_by(scope)]))
    return "".join(ast.get_docstring(node, clean=False) or "" for node in described if isinstance(node, DEFINITIONS))

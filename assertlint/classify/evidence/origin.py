"""Evidence from whether the checked values come from the package's users, or from the package itself."""

import ast
import math
import re
from collections.abc import Iterator

from assertlint.classify.access import Level, calling_files, is_program, offers, top_of
from assertlint.classify.case import Case, share
from assertlint.classify.evidence.outside import traced
from assertlint.classify.origins import Origin, calls_of
from assertlint.classify.outside import imports_any
from assertlint.classify.weights import Cue
from assertlint.index.callers import named_by
from assertlint.index.index import cached
from assertlint.index.scope import CONSTRUCTORS, Scope
from assertlint.index.syntax import DEFINITIONS, is_special, last_name, walk, words

_NAMES = {
    Level.EXPORTED: "exported-parameter",
    Level.PUBLIC: "public-parameter",
    Level.INTERNAL: "internal-parameter",
    Level.PRIVATE: "private-parameter",
}
_OPENNESS = {Level.PRIVATE: 0.05, Level.INTERNAL: 0.3, Level.PUBLIC: 0.8, Level.EXPORTED: 1.0}
_ARRAY_LIBRARIES = words("numpy torch jax tensorflow pandas scipy")
_PROMISE = re.compile(r"\b(?:[Rr]aise|[Tt]hrow)s?\b.*\bAssertionError\b", re.DOTALL)
_SECTION = re.compile(r":param |@param |Args:|Parameters\n|Arguments:")


def cues(case: Case) -> Iterator[Cue]:
    parameters = case.origins("parameter")
    origin = max(parameters, key=lambda found: share(found) * _OPENNESS[case.access(found.scope).level], default=None)
    is_open = origin is not None and case.access(origin.scope).level > Level.PRIVATE
    if origin and is_open:
        yield from _from_parameter(case, origin)
    elif case.settings.public_api is not None and not case.origins("outside"):
        yield Cue("outside-public-api")
    elif origin:
        yield traced("private-parameter", origin)
    if plugin := case.nearest("plugin"):
        yield traced("plugin-result", plugin)
    if origin and origin.scope is case.scope and _PROMISE.search(_documentation(case.scope)):
        yield Cue("documented-error", place=case.scope.place)
    if not (is_open or plugin or case.origins("outside")):
        field = case.nearest("field")
        yield traced("private-state", field) if field else Cue("no-input")
        if not (parameters or field or case.origins("result")) and case.origins("global"):
            yield Cue("only-constants")
    for kind, name in (
        ("total", "running-total"),
        ("unset", "unset-field"),
        ("inherited", "inherited-field"),
        ("global", "global-value"),
        ("field", "field-value"),
    ):
        if (found := case.nearest(kind)) and not case.origins("outside"):
            yield traced(name, found)
    results = [
        found
        for found in case.origins("result")
        if found.value.leads and not found.value.hops and found.value.site is not case.site
    ]
    if results and not case.origins("outside"):
        yield traced("computed-result", results[0])


def _from_parameter(case: Case, origin: Origin) -> Iterator[Cue]:
    entry, amount = origin.scope, share(origin)
    level, reason = case.access(entry)
    about = f"`{origin.name}` is a parameter of `{named_by(entry).qualname}`, which {reason}"
    is_listed = case.settings.public_api is not None
    yield traced("listed-parameter" if is_listed else _NAMES[level], origin)._replace(about=about, place=entry.place)
    if origin.value.was("stored") and not case.is_in_constructor:
        yield Cue("stored-value", amount=amount)
    if origin.value.was("passed"):
        yield Cue("passed-value", amount=amount)
    if imports_any(case.module, _ARRAY_LIBRARIES):
        yield Cue("array-code", amount=amount)
    if origin.value.closeness == 1 and origin.value.site is case.site and origin.value.leads and not origin.value.hops:
        yield Cue("as-given", origin.name)
    documentation = _documentation(entry)
    if origin.name in re.findall(r"\w+", documentation):
        yield Cue("documented-parameter", origin.name, entry.place, amount)
    if ">>>" in documentation or "Example" in documentation:
        yield Cue("documented-example", entry.qualname, entry.place, amount)
    if parameter := entry.parameters.get(origin.name):
        if parameter.default and getattr(parameter.default, "value", 0) is not None:
            yield Cue("option", origin.name, entry.module.place(parameter.default), amount)
        if parameter.annotation:
            yield Cue("typed-parameter", origin.name, entry.place, amount)
            names = [last_name(n) for n in walk(parameter.annotation)]
            if any(
                b.how == "define" or entry.module.package.holds(b.origin)
                for n in names
                for b in entry.module.top.bindings.get(n, ())
            ):
                yield Cue("own-type", origin.name, entry.place, amount)
    if not is_listed:
        yield from _other_callers(case, origin)


def _other_callers(case: Case, origin: Origin) -> Iterator[Cue]:
    entry, amount, top = origin.scope, share(origin), top_of(case.module)
    outermost = list(entry.outwards())[-2]
    is_offered = top.is_init and (top is entry.module or offers(top, outermost))
    if is_offered:
        yield Cue("offered-by-top", amount=amount)
    elif is_program(top):
        yield Cue("part-of-a-program", place=entry.place, amount=amount)
    if is_special(entry.name) and entry.name not in CONSTRUCTORS:
        return
    if not (count := calling_files(entry)):
        yield Cue("only-users-call", named_by(entry).qualname, entry.place, amount)
    elif count > 1:
        yield Cue("widely-called", named_by(entry).name, entry.place, amount * math.log10(count))
    calls = calls_of(entry, False) if entry.kind == "function" and not origin.value.was("passed") else []
    if calls and not any(found.value.was("passed") for found in case.origins("parameter") + case.origins("outside")):
        yield Cue("own-arguments", named_by(entry).qualname, calls[0][0].place, amount)


@cached
def _documentation(scope: Scope) -> str:
    """A constructor's includes its class's."""
    described = (found.node for found in dict.fromkeys([scope, named_by(scope)]))
    return "\n".join(ast.get_docstring(node, clean=False) or "" for node in described if isinstance(node, DEFINITIONS))

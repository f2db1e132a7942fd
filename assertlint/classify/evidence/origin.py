"""Evidence from whether the checked values come from the package's users, or from the package itself."""

import ast
from collections.abc import Iterator

from assertlint.classify.case import Case, Cue, is_stored, route_of, share
from assertlint.program.origins import Origin
from assertlint.program.resolve import home_of
from assertlint.program.surface import Level

PRIORS = {
    "exported-parameter": 2.0,
    "public-parameter": 1.5,
    "internal-parameter": 0.3,
    "plugin-result": 1.8,
    "stored-value": -1.0,
    "passed-value": -1.0,
    "private-state": -0.5,
    "no-input": -0.5,
    "only-constants": -2.0,
    "computed-result": -0.5,
}
_NAMES = {Level.EXPORTED: "exported-parameter", Level.PUBLIC: "public-parameter", Level.INTERNAL: "internal-parameter"}


def cues(case: Case) -> Iterator[Cue]:
    if origin := case.origin:
        yield from _origin_cues(case, origin)
    elif not case.outside_origin:
        yield _without_origin(case)
        variables = [each.node for each in case.subjects if not isinstance(each.node, ast.Call)]
        if variables and all(_is_constant(case, node) for node in variables):
            yield Cue("only-constants", "It looks at nothing but the package's constants.", case.place)
    if computed := case.computed_subject:
        sentence = f"`{case.module.segment(computed)}` is a result that this code computed."
        yield Cue("computed-result", sentence, case.module.place(computed))


def _is_constant(case: Case, node: ast.expr) -> bool:
    return isinstance(node, ast.Name) and node.id.isupper() and not home_of(case.scope, node.id).parent


def _without_origin(case: Case) -> Cue:
    if not all(subject.provenance.complete for subject in case.subjects):
        return Cue("no-input", "No user's value was found in it, as far as it was followed.", case.place)
    if field := next((node for subject in case.subjects for node in subject.provenance.own_fields), None):
        sentence = f"`{field.attr}` is the object's own state, and nothing that a user gave is stored in it."
        return Cue("private-state", sentence, case.module.place(field))
    return Cue("no-input", "Nothing that it checks comes from a user or from outside data.", case.place)


def _origin_cues(case: Case, origin: Origin) -> Iterator[Cue]:
    route = route_of(origin)
    is_plugin = origin.kind == "plugin" and origin.level >= Level.PUBLIC
    yield Cue(
        "plugin-result" if is_plugin else _NAMES[origin.level], origin.sentence, origin.place, share(origin), route
    )
    if case.checks_outside_content:
        return  # however far it has come
    place = route[-1][1] if route else origin.place
    if is_stored(origin) and not is_plugin and not (origin.kind == "field" and case.is_in_constructor):
        yield Cue("stored-value", "It is read back from the object, not checked as it arrives.", place, share(origin))
    if origin.route.times("passed"):
        yield Cue("passed-value", "It gets here through the package's own calls.", place, share(origin))

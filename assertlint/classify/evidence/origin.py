"""Evidence from whether the checked values come from the package's users, or from the package itself."""

from collections.abc import Iterator

from assertlint.classify.case import Case, Cue, is_stored, route_of, share
from assertlint.program.origins.route import Trail
from assertlint.program.proof.prove import aspects_checked
from assertlint.program.surface.access import Level

PRIORS = {
    "exported-parameter": 2.0,
    "public-parameter": 1.5,
    "internal-parameter": 0.3,
    "plugin-result": 1.8,
    "stored-value": -1.0,
    "passed-value": -1.0,
    "unchecked": 0.5,
    "private-state": -0.5,
    "no-input": -0.5,
    "computed-result": -0.5,
}
_NAMES = {Level.EXPORTED: "exported-parameter", Level.PUBLIC: "public-parameter", Level.INTERNAL: "internal-parameter"}


def cues(case: Case) -> Iterator[Cue]:
    if trail := case.trail:
        yield from _trail_cues(case, trail)
    elif not case.outside_trail:
        yield _without_trail(case)
    if computed := case.computed_subject:
        sentence = f"`{case.module.segment(computed)}` is a result that this code computed."
        yield Cue("computed-result", sentence, case.module.place(computed))


def _without_trail(case: Case) -> Cue:
    if any(subject.origins.gave_up for subject in case.subjects):
        return Cue("no-input", "No user's value was found in it, as far as it was followed.", case.place)
    if field := next((node for subject in case.subjects for node in subject.origins.own_fields), None):
        sentence = f"`{field.attr}` is the object's own state, and nothing that a user gave is stored in it."
        return Cue("private-state", sentence, case.module.place(field))
    return Cue("no-input", "Nothing that it checks comes from a user or from outside data.", case.place)


def _trail_cues(case: Case, trail: Trail) -> Iterator[Cue]:
    route, hops = route_of(trail), trail.route.hops
    is_plugin = trail.kind == "plugin" and trail.level >= Level.PUBLIC
    yield Cue("plugin-result" if is_plugin else _NAMES[trail.level], trail.sentence, trail.place, share(trail), route)
    if case.checks_outside_content:
        return  # however far it has come
    place = route[-1][1] if route else trail.place
    if is_stored(trail) and not is_plugin and not (trail.kind == "field" and case.is_in_constructor):
        yield Cue("stored-value", "It is read back from the object, not checked as it arrives.", place, share(trail))
    if trail.route.times("passed"):
        yield Cue("passed-value", "It gets here through the package's own calls.", place, share(trail))
    is_neighbour = len(hops) == 1 and hops[0].kind != "returned" and trail.route.closeness > 0.9
    if is_neighbour and not any(case.narrowing) and not aspects_checked(hops[0].scope, hops[0].node):
        yield Cue("unchecked", "It gets here as it was given, and nothing checks it on the way.", case.place)

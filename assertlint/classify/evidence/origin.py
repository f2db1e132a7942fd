"""Evidence from where the checked values come from."""

from collections.abc import Iterator

from assertlint.classify.case import Case, Cue, is_stored, share
from assertlint.program.access import Level
from assertlint.program.proof.prove import aspects_checked
from assertlint.program.trail import Hop, Trail

_NAMES = {Level.EXPORTED: "exported-parameter", Level.PUBLIC: "public-parameter", Level.INTERNAL: "internal-parameter"}


PRIORS = {
    "outside-data": 3.0,
    "exported-parameter": 3.0,
    "public-parameter": 2.5,
    "internal-parameter": 1.0,
    "stored-value": -0.3,
    "passed-value": -0.2,
    "private-state": -1.0,
    "no-input": -1.0,
    "computed-result": -0.7,
    "unchecked": 0.5,
}


def cues(case: Case) -> Iterator[Cue]:
    gave_up = any(subject.origins.gave_up for subject in case.subjects)
    if trail := case.trail:
        yield from _trail_cues(trail)
        if (
            len(trail.route.hops) == 1
            and trail.route.closeness > 0.9
            and not any(case.narrowing)
            and not _is_checked(trail.route.hops[0])
        ):
            yield Cue("unchecked", "It gets here as it was given, and nothing checks it on the way.", case.place)
    elif gave_up:
        yield Cue("no-input", "No user's value was found in it, as far as it was followed.", case.place)
    elif field := next((node for subject in case.subjects for node in subject.origins.own_fields), None):
        sentence = f"`{field.attr}` is the object's own state, and nothing that a user gave is stored in it."
        yield Cue("private-state", sentence, case.module.place(field))
    else:
        yield Cue("no-input", "Nothing that it checks comes from a user or from outside data.", case.place)
    if computed := case.computed_subject:
        sentence = f"`{case.module.segment(computed)}` is a result that this code computed."
        yield Cue("computed-result", sentence, case.module.place(computed))


def _is_checked(hop: Hop) -> bool:
    return bool(aspects_checked(hop.scope, hop.node))


def _trail_cues(trail: Trail) -> Iterator[Cue]:
    route = tuple((hop.sentence, hop.place) for hop in reversed(trail.route.hops))
    yield Cue(
        "outside-data" if trail.kind == "outside" else _NAMES[trail.level],
        trail.sentence,
        trail.place,
        share(trail),
        route,
    )
    place = route[-1][1] if route else trail.place
    if is_stored(trail):
        yield Cue("stored-value", "It is read back from the object, not checked as it arrives.", place, share(trail))
    if trail.route.times("passed"):
        yield Cue("passed-value", "It gets here through the package's own calls.", place, share(trail))

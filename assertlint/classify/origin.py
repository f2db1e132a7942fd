"""Evidence from where the checked values come from."""

from collections.abc import Iterator

from assertlint.classify.case import Case, Cue
from assertlint.facts.api import Level
from assertlint.facts.provenance import Trail

_NAMES = {
    None: "outside-data",
    Level.EXPORTED: "exported-parameter",
    Level.PUBLIC: "public-parameter",
    Level.INTERNAL: "internal-parameter",
}


def origin_cues(case: Case) -> Iterator[Cue]:
    if trail := case.trail:
        yield from _trail_cues(trail)
        if _is_unchecked_neighbour(trail) and not any(case.narrowing):
            yield Cue("unchecked", "It gets here as it was given, and nothing checks it on the way.", case.place)
    elif not case.depth:
        yield Cue("no-input", "It checks no public parameter and no outside data.", case.place)
    elif attribute := next((o for s in case.subjects for o in s.origins if o.kind == "attribute"), None):
        sentence = f"`{attribute.name}` is the object's own state, and nothing that a user gave is stored in it."
        yield Cue("private-state", sentence, case.module.place(attribute.node))
    else:
        yield Cue("no-input", "Nothing that it checks comes from a user or from outside data.", case.place)
    if computed := case.computed_subject:
        sentence = f"`{case.module.segment(computed)}` is a result that this code computed."
        yield Cue("computed-result", sentence, case.module.place(computed))


def _is_unchecked_neighbour(trail: Trail) -> bool:
    """Whether the value is one call or one store away from where it enters."""
    return len(trail.hops) == 2 and trail.closeness > 0.9 and not trail.checks


def _trail_cues(trail: Trail) -> Iterator[Cue]:
    *route, entry = trail.hops
    yield Cue(_NAMES[trail.level], *entry, trail.share, tuple(reversed(route)))
    place = trail.hops[0].place
    if trail.stored:
        yield Cue("stored-value", "It is read back from the object, not checked as it arrives.", place, trail.share)
    if trail.passed:
        yield Cue("passed-value", "It gets here through the package's own calls.", place, trail.share)

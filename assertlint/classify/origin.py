"""Evidence from where the checked values come from."""

import ast
from collections.abc import Iterator

from assertlint.classify.case import Case, Cue, Subject
from assertlint.facts.api import Level
from assertlint.facts.bindings import bindings
from assertlint.facts.provenance import Trail
from assertlint.facts.syntax import dotted

_NAMES = {
    None: "outside-data",
    Level.EXPORTED: "exported-parameter",
    Level.PUBLIC: "public-parameter",
    Level.INTERNAL: "internal-parameter",
}


def origin_cues(case: Case) -> Iterator[Cue]:
    if trail := case.trail:
        yield from _trail_cues(trail)
    elif attribute := next((o for s in case.subjects for o in s.origins if o.kind == "attribute"), None):
        sentence = f"`{attribute.name}` is the object's own state, and nothing that a user gave is stored in it."
        yield Cue("private-state", sentence, case.module.place(attribute.node))
    else:
        yield Cue("no-input", "Nothing that it checks comes from a user or from outside data.", case.place)
    if case.subjects and _is_computed_here(case, computed := case.subjects[0]):
        sentence = f"`{case.module.segment(computed.node)}` is a result that this code computed."
        yield Cue("computed-result", sentence, case.module.place(computed.node))


def _trail_cues(trail: Trail) -> Iterator[Cue]:
    *route, entry = trail.hops
    # Weighing by the square keeps a faint trail from deciding a verdict alone.
    yield Cue(_NAMES[trail.level], *entry, trail.closeness**2, tuple(reversed(route)))
    if trail.closeness < 0.7:
        yield Cue("derived-value", "The checked value is only derived from that one.", trail.hops[0].place)
    if trail.stored:
        yield Cue("stored-value", "It is read back from the object, not checked as it arrives.", trail.hops[0].place)
    if trail.passed:
        yield Cue("passed-value", "It gets here through the package's own calls.", trail.hops[0].place)


def _is_computed_here(case: Case, subject: Subject) -> bool:
    node = subject.node
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return (
        isinstance(node, ast.Name)
        and node.id in bindings(case.scope)
        and not (subject.trail and subject.trail.level is None)
        and all(origin.closeness < 0.7 or origin.kind == "result" for origin in subject.origins)
    )

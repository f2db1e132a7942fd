"""Evidence that the checked values come from a file, a reply, an option or the environment."""

from collections.abc import Iterator

from assertlint.classify.case import Case, Cue, route_of
from assertlint.program.resolve import imported_packages

PRIORS = {
    "outside-data": 1.85,
    "awaited": 0.7,
    "document": 1.0,
    "format-module": 0.4,
}
_ONLY_DERIVED = 0.15  # for a condition on what the package worked out from such data
_FORMAT_LIBRARIES = ("struct", "io", "socket", "xml", "lxml", "zlib", "binascii")


def cues(case: Case) -> Iterator[Cue]:
    if origin := case.outside_origin:
        amount = 1.0 if case.checks_outside_content else _ONLY_DERIVED
        yield Cue("outside-data", origin.sentence, origin.place, amount, route_of(origin))
    if case.subjects and case.subjects[0].provenance.is_awaited:
        yield Cue("awaited", "The value is awaited, as a reply is.", case.place)
    if case.reads_document:
        yield Cue("document", "The value is looked up by a name, as in a parsed document.", case.place)
    if not any(case.narrowing) and not imported_packages(case.module).isdisjoint(_FORMAT_LIBRARIES):
        yield Cue("format-module", "Its module works with streams, bytes or XML.", case.place)

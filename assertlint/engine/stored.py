"""An outcome as plain JSON values, and back."""

from typing import Any

from assertlint.engine.job import Outcome
from assertlint.findings import Edit, Evidence, Finding, Fix, Judgement, Place, Position, Standing, Traits


def plain_outcome(outcome: Outcome) -> object:
    return outcome.findings, outcome.judgements, outcome.doubtful


def outcome_from(stored: Any) -> Outcome:
    findings, judgements, doubtful = stored
    return Outcome(list(map(_finding, findings)), judgements=list(map(_judgement, judgements)), doubtful=doubtful)


def _finding(fields: Any) -> Finding:
    finding = Finding._make(fields)
    fix = finding.fix and Fix._make(finding.fix)
    edits = tuple(Edit(Position(*start), Position(*end), content) for start, end, content in fix.edits) if fix else ()
    return finding._replace(
        start=Position(*finding.start),
        end=Position(*finding.end),
        evidence=_evidence(finding.evidence),
        fix=fix and fix._replace(edits=edits),
    )


def _judgement(fields: Any) -> Judgement:
    plain = Judgement._make(tuple(field) if isinstance(field, list) else field for field in fields)
    return plain._replace(
        start=Position(*plain.start),
        end=Position(*plain.end),
        evidence=_evidence(plain.evidence),
        standing=Standing._make(plain.standing),
        traits=plain.traits and Traits._make(plain.traits),
    )


def _evidence(stored: Any) -> tuple[Evidence, ...]:
    return tuple(Evidence(name, sentence, Place(*place), weight) for name, sentence, place, weight in stored)

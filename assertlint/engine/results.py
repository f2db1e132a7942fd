"""A file's findings and verdicts in the ledger."""

import json
from functools import lru_cache
from re import Pattern
from typing import Any

from assertlint.engine.job import Job, Outcome
from assertlint.engine.stamps import digest
from assertlint.findings import Edit, Evidence, Finding, Fix, Judgement, Position, Standing, Traits
from assertlint.ledger import Ledger, Record
from assertlint.settings.answers import Answers
from assertlint.settings.model import Settings


def recall(ledger: Ledger, job: Job) -> Outcome | None:
    record = ledger.get(_name(job), _settings_digest(job.settings))
    if record is None:
        return None
    findings, judgements, doubtful = record.read()
    return Outcome(list(map(_finding, findings)), judgements=list(map(_judgement, judgements)), doubtful=doubtful)


def remember(ledger: Ledger, job: Job, outcome: Outcome, keys: set[int]) -> None:
    value = outcome.findings, outcome.judgements, outcome.doubtful
    ledger.add({_name(job): Record.of(_settings_digest(job.settings), value, keys)})


def _name(job: Job) -> str:
    return f"{job.detail} {job.path}"


@lru_cache(maxsize=256)
def _settings_digest(settings: Settings) -> str:
    def plain(value: Any) -> object:
        if isinstance(value, Answers):
            return value.data and (value.path, digest(value.data))
        return value.pattern if isinstance(value, Pattern) else sorted(value)

    return digest(json.dumps(settings._replace(baseline=None), default=plain).encode())


def _finding(fields: Any) -> Finding:
    finding = Finding._make(fields)
    fix = finding.fix and Fix._make(finding.fix)
    edits = tuple(Edit(Position(*start), Position(*end), content) for start, end, content in fix.edits) if fix else ()
    return finding._replace(
        start=Position(*finding.start),
        end=Position(*finding.end),
        evidence=tuple(map(Evidence._make, finding.evidence)),
        fix=fix and fix._replace(edits=edits),
    )


def _judgement(fields: Any) -> Judgement:
    plain = Judgement._make(tuple(each) if isinstance(each, list) else each for each in fields)
    return plain._replace(
        start=Position(*plain.start),
        end=Position(*plain.end),
        evidence=tuple(map(Evidence._make, plain.evidence)),
        standing=Standing._make(plain.standing),
        traits=plain.traits and Traits._make(plain.traits),
    )

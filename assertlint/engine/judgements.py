"""The verdicts on a file's asserts as plain records, and what tells one assert from another in the answers file."""

import ast
from collections import defaultdict
from collections.abc import Sequence

from assertlint.findings import Judgement, Position
from assertlint.program.model import Site
from assertlint.rules.assertion import Assertion
from assertlint.rules.subject import on_one_line, subject
from assertlint.settings.answers import Identity


def identities_of(found: Sequence[Site[ast.Assert]]) -> dict[Site[ast.Assert], Identity]:
    equal = defaultdict(list)
    for site in found:
        equal[site.module.path, site.scope.qualname, subject(site.module.segment(site.node.test))].append(site)
    return {
        site: Identity(*names, (number, len(copies)))
        for names, copies in equal.items()
        for number, site in enumerate(copies, 1)
    }


def judgements(assertions: Sequence[Assertion]) -> list[Judgement]:
    """For all the asserts of one file."""
    identities = identities_of([assertion.site for assertion in assertions])
    return [_judgement(assertion, identities[assertion.site]) for assertion in assertions]


def _judgement(assertion: Assertion, identity: Identity) -> Judgement:
    site, verdict = assertion.site, assertion.verdict
    innermost = {scope.kind: scope.qualname for scope in reversed(list(site.scope.outwards()))}
    return Judgement(
        path=site.module.path,
        start=site.place.position,
        end=end_of(site),
        kind=verdict.kind,
        confidence=verdict.confidence,
        probability=verdict.probability,
        evidence=verdict.evidence,
        exception=verdict.exception,
        scope=identity.scope,
        subject=identity.subject,
        condition=on_one_line(site.module.segment(site.node.test)),
        copy=identity.copy,
        scope_row=site.scope.row if site.scope.parent else 0,
        function=innermost.get("function", ""),
        class_name=innermost.get("class", ""),
        is_suppressed=assertion.remarks.suppress("ASL001"),
        basis=verdict.basis,
        traits=assertion.jury.traits(assertion.number),
        standing=assertion.jury.standing(assertion.number),
        was_reported=assertion.jury.is_reported_without_answers(assertion.number),
        removed_by=verdict.removed_by,
    )


def end_of(site: Site[ast.stmt]) -> Position:
    row = site.node.end_lineno or site.node.lineno
    return Position(row, len(site.module.lines[row].encode()[: site.node.end_col_offset].decode()) + 1)

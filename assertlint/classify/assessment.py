"""All that the code says about one assert, before it is weighed. This is the costly part, so it outlives edits."""

import ast
from importlib import import_module
from typing import Any, NamedTuple

from assertlint.classify.case import Case, Cue
from assertlint.classify.evidence import KINDS
from assertlint.classify.exception import suited_exception
from assertlint.classify.order import call_order
from assertlint.findings import BuiltinError, Confidence, Evidence
from assertlint.program.model import Scope, Site, lasting
from assertlint.program.origins import Boundary

EVIDENCE = [import_module(f"assertlint.classify.evidence.{name}") for name in KINDS]


class Assessment(NamedTuple):
    cues: tuple[Cue, ...]
    exception: BuiltinError
    order_confidence: Confidence | None  # that it guards the order of calls
    order_evidence: tuple[Evidence, ...]


def assess(site: Site[ast.Assert], boundary: Boundary) -> Assessment:
    return _assessment(site.scope, site.scope.body.index_at(site.step.point), boundary)


def _revived(fields: Any) -> Assessment:
    cues, exception, confidence, evidence = fields
    revived = tuple(Cue._make([*cue[:-1], tuple(map(tuple, cue[-1]))]) for cue in cues)
    return Assessment(revived, exception, confidence, tuple(map(Evidence._make, evidence)))


@lasting(_revived)
def _assessment(scope: Scope, index: int, boundary: Boundary) -> Assessment:
    step = scope.body.steps[index]
    assert isinstance(step.node, ast.Assert)
    case = Case(Site(step.node, scope, step), boundary)
    cues = tuple(cue for kind in EVIDENCE for cue in kind.cues(case))
    return Assessment(cues, suited_exception(case.tested), *(call_order(case) or (None, ())))

"""Recognises an assert on the order of public calls: not connected yet, not fitted yet, closed already."""

import ast
import re
from typing import NamedTuple

from assertlint.classify.access import Level
from assertlint.classify.case import Case
from assertlint.classify.origins import is_fixed, stores_of
from assertlint.findings import Confidence, Evidence
from assertlint.index.scope import CONSTRUCTORS
from assertlint.index.syntax import conjuncts, dotted

_SPEAKS_OF_ORDER = re.compile(
    r"\b(?:first|before|after|already|yet|once|twice|again|been|closed"
    r"|not (?:connected|fitted|started|running|open|opened|initiali[sz]ed|loaded|trained|built|ready))\b",
    re.IGNORECASE,
)


class CallOrder(NamedTuple):
    confidence: Confidence
    evidence: tuple[Evidence, ...]


def call_order(case: Case) -> CallOrder | None:
    cls, names = case.scope.owner, [_state_attribute(part) for part in conjuncts(case.node.test)]
    if not cls or not all(names) or case.is_in_constructor or case.access(case.scope).level < Level.PUBLIC:
        return None
    stores = stores_of(cls, names[0])
    later = [store.site for store in stores if store.site.scope.name not in CONSTRUCTORS]
    starts_fixed = all(is_fixed(store.value) or _is_empty(store.value) for store in stores if store.site not in later)
    if not later or not starts_fixed or any(origin.scope is cls for origin in case.origins("parameter")):
        return None
    evidence = [
        Evidence("set-by-public-call", f"`{names[0]}` changes when a user calls `{site.scope.qualname}`.", site.place)
        for site in later
        if case.access(site.scope).level >= Level.PUBLIC
        and not (site.scope is case.scope and site.number < case.site.number)
    ][:2]
    if _SPEAKS_OF_ORDER.search(case.message):
        worded = Evidence("speaks-of-order", "The message speaks of the order of calls.", case.site.place)
        return CallOrder("high" if evidence else "medium", (*evidence, worded))
    # Without a message, most of these only narrow a type.
    return CallOrder("medium" if case.message else "low", tuple(evidence)) if evidence else None


def _state_attribute(test: ast.expr) -> str:
    """The `x` of a test that compares `self.x` with nothing that a caller gave."""
    match test:
        case ast.UnaryOp(op=ast.Not(), operand=subject):
            pass
        case ast.Compare(left=subject, ops=[ast.Is() | ast.IsNot() | ast.Eq() | ast.NotEq()], comparators=[other]):
            if not is_fixed(other):
                return ""
        case ast.Call(func=ast.Name(id="hasattr"), args=[ast.Name(id="self"), ast.Constant(value=str() as name)]):
            return name
        case _:
            subject = test
    owner, _, name = dotted(subject).partition(".")
    return name if owner == "self" and "." not in name else ""


def _is_empty(value: ast.expr | None) -> bool:
    return isinstance(value, ast.Dict) and not value.keys

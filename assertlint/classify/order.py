"""Recognises an assert on the order of public calls: not connected yet, not fitted yet, closed already."""

import ast
import re

from assertlint.classify.case import Case
from assertlint.findings import Confidence, Evidence
from assertlint.program.model import CONSTRUCTORS
from assertlint.program.resolve import Store, declaration, enclosing_class, stores
from assertlint.program.surface import Level, access
from assertlint.summary.syntax import conjuncts, dotted

_SPEAKS_OF_ORDER = re.compile(
    r"\b(?:first|before|after|already|yet|once|twice|again|been|closed"
    r"|not (?:connected|fitted|started|running|open|opened|initiali[sz]ed|loaded|trained|built|ready))\b",
    re.IGNORECASE,
)


def call_order(case: Case) -> tuple[Confidence, tuple[Evidence, ...]] | None:
    cls = enclosing_class(case.scope)
    names = [_state_attribute(part) for part in conjuncts(case.node.test)]
    if cls is None or not all(names) or case.access.level < Level.PUBLIC or case.scope.name in CONSTRUCTORS:
        return None
    every = stores(cls, names[0])
    at_first = [store for store in every if store.scope.name in CONSTRUCTORS]
    declared = declaration(cls, names[0])
    if not all(_is_fixed(store.binding.value) for store in at_first) or (declared and declared.is_field):
        return None
    changes = [store for store in every if store not in at_first and _is_other_public_call(case, store)]
    evidence = [
        Evidence(
            "set-by-public-call",
            f"`{names[0]}` changes when a user calls `{store.scope.qualname}`.",
            store.scope.module.place(store.binding.step.node),
        )
        for store in changes[:2]
    ]
    if len(every) > len(at_first) and _SPEAKS_OF_ORDER.search(case.message):
        evidence.append(Evidence("speaks-of-order", "The message speaks of the order of calls.", case.place))
        return ("high" if changes else "medium"), tuple(evidence)
    # Without a message, most of these only narrow a type.
    return ("medium" if case.message else "low", tuple(evidence)) if changes else None


def _state_attribute(test: ast.expr) -> str:
    """The `x` of a test that compares `self.x` with nothing that a caller gave."""
    match test:
        case ast.UnaryOp(op=ast.Not(), operand=subject):
            pass
        case ast.Compare(left=subject, ops=[ast.Is() | ast.IsNot() | ast.Eq() | ast.NotEq()], comparators=[other]):
            if not _is_fixed(other):
                return ""
        case ast.Call(func=ast.Name(id="hasattr"), args=[ast.Name(id="self"), ast.Constant(value=str() as name)]):
            return name
        case _:
            subject = test
    owner, _, name = dotted(subject).partition(".")
    return name if owner == "self" and "." not in name else ""


def _is_fixed(value: ast.expr | None) -> bool:
    is_empty = isinstance(value, ast.List | ast.Dict) and not any(
        isinstance(child, ast.expr) for child in ast.iter_child_nodes(value)
    )
    return is_empty or isinstance(value, ast.Constant) or dotted(value).rpartition(".")[2].isupper()


def _is_other_public_call(case: Case, store: Store) -> bool:
    if store.scope is case.scope and store.binding.point < case.point:
        return False
    return access(store.scope, case.boundary.public_api).level >= Level.PUBLIC

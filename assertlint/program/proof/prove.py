"""The questions that the rest of the program asks."""

import ast
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from assertlint.findings import Place
from assertlint.program.model.queries import query
from assertlint.program.model.scope import Scope
from assertlint.program.model.site import Site
from assertlint.program.proof import expressions, knowledge
from assertlint.program.proof.callers import every_call
from assertlint.program.proof.checks import checks_of, names_in
from assertlint.program.proof.facts import Fact, GaveUpError, Reason, Why
from assertlint.program.proof.formulas import negated
from assertlint.program.proof.frames import Attempt, Budget, Frame, Invocation, Key
from assertlint.program.proof.search import Search
from assertlint.program.proof.terms import Term, bare
from assertlint.program.proof.writes import Spot
from assertlint.summary.steps import start_of
from assertlint.summary.syntax import walk

_BUDGET = 400  # terms made and facts looked at
_LOCAL_BUDGET = 150
_FOR_EACH_CALLER = 50
_MOST_CALLERS_DEEP = 3
_LONGEST_QUOTE = 60


class Proof(NamedTuple):
    steps: tuple[tuple[str, Place], ...]


class Goal(NamedTuple):
    site: Site[ast.Assert]
    condition: ast.expr
    branches: tuple[ast.expr, ...]  # for `assert False`, the tests that lead to it
    public_api: tuple[str, ...] | None
    looks_far: bool


def prove(goal: Goal, *, is_strict: bool) -> Proof | None:
    """None is for unknown. Without `is_strict`, what is found is only likely: see `Attempt`."""
    # A strict attempt is only made where it is likely to succeed, so it may cost more.
    budget = Budget((_BUDGET if goal.looks_far else _LOCAL_BUDGET) * (3 if is_strict else 1))
    try:
        why = _for_callers(goal, is_strict, {}, budget)
    except GaveUpError:
        return None
    if why is None:
        return None
    reasons = [each for each in why if isinstance(each, Reason)]
    steps = {(_sentence(each), each.scope.module.place(each.node)) for each in reasons}
    return Proof(tuple(sorted(steps, key=lambda step: step[::-1])))


def _for_callers(goal: Goal, is_strict: bool, callers: dict[Key, Invocation], budget: Budget) -> Why | None:
    with Attempt(is_strict, goal.looks_far, goal.public_api, budget, callers) as attempt:
        return _attempted(goal, attempt)


def _attempted(goal: Goal, attempt: Attempt) -> Why | None:
    callers, budget = attempt.callers, attempt.budget
    spot = Spot.inside(goal.site.step)
    frame = Frame.first(attempt, goal.site.scope, spot)
    tested: list[Term] = []

    def condition() -> Term:
        for test in goal.branches:
            tested.append(expressions.term(frame, Spot.inside(frame.scope.step_at(start_of(test))), test))
        attempt.reasons.clear()
        return expressions.formula(frame, spot, goal.condition)

    formula, facts, why = knowledge.option(frame, condition)
    search = Search(attempt)
    found = search.refute([Fact(negated(formula), why), *facts], [formula, *tested])
    if found is not None or not goal.looks_far or len(callers) >= _MOST_CALLERS_DEEP:
        return found
    for each in search.open_frames[:1]:
        key = each.key_at((0, 0))
        for call in every_call(each.scope, goal.public_api):
            budget.left += 0 if callers else _FOR_EACH_CALLER
            if (more := _for_callers(goal, attempt.is_strict, {**callers, key: call}, budget)) is None:
                return None
            listed = Reason(
                "Every call of {} is in the project.", each.scope, each.scope.statement, each.scope.qualname
            )
            found = more.union(found or (), [listed])
    return found


def _sentence(reason: Reason) -> str:
    quoted = reason.quoted
    if not isinstance(quoted, str):
        quoted = ast.unparse(quoted) if len(walk(quoted)) < 100 else "..."
    return reason.wording.format(f"`{quoted}`" if len(quoted) <= _LONGEST_QUOTE else f"`{quoted[:_LONGEST_QUOTE]}...`")


@query
def aspects_checked(scope: Scope, node: ast.expr) -> dict[str, Place]:
    """What has been pinned down about an expression, or its length, by the time it is worked out, and where."""
    step, names = scope.step_at(start_of(node)), names_in(node)
    if not any(checks_of(scope).on(names, step.point)):
        return {}
    try:
        with Attempt(False, False, None, Budget(_BUDGET)) as attempt:
            frame = Frame.first(attempt, scope, Spot.inside(step))
            value, facts, _ = knowledge.option(frame, partial(expressions.term, frame, frame.spot, node))
    except GaveUpError:
        return {}
    found: dict[str, Place] = {}
    for formula, why in facts:
        places = [each.scope.module.place(each.node) for each in why if isinstance(each, Reason)]
        for aspect in _aspects(formula, bare(value)):
            found.setdefault(aspect, max(places))
    return found


def aspects_asked(site: Site[ast.Assert], test: ast.expr, node: ast.expr) -> set[str]:
    """What a test of the assert asks about one of its operands."""
    spot = Spot.inside(site.scope.step_at(start_of(test)))
    try:
        with Attempt(False, False, None, Budget(_BUDGET)) as attempt:
            frame = Frame.first(attempt, site.scope, spot)
            return set(_aspects(expressions.formula(frame, spot, test), bare(expressions.term(frame, spot, node))))
    except GaveUpError:
        return set()


def _aspects(formula: Term, value: Term) -> Iterator[str]:
    """`least`, `most`, `value` or `class`."""

    def is_about(side: Term) -> bool:
        return bare(side[1] if side[0] == "len" else side) == value

    ways = formula[1:] if formula[0] == "any" else ()
    if ways and all(way[0] == ways[0][0] for way in ways):
        formula = ways[0]  # one of several values or classes
    for part in formula[1:] if formula[0] == "all" else [formula]:
        holds = part[0] != "not"
        tag, *sides = part if holds else part[1]
        if tag in ("<", "<="):
            yield from ("most" if (side is sides[0]) == holds else "least" for side in sides if is_about(side))
        elif holds and tag in ("==", "in", "isinstance") and is_about(sides[0]):
            yield "class" if tag == "isinstance" else "value"

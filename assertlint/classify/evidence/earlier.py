"""Evidence that the code itself guarantees the condition, or nearly does."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from assertlint.classify.case import Case, Cue, Subject
from assertlint.classify.earlier_checks import asked_at, checks_before
from assertlint.program.calls.callers import callers
from assertlint.program.model.scope import Scope
from assertlint.program.proof.prove import prove
from assertlint.program.proof.reading import path_of
from assertlint.summary.steps import Point, start_of

PRIORS = {
    "proved": -6.0,
    "nearly-proved": -5.0,
    "checked-already": -4.0,
    "checked-on-the-way": -1.0,
}


class _Stop(NamedTuple):
    scope: Scope
    path: str
    point: Point


def cues(case: Case) -> Iterator[Cue]:
    # The lenient attempt finds all that the strict one does, and mostly fails.
    if (likely := prove(case.site, is_strict=False)) and (sure := prove(case.site, is_strict=True)):
        sentence = "It cannot be reached." if case.always_fails else "The code itself guarantees the condition."
        yield Cue("proved", sentence, case.place, support=sure.steps)
    elif likely:
        sentence = "It follows from the code, unless a value is NaN or has been changed on the way."
        yield Cue("nearly-proved", sentence, case.place, support=likely.steps)
    elif case.effort.searches:
        yield from _checked_before(case)


def _checked_before(case: Case) -> Iterator[Cue]:
    """A check in a caller or a constructor proves nothing, since users can get round it. But it shows the intent."""
    same_kind, same = [], []
    for subject in (each for each in case.subjects if each.provenance.origins):
        path = path_of(subject.node)
        aspects, bounds = asked_at(case.site, path)
        # Had a check in its own function been enough, there would be a proof.
        own = checks_before(case.scope, path, case.point)
        same_kind += [case.module.place(each.step.node) for each in own if each.aspect in aspects]
        for stops in _ways_here(case, subject) if aspects else [[]]:
            checks = [(stop.scope, each) for stop in stops for each in checks_before(*stop) if each.aspect in aspects]
            same_kind += [scope.module.place(each.step.node) for scope, each in checks]
            same.append(bool(checks) and aspects == {each.aspect for _, each in checks if each.bounds <= bounds})
    if same and all(same):
        yield Cue("checked-already", "The same is checked of the value before it gets here.", same_kind[0])
    elif same_kind:
        sentence = "A check of the same kind is made on the value before it gets here."
        yield Cue("checked-on-the-way", sentence, same_kind[0])


def _ways_here(case: Case, subject: Subject) -> list[list[_Stop]]:
    """For each way by which a user's value may come, the places that it passes."""
    routes = [origin.route for origin in subject.provenance.origins]
    name, dot, part = path_of(subject.node).partition(".")
    if name not in case.scope.parameters or not all(each.times("passed") for each in routes):
        return [[_Stop(hop.scope, path_of(hop.node), start_of(hop.node)) for hop in each.hops] for each in routes]
    # The search for origins ends at the first clear one, and another caller may forget the check.
    given = ((call.scope, node) for call in callers(case.scope).calls for node, _ in call.arguments_for(name))
    variables = ((scope, node) for scope, node in given if not isinstance(node, ast.Constant))
    return [[_Stop(scope, path_of(node) + dot + part, start_of(node))] for scope, node in variables]

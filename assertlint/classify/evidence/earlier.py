"""Evidence that the code itself guarantees the condition, or nearly does."""

import ast
from collections.abc import Iterator

from assertlint.classify.case import Case, Cue, Subject
from assertlint.program.calls import callers
from assertlint.program.model import Scope, query
from assertlint.program.proof import is_check, path_of, prove, required_by
from assertlint.summary.steps import Step, start_of
from assertlint.summary.syntax import last_name, walk

PRIORS = {
    "proved": -6.0,
    "nearly-proved": -5.0,
    "checked-already": -4.0,
    "checked-on-the-way": -1.0,
    "running-total": -1.0,
}


def cues(case: Case) -> Iterator[Cue]:
    # The lenient attempt finds all that the strict one does, and mostly fails.
    if (likely := prove(case.site, is_strict=False)) and (sure := prove(case.site, is_strict=True)):
        sentence = "It cannot be reached." if case.always_fails else "The code itself guarantees the condition."
        yield Cue("proved", sentence, case.place, support=sure.steps)
    elif likely:
        sentence = "It follows from the code, unless a value is NaN or has been changed on the way."
        yield Cue("nearly-proved", sentence, case.place, support=likely.steps)
    elif case.effort.searches and (checked := _checked_before(case)):
        yield checked
    elif not case.checks_outside_content and (update := _update(case)):
        yield Cue("running-total", "It looks at a total that the function keeps.", case.module.place(update))


def _update(case: Case) -> ast.AST | None:
    bindings = (each for subject in case.subjects for each in case.scope.bindings(path_of(subject.node)))
    earlier = (each.step.node for each in bindings if each.point < case.point)
    return next((each for each in earlier if isinstance(each, ast.AugAssign)), None)


def _checked_before(case: Case) -> Cue | None:
    """A check in a caller or a constructor proves nothing, since users can get round it. But it shows the intent."""
    places = []
    for subject in (each for each in case.subjects if each.provenance.origins):
        own = _comparisons(case.scope).get(path_of(subject.node), ())
        bounds = {bound for step, named in own if step.point <= case.point for bound in named}
        for stops in _ways_here(case, subject) if bounds else [[]]:
            checks = (
                scope.module.place(step.node)
                for scope, node in stops
                for step, named in _comparisons(scope).get(path_of(node), ())
                if is_check(step.node) and step.precedes(start_of(node)) and named <= bounds
            )
            places.append(next(checks, None))
    if not (first := next(filter(None, places), None)):
        return None
    if all(places):
        return Cue("checked-already", "The same is checked of the value before it gets here.", first)
    return Cue("checked-on-the-way", "The same is checked of the value on some of its ways here.", first)


@query
def _comparisons(scope: Scope) -> dict[str, list[tuple[Step, set[str]]]]:
    """For each value, the statements that test it, with the constants and classes that they compare it with."""
    found: dict[str, list[tuple[Step, set[str]]]] = {}
    for step in scope.body.steps if scope.parent else ():
        test = step.node.test if isinstance(step.node, ast.If) else required_by(step.node)
        for node in walk(test) if test else ():
            match node:
                case ast.Compare(value, _, [other]) | ast.Call(ast.Name("isinstance"), [value, other]):
                    bounds = getattr(other, "elts", [other])
                    named = {repr(each.value) if isinstance(each, ast.Constant) else last_name(each) for each in bounds}
                    if path_of(value) and "" not in named:
                        found.setdefault(path_of(value), []).append((step, named))
    return found


def _ways_here(case: Case, subject: Subject) -> list[list[tuple[Scope, ast.expr]]]:
    """For each way by which a user's value may come, the places that it passes."""
    routes = [origin.route for origin in subject.provenance.origins]
    name = path_of(subject.node)
    if name not in case.scope.parameters or not all(each.times("passed") for each in routes):
        return [[(hop.scope, hop.node) for hop in each.hops] for each in routes]
    # The search for origins ends at the first clear one, and another caller may forget the check.
    given = ((call.scope, node) for call in callers(case.scope).calls for node, _ in call.arguments_for(name))
    return [[(scope, node)] for scope, node in given if not isinstance(node, ast.Constant)]

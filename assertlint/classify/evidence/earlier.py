"""Evidence that the same thing was checked before."""

import ast
from collections.abc import Iterator

from assertlint.classify.case import Case, Cue
from assertlint.program.access import Level, access
from assertlint.program.callers import callers, calls_from_elsewhere
from assertlint.program.checks import Guard, guards_on, names_at_call, proof, proof_at_call
from assertlint.program.classes import enclosing_class
from assertlint.program.fields import stores
from assertlint.program.scope import CONSTRUCTORS, Scope
from assertlint.summary.claims import Claim, claims, code_of
from assertlint.summary.steps import END, start_of

_CALLER_DEPTH = 2


PRIORS = {
    "checked-before": -6.0,
    "checked-by-callers": -6.0,
    "checked-on-the-way": -1.0,
}


def cues(case: Case) -> Iterator[Cue]:
    wanted = _wanted(case)
    if not wanted:
        return
    if guard := proof(case.scope, wanted, case.point) or _in_constructor(case, wanted):
        yield _cue("checked-before", "The same thing was already checked here.", guard)
    elif (
        case.effort.searches
        and case.own_parameters
        and (guard := _in_every_caller(case, case.scope, wanted, _CALLER_DEPTH))
    ):
        yield _cue("checked-by-callers", f"Every caller of `{case.scope.qualname}` has checked the same thing.", guard)
    elif guard := _of_same_aspect(case, wanted):
        yield _cue("checked-on-the-way", "A check of the same kind is made on the value before it gets here.", guard)


def _of_same_aspect(case: Case, wanted: list[Claim]) -> Guard | None:
    """Short of a proof: an earlier bound in the same direction, an earlier test of the type, and so on."""
    aspects = {claim.aspect for claim in wanted}
    hops = case.trail.route.hops if case.trail else ()
    subjects = [(hop, subject) for hop in hops for subject in (code_of(hop.node), f"len({code_of(hop.node)})")]
    earlier = [guard for hop, subject in subjects for guard in guards_on(hop.scope, subject, start_of(hop.node))]
    earlier += [guard for claim in wanted for guard in guards_on(case.scope, claim.subject, case.point)]
    return next((guard for guard in earlier if guard.claim.aspect and guard.claim.aspect in aspects), None)


def _cue(name: str, sentence: str, guard: Guard) -> Cue:
    return Cue(name, sentence, guard.scope.module.place(guard.node))


def _wanted(case: Case) -> list[Claim]:
    """What the assert requires. At the end of a dispatch, that is for the option to be one of those handled."""
    own = [] if case.always_fails else claims(case.node.test)
    tested = [claim for test in case.tested for claim in claims(test)]
    if len(tested) == 1 and tested[0].relation in ("==", "in"):
        subject = tested[0].subject
        ruled_out = [guard.claim for guard in guards_on(case.scope, subject, case.point)]
        handled = [claim.other for claim in ruled_out if claim.relation in ("!=", "not in")]
        if handled:
            return [Claim(subject, "in", ",".join([*handled, *(claim.other for claim in own)]))]
    return own


def _in_every_caller(case: Case, function: Scope, wanted: list[Claim], depth: int) -> Guard | None:
    if access(function, case.tracing.public_api).level >= Level.PUBLIC:
        return None
    if any(function.bindings(name) for claim in wanted for name in claim.names):
        return None
    calls = list(calls_from_elsewhere(function))
    if not calls or not callers(function).complete:
        return None
    guard = None
    for call in calls:
        guard = proof_at_call(wanted, call)
        if guard is None and depth > 1:
            names = names_at_call(call.callee, call.node)
            renamed = [claim.renamed(names) for claim in wanted]
            if all(_is_untouched_parameter(call.scope, claim.subject, call.node) for claim in renamed):
                guard = _in_every_caller(case, call.scope, renamed, depth - 1)
        if guard is None:
            break
    return guard


def _is_untouched_parameter(scope: Scope, name: str, node: ast.AST) -> bool:
    return name in scope.parameters and not scope.reaching(name, start_of(node)).bindings


def _in_constructor(case: Case, wanted: list[Claim]) -> Guard | None:
    """A check by the only method that stores the attribute, of the attribute or of what goes into it."""
    cls = enclosing_class(case.scope)
    attributes = {node.attr for subject in case.subjects for node in subject.origins.own_fields}
    if cls is None or len(attributes) != 1 or case.scope.name in CONSTRUCTORS:
        return None
    (name,) = attributes
    guard = None
    for method, binding in stores(cls, name):
        given = code_of(binding.value) if binding.value else "?"
        as_given = [
            Claim(*(side.replace(f"self.{name}", given) for side in claim)) if binding.how == "set" else claim
            for claim in wanted
        ]
        at_exit = (END[0] - 1, 0)
        guard = proof(method, as_given, binding.step.point) or proof(method, wanted, at_exit)
        guard = guard or proof(method, as_given, at_exit)
        if guard is None or guard.node is case.node:
            return None
    return guard

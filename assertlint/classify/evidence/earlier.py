"""Evidence that the code itself guarantees the condition, or nearly does."""

import ast
from collections.abc import Iterator, Sequence

from assertlint.classify.case import Case, Cue
from assertlint.program.proof.prove import Goal, Proof, aspects_asked, aspects_checked, prove
from assertlint.summary.syntax import conjuncts

_MOST_PARTS = 8

PRIORS = {
    "proved": -6.0,
    "nearly-proved": -5.0,
    "checked-on-the-way": -1.0,
}


def cues(case: Case) -> Iterator[Cue]:
    test = case.node.test
    parts = conjuncts(test) if len(conjuncts(test)) <= _MOST_PARTS else [test]
    branches = tuple(case.tested) if case.always_fails else ()
    # Narrowing is common and seldom reported, so it is not worth reading other functions for.
    looks_far = bool(case.effort.searches) or not case.narrowing.for_type_checker
    goals = [Goal(case.site, part, branches, case.tracing.public_api, looks_far) for part in parts]
    if (likely := _proofs(goals, is_strict=False)) and (sure := _proofs(goals, is_strict=True)):
        sentence = "It cannot be reached." if case.always_fails else "The code itself guarantees the condition."
        yield _cue(case, "proved", sentence, sure)
    elif likely:
        sentence = "It follows from the code, unless a value is NaN or has been changed on the way."
        yield _cue(case, "nearly-proved", sentence, likely)
    elif case.effort.searches and (cue := _of_same_aspect(case)):
        yield cue


def _proofs(goals: Sequence[Goal], *, is_strict: bool) -> list[Proof]:
    """Of all the goals, or of none."""
    found = []
    for goal in goals:
        if not (proof := prove(goal, is_strict=is_strict)):
            return []
        found.append(proof)
    return found


def _cue(case: Case, name: str, sentence: str, proofs: Sequence[Proof]) -> Cue:
    steps = dict.fromkeys(step for proof in proofs for step in proof.steps)
    return Cue(name, sentence, case.place, support=tuple(steps))


def _of_same_aspect(case: Case) -> Cue | None:
    """An earlier bound in the same direction, an earlier test of the class, and so on."""
    for subject in case.subjects[:2]:
        hops = subject.trail.route.hops if subject.trail else ()
        for scope, node in dict.fromkeys([(case.scope, subject.node), *((hop.scope, hop.node) for hop in hops)]):
            checked = aspects_checked(scope, node) if isinstance(node, ast.expr) else {}
            asked = aspects_asked(case.site, case.tested[0], subject.node) if checked else ()
            if shared := sorted(checked.keys() & asked):
                sentence = "A check of the same kind is made on the value before it gets here."
                return Cue("checked-on-the-way", sentence, checked[shared[0]])
    return None

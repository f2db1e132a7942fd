"""Gathers the facts that bear on a term: what the checks and branches on the way say about the names in it."""

import ast
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice

from assertlint.program.errors.handlers import traps_of
from assertlint.program.proof import elsewhere, expressions
from assertlint.program.proof.checks import Check, checker_called_by, checks_of, keys_of, required_by, stops
from assertlint.program.proof.facts import Fact, Option, Why
from assertlint.program.proof.formulas import FALSE, TRUE, all_of, any_of, equal, identical, instance, negated
from assertlint.program.proof.frames import Attempt, Frame
from assertlint.program.proof.terms import Term, constant, unknown
from assertlint.program.proof.writes import Spot
from assertlint.summary.steps import Step, start_of
from assertlint.summary.syntax import last_name

_MOST_CHECKS = 16  # of one name
_MOST_CALLED_CHECKS = 3
_MOST_RELATED = 6
_DEEPEST = 12
_SWALLOWING = ("suppress", "raises", "ignor", "catch")


def _recorded(attempt: Attempt, make: Callable[[], Term]) -> tuple[Term, Why, list[tuple[Frame, str]]]:
    """A term, with the reasons for it and the names that were read for it."""
    outer = attempt.read, attempt.reasons
    attempt.read, attempt.reasons = [], []
    found = make(), frozenset(attempt.reasons), attempt.read
    attempt.read, attempt.reasons = outer
    return found


def option(frame: Frame, make: Callable[[], Term], *conditions: Callable[[], Term]) -> Option:
    """The term that `make` gives, with all that is known about it. The conditions are known too."""
    attempt = frame.attempt
    value, why, read = _recorded(attempt, make)
    facts = []
    for condition in conditions:
        formula, reasons, more = _recorded(attempt, condition)
        facts.append(Fact(formula, reasons))
        read += more
    seen: set[object] = set()
    # The second round is for the other names in the first round's checks, as `a` is in `a < b`.
    for most in (None, _MOST_RELATED):
        checks, read = list(islice(_new_checks(read, seen), most)), []
        for view, check in checks:
            formula, reasons, more = _recorded(attempt, partial(_settled, view, check))
            facts.append(Fact(formula, reasons))
            names = dict.fromkeys(name for reader, name in more if reader is view and not _is_fixed(name))
            read += [(view, name) for name in names] if len(names) > 1 else ()
    return Option(value, [fact for fact in facts if fact.formula != TRUE], why)


def _is_fixed(name: str) -> bool:
    """That other values are compared with the same class or constant says nothing about this one."""
    last = name.rpartition(".")[2]
    return last[:1].isupper() and len(last) > 1


def _new_checks(read: list[tuple[Frame, str]], seen: set[object]) -> Iterator[tuple[Frame, Check]]:
    variables = [each for each in read if not _is_fixed(each[1])]
    for first, name in dict.fromkeys(variables or read):
        view: Frame | None = first
        while view:
            for check in _holding(view, [name]):
                if (identity := (view.key_at(check.start), check.step.node, check.how)) not in seen:
                    seen.add(identity)
                    yield view, check
            view = view.later


def _holding(frame: Frame, names: Iterable[str]) -> Iterator[Check]:
    checks, spot = checks_of(frame.scope), frame.spot
    for name in names:
        own, called = keys_of(name)
        found = list(islice(checks.on([own], spot.point), _MOST_CHECKS))
        found += islice(checks.on([called], spot.point), _MOST_CALLED_CHECKS) if frame.looks_far else ()
        for check in found:
            blocks = check.step.blocks if check.how == "passed" else (*check.step.blocks, check.step.node)
            left = (each for each in blocks if each not in spot.around)
            if all(isinstance(each, ast.With | ast.AsyncWith) and not may_swallow(frame, each) for each in left):
                yield check


def known_at(frame: Frame, names: Iterable[str]) -> Term:
    """All that the checks before the frame's spot say about some names."""
    return all_of(*(_settled(frame, check) for check in dict.fromkeys(_holding(frame, names))))


def may_swallow(frame: Frame, node: ast.With | ast.AsyncWith) -> bool:
    """Whether the code after a `with` may run though its block raised."""
    names = (last_name(getattr(item.context_expr, "func", item.context_expr)).lower() for item in node.items)
    is_named = any(word in name for name in names for word in _SWALLOWING)
    return is_named or (frame.attempt.is_strict and bool(traps_of(frame.scope, node)))


def _settled(frame: Frame, check: Check) -> Term:
    step = check.step
    if check.how == "passed":
        return _passed(frame, step, 0)
    return _matched(frame, step) if check.how == "matched" else branch(frame, step, check.how == "true")


def branch(frame: Frame, step: Step, holds: bool) -> Term:
    """That the test of an `if` or `while` came out one way."""
    assert isinstance(step.node, ast.If | ast.While)
    frame.note(f"On this way, {{}} is {'true' if holds else 'false'}.", step.node, step.node.test)
    test = expressions.formula(frame, Spot.inside(step), step.node.test)
    return test if holds else negated(test)


def _passed(frame: Frame, step: Step, depth: int) -> Term:
    """What follows from a statement having run to its end."""
    node = step.node
    if test := required_by(node):
        frame.note("{} is checked here.", node, test)
        return expressions.formula(frame, Spot.inside(step), test)
    if call := checker_called_by(node):
        return elsewhere.established(frame, step, call)
    if not isinstance(node, ast.If) or depth > _DEEPEST:
        return TRUE
    checks = checks_of(frame.scope)
    ways = []
    for block in (node.body, node.orelse):
        inner = (frame.scope.step_at(start_of(each)) for each in block if each in checks.passing)
        ways.append(FALSE if stops(block) else all_of(*(_passed(frame, each, depth + 1) for each in inner)))
    frame.note("{} is tested here.", node, node.test)
    condition = expressions.formula(frame, Spot.inside(step), node.test)
    return any_of(all_of(condition, ways[0]), all_of(negated(condition), ways[1]))


def _matched(frame: Frame, step: Step) -> Term:
    """That a case matched, and that those before it did not."""
    match, case = step.ancestors[-1], step.node
    assert isinstance(match, ast.Match) and isinstance(case, ast.match_case)
    spot = Spot.before(frame.scope.step_at(start_of(match)))
    frame.note("{} gets to this case.", case, match.subject)
    subject = expressions.term(frame, spot, match.subject)
    earlier = [each for each in match.cases[: match.cases.index(case)] if not each.guard]
    return all_of(
        _fits(frame, spot, subject, case.pattern),
        *(negated(_fits(frame, spot, subject, each.pattern)) for each in earlier),
    )


def _fits(frame: Frame, spot: Spot, subject: Term, pattern: ast.pattern) -> Term:
    match pattern:
        case ast.MatchValue(value):
            return equal(subject, expressions.term(frame, spot, value))
        case ast.MatchSingleton(single):
            return identical(subject, constant(single))
        case ast.MatchOr(patterns):
            return any_of(*(_fits(frame, spot, subject, each) for each in patterns))
        case ast.MatchClass(cls, [], _, []):
            return instance(subject, expressions.term(frame, spot, cls))
    return "true", unknown()

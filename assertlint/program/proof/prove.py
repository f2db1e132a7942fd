"""Proves an assert by supposing that it fails, and going back through its function until each way there is ruled out.

A strict proof speaks only of the function's own plain variables. A lenient one shows what is likely: it leaves NaN
aside, takes what is compared with a number for a number, and expects a field or a global to stay as it is for as long
as no other code runs.
"""

import ast
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from assertlint.findings import Place
from assertlint.program.model import Scope, Site, limits, query
from assertlint.program.proof.checks import Branch, branches_of, required_by
from assertlint.program.proof.conflicts import conflict
from assertlint.program.proof.effects import LEAVING, may_change_objects, names_in, set_from_afar
from assertlint.program.proof.facts import Fact, before_change
from assertlint.program.proof.reading import Reader, path_of
from assertlint.program.proof.ways import (
    Reason,
    Way,
    Ways,
    changed,
    distinct,
    variables_in,
    with_facts,
    with_value,
    without_variables,
)
from assertlint.program.resolve import qualified
from assertlint.summary.steps import END, Point, block_around, start_of
from assertlint.summary.syntax import dotted, walk

_LONGEST_QUOTE = 60


class Proof(NamedTuple):
    steps: tuple[tuple[str, Place], ...]


class _TooLongError(Exception):
    pass


def prove(site: Site[ast.Assert], *, is_strict: bool) -> Proof | None:
    """None is for unknown."""
    attempt = _Attempt(site.scope, is_strict)
    try:
        if attempt.ways_to_fail(site):
            return None
    except _TooLongError:
        return None
    if attempt.reader.variables and not attempt.reader.variables.isdisjoint(set_from_afar(site.scope)):
        return None
    steps = {(_sentence(each), site.module.place(each.node)) for each in attempt.reasons if each.node is not site.node}
    return Proof(tuple(sorted(steps, key=lambda step: step[::-1])))


def _sentence(reason: Reason) -> str:
    quoted = ast.unparse(reason.quoted) if len(walk(reason.quoted)) < limits.NODES else "..."
    return reason.wording.format(f"`{quoted}`" if len(quoted) <= _LONGEST_QUOTE else f"`{quoted[:_LONGEST_QUOTE]}...`")


def _may_be_ruled_out(way: Way, site: Site[ast.Assert]) -> bool:
    """Most asserts are the first to say anything about their values, and are not worth going back for."""
    if isinstance(site.node.test, ast.Constant):
        return True
    mentions = _first_mentions(site.scope)
    asked = (fact for fact, why in way.items() if why and why[0].node is site.node)
    return any(mentions.get(side.name, END) < site.step.point for fact in asked for side in fact.unknowns)


@query
def _first_mentions(scope: Scope) -> dict[str, Point]:
    """Where each name is first set or tested."""
    found = {name: bindings[0].step.point for name, bindings in scope.body.bindings.items()}
    for step in scope.body.steps:
        test = required_by(step.node) or getattr(step.node, "test", None) or getattr(step.node, "subject", None)
        for name in map(path_of, walk(test) if test else ()):
            found[name] = min(found.get(name, END), step.point)
    return found


class _Attempt:
    """Each method takes the ways as they are after some code, and gives them as they are before it."""

    def __init__(self, scope: Scope, is_strict: bool) -> None:
        self.scope = scope
        self.is_strict = is_strict
        self.reader = Reader(scope, is_strict)
        self.reasons: set[Reason] = set()
        self._steps_left = limits.PROOF_STEPS

    def ways_to_fail(self, site: Site[ast.Assert]) -> Ways:
        ways = self._check([{}], site.node.test, False, site.node)
        for back in self._steps_back(site):
            if not ways or not all(_may_be_ruled_out(way, site) for way in ways):
                break
            ways = back(ways)
        return ways

    def _steps_back(self, site: Site[ast.Assert]) -> Iterator[Callable[[Ways], Ways]]:
        for inner, outer in pairwise([site.node, *reversed(site.step.ancestors)]):
            block = block_around(outer, start_of(inner)) if isinstance(inner, ast.stmt) else []
            for index in reversed(range(bisect_left(block, start_of(inner), key=start_of))):
                yield partial(self._statement, statement=block[index], depth=0)
            if outer is not site.step.ancestors[0]:
                yield partial(self._entry, inner=inner, outer=outer, block=block)

    def _entry(self, ways: Ways, inner: ast.AST, outer: ast.AST, block: list[ast.stmt]) -> Ways:
        """From the start of one of a statement's blocks to the start of the statement."""
        if branches := branches_of(outer):
            taken = inner.body if isinstance(inner, ast.match_case) else block
            number = next(number for number, (_, body) in enumerate(branches) if body is taken)
            ways = self._check(ways, branches[number][0], True, outer)
            for test, _ in reversed(branches[:number]):
                ways = self._check(ways, test, False, outer)
            return ways
        match outer:
            case ast.Try() if block is outer.body:
                return ways
            case ast.Try() if block is outer.orelse:
                return self._block(ways, outer.body, 0)
            case ast.With(items) | ast.AsyncWith(items):
                for item in reversed(items):
                    ways = self._anything(ways, item)
                return ways
            case ast.While(test) if block is outer.body:
                ways = self._check(ways, test, True, outer)
            case ast.ExceptHandler() | ast.match_case():
                return ways  # the statement around it comes next
        return self._anything(ways, outer)

    def _block(self, ways: Ways, block: list[ast.stmt], depth: int) -> Ways:
        for statement in reversed(block):
            if not ways:
                break
            ways = self._statement(ways, statement, depth + 1)
        return ways

    def _statement(self, ways: Ways, statement: ast.stmt, depth: int) -> Ways:
        self._spend(ways)
        test = required_by(statement)
        if isinstance(statement, LEAVING) or self._exits(statement):
            return []
        if isinstance(test, ast.Constant):
            return ways if test.value else []
        names, wanted = names_in(self.scope, statement), variables_in(ways)
        is_beside_the_point = all(ways) and wanted.isdisjoint(names.read) and wanted.isdisjoint(names.bound)
        if not is_beside_the_point and depth < limits.DEPTH:
            found = self._check(ways, test, True, statement) if test else self._inside(ways, statement, depth)
            if len(found := distinct(found)) <= limits.STATES:
                return found
        return self._anything(ways, statement)

    def _exits(self, statement: ast.stmt) -> bool:
        call = statement.value if isinstance(statement, ast.Expr) else None
        return isinstance(call, ast.Call) and dotted(call.func) == "sys.exit" == qualified(self.scope, call.func)

    def _inside(self, ways: Ways, statement: ast.stmt, depth: int) -> Ways:
        """Loops may run any number of times, and a `with` may swallow an error, so neither is looked into."""
        if branches := branches_of(statement):
            return self._branches(ways, branches, statement, depth)
        match statement:
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                return self._assignment(ways, target, value, statement, depth)
            case ast.Try(body, handlers, orelse, finalbody):
                ways = self._block(ways, finalbody, depth)
                handled = [way for handler in handlers for way in self._block(ways, handler.body, depth)]
                return self._block(ways, body + orelse, depth) + self._anything(handled, statement)
        return self._anything(ways, statement)

    def _branches(self, ways: Ways, branches: list[Branch], statement: ast.stmt, depth: int) -> Ways:
        found: Ways = []
        for test, body in reversed(branches):
            taken = self._block(ways, body, depth)
            found = self._check(taken, test, True, statement) + self._check(found, test, False, statement)
        return found

    def _assignment(self, ways: Ways, target: ast.expr, value: ast.expr, at: ast.AST, depth: int) -> Ways:
        named = self.reader.value(target)
        if named is None:
            return self._anything(self._anything(ways, target), value)
        given = partial(self._assignment, target=target, at=at, depth=depth + 1)
        match value:
            case ast.IfExp(test, body, orelse) if depth < limits.DEPTH:
                either = self._check(given(ways, value=body), test, True, at)
                return either + self._check(given(ways, value=orelse), test, False, at)
            case ast.BoolOp(ast.Or(), [first, second]) if depth < limits.DEPTH:
                either = given(with_facts(ways, [Fact("true", named)]), value=first)
                return either + self._check(given(ways, value=second), first, False, at)
        known = self.reader.value(value)
        new, facts = (known, []) if known else self.reader.result(value)
        reason = Reason("{} is set here.", at, target)
        ways = self._possible(with_facts(with_value(ways, named.name, new, reason), facts, reason))
        return self._anything(ways if isinstance(target, ast.Name) else self._changing(ways, target), value)

    def _check(self, ways: Ways, test: ast.expr, outcome: bool, at: ast.AST) -> Ways:
        if not ways:
            return ways
        reason = Reason("{} is checked here." if required_by(at) else "{} is tested here.", at, test)
        return self._possible(self._test(ways, test, outcome, reason, 0))

    def _test(self, ways: Ways, test: ast.expr, outcome: bool, reason: Reason, depth: int) -> Ways:
        self._spend(ways)
        if depth > limits.DEPTH:
            return self._anything(ways, test)
        part = partial(self._test, reason=reason, depth=depth + 1)
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                return part(ways, operand, not outcome)
            case ast.BoolOp(op, operands):
                ends_early = isinstance(op, ast.Or) == outcome
                found = [] if ends_early else ways
                for operand in reversed(operands):
                    if not ends_early:
                        found = part(found, operand, outcome)
                    else:  # this operand decided it, or it ran and a later one did
                        found = part(ways, operand, outcome) + self._anything(found, operand)
                return found
            case ast.Compare(ast.NamedExpr(target, value), operators, others):
                ways = part(ways, ast.Compare(target, operators, others), outcome)
                return self._assignment(ways, target, value, reason.node, limits.DEPTH)
            case ast.NamedExpr(target, value):
                return self._assignment(part(ways, target, outcome), target, value, reason.node, limits.DEPTH)
        if may_change_objects(self.scope, test, self.is_strict):
            return self._anything(ways, test)
        if parts := self.reader.in_parts(test):
            return part(ways, parts, outcome)
        fact = self.reader.fact(test)
        return with_facts(ways, [fact if outcome else fact.opposite], reason) if fact else ways

    def _anything(self, ways: Ways, code: ast.AST) -> Ways:
        """For code that is not looked into, and of which any part may have run, any number of times."""
        if not any(ways):
            return ways
        self._spend(ways)
        ways = without_variables(ways, names_in(self.scope, code).bound)
        return self._changing(ways, code) if may_change_objects(self.scope, code, self.is_strict) else ways

    def _changing(self, ways: Ways, code: ast.AST) -> Ways:
        return changed(ways, partial(before_change, code=code, is_strict=self.is_strict))

    def _possible(self, ways: Ways) -> Ways:
        self._spend(ways)
        left = []
        for way in ways:
            if sum(fact.test in ("<", "<=") for fact in way) > limits.BOUNDS:
                raise _TooLongError
            if facts := conflict(list(way), is_strict=self.is_strict):
                self.reasons.update(reason for fact in facts for reason in way[fact])
            else:
                left.append({fact: why for fact, why in way.items() if fact.unknowns})
        return left

    def _spend(self, ways: Ways) -> None:
        self._steps_left -= len(ways) + sum(map(len, ways))
        if self._steps_left < 0:
            raise _TooLongError

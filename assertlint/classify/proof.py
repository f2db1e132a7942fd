"""Finds that an assert repeats an earlier check in its function, or ends an `if`/`elif` that has covered every case.

That is a proof if nothing but plain tests runs in between. Otherwise it is only nearly one.
"""

import ast
from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from assertlint.classify.checks import fails, required_by, surely_leaves
from assertlint.classify.weights import Cue
from assertlint.index.index import cached
from assertlint.index.names import qualified
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import LOOPS, dotted, end_of, start_of, walk

_MOST_STATEMENTS = 40  # that are looked at before an assert
_OPPOSITES = {ast.NotEq: ast.Eq, ast.IsNot: ast.Is, ast.NotIn: ast.In, ast.LtE: ast.Gt, ast.GtE: ast.Lt}
_DISPLAYS = (ast.Tuple, ast.List, ast.Set)

_Claim = tuple[str, type | None, str | tuple[str, ...], bool]  # left side, operator, right side or choices, outcome


class _Fact(NamedTuple):
    test: ast.expr
    is_fresh: bool  # whether nothing but plain tests has run since


def earlier_check(site: Site[ast.Assert]) -> Iterator[Cue]:
    known = _known_at(site)
    wanted = _claims(site.scope, site.node.test, True)
    needed = [known[claim] for claim in wanted] if known.keys() >= set(wanted) else _last_choice(site, known)
    if not needed or any(_is_rebound(fact.test, site) for fact in needed):
        return
    tests = [site.node.test, *dict.fromkeys(fact.test for fact in needed)]
    used = {type(operator) for test in tests for node in walk(test) for operator in getattr(node, "ops", ())}
    admits_nan = used >= {ast.LtE, ast.Gt} or used >= {ast.GtE, ast.Lt}
    is_proved = all(fact.is_fresh for fact in needed) and _is_plain(site.scope, tests[0]) and not admits_nan
    route = tuple(("It rests on this test.", site.module.place(test)) for test in tests[1:])
    yield Cue("proved" if is_proved else "nearly-proved", route=route)


def _last_choice(site: Site[ast.Assert], known: dict[_Claim, _Fact]) -> list[_Fact]:
    """The facts by which a failure would leave a value none of the choices that it is known to be among."""
    for (left, _, choices, truth), fact in known.items():
        if isinstance(choices, tuple) and truth:
            ruled_out = [(left, ast.Eq, choice, False) for choice in choices]
            if all(claim in known or claim in _claims(site.scope, site.node.test, False) for claim in ruled_out):
                return [fact, *(known[claim] for claim in ruled_out if claim in known)]
    return []


def _known_at(site: Site[ast.Assert]) -> dict[_Claim, _Fact]:
    known: dict[_Claim, _Fact] = {}
    is_fresh = True
    for outcomes, runs_nothing_else in islice(_way_back(site), _MOST_STATEMENTS):
        is_fresh = is_fresh and runs_nothing_else and all(_is_plain(site.scope, test) for test, _ in outcomes)
        for test, truth in outcomes:
            for claim in _claims(site.scope, test, truth):
                known.setdefault(claim, _Fact(test, is_fresh))
    return known


def _way_back(site: Site[ast.AST]) -> Iterator[tuple[list[tuple[ast.expr, bool]], bool]]:
    """For each statement on the way here: how its tests came out, and whether they are all of it that ran."""
    for own in site.outwards():
        for position in reversed(range(own.position) if isinstance(own.node, ast.stmt) else ()):
            yield _passed(own.scope, own.block[position])
        if own.parent and isinstance(branch := own.parent.node, ast.If):
            yield [(branch.test, own.block is branch.body)], True
        else:
            yield [], False


@cached
def _passed(scope: Scope, node: ast.stmt) -> tuple[list[tuple[ast.expr, bool]], bool]:
    outcomes, is_sure = [], True
    while isinstance(node, ast.If) and (surely_leaves(node.body[-1]) or fails(node.body[-1])):
        outcomes.append((node.test, False))
        is_sure = is_sure and surely_leaves(node.body[-1]) and len(node.orelse) < 2
        if not node.orelse:
            return outcomes, is_sure
        node = node.orelse[0]
    required = required_by(node)
    return ([*outcomes, (required, True)], is_sure) if required else (outcomes, False)


@cached
def _claims(scope: Scope, test: ast.expr, truth: bool) -> list[_Claim]:
    """What an outcome of a test amounts to, in a form that is the same for `not a == b` and `a != b`."""
    claims: list[_Claim] = []
    text, pending = scope.module.segment, [(test, truth)]
    for node, outcome in pending:
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                pending.append((operand, not outcome))
            case ast.BoolOp(joint, values) if isinstance(joint, ast.And) == outcome:
                pending += [(value, outcome) for value in values]
            case ast.Compare(left, [written], [right]):
                operator = _OPPOSITES.get(type(written), type(written))
                choices = right.elts if operator is ast.In and isinstance(right, _DISPLAYS) else []
                other = tuple(map(text, choices)) or text(right)
                claims.append((text(left), operator, other, outcome == (operator is type(written))))
            case _:
                claims.append((text(node), None, "", outcome))
    return claims


def _is_rebound(test: ast.expr, site: Site[ast.Assert]) -> bool:
    """Whether a name in an earlier test is bound again on the way. A loop brings later statements round."""
    loops = [own.node for own in site.outwards() if isinstance(own.node, LOOPS) and start_of(own.node) > end_of(test)]
    last = end_of(loops[-1] if loops else site.node)
    for name in map(dotted, walk(test)):
        bindings = site.scope.bindings.get(name, [])
        later = bisect_left(bindings, end_of(test), key=lambda binding: start_of(binding.site.node))
        if later < len(bindings) and start_of(bindings[later].site.node) < last:
            return True
    return False


@cached
def _is_plain(scope: Scope, test: ast.expr) -> bool:
    """Whether it is made of variables, literals, comparisons, `len` and `isinstance`, and so changes nothing."""
    for node in walk(test):
        match node:
            case ast.Call(function):
                is_plain = qualified(scope, function) in ("len", "isinstance")
            case ast.Compare(_, [ast.In() | ast.NotIn()], [container]):  # a search uses an iterator up
                is_plain = isinstance(container, _DISPLAYS) and all(isinstance(n, ast.Constant) for n in container.elts)
            case ast.Compare(ops=operators):
                is_plain = len(operators) == 1
            case _:
                is_plain = isinstance(node, (ast.Name, ast.Constant, ast.BoolOp, ast.UnaryOp, *_DISPLAYS))
        if not is_plain:
            return False
    return True

"""Finds that an assert repeats an earlier check in its function, or ends an `if`/`elif` that has covered every case.

The tests that are passed on the way to the assert are facts. If they contradict its failure, it is proved, provided
that nothing in between can change what they say. Otherwise it is only nearly proved.
"""

import ast
import builtins
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from assertlint.classify.case import Case
from assertlint.classify.checks import fails, required_by, surely_leaves
from assertlint.classify.weights import Cue
from assertlint.index.index import cached
from assertlint.index.names import home_of, qualified
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import LOOPS, always_fails, dotted, end_of, start_of, walk

_MOST_STATEMENTS = 40  # that are looked at before an assert
_OPPOSITES: dict[type, type] = {ast.NotEq: ast.Eq, ast.IsNot: ast.Is, ast.NotIn: ast.In}
_OPPOSITES_BUT_FOR_NAN: dict[type, type] = {ast.LtE: ast.Gt, ast.GtE: ast.Lt}
_DISPLAYS = (ast.Tuple, ast.List, ast.Set)


class _Atom(NamedTuple):
    text: tuple[object, ...]
    truth: bool


class _Compound(NamedTuple):
    needs_all: bool  # or else one
    parts: tuple["_Atom | _Compound", ...]


class _Fact(NamedTuple):
    site: Site[ast.AST]
    test: ast.expr
    truth: bool
    is_certain: bool = True  # False if it rests on a call that only seems to fail


def earlier_check(case: Case) -> Iterator[Cue]:
    site = case.site
    names = {name for test in case.tested for name in _variables(site, test)}
    passed = [(fact, _variables(fact.site, fact.test)) for fact in _facts(site)]
    names = names.union(*(variables for _, variables in passed if not names.isdisjoint(variables)))
    related = [fact for fact, variables in passed if not names.isdisjoint(variables)]
    if not _implies(related, site, False):
        return
    facts = [fact for fact in related if not _is_rebound(fact, site)]
    certain = [fact for fact in facts if fact.is_certain and _still_holds(fact, site)]
    is_proved = _implies(certain, site, True)
    if is_proved or _implies(facts, site, False):
        needed = certain if is_proved else facts
        for fact in needed[::-1]:
            if _implies(others := [other for other in needed if other is not fact], site, is_proved):
                needed = others
        route = tuple(("It rests on this test.", site.module.place(fact.test)) for fact in reversed(needed))
        yield Cue("proved" if is_proved else "nearly-proved", route=route)


def _facts(site: Site[ast.AST]) -> Iterator[_Fact]:
    """Nearest first."""
    for earlier, inner in islice(_before(site), _MOST_STATEMENTS):
        if not inner:
            yield from _facts_after(earlier)
        elif isinstance(earlier.node, ast.If):
            yield _Fact(earlier, earlier.node.test, inner.block is earlier.node.body)


def _before(site: Site[ast.AST]) -> Iterator[tuple[Site[ast.AST], Site[ast.AST] | None]]:
    """Each statement that every way here starts. One that is still running comes with its statement that leads here."""
    for own in site.outwards():
        for position in reversed(range(own.position) if isinstance(own.node, ast.stmt) else ()):
            yield _sites_by_node(site.scope)[own.block[position]], None
        if own.parent:
            yield own.parent, own


@cached
def _sites_by_node(scope: Scope) -> dict[ast.AST, Site[ast.AST]]:
    return {site.node: site for site in scope.sites}


@cached
def _facts_after(site: Site[ast.AST]) -> list[_Fact]:
    found: list[_Fact] = []
    node = site.node
    while isinstance(node, ast.If):
        if not (surely_leaves(last := node.body[-1]) or fails(last)):
            ends_in_else = node.orelse and surely_leaves(node.orelse[-1])
            return [*found, _Fact(site, node.test, True)] if ends_in_else else found
        found.append(_Fact(site, node.test, False, surely_leaves(last)))
        if not node.orelse:
            return found
        node = node.orelse[0]
        if not found[-1].is_certain:  # if the call returns after all, the later tests were never made
            return found
    required = required_by(node)
    return [*found, _Fact(site, required, True)] if required else found


@cached
def _variables(site: Site[ast.AST], test: ast.expr) -> frozenset[str]:
    return frozenset(map(dotted, walk(test))) - {"", "self", "len", "isinstance"}


def _implies(facts: Sequence[_Fact], site: Site[ast.Assert], is_exact: bool) -> bool:
    if not facts:
        return False
    formulas = [_formula(fact.site, fact.test, fact.truth, is_exact) for fact in facts]
    if not always_fails(site.node.test):
        formulas.append(_formula(site, site.node.test, False, is_exact))
    known: dict[tuple[object, ...], bool] = {}
    while True:
        count = len(known)
        if not all(_assume(formula, known) for formula in formulas):
            return True
        if len(known) == count:
            return False


def _assume(formula: _Atom | _Compound, known: dict[tuple[object, ...], bool]) -> bool:
    """Adds what must then be true. Returns whether that is possible."""
    if isinstance(formula, _Atom):
        return known.setdefault(formula.text, formula.truth) == formula.truth
    if formula.needs_all:
        return all(_assume(part, known) for part in formula.parts)
    possible = [part for part in formula.parts if not _is_false(part, known)]
    return _assume(possible[0], known) if len(possible) == 1 else bool(possible)


def _is_false(formula: _Atom | _Compound, known: dict[tuple[object, ...], bool]) -> bool:
    if isinstance(formula, _Atom):
        return known.get(formula.text) is (not formula.truth)
    return (any if formula.needs_all else all)(_is_false(part, known) for part in formula.parts)


@cached
def _formula(site: Site[ast.AST], test: ast.expr, truth: bool, is_exact: bool) -> _Atom | _Compound:
    """It recurses only for parentheses, which Python limits."""
    while isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        test, truth = test.operand, not truth
    if isinstance(test, ast.BoolOp):
        parts = tuple(_formula(site, value, truth, is_exact) for value in test.values)
        return _Compound(isinstance(test.op, ast.And) == truth, parts)
    text = site.module.segment
    if not isinstance(test, ast.Compare) or len(test.ops) > 1:
        return _Atom((text(test),), truth)
    operator, right = type(test.ops[0]), test.comparators[0]
    if opposite := _OPPOSITES.get(operator) or (not is_exact and _OPPOSITES_BUT_FOR_NAN.get(operator)):
        operator, truth = opposite, not truth
    items = right.elts if operator is ast.In and isinstance(right, _DISPLAYS) else []
    # `in` also finds the very same object, such as a NaN, which is not equal to itself.
    if items and (not is_exact or all(isinstance(item, ast.Constant) for item in items)):
        return _Compound(not truth, tuple(_Atom((text(test.left), ast.Eq, text(item)), truth) for item in items))
    return _Atom((text(test.left), operator, text(right)), truth)


def _last_point(fact: _Fact, site: Site[ast.AST]) -> tuple[int, int]:
    """Up to where code may run between a fact and the assert: a loop brings later statements round."""
    loops = [own.node for own in site.outwards() if isinstance(own.node, LOOPS) and own.number > fact.site.number]
    return end_of(loops[-1]) if loops else end_of(site.node)


def _is_rebound(fact: _Fact, site: Site[ast.AST]) -> bool:
    last = _last_point(fact, site)
    for name in _variables(fact.site, fact.test):
        bindings = site.scope.bindings.get(name, [])
        later = bisect_left(bindings, fact.site.number, key=lambda binding: binding.site.number)
        if later < len(bindings) and start_of(bindings[later].site.node) < last:
            return True
    return False


def _still_holds(fact: _Fact, site: Site[ast.Assert]) -> bool:
    """For a fact whose variables are not bound again. They must be the function's own, and their objects unchanged."""
    scope = site.scope
    if not _has_plain_variables(scope):
        return False
    if not _only_reads(fact.test, scope) or not _only_reads(site.node.test, scope):
        return False
    if _is_unchangeable(fact.test):
        return True
    for earlier, inner in _before(site):
        # Anything but a test may change the object, through another name for it.
        tests = [earlier.node.test] if inner and isinstance(earlier.node, ast.If) else _tests_passed(earlier.node)
        if not tests or not all(_only_reads(test, scope) for test in tests):
            return False
        if earlier is fact.site:
            break
    return True


@cached
def _has_plain_variables(scope: Scope) -> bool:
    """Whether only its own statements can bind them."""
    return scope.kind == "function" and "nonlocal" not in scope.text and ":=" not in scope.text


def _tests_passed(node: ast.AST) -> list[ast.expr]:
    """Nothing, unless they are all that runs on the way past a statement."""
    tests = []
    while isinstance(node, ast.If) and surely_leaves(node.body[-1]) and len(node.orelse) < 2:
        tests.append(node.test)
        if not node.orelse:
            return tests
        node = node.orelse[0]
    required = required_by(node)
    return [*tests, required] if required else []


def _only_reads(test: ast.expr, scope: Scope) -> bool:
    """Whether it is made of the function's variables, literals, comparisons, `len` and `isinstance`."""
    for node in walk(test):
        match node:
            case ast.Name(name):
                is_plain = home_of(scope, name) is scope or (not home_of(scope, name) and hasattr(builtins, name))
            case ast.Call(function):
                is_plain = qualified(scope, function) in ("len", "isinstance")
            case ast.Compare(_, [ast.In() | ast.NotIn()], [container]):  # a search uses an iterator up
                is_plain = isinstance(container, _DISPLAYS)
            case ast.Compare(ops=operators):
                is_plain = not any(isinstance(operator, ast.In | ast.NotIn) for operator in operators)
            case _:
                is_plain = isinstance(node, (ast.Constant, ast.BoolOp, ast.UnaryOp, *_DISPLAYS))
        if not is_plain:
            return False
    return True


def _is_unchangeable(test: ast.expr) -> bool:
    """Whether it asks only which object a variable holds, or which text."""
    pending = [test]
    for node in pending:
        match node:
            case ast.BoolOp(values=values):
                pending += values
            case ast.UnaryOp(ast.Not(), operand):
                pending.append(operand)
            case ast.Compare(ast.Name(), [ast.Is() | ast.IsNot()], [ast.Name() | ast.Constant()]):
                pass
            case ast.Compare(ast.Name(), [_], [other]):
                items = other.elts if isinstance(other, _DISPLAYS) else [other]
                if not all(isinstance(item, ast.Constant) and isinstance(item.value, str) for item in items):
                    return False
            case _:
                return False
    return True

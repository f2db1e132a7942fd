"""What kind of thing a function has checked about a value. That is a hint, and proves nothing."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from assertlint.program.model.queries import query
from assertlint.program.model.scope import Scope
from assertlint.program.model.site import Site
from assertlint.program.proof.checks import is_check, required_by
from assertlint.program.proof.reading import path_of
from assertlint.summary.steps import Point, Step, end_of, leaves, start_of
from assertlint.summary.syntax import dotted

Aspect = Literal["least", "most", "value", "class"]


class Check(NamedTuple):
    aspect: Aspect
    bounds: frozenset[str]  # what the value is compared with
    step: Step
    start: Point  # of the code that runs only if it has passed
    end: Point


def checks_before(scope: Scope, path: str, point: Point) -> list[Check]:
    """Those that the value of a name such as `self.size` has passed on its way to a point."""
    checks = [each for each in _checks_in(scope).get(path, ()) if each.start <= point < each.end]
    bindings = scope.reaching(path.partition(".")[0], point).bindings if checks else ()
    since = max((each.point for each in bindings if each.point < point < each.reach), default=(0, 0))
    return [each for each in checks if since <= each.step.point]


def asked_at(site: Site[ast.Assert], path: str) -> tuple[set[Aspect], frozenset[str]]:
    """What an assert asks about a value, and the bounds that it and the dispatch that it ends name."""
    checks = _checks_in(site.scope).get(path, ())
    own = [each for each in checks if each.step is site.step]
    passed = [each for each in checks if each.step.precedes(site.step.point) and each.end <= site.step.point]
    asking = passed if isinstance(site.node.test, ast.Constant) else own
    return {each.aspect for each in asking}, frozenset(bound for each in own + passed for bound in each.bounds)


@query
def _checks_in(scope: Scope) -> dict[str, list[Check]]:
    found = defaultdict(list)
    for step in scope.body.steps if scope.parent else ():
        for test, holds, start, end in _outcomes(step):
            for value, aspect, bound in _comparisons(test, holds=holds):
                if path := path_of(_without_len(value)):
                    bounds = frozenset(_spelling(scope, each) for each in getattr(bound, "elts", [bound]))
                    found[path].append(Check(aspect, bounds, step, start, end))
    return found


def _outcomes(step: Step) -> Iterator[tuple[ast.expr, bool, Point, Point]]:
    """A statement's test, with each outcome that is known somewhere, and from where to where."""
    node = step.node
    if test := required_by(node):
        yield test, True, end_of(node), step.reach
    elif isinstance(node, ast.If):
        if not is_check(node):  # so that a check counts alike in every form
            yield node.test, True, start_of(node.body[0]), end_of(node.body[-1])
        if leaves(node.body):
            yield node.test, False, end_of(node.body[-1]), step.reach


def _without_len(node: ast.expr) -> ast.expr:
    return node.args[0] if isinstance(node, ast.Call) and dotted(node.func) == "len" and node.args else node


def _spelling(scope: Scope, node: ast.expr) -> str:
    return repr(node.value) if isinstance(node, ast.Constant) else scope.module.segment(node)


def _comparisons(test: ast.expr, *, holds: bool) -> Iterator[tuple[ast.expr, Aspect, ast.expr]]:
    """Each value that an outcome of a test pins down, in which respect, and by which bound."""
    pending = [(test, holds)]
    for node, is_true in pending:
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                pending.append((operand, not is_true))
            case ast.BoolOp(_, operands):
                pending += [(operand, is_true) for operand in operands]
            case ast.Call(ast.Name("isinstance"), [subject, classes]) if is_true:
                yield subject, "class", classes
            case ast.Compare(first, operators, others):
                for operator, (left, right) in zip(operators, pairwise([first, *others]), strict=True):
                    if isinstance(operator, ast.Lt | ast.LtE | ast.Gt | ast.GtE):
                        is_rising = isinstance(operator, ast.Lt | ast.LtE) == is_true
                        low, high = (left, right) if is_rising else (right, left)
                        yield from ((low, "most", high), (high, "least", low))
                    elif isinstance(operator, (ast.Eq, ast.In) if is_true else (ast.NotEq, ast.NotIn)):
                        yield left, "value", right

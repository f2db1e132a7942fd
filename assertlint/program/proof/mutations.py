"""Where a function may change an object, and not only what a name stands for."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from assertlint.program.calls.callees import callees
from assertlint.program.model.queries import query
from assertlint.program.model.scope import Scope
from assertlint.program.proof.checks import checker_called_by, required_by
from assertlint.program.proof.writes import Writes
from assertlint.summary.steps import Point, Step, end_of, own_nodes
from assertlint.summary.syntax import dotted, walk, words

READING_FUNCTIONS = words("""
    len isinstance issubclass callable hasattr type id int float str bytes bool repr ord chr abs min max sum round
    list tuple set frozenset dict sorted reversed enumerate zip range all any print format getattr super
""")
READING_METHODS = words("""
    startswith endswith isdigit isalpha isalnum isidentifier lower upper strip lstrip rstrip split join format
    keys values items copy count index issubset issuperset isdisjoint dim size
""")


class Mutation(NamedTuple):
    point: Point
    step: Step


def prefixes(name: str) -> list[str]:
    """`a` and `a.b` for `a.b.c`."""
    return [name[:index] for index, letter in enumerate(name) if letter == "."]


class Mutations:
    """`harmless` are the calls that are known to change nothing."""

    def __init__(self, scope: Scope, harmless: frozenset[ast.AST]) -> None:
        self.direct: defaultdict[str, list[Mutation]] = defaultdict(list)
        self.inner: defaultdict[str, list[Mutation]] = defaultdict(list)  # to something that the object holds
        self.stores: defaultdict[str, list[Mutation]] = defaultdict(list)  # by attribute, on any object
        self.calls: list[Mutation] = []  # which may change what is global
        self.pauses: list[Mutation] = []  # at which any other code may run
        self._aliases: defaultdict[str, set[str]] = defaultdict(set)
        self._receiver = scope.receiver or ""
        for step in scope.body.steps:
            # A message is left out, so that a check counts alike in all its forms.
            test = required_by(step.node)
            for node in walk(test) if test else () if isinstance(step.node, ast.Raise) else own_nodes(step.node):
                if node not in harmless:
                    self._note(node, step)
            self._note_statement(step)
        for every in (*self.direct.values(), *self.inner.values(), *self.stores.values(), self.calls, self.pauses):
            every.sort(key=lambda mutation: mutation.point)

    def _note(self, node: ast.AST, step: Step) -> None:
        if isinstance(node, ast.Call):
            here, called = Mutation(end_of(node), step), node.func
            method = called.attr if isinstance(called, ast.Attribute) else ""
            if method in READING_METHODS or dotted(called) in READING_FUNCTIONS:
                return
            self.calls.append(here)
            self._change(called.value if isinstance(called, ast.Attribute) else called, here)
            for argument in (*node.args, *(keyword.value for keyword in node.keywords)):
                self._change(argument, here, as_a_whole=True)
        elif isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
            here = Mutation(end_of(node if hasattr(step.node, "body") else step.node), step)
            if isinstance(node, ast.Subscript):
                self._change(node.value, here)
            else:
                self.stores[node.attr].append(here)
                for outer in prefixes(dotted(node)):
                    self.inner[outer].append(here)
        elif isinstance(node, ast.Await | ast.Yield | ast.YieldFrom):
            self.pauses.append(Mutation(end_of(node), step))
            self._change(node.value, self.pauses[-1], as_a_whole=True)
        elif isinstance(node, ast.NamedExpr):
            self._join(node.target, node.value, step)

    def _note_statement(self, step: Step) -> None:
        match node := step.node:
            case ast.Assign(targets=targets, value=value):
                for target in targets:
                    self._join(target, value, step)
                    self._join(target, targets[0], step)
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                self._join(target, value, step)
            case ast.AugAssign(target=target):
                self.direct[f"{dotted(target)}="].append(Mutation(end_of(node), step))
            case ast.With(items=items) | ast.AsyncWith(items=items):
                for each in items:
                    self._change(each.context_expr, Mutation(end_of(each.context_expr), step))
                    self._change(each.context_expr, Mutation(end_of(node), step))

    def _join(self, target: ast.expr, value: ast.expr, step: Step) -> None:
        names = [dotted(each) for each in getattr(target, "elts", [target])]
        is_packed = isinstance(value, ast.Tuple | ast.List | ast.Set | ast.Dict) and len(names) == 1
        if value is not target and (is_packed or not all(names)):
            self._change(value, Mutation(end_of(step.node), step), as_a_whole=True)
        for one in filter(None, names):
            for other in self._objects(value):
                if one != other:
                    self._aliases[one].add(other)
                    self._aliases[other].add(one)

    def _change(self, node: ast.expr | None, here: Mutation, *, as_a_whole: bool = False) -> None:
        """With `as_a_whole`, an item that is handed on does not count for its container."""
        for name in self._objects(node, as_a_whole):
            self.direct[name].append(here)
            for outer in prefixes(name):
                self.inner[outer].append(here)

    def _objects(self, first: ast.expr | None, as_a_whole: bool = False) -> Iterator[str]:
        """The names of what an expression may be, hold or be an item of."""
        pending: list[ast.expr | None] = [first]
        for node in pending:
            match node:
                case ast.Name() | ast.Attribute() if name := dotted(node):
                    yield name
                case ast.Subscript(value=inner) | ast.Attribute(value=inner) if not as_a_whole:
                    pending.append(inner)
                case ast.BoolOp(values=parts) | ast.Tuple(elts=parts) | ast.List(elts=parts) | ast.Dict(values=parts):
                    pending += parts
                case ast.IfExp(body=one, orelse=other):
                    pending += one, other
                case ast.NamedExpr(target=inner) | ast.Lambda(body=ast.Call(func=ast.Attribute(value=inner))):
                    pending.append(inner)
                case ast.Call(func=ast.Name(id="super")):
                    yield self._receiver

    def _same(self, name: str) -> list[str]:
        found = [name]
        for each in found:
            found += sorted(self._aliases.get(each, set()).difference(found)) if len(found) < 20 else ()
        return found

    def may_alter(self, name: str) -> bool:
        """Whether it changes, hands on or renames anything that is called so."""
        return any(name in each.rstrip("=").split(".") for each in (*self.direct, *self._aliases))

    def only_looks_at(self, name: str) -> bool:
        return not any(self.direct.get(each) or self.inner.get(each) for each in self._same(name))

    def to_attributes(self, name: str) -> Writes:
        """What may give the object's own attributes other values, besides a store that names them."""
        every = [
            each for outer in (*prefixes(name), name) for each in self._same(outer) if each == outer or "." not in each
        ]
        return [self.pauses, *(self.direct.get(each, ()) for each in every)]

    def to_contents(self, name: str) -> Writes:
        same = self._same(name)
        found: Writes = [self.direct.get(f"{each}=", ()) for each in same[1:]]
        for each in same:
            found += self.direct.get(each, ()), self.inner.get(each, ())
            found += [self.direct.get(other, ()) for outer in prefixes(each) for other in self._same(outer)]
        return [*found, self.pauses] if any("." in each for each in same) else found


@query
def _by_form(scope: Scope) -> Mutations:
    return Mutations(scope, frozenset())


def _only_looks(function: Scope) -> bool:
    return all(map(_by_form(function).only_looks_at, function.body.signature))


@query
def mutations_of(scope: Scope) -> Mutations:
    calls = (checker_called_by(step.node) for step in scope.body.steps)
    found = ((call, callees(scope, call).own) for call in calls if call)
    harmless = frozenset(call for call, own in found if own and all(_only_looks(each.function) for each in own))
    return Mutations(scope, harmless) if harmless else _by_form(scope)

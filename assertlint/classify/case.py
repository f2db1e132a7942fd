"""One assert under judgement, with the facts that several kinds of evidence share."""

import ast
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from assertlint.classify.narrowing import Narrowing, narrowing
from assertlint.findings import Place
from assertlint.program.access import Access, Level, access
from assertlint.program.classes import enclosing_method
from assertlint.program.flow import MEASURES, Effort, origins
from assertlint.program.scope import Scope
from assertlint.program.site import Site
from assertlint.program.trail import Origins, Tracing, Trail
from assertlint.summary.steps import block_around, start_of
from assertlint.summary.syntax import dotted, last_name, root_name, walk

FULL_EFFORT = Effort(steps=150, hops=4, searches=4)
LOCAL_EFFORT = Effort(steps=40, hops=0, searches=0)
_OPENNESS = {Level.PRIVATE: 0.0, Level.INTERNAL: 0.3, Level.PUBLIC: 0.8, Level.EXPORTED: 1.0}
_STORED = 0.7
_MOST_SUBJECTS = 6
_AS_YARDSTICK = 0.35  # for a user's value that a result is only compared with
_TYPE_TESTS = ("isinstance", "issubclass")


class Cue(NamedTuple):
    """Evidence before it is weighed."""

    name: str
    sentence: str
    place: Place
    amount: float = 1.0  # the share of the weight that applies
    support: tuple[tuple[str, Place], ...] = ()  # further sentences that weigh nothing


class Subject(NamedTuple):
    """A value that the condition looks at."""

    node: ast.expr
    origins: Origins
    trail: Trail | None


def strength(trail: Trail) -> float:
    if trail.kind == "outside":
        return 1.0
    return trail.route.closeness * _OPENNESS[trail.level] * (_STORED if is_stored(trail) else 1)


def is_stored(trail: Trail) -> bool:
    return trail.kind == "field" or bool(trail.route.times("stored"))


def share(trail: Trail) -> float:
    """How much of a weight it earns. The square keeps a faint trail from deciding a verdict."""
    return 1.0 if trail.kind == "outside" else trail.route.closeness**2


def strongest(trails: Iterable[Trail | None]) -> Trail | None:
    return max(filter(None, trails), key=strength, default=None)


class Case:
    def __init__(self, site: Site[ast.Assert], tracing: Tracing) -> None:
        self.site = site
        self.tracing = tracing
        self.node = site.node
        self.scope = site.scope
        self.module = site.module
        self.place = site.place
        self.point = start_of(site.node)

    @cached_property
    def narrowing(self) -> Narrowing:
        return Narrowing() if self.always_fails else narrowing(self.scope, self.tested[0])

    @cached_property
    def effort(self) -> Effort:
        """A far origin never decides a bare narrowing."""
        return LOCAL_EFFORT if self.narrowing.for_type_checker and not self.message else FULL_EFFORT

    @cached_property
    def access(self) -> Access:
        return access(self.scope, self.tracing.public_api)

    @cached_property
    def always_fails(self) -> bool:
        return isinstance(self.node.test, ast.Constant) and not self.node.test.value

    @cached_property
    def tested(self) -> list[ast.expr]:
        """The condition, or for `assert False` the tests of the branches that lead to it."""
        if not self.always_fails:
            return [_spelled_out(self.scope, self.node.test)]
        blocks = self.site.blocks
        if blocks and isinstance(blocks[-1], ast.If):
            return [blocks[-1].test]
        if len(blocks) > 1 and isinstance(blocks[-2], ast.Match):
            return [blocks[-2].subject]
        if blocks and isinstance(blocks[-1], ast.ExceptHandler) and isinstance(blocks[-2], ast.Try):
            return [node for node in ast.iter_child_nodes(blocks[-2].body[0]) if isinstance(node, ast.Call)]
        block = block_around(self.site.step.ancestors[-1], self.point)
        before = block[-2] if len(block) > 1 and block[-1] is self.node else None
        return [before.test] if isinstance(before, ast.If) else []

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return [node for test in self.tested for node in walk(test)]

    @cached_property
    def subjects(self) -> list[Subject]:
        inside = enclosing_method(self.scope)
        nodes = _values_in(self.tested, inside.receiver if inside else None)[:_MOST_SUBJECTS]
        found = (origins(self.scope, node, self.tracing, self.effort) for node in nodes)
        return [Subject(node, each, strongest(each.trails)) for node, each in zip(nodes, found, strict=True)]

    @cached_property
    def trail(self) -> Trail | None:
        """The strongest way from the condition back to a user."""
        trail = strongest(subject.trail for subject in self.subjects)
        if trail and self.computed_subject and trail is not self.subjects[0].trail and trail.kind != "outside":
            return trail._replace(route=trail.route.faded(_AS_YARDSTICK))
        return trail

    @property
    def is_outside_data(self) -> bool:
        return self.trail is not None and self.trail.kind == "outside"

    @cached_property
    def computed_subject(self) -> ast.expr | None:
        """The first value in the condition, if it is a local variable that the function worked out."""
        if not self.subjects:
            return None
        node, found, trail = self.subjects[0]
        ranged_over = self.scope.local_body.inner_variable(node) if isinstance(node, ast.Name) else None
        node = (ranged_over and ranged_over[0].value) or node
        is_local = bool(self.scope.bindings(root_name(node))) and not isinstance(node, ast.Call)
        is_worked_out = not found.own_fields and all(closeness < 0.7 for closeness in found.own_parameters.values())
        return node if is_local and is_worked_out and not (trail and trail.kind == "outside") else None

    @cached_property
    def own_parameters(self) -> list[str]:
        """The function's parameters that the condition looks at, whole or in part."""
        found = (subject.origins.own_parameters for subject in self.subjects)
        return [name for each in found for name, closeness in each.items() if closeness > 0.7]

    @cached_property
    def message(self) -> str:
        """The literal text in the message."""
        parts = walk(self.node.msg) if self.node.msg else []
        return " ".join(part.value for part in parts if isinstance(part, ast.Constant) and isinstance(part.value, str))


def _spelled_out(scope: Scope, test: ast.expr) -> ast.expr:
    """The condition behind `assert fits`, where `fits` was given one just before."""
    found, from_entry, _ = scope.reaching(test.id, start_of(test)) if isinstance(test, ast.Name) else ([], True, True)
    value = (
        found[0].value
        if len(found) == 1 and not found[0].selectors and found[0].how == "set" and not from_entry
        else None
    )
    return value if value and _is_condition(value) else test


def _is_condition(node: ast.expr) -> bool:
    match node:
        case ast.Compare() | ast.UnaryOp(op=ast.Not()) | ast.Call(func=ast.Name(id="all" | "any" | "isinstance")):
            return True
        case ast.BoolOp(values=[*_, last]) | ast.IfExp(orelse=last):
            return isinstance(last, ast.Compare)
    return False


def _is_about_its_operand(node: ast.expr) -> bool:
    if isinstance(node, ast.Subscript):
        return isinstance(node.value, ast.Compare | ast.BinOp)
    return isinstance(node, ast.Attribute) and node.attr in MEASURES


def _values_in(tests: list[ast.expr], instance: str | None) -> list[ast.expr]:
    """The operands of a condition, looking through its operators and the predicates that it calls."""
    values: dict[object, ast.expr] = {}
    pending = list(tests)
    for node in pending:
        if isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.Await):
            name = dotted(node)
            if not isinstance(node, ast.Name) and not name and _is_about_its_operand(node):
                pending.append(node.value)
            elif name != instance:
                values.setdefault(name or node, node)
        elif isinstance(node, ast.Call):
            is_type_test = last_name(node.func) in _TYPE_TESTS
            pending += node.args[:1] if is_type_test else node.args
            if isinstance(node.func, ast.Attribute):
                pending.append(node.func.value)
            if not is_type_test and last_name(node.func) not in ("len", "all", "any", "hasattr", "type"):
                values[node] = node
        elif isinstance(node, ast.GeneratorExp | ast.ListComp | ast.SetComp):
            pending.append(node.elt)
        else:
            pending += [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
    return sorted(values.values(), key=lambda value: (isinstance(value, ast.Call), start_of(value)))

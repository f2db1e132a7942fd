"""One assert under judgement, with the facts that several kinds of evidence share."""

import ast
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from assertlint.classify.content import asks_for_key, inspects_content, is_looked_up, is_reader
from assertlint.classify.narrowing import Narrowing, narrowing
from assertlint.findings import Place
from assertlint.program.model import CONSTRUCTORS, Scope, Site
from assertlint.program.origins import (
    COMMAND_LINE,
    DISK,
    ENVIRONMENT,
    FIELD,
    INSTALLED,
    MEASURES,
    REQUEST,
    Boundary,
    Effort,
    Origin,
    Provenance,
    trace_back,
)
from assertlint.program.proof import is_check
from assertlint.program.resolve import enclosing_method
from assertlint.program.surface import Access, Level, access
from assertlint.summary.steps import block_around, start_of
from assertlint.summary.syntax import dotted, last_name, root_name, walk

FULL_EFFORT = Effort(steps=100, hops=4, searches=3, calls=4)
LOCAL_EFFORT = Effort(steps=40, hops=1, searches=0, calls=2)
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
    provenance: Provenance
    origin: Origin | None  # the strongest of those that are a user


def strength(origin: Origin) -> float:
    return origin.route.closeness * _OPENNESS[origin.level] * (_STORED if is_stored(origin) else 1)


def is_stored(origin: Origin) -> bool:
    return origin.kind == "field" or bool(origin.route.times("stored"))


def share(origin: Origin) -> float:
    """How much of a weight it earns. The square keeps a distant origin from deciding a verdict."""
    return origin.route.closeness**2


def route_of(origin: Origin) -> tuple[tuple[str, Place], ...]:
    """From where the value enters to the assert."""
    return tuple((hop.sentence, hop.place) for hop in reversed(origin.route.hops))


def strongest(origins: Iterable[Origin | None]) -> Origin | None:
    return max((each for each in origins if each and each.kind != "outside"), key=strength, default=None)


class Case:
    def __init__(self, site: Site[ast.Assert], boundary: Boundary) -> None:
        self.site = site
        self.boundary = boundary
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
        """A far origin decides only a check of content, or one with a message for whoever is far away."""
        is_addressed = " " in self.message and not self.narrowing.for_type_checker
        if self.inspects_content or is_addressed:
            return FULL_EFFORT
        return LOCAL_EFFORT._replace(calls=0) if self.narrowing.for_type_checker else LOCAL_EFFORT

    @cached_property
    def access(self) -> Access:
        return access(self.scope, self.boundary.public_api)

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
        return [before.test] if isinstance(before, ast.If) and not is_check(before) else []

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return [node for test in self.tested for node in walk(test)]

    @cached_property
    def subjects(self) -> list[Subject]:
        inside = enclosing_method(self.scope)
        nodes = _values_in(self.tested, inside.receiver if inside else None)[:_MOST_SUBJECTS]
        found = (trace_back(self.scope, node, self.boundary, self.effort) for node in nodes)
        return [Subject(node, each, strongest(each.origins)) for node, each in zip(nodes, found, strict=True)]

    @cached_property
    def origin(self) -> Origin | None:
        """Where a user gives what the condition looks at most directly."""
        origin = strongest(subject.origin for subject in self.subjects)
        if origin and self.computed_subject and origin is not self.subjects[0].origin:
            return origin._replace(route=origin.route.faded(_AS_YARDSTICK))
        return origin

    @cached_property
    def outside_origin(self) -> Origin | None:
        """The nearest place where outside data gets into the condition."""
        found = (each for subject in self.subjects for each in subject.provenance.origins if each.kind == "outside")
        return min(found, key=lambda origin: len(origin.route.hops), default=None)

    @cached_property
    def inspects_content(self) -> bool:
        return any(map(inspects_content, self.nodes))

    @cached_property
    def checks_outside_content(self) -> bool:
        """Whether what it asks is for the outside to decide, and not only worked out from what came from there."""
        origin = self.outside_origin
        leading = (each for each in self.subjects if start_of(each.node) <= start_of(self.subjects[0].node))
        is_leading = any(way.kind == "outside" for each in leading for way in each.provenance.origins)
        if origin is None or not (is_leading or origin.name == DISK):
            return False
        route = origin.route
        is_as_it_came = route.closeness > FIELD and not route.times("stored")
        if origin.name in (COMMAND_LINE, ENVIRONMENT, INSTALLED, REQUEST) and is_as_it_came:
            return True
        if origin.name == COMMAND_LINE and [hop.kind for hop in route.hops] == ["stored"] and route.closeness > _STORED:
            return True  # options are parsed once, and kept
        is_fresh = is_as_it_came and not route.hops and not self.narrowing.of_presence
        return is_fresh or self.inspects_content or is_looked_up(self.scope, self.subjects[0].node)

    @cached_property
    def reads_document(self) -> bool:
        return any(each.provenance.is_keyed for each in self.subjects[:1]) or any(map(asks_for_key, self.nodes))

    @property
    def checks_format(self) -> bool:
        return self.inspects_content and is_reader(self.scope)

    @cached_property
    def is_in_constructor(self) -> bool:
        """Or in a validator, which a record's constructor runs."""
        return self.scope.name in CONSTRUCTORS or any(name.endswith("validator") for name in self.scope.decorators)

    @cached_property
    def computed_subject(self) -> ast.expr | None:
        """The first value in the condition, if it is a local variable that the function worked out."""
        if not self.subjects:
            return None
        node, found, _ = self.subjects[0]
        ranged_over = self.scope.local_body.inner_variable(node) if isinstance(node, ast.Name) else None
        node = (ranged_over and ranged_over[0].value) or node
        is_local = bool(self.scope.bindings(root_name(node))) and not isinstance(node, ast.Call)
        is_worked_out = not found.own_fields and all(closeness < 0.7 for closeness in found.own_parameters.values())
        return (
            node
            if is_local and is_worked_out and not (self.outside_origin or self.checks_format or self.reads_document)
            else None
        )

    @cached_property
    def own_parameters(self) -> list[str]:
        """The function's parameters that the condition looks at, whole or in part."""
        found = (subject.provenance.own_parameters for subject in self.subjects)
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

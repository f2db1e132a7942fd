"""Where a value comes from, inside one function.

Each origin has a closeness: 1 for a value that is passed on as it came, less for a part of it, and little for
something that the package computed from it.
"""

import ast
import re
from collections.abc import Generator, Iterator
from typing import Literal, NamedTuple

from assertlint.facts.bindings import bindings, comprehension_values, reaching
from assertlint.facts.calls import arguments_for, callee, parameters, receiver_name
from assertlint.facts.flow import END, Point, start_of, steps
from assertlint.facts.outside import is_configured_source, outside_call, outside_value
from assertlint.program.scope import Scope, per_scope
from assertlint.summary.syntax import dotted, last_name, words

SAME, PART, FIELD, ARITHMETIC, FOREIGN_RESULT, OWN_RESULT = 0.99, 0.96, 0.88, 0.75, 0.6, 0.35

_FAINTEST = 0.2
_MOST_STEPS = 120
_CALL_DEPTH = 2
_LONGEST_FOLLOWED_FUNCTION = 2500  # characters; a longer one computes, and does not just pass a value on

MEASURES = frozenset({"shape", "ndim", "dtype", "size", "dim", "ndimension", "numel", "rank", "columns", "device"})
_CONVERSIONS = words("""
    int float str bytes bool list tuple set frozenset dict sorted reversed iter next len abs type cast enumerate zip
    min max getattr bytearray memoryview ord Path fspath abspath expanduser copy deepcopy array asarray asanyarray
    ascontiguousarray atleast_1d atleast_2d as_tensor tensor from_numpy DataFrame Series shape ndim squeeze ravel
    broadcast_all urlparse urlsplit parse_qs partial map filter unique
""")
_VIEWS = MEASURES | words("""
    get pop popleft items keys values copy lower upper strip lstrip rstrip split rsplit partition rpartition
    splitlines decode encode replace group groups astype to float long contiguous detach cpu numpy tolist item ravel
    flatten squeeze unsqueeze reshape view transpose permute resolve absolute expanduser to_numpy text
""")
_MATCHERS = words("match search fullmatch findall finditer parse")
_GLOBAL = re.compile(r"\n(\w+) =(.{,200})")
_OUTSIDE_WORDS = re.compile(r"\b(?:environ|getenv|argv|loads?|safe_load|parse_args)\b")


class Origin(NamedTuple):
    kind: Literal["parameter", "attribute", "outside", "result"]
    name: str  # of the parameter, attribute or called function; for outside data, what kind
    scope: Scope
    node: ast.AST
    closeness: float


class _Value(NamedTuple):
    node: ast.expr
    scope: Scope
    closeness: float


def origins(scope: Scope, node: ast.expr, sources: tuple[str, ...], depth: int = _CALL_DEPTH) -> list[Origin]:
    """Closest first."""
    return _Search(sources, depth).run([_Value(node, scope, 1.0)])


def returned(function: Scope, sources: tuple[str, ...], depth: int = _CALL_DEPTH - 1) -> list[Origin]:
    """The origins of what a function returns or yields."""
    key = (returned, sources, depth)
    if key not in function.memo:
        results = [_Value(value, function, 1.0) for step in steps(function) if (value := _result_of(step.node))]
        function.memo[key] = _Search(sources, depth).run(results)
    found: list[Origin] = function.memo[key]
    return found


def _result_of(statement: ast.AST) -> ast.expr | None:
    match statement:
        case ast.Return(value=value) | ast.Expr(value=ast.Yield(value=value) | ast.YieldFrom(value=value)):
            return value
    return None


def instance_name(scope: Scope) -> str | None:
    """What the method at or around a scope calls its instance."""
    return next((receiver_name(outer) for outer in scope.outwards() if outer.owner), None)


class _Search:
    def __init__(self, sources: tuple[str, ...], depth: int) -> None:
        self.sources = sources
        self.depth = depth
        self.found: dict[tuple[str, str, Scope], Origin] = {}

    def run(self, pending: list[_Value]) -> list[Origin]:
        seen: dict[ast.AST, float] = {}
        for value in pending:
            if len(seen) > _MOST_STEPS:
                break
            if value.closeness >= _FAINTEST and seen.get(value.node, 0) < value.closeness:
                seen[value.node] = value.closeness
                pending += [_Value(node, scope, value.closeness * factor) for node, scope, factor in self._parts(value)]
        return sorted(self.found.values(), key=lambda origin: -origin.closeness)

    def _note(self, origin: Origin) -> None:
        key = origin.kind, origin.name, origin.scope
        if key not in self.found or self.found[key].closeness < origin.closeness:
            self.found[key] = origin

    def _parts(self, value: _Value) -> Iterator[_Value]:
        """What a value is made of. The closeness of each part is relative to the value."""
        node, scope, closeness = value
        if kind := outside_value(scope.module, node):
            self._note(Origin("outside", kind, scope, node, closeness))
        elif isinstance(node, ast.Name):
            yield from self._name(node, scope, closeness)
        elif isinstance(node, ast.Attribute):
            yield from self._attribute(node, scope, closeness)
        elif isinstance(node, ast.Call):
            yield from (_Value(part, scope, factor) for part, factor in self._call(node, scope, closeness))
        else:
            yield from (_Value(part, scope, factor) for part, factor in _operands(node))

    def _name(self, node: ast.Name, scope: Scope, closeness: float) -> Iterator[_Value]:
        if (iterables := comprehension_values(scope, node)) is not None:
            yield from (_Value(iterable, scope, PART) for iterable in iterables)
            return
        point = start_of(node)
        for outer in scope.outwards():
            if outer is not scope and not _is_visible(outer, node.id):
                continue
            from_entry = yield from _bound_values(outer, node.id, point)
            if parameter := parameters(outer).get(node.id):
                if from_entry:
                    self._note(Origin("parameter", node.id, outer, parameter, closeness))
                return
            if node.id in bindings(outer) and "nonlocal " not in outer.masked:
                return
            point = END

    def _attribute(self, node: ast.Attribute, scope: Scope, closeness: float) -> Iterator[_Value]:
        name = dotted(node)
        if name and not (yield from _bound_values(scope, name, start_of(node))):
            return
        if isinstance(node.value, ast.Name) and node.value.id == instance_name(scope):
            self._note(Origin("attribute", node.attr, scope, node, closeness))
        else:
            factor = SAME if node.attr in MEASURES else OWN_RESULT if node.attr.startswith("_") else FIELD
            yield _Value(node.value, scope, factor)

    def _call(self, call: ast.Call, scope: Scope, closeness: float) -> Iterator[tuple[ast.expr, float]]:
        func, name = call.func, last_name(call.func)
        arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
        written = dotted(func).partition(".")[0]
        is_method = isinstance(func, ast.Attribute) and (
            written not in scope.module.imports or written in parameters(scope)
        )
        if kind := outside_call(scope.module, call, self.sources):
            self._note(Origin("outside", kind, scope, call, closeness))
        elif target := callee(scope, call):
            self._note(Origin("result", target.qualname, scope, call, closeness))
            yield from self._own_call(call, target, scope, closeness)
            yield from ((argument, OWN_RESULT) for argument in arguments)
        elif name in _MATCHERS:
            yield from ((argument, FIELD) for argument in arguments)
        elif isinstance(func, ast.Attribute) and is_method:
            is_view = name in _VIEWS
            yield (func, FIELD) if dotted(func.value) == "self" else (func.value, PART if is_view else FOREIGN_RESULT)
            yield from ((argument, OWN_RESULT) for argument in arguments)
        elif name in _CONVERSIONS:
            yield from ((argument, SAME) for argument in arguments)
        else:
            yield func, FIELD  # what a user's callback returns is the user's too
            yield from ((argument, FOREIGN_RESULT) for argument in arguments)

    def _own_call(
        self, call: ast.Call, target: Scope, scope: Scope, closeness: float
    ) -> Iterator[tuple[ast.expr, float]]:
        defined = f"{target.module.name}.{target.qualname}"
        if self.sources and is_configured_source(scope.module, defined, self.sources):
            self._note(Origin("outside", "a call listed in `sources`", scope, call, closeness))
        if not self.depth or target.kind != "function" or target.end - target.start > _LONGEST_FOLLOWED_FUNCTION:
            return
        for origin in returned(target, self.sources, self.depth - 1):
            if origin.kind == "parameter" and origin.scope is target:
                for argument in arguments_for(target, call, origin.name):
                    yield argument, origin.closeness * PART
            elif origin.kind == "outside":
                self._note(origin._replace(closeness=origin.closeness * closeness * SAME))


def _is_visible(outer: Scope, name: str) -> bool:
    """Whether to look for a free name in an enclosing scope. A module's names matter only if read from outside."""
    return name in _read_from_outside(outer) if outer.kind == "module" else outer.kind == "function"


@per_scope
def _read_from_outside(top: Scope) -> frozenset[str]:
    return frozenset(name for name, value in _GLOBAL.findall(top.module.masked) if _OUTSIDE_WORDS.search(value))


def _bound_values(scope: Scope, name: str, point: Point) -> Generator[_Value, None, bool]:
    found, from_entry = reaching(scope, name, point)
    for binding in found:
        if binding.value:
            yield _Value(binding.value, scope, 1.0 if binding.how == "whole" else PART)
    return from_entry


def _operands(node: ast.expr) -> list[tuple[ast.expr, float]]:
    match node:
        case ast.Subscript(value=value, slice=index):
            return [(value, PART), (index, OWN_RESULT)]
        case ast.IfExp(body=body, orelse=orelse):
            return [(body, 1.0), (orelse, 1.0)]
        case ast.BoolOp() | ast.Await() | ast.NamedExpr() | ast.Starred() | ast.Tuple() | ast.List() | ast.Set():
            factor = 1.0
        case ast.ListComp(elt=element) | ast.SetComp(elt=element) | ast.GeneratorExp(elt=element):
            return [(element, SAME), (node.generators[0].iter, FOREIGN_RESULT)]
        case ast.DictComp():
            return [(node.key, SAME), (node.value, SAME), (node.generators[0].iter, FOREIGN_RESULT)]
        case ast.Lambda():
            return []
        case _:
            factor = ARITHMETIC
    return [(child, factor) for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]

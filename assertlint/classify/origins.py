"""Where the values of a condition come from, through locals, the class's fields and one call in the file."""

import ast
import re
from bisect import bisect_left
from itertools import islice
from typing import Literal, NamedTuple

from assertlint.classify.outside import INSTALLED, is_optional_import, outside_call, outside_parameter, outside_value
from assertlint.findings import Place
from assertlint.index.bindings import Binding
from assertlint.index.callers import named_by, uses
from assertlint.index.index import cached
from assertlint.index.names import home_of, is_foreign
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import dotted, last_name, words
from assertlint.settings.model import Settings

OriginKind = Literal[
    "outside", "parameter", "plugin", "field", "piece", "unset", "key", "total", "result", "global", "name"
]

_MEASURES = words("shape ndim dtype size")
_CUTTING = words("split rsplit splitlines partition rpartition decode group groups strip")
_CONVERSIONS = _CUTTING | words("""
    len type all any set list tuple dict sorted int float str bool abs min max sum getattr range enumerate zip iter next
    cast array asarray as_tensor tensor keys values items copy size dim get pop lower upper bytes frozenset Path
    reversed
""")
_TYPE_TESTS = words("isinstance issubclass hasattr")
# How much of a value is left in a part of it, in a sum or product, and in the result of a call.
_IN_A_PART, _IN_ARITHMETIC, _IN_A_RESULT = 0.8, 0.7, 0.5
_FAINTEST = 0.2
_MOST_STEPS = 80
_MOST_VALUES = 4  # of one variable or field
_MOST_CALLS = 6


class Hop(NamedTuple):
    kind: Literal["stored", "passed", "returned"]
    sentence: str
    place: Place


class Value(NamedTuple):
    """An expression whose value gets into the condition."""

    node: ast.expr
    site: Site[ast.AST]
    closeness: float = 1.0
    leads: bool = True  # False for what the checked value is only compared with
    hops: tuple[Hop, ...] = ()  # from here to the assert

    def was(self, *kinds: str) -> bool:
        return any(hop.kind in kinds for hop in self.hops)

    def via(self, node: ast.expr, share: float = 1.0) -> "Value":
        return Value(node, self.site, self.closeness * share, self.leads, self.hops)

    def beyond(self, node: ast.expr, site: Site[ast.AST], hop: Hop) -> "Value":
        return Value(node, site, self.closeness, self.leads, (hop, *self.hops))


class Origin(NamedTuple):
    kind: OriginKind
    name: str
    value: Value
    scope: Scope  # for a parameter, whose it is


class Trace:
    """Finds the `origins` of what an assert tests, nearest first."""

    def __init__(self, site: Site[ast.Assert], tests: list[ast.expr], settings: Settings) -> None:
        self.origins: list[Origin] = []
        self._start, self._settings = site, settings
        self._pending = [Value(test, site) for test in tests]
        self._followed: set[tuple[Site[ast.AST] | Scope, str]] = set()
        for value in islice(self._pending, _MOST_STEPS):
            if value.closeness >= _FAINTEST:
                self._follow(value)

    def _found(self, kind: OriginKind, name: str, value: Value, scope: Scope | None = None) -> None:
        self.origins.append(Origin(kind, name, value, scope or value.site.scope))

    def _follow(self, value: Value) -> None:
        node, pending = value.node, self._pending
        if isinstance(node, ast.Name | ast.Attribute):
            self._follow_name(value, node)
        elif isinstance(node, ast.Call):
            self._follow_call(value, node)
        elif isinstance(node, ast.Subscript):
            if is_text(node.slice):
                self._found("key", "", value)
            elif isinstance(node.slice, ast.Slice) and value.site is not self._start:
                self._found("piece", "", value)
            pending.append(value.via(node.value))
        elif isinstance(node, ast.Compare):
            sides = [side for side in (node.left, *node.comparators) if not is_fixed(side)]
            for side in node.left, *node.comparators:
                pending.append(value.via(side)._replace(leads=value.leads and (not sides or side is sides[0])))
        elif isinstance(node, ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp):
            pending.append(value.via(node.generators[0].iter))
        elif not isinstance(node, ast.Constant | ast.Lambda):
            share = _IN_ARITHMETIC if isinstance(node, ast.BinOp) and value.site is not self._start else 1.0
            pending += [value.via(child, share) for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]

    def _follow_name(self, value: Value, node: ast.Name | ast.Attribute) -> None:
        scope, name = value.site.scope, last_name(node)
        self._found("name", name, value)
        if source := outside_value(scope, node):
            self._found("outside", source, value)
        elif isinstance(node, ast.Name):
            self._follow_variable(value, name)
        elif scope.method and scope.method.owner and dotted(node.value) == scope.method.receiver:
            if self._follow_bindings(value, dotted(node), scope):
                self._follow_field(value, name, scope.method.owner)
        else:
            self._pending.append(value.via(node.value, 1.0 if name in _MEASURES else _IN_A_PART))

    def _follow_variable(self, value: Value, name: str) -> None:
        home = home_of(value.site.scope, name)
        if not home or name == home.receiver:
            return
        if not home.parent and not is_foreign(home, value.node):
            self._found("global", name, value)
        if self._follow_bindings(value, name, home) and name in home.parameters and not value.was("returned"):
            if source := outside_parameter(home, name):
                self._found("outside", source, value)
            self._found("parameter", name, value, home)
            if not value.was("passed") and (home, name) not in self._followed:
                self._followed.add((home, name))
                self._follow_arguments(value, name, home)

    def _follow_bindings(self, value: Value, name: str, home: Scope) -> bool:
        """Returns whether the value that the name had on entry can get here too."""
        bindings, is_own = home.bindings.get(name, []), home is value.site.scope
        end = bisect_left(bindings, value.site.number, key=lambda bound: bound.site.number) if is_own else len(bindings)
        for binding in reversed(bindings[max(end - _MOST_VALUES, 0) : end]):
            if (binding.site, name) not in self._followed:
                self._followed.add((binding.site, name))
                self._follow_binding(value, binding)
            if binding.how != "augment" and is_own and binding.site.precedes(value.site):
                return False
        return True

    def _follow_binding(self, value: Value, binding: Binding) -> None:
        if binding.value and binding.how != "except":
            earlier = Value(binding.value, binding.site, value.closeness, value.leads, value.hops)
            if binding.how == "augment":
                self._found("total", "", earlier)
            elif is_optional_import(binding):
                self._found("outside", INSTALLED, earlier)
            self._pending.append(earlier.via(binding.value, _IN_ARITHMETIC if binding.how == "augment" else 1.0))

    def _follow_field(self, value: Value, name: str, cls: Scope) -> None:
        if value.was("stored"):
            return
        self._found("field", name, value)
        if name in _record_fields(cls):
            hop = Hop("stored", f"The constructor stores `{name}`.", cls.place)
            self._found("parameter", name, value._replace(hops=(hop, *value.hops)), cls)
        for binding in stores_of(cls, name):
            if binding.value and binding.site.scope is not value.site.scope:
                hop = Hop("stored", f"`{binding.site.scope.qualname}` stores it in `{name}`.", binding.site.place)
                stored = value.beyond(binding.value, binding.site, hop)
                if isinstance(binding.value, ast.Constant) and binding.value.value is None:
                    self._found("unset", name, stored)
                self._follow_binding(stored, binding)

    def _follow_arguments(self, value: Value, name: str, function: Scope) -> None:
        # What `public-api` lists mostly lies in other files than the checks.
        for site, call in calls_of(function, self._settings.public_api is not None):
            if argument := _argument(call, function, name):
                caller = f"`{site.scope.qualname}`" if site.scope.parent else "The module"
                sentence = f"{caller} passes it to `{named_by(function).qualname}` as `{name}`."
                self._pending.append(value.beyond(argument, site, Hop("passed", sentence, site.module.place(call))))

    def _follow_call(self, value: Value, call: ast.Call) -> None:
        scope, name = value.site.scope, last_name(call.func)
        if source := outside_call(scope, call, self._settings.sources):
            self._found("outside", source, value)
            return
        if name in ("get", "pop") and call.args and is_text(call.args[0]):
            self._found("key", "", value)
        elif name in _CUTTING:
            self._found("piece", "", value)
        operands = call.args[:1] if name in _TYPE_TESTS else [*call.args, *(word.value for word in call.keywords)]
        is_predicate = value.site is self._start and (call is self._start.node.test or not _callee(scope, call))
        share = 1.0 if name in _CONVERSIONS or is_predicate else _IN_A_RESULT
        if name not in _CONVERSIONS and name not in _TYPE_TESTS:
            self._follow_result(value, call)
        if isinstance(call.func, ast.Attribute) and not is_foreign(scope, call.func):
            self._pending.append(value.via(call.func.value, share))
            share *= _IN_A_RESULT if name in ("get", "pop") else 1.0
        self._pending += [value.via(operand, share) for operand in operands]

    def _follow_result(self, value: Value, call: ast.Call) -> None:
        scope, name = value.site.scope, last_name(call.func)
        callee, home = _callee(scope, call), home_of(scope, dotted(call.func))
        if (home and name in home.parameters) or (callee and _is_abstract(callee)):
            self._found("plugin", name, value, callee or home)
            return
        self._found("result", name, value)
        if callee and not value.was("passed", "returned"):
            returns = [(site, site.node.value) for site in callee.sites if isinstance(site.node, ast.Return)]
            for site, result in returns[-_MOST_VALUES:]:
                if result:
                    hop = Hop("returned", f"`{name}` returns it.", site.place)
                    self._pending.append(value.beyond(result, site, hop))


def is_text(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def is_fixed(node: ast.AST | None) -> bool:
    """Whether it is a literal or a named constant, or a display of those."""
    items = node.elts if isinstance(node, ast.Tuple | ast.List | ast.Set) else [node]
    return all(isinstance(getattr(item, "operand", item), ast.Constant) or last_name(item).isupper() for item in items)


@cached
def stores_of(cls: Scope, name: str) -> list[Binding]:
    """Where the methods of a class set a field. Only those whose text seems to are parsed."""
    module, setting = cls.module, re.compile(rf"\.{name}\b(?:[,:][^=]*| *[-+|]?)=(?!=)")
    rows = (row for row in module.rows_with(name, cls) if setting.search(module.lines[row]))
    scopes = dict.fromkeys(map(module.scope_at, islice(rows, _MOST_VALUES)))
    return [
        bound for scope in scopes if scope.method for bound in scope.bindings.get(f"{scope.method.receiver}.{name}", ())
    ][:_MOST_VALUES]


@cached
def _record_fields(cls: Scope) -> set[str]:
    """Those that the constructor of a dataclass or a model takes."""
    marks = [*cls.decorators, *map(dotted, getattr(cls.node, "bases", ()))]
    is_record = any(re.search(r"dataclass|attr|define|frozen|BaseModel|NamedTuple|Struct", mark) for mark in marks)
    return {dotted(site.node.target) for site in cls.sites if is_record and isinstance(site.node, ast.AnnAssign)}


@cached
def calls_of(function: Scope, in_whole_package: bool) -> list[tuple[Site[ast.AST], ast.Call]]:
    called = f"{named_by(function).name}("
    paths = None if in_whole_package else [function.module.path]
    found = uses(function, paths, lambda module, row: called in module.lines[row])
    calls = (
        (mention.site, mention.call) for mention, _ in found if mention.call and mention.site.scope is not function
    )
    return list(islice(calls, _MOST_CALLS))


def _argument(call: ast.Call, function: Scope, name: str) -> ast.expr | None:
    position = function.parameters[name].position
    given = [] if position is None else call.args[position - bool(function.receiver) :]
    return next((keyword.value for keyword in call.keywords if keyword.arg == name), given[0] if given else None)


def _callee(scope: Scope, call: ast.Call) -> Scope | None:
    """The function of the same file that a plain name or `self.name` means."""
    receiver, _, name = dotted(call.func).rpartition(".")
    method = scope.method
    home = method.owner if method and receiver == method.receiver else None if receiver else home_of(scope, name)
    return next((found for found in home.definitions(name)[::-1] if found.kind == "function"), None) if home else None


@cached
def _is_abstract(function: Scope) -> bool:
    only_raises = "NotImplementedError" in function.text and "return" not in function.text
    return only_raises or any("abstract" in name for name in function.decorators)

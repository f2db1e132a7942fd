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
_TYPE_TESTS = words("isinstance issubclass hasattr")
_CONVERSIONS = (
    _CUTTING
    | _TYPE_TESTS
    | words("""
    len type all any set list tuple dict sorted int float str bool abs min max sum getattr range enumerate zip iter next
    cast array asarray as_tensor tensor keys values items copy size dim get pop lower upper bytes frozenset Path
    reversed
""")
)
# How much of a value is left in a part of it, in a sum or product, and in the result of a call.
_IN_A_PART, _IN_ARITHMETIC, _IN_A_RESULT = 0.8, 0.7, 0.5
_FAINTEST = 0.2
_MOST_STEPS = 80
_MOST_VALUES = 4  # of one variable or field
_MOST_CALLS = 6


class Value(NamedTuple):
    """An expression whose value gets into the condition."""

    node: ast.expr
    site: Site[ast.AST]
    closeness: float = 1.0
    leads: bool = True  # False for what the checked value is only compared with
    hops: tuple[tuple[str, Place], ...] = ()  # a sentence for each field or call from here to the assert
    has_left_by: frozenset[str] = frozenset()  # "field", "argument" and "result", each of which is followed once

    def beyond(self, how: str, site: Site[ast.AST], sentence: str, place: Place) -> "Value":
        return self._replace(site=site, hops=((sentence, place), *self.hops), has_left_by=self.has_left_by | {how})


class Origin(NamedTuple):
    name: str
    value: Value
    scope: Scope  # for a parameter, whose it is


class Trace:
    """Finds the `origins` of what an assert tests, nearest first."""

    def __init__(self, site: Site[ast.Assert], tests: list[ast.expr], settings: Settings) -> None:
        self.origins: dict[OriginKind, list[Origin]] = {}
        self._start, self._settings = site, settings
        self._pending = [Value(test, site) for test in tests]
        self._followed: set[tuple[Site[ast.AST] | Scope, str]] = set()
        for value in islice(self._pending, _MOST_STEPS):
            self._follow(value)

    def _found(self, kind: OriginKind, name: str, value: Value, scope: Scope | None = None) -> None:
        self.origins.setdefault(kind, []).append(Origin(name, value, scope or value.site.scope))

    def _go_on(self, value: Value, node: ast.expr, share: float = 1.0) -> None:
        if value.closeness * share >= _FAINTEST and not isinstance(node, ast.Constant | ast.Lambda):
            self._pending.append(Value(node, value.site, value.closeness * share, *value[3:]))

    def _follow(self, value: Value) -> None:
        match node := value.node:
            case ast.Name() | ast.Attribute():
                self._follow_name(value, node)
            case ast.Call():
                self._follow_call(value, node)
            case ast.Subscript(container, key):
                if is_text(key):
                    self._found("key", "", value)
                elif isinstance(key, ast.Slice):
                    self._found("piece", "", value)
                self._go_on(value, container)
            case ast.Compare(left, _, others):
                leader = next((side for side in (left, *others) if not is_fixed(side)), None)
                for side in left, *others:
                    self._go_on(value._replace(leads=False) if leader and side is not leader else value, side)
            case ast.GeneratorExp() | ast.ListComp() | ast.SetComp() | ast.DictComp():
                self._go_on(value, node.generators[0].iter)
            case _:
                share = _IN_ARITHMETIC if isinstance(node, ast.BinOp) and value.site is not self._start else 1.0
                for child in ast.iter_child_nodes(node):
                    if isinstance(child, ast.expr):
                        self._go_on(value, child, share)

    def _follow_name(self, value: Value, node: ast.Name | ast.Attribute) -> None:
        scope, name = value.site.scope, last_name(node)
        self._found("name", name, value)
        if source := outside_value(scope, node):
            self._found("outside", source, value)
        elif isinstance(node, ast.Name):
            self._follow_variable(value, name)
        elif (method := scope.method) and method.owner and dotted(node.value) == method.receiver:
            if self._follow_bindings(value, dotted(node), scope) and "field" not in value.has_left_by:
                self._follow_field(value, name, method.owner)
        else:
            self._go_on(value, node.value, 1.0 if name in _MEASURES else _IN_A_PART)

    def _follow_variable(self, value: Value, name: str) -> None:
        home = home_of(value.site.scope, name)
        if not home or name == home.receiver:
            return
        if not home.parent and not is_foreign(home, value.node):
            self._found("global", name, value)
        if self._follow_bindings(value, name, home) and name in home.parameters and "result" not in value.has_left_by:
            if source := outside_parameter(home, name):
                self._found("outside", source, value)
            self._found("parameter", name, value, home)
            if "argument" not in value.has_left_by and (home, name) not in self._followed:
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
            earlier = value._replace(node=binding.value, site=binding.site)
            if binding.how == "augment":
                self._found("total", "", earlier)
            elif is_optional_import(binding):
                self._found("outside", INSTALLED, earlier)
            self._go_on(earlier, binding.value, _IN_ARITHMETIC if binding.how == "augment" else 1.0)

    def _follow_field(self, value: Value, name: str, cls: Scope) -> None:
        self._found("field", name, value)
        if name in _record_fields(cls):
            stored = value.beyond("field", value.site, f"The constructor stores `{name}`.", cls.place)
            self._found("parameter", name, stored, cls)
        for binding in stores_of(cls, name):
            if (site := binding.site).scope is not value.site.scope:
                stored = value.beyond("field", site, f"`{site.scope.qualname}` stores it in `{name}`.", site.place)
                if isinstance(binding.value, ast.Constant) and binding.value.value is None:
                    self._found("unset", name, stored)
                self._follow_binding(stored, binding)

    def _follow_arguments(self, value: Value, name: str, function: Scope) -> None:
        position = function.parameters[name].position
        # What `public-api` lists mostly lies in other files than the checks.
        for site, call in _calls_of(function, self._settings.public_api is not None):
            by_position = [] if position is None else call.args[position - bool(function.receiver) :]
            if given := [keyword.value for keyword in call.keywords if keyword.arg == name] or by_position:
                caller = f"`{site.scope.qualname}`" if site.scope.parent else "The module"
                sentence = f"{caller} passes it to `{named_by(function).qualname}` as `{name}`."
                self._go_on(value.beyond("argument", site, sentence, site.module.place(call)), given[0])

    def _follow_call(self, value: Value, call: ast.Call) -> None:
        scope, name = value.site.scope, last_name(call.func)
        if source := outside_call(scope, call, self._settings.sources):
            self._found("outside", source, value)
            return
        if name in ("get", "pop") and call.args and is_text(call.args[0]):
            self._found("key", "", value)
        elif name in _CUTTING:
            self._found("piece", "", value)
        elif name not in _CONVERSIONS:
            self._follow_result(value, call)
        share = 1.0 if name in _CONVERSIONS or value.site is self._start else _IN_A_RESULT
        if isinstance(call.func, ast.Attribute) and not is_foreign(scope, call.func):
            self._go_on(value, call.func.value, share)
            share *= _IN_A_RESULT if name in ("get", "pop") else 1.0
        for operand in call.args[:1] if name in _TYPE_TESTS else [*call.args, *(word.value for word in call.keywords)]:
            self._go_on(value, operand, share)

    def _follow_result(self, value: Value, call: ast.Call) -> None:
        scope, name = value.site.scope, last_name(call.func)
        callee = _callee(scope, call)
        if dotted(call.func) in scope.parameters or (callee and _is_abstract(callee)):
            self._found("plugin", name, value)
            return
        self._found("result", name, value)
        if callee and value.has_left_by <= {"field"}:
            for site in callee.sites[-_MOST_VALUES:]:
                if isinstance(site.node, ast.Return) and site.node.value:
                    self._go_on(value.beyond("result", site, f"`{name}` returns it.", site.place), site.node.value)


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
def _calls_of(function: Scope, in_whole_package: bool) -> list[tuple[Site[ast.AST], ast.Call]]:
    called = f"{named_by(function).name}("
    paths = None if in_whole_package else [function.module.path]
    found = uses(function, paths, lambda module, row: called in module.lines[row])
    calls = (
        (mention.site, mention.call) for mention, _ in found if mention.call and mention.site.scope is not function
    )
    return list(islice(calls, _MOST_CALLS))


def _callee(scope: Scope, call: ast.Call) -> Scope | None:
    """The function of the same file that a plain name or `self.name` means."""
    receiver, _, name = dotted(call.func).rpartition(".")
    home = scope.owner if receiver == scope.receiver else None if receiver else home_of(scope, name)
    return next((found for found in home.definitions(name)[::-1] if found.kind == "function"), None) if home else None


@cached
def _is_abstract(function: Scope) -> bool:
    only_raises = "NotImplementedError" in function.text and "return" not in function.text
    return only_raises or any("abstract" in name for name in function.decorators)

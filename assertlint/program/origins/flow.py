"""Follows a value back through variables, containers, fields, helpers and callers, to a user or to outside data."""

import ast
from heapq import heappop, heappush
from typing import NamedTuple

from assertlint.program.calls import Callee, callees, callers, overrides
from assertlint.program.model import CONSTRUCTORS, Scope, Truth, limits
from assertlint.program.origins.derivation import CONVERSIONS, MATCHERS, VIEWS, operands, share_of
from assertlint.program.origins.outside import (
    CONFIGURED,
    INSTALLED,
    is_configured_source,
    is_optional_import,
    outside_call,
    outside_parameter,
    outside_value,
)
from assertlint.program.origins.outside_stores import outside_stores
from assertlint.program.origins.route import (
    ARITHMETIC,
    FIELD,
    FOREIGN_RESULT,
    INFLUENCE,
    PART,
    SAME,
    Boundary,
    Hop,
    Origin,
    Provenance,
    Route,
)
from assertlint.program.resolve import (
    Store,
    declaration,
    enclosing_method,
    home_of,
    import_lead,
    is_record,
    meaning,
    method,
    record_fields,
    shared_bindings,
    starred_home,
    stores,
)
from assertlint.program.surface import Level, access
from assertlint.summary.bindings import Binding
from assertlint.summary.selectors import CALL, ENTERED, ITEM, Selectors, parts_behind, within_item
from assertlint.summary.steps import start_of
from assertlint.summary.syntax import dotted, last_name

_FAINTEST = 0.2
_COST_OF_A_HOP = 0.1
_LATER_STORE = 0.75  # by a method that is neither a constructor nor a setter
_UNSURE = 0.8
_CLASS_SETTING = 0.7
_OWN_SUBCLASSES = 0.4  # where the project writes a method itself, several times over


class Effort(NamedTuple):
    steps: int
    hops: int  # calls and stores in a row
    searches: int  # for callers and for stores, each of which reads other modules
    calls: int  # whose results are followed


class _Frame(NamedTuple):
    """A call that the search has entered, so that it leaves by the same one."""

    callee: Callee
    scope: Scope
    call: ast.Call
    outer: "_Frame | None"


class _Value(NamedTuple):
    scope: Scope
    node: ast.expr
    selectors: Selectors
    route: Route
    frame: _Frame | None = None


def trace_back(scope: Scope, node: ast.expr, boundary: Boundary, effort: Effort) -> Provenance:
    return _Search(scope, boundary, effort).run(_Value(scope, node, (), Route()))


class _Search:
    def __init__(self, home: Scope, boundary: Boundary, effort: Effort) -> None:
        self.home, self.boundary, self.effort = home, boundary, effort
        self.origins: list[Origin] = []
        self.complete = True
        self.own_fields: list[ast.Attribute] = []
        self.own_parameters: dict[str, float] = {}
        self.pending: list[tuple[float, int, _Value]] = []
        self.added = 0
        self.entered: set[Scope] = set()
        self.is_awaited = self.is_keyed = False
        self.searched: set[object] = set()

    def run(self, first: _Value) -> Provenance:
        self._add(first)
        seen: set[object] = set()
        while self.pending and not self._is_settled():
            value = heappop(self.pending)[2]
            key = value.node, value.selectors, value.frame and value.frame.call
            if key not in seen:
                seen.add(key)
                if len(seen) > self.effort.steps:
                    self.complete = False
                    break
                self._expand(value)
        return Provenance(
            self.origins, self.complete, self.own_fields, self.is_awaited, self.is_keyed, self.own_parameters
        )

    def _is_settled(self) -> bool:
        last = self.origins[-1] if self.origins else None
        is_clear = last and (last.kind == "outside" or (last.level >= Level.PUBLIC and last.route.closeness > FIELD))
        return bool(is_clear and self.pending[0][2].route.hops)

    def _add(self, value: _Value) -> None:
        route = value.route
        if (
            sum(hop.kind != "returned" for hop in route.hops) > self.effort.hops
            or len(route.hops) > self.effort.hops + 2
        ):
            self.complete = False
        elif route.closeness >= _FAINTEST or route.is_data:
            self.added += 1
            cost = 1 - route.closeness + _COST_OF_A_HOP * len(route.hops)
            heappush(
                self.pending, (cost, self.added, value._replace(selectors=value.selectors[: limits.FOLLOWED_SELECTORS]))
            )

    def _may_search(self, value: _Value, *what: object) -> bool:
        is_affordable = what in self.searched or len(self.searched) < self.effort.searches
        is_allowed = is_affordable and sum(hop.kind != "returned" for hop in value.route.hops) < self.effort.hops
        self.searched.update([what] * is_allowed)
        self.complete &= is_allowed
        return is_allowed

    def _go(self, value: _Value, node: ast.expr, selectors: Selectors = (), factor: float = 1.0) -> None:
        self._add(
            _Value(value.scope, node, selectors, value.route.faded(factor) if factor < 1 else value.route, value.frame)
        )

    def _outside(self, value: _Value, kind: str) -> None:
        if value.route.is_data:
            place = value.scope.module.place(value.node)
            self.origins.append(
                Origin("outside", f"The value comes from {kind}.", place, value.scope, value.route, name=kind)
            )

    def _expand(self, value: _Value) -> None:
        scope, node, selectors = value[:3]
        if not value.route.hops and value.route.closeness > FOREIGN_RESULT:
            self.is_awaited |= isinstance(node, ast.Await)
            self.is_keyed |= _is_keyed(node)
        if kind := outside_value(scope, node):
            self._outside(value, kind)
        elif isinstance(node, ast.Name):
            self._name(value, node)
        elif isinstance(node, ast.Attribute):
            self._attribute(value, node)
        elif (parts := parts_behind(node, selectors)) is not None:
            for part, inner in parts:
                self._go(value, part, inner)
            if isinstance(node, ast.Subscript):
                self._go(value, node.slice, (), INFLUENCE)
        elif isinstance(node, ast.Call):
            self._call(value, node)
        else:
            for part, factor in operands(node):
                self._go(value, part, (), factor)

    def _name(self, value: _Value, node: ast.Name) -> None:
        scope, name = value.scope, node.id
        if targets := scope.local_body.inner_variable(node):
            for target in targets:
                if target.value:
                    self._go(value, target.value, (*target.selectors, *value.selectors))
            return
        home = home_of(scope, name)
        bindings, from_entry, _ = (
            home.reaching(name, start_of(node)) if home is scope else (home.bindings(name), True, True)
        )
        if not home.parent and (from_entry or not bindings):
            self._global(value, home, name)
            return
        for binding in bindings:
            self._binding(value, home, binding)
        for inner, binding in shared_bindings(home, name) if home.parent else ():
            self._binding(value, inner, binding)
        if from_entry and name in home.body.signature:
            self._parameter(value, home, name)

    def _global(self, value: _Value, first: Scope, first_name: str) -> None:
        pending = [(first, first_name)]
        for top, name in pending:
            bindings = top.bindings(name)
            if any(map(is_optional_import, bindings)):
                self._outside(value, INSTALLED)
            for scope, binding in [
                *((top, each) for each in bindings),
                *(shared_bindings(top, name) if bindings and bindings[-1].value else ()),
            ]:
                self._binding(value._replace(frame=None), scope, binding)
                thing, names = (
                    import_lead(top.module, binding, ()) if isinstance(binding.node, ast.alias) else (None, ())
                )
                if isinstance(thing, Scope) and len(names) == 1 and (thing, names[0]) not in pending:
                    pending.append((thing, names[0]))
            if not bindings and (starred := starred_home(top.module, name)):
                pending.append((starred.top, name))

    def _binding(self, value: _Value, scope: Scope, binding: Binding) -> None:
        if binding.value is None:
            return
        selectors, factor = value.selectors, 1.0
        if binding.how == "item":
            inner = within_item(selectors)
            selectors, factor = inner or (), PART if inner is not None else FOREIGN_RESULT
        elif binding.how == "merge" and isinstance(binding.step.node, ast.AugAssign):
            factor = ARITHMETIC
        within = tuple(each for each in binding.selectors if each != ENTERED)
        self._go(value._replace(scope=scope), binding.value, (*within, *selectors), factor)

    def _parameter(self, value: _Value, function: Scope, name: str) -> None:
        frame, route, selectors = value.frame, value.route, value.selectors
        if name == function.receiver:
            return
        if function.body.signature[name].stars:
            selectors = within_item(selectors) or ()
        if frame and frame.callee.function is function:
            for argument, within in frame.callee.arguments_for(name, frame.call):
                self._add(_Value(frame.scope, argument, (*within, *selectors), route.faded(PART), frame.outer))
            return
        whole = route.faded(share_of(selectors))
        if function is self.home and not route.times("passed"):
            self.own_parameters[name] = max(whole.closeness, self.own_parameters.get(name, 0))
        place = function.module.place(function.body.signature[name].node)
        if (kind := outside_parameter(function, name)) and route.is_data:
            sentence = f"`{name}` is a parameter of `{function.qualname}`, which gets it from {kind}."
            self.origins.append(Origin("outside", sentence, place, function, route, name=kind))
            return
        level, reason = access(function, self.boundary.public_api)
        if level and selectors[:1] == (CALL,):
            sentence = f"It is the result of `{name}`, a callback that is given to `{function.qualname}`."
            self.origins.append(Origin("plugin", sentence, place, function, route, level, name))
        elif level:
            sentence = f"`{name}` is a parameter of `{function.qualname}`, which {reason}."
            self.origins.append(Origin("parameter", sentence, place, function, whole, level, name))
        if level < Level.PUBLIC and self._may_search(value, function):
            self._from_callers(value._replace(selectors=selectors), function, name)

    def _from_callers(self, value: _Value, function: Scope, name: str) -> None:
        found = callers(function)
        self.complete &= found.complete
        for call in found.calls:
            caller = f"`{call.scope.qualname}`" if call.scope.parent else "The module"
            for argument, within in call.arguments_for(name):
                hop = Hop("passed", f"{caller} passes it to `{function.qualname}` as `{name}`.", call.scope, argument)
                route = value.route.through(hop, SAME if call.certain else _UNSURE, certain=call.certain)
                self._add(_Value(call.scope, argument, (*within, *value.selectors), route))

    def _attribute(self, value: _Value, node: ast.Attribute) -> None:
        scope, name = value.scope, dotted(node)
        bindings, from_entry, _ = scope.reaching(name, start_of(node)) if name else ((), True, True)
        for binding in bindings:
            self._binding(value, scope, binding)
        if not from_entry:
            return
        meant = meaning(scope, node.value, ())
        is_own = _is_receiver(scope, node.value)
        if is_own and not value.route.hops and value.route.closeness > FOREIGN_RESULT:
            self.own_fields.append(node)
        for cls in meant.instances + meant.classes:
            self._field(value, cls, node.attr, is_own=is_own)
        for module in (each for each in meant.scopes if each.kind == "module"):
            self._global(value, module, node.attr)
        if not is_own and not (meant.scopes and meant.complete):
            self._go(value, node.value, (node.attr, *value.selectors))

    def _field(self, value: _Value, cls: Scope, name: str, *, is_own: bool = False) -> None:
        defined = method(cls, name)
        getters = [
            each
            for each in (defined.parent.definitions(name) if defined and defined.parent else ())
            if each.is_property
        ]
        if getters:
            self._results(value._replace(frame=None), getters[0], None)
        if (defined and not getters) or not self.effort.hops:
            self.complete &= defined is not None
            return
        own = stores(cls, name)
        declared = declaration(cls, name)
        for store in own:
            self._stored(value, store, name, certain=True)
        if declared and is_own and (declared.is_field or not own):
            self._declared(value, declared.cls, name, declared.node, is_field=declared.is_field)
        if (
            not any(store.binding.value and not isinstance(store.binding.value, ast.Constant) for store in own)
            and not getters
            and self._may_search(value, cls, name)
        ):
            for store, truth in outside_stores(cls, name):
                self._stored(value, store, name, certain=truth is Truth.YES)

    def _stored(self, value: _Value, store: Store, name: str, *, certain: bool) -> None:
        scope, binding = store
        if binding.value and not isinstance(binding.value, ast.Constant):
            hop = Hop("stored", f"`{scope.qualname or 'The module'}` stores it in `{name}`.", scope, binding.value)
            route = value.route.through(hop, SAME if _sets_fields(scope) else _LATER_STORE, certain=certain)
            frame = value.frame if value.frame and value.frame.callee.function is scope else None
            self._binding(value._replace(route=route, frame=frame), scope, binding)

    def _declared(self, value: _Value, cls: Scope, name: str, node: ast.AST, *, is_field: bool) -> None:
        level, reason = access(cls, self.boundary.public_api)
        if level and not name.startswith("_"):
            role = "a field" if is_field else "an attribute that subclasses set,"
            route = value.route.faded(share_of(value.selectors) * (1 if is_field else _CLASS_SETTING))
            sentence = f"`{name}` is {role} of `{cls.name}`, which {reason}."
            self.origins.append(Origin("field", sentence, cls.module.place(node), cls, route, level, name))

    def _results(self, value: _Value, function: Scope, frame: _Frame | None) -> None:
        body, selectors = function.body, value.selectors
        results = [(each, selectors) for each in body.returned]
        results += [
            (each.value, (within_item(selectors) or ()) if isinstance(each, ast.Yield) else selectors)
            for each in body.yields
            if each.value
        ]
        for node, inner in results:
            if not isinstance(node, ast.Constant):
                hop = Hop("returned", f"`{function.qualname}` returns it.", function, node)
                self._add(_Value(function, node, inner, value.route.through(hop), frame))

    def _call(self, value: _Value, call: ast.Call) -> None:
        scope, func = value.scope, call.func
        found = callees(scope, call)
        if self.boundary.sources and is_configured_source(scope, call, self.boundary.sources):
            self._outside(value, CONFIGURED)
        elif kind := outside_call(call, found.foreign, is_own=bool(found.own)):
            self._outside(value, kind)
        elif found.classes:
            self._construction(value, call, found.classes[0], found.own)
        elif found.own:
            for callee in found.own:
                self._own_call(value, call, callee)
            self._arguments(value, call, INFLUENCE)
            if isinstance(func, ast.Attribute) and not _is_receiver(scope, func.value):
                self._go(value, func.value, (), INFLUENCE)
        else:
            self._foreign_call(value, call, is_function=any("()" not in each.name for each in found.foreign))

    def _arguments(self, value: _Value, call: ast.Call, factor: float) -> None:
        for argument in (*call.args, *(keyword.value for keyword in call.keywords)):
            if not isinstance(argument, ast.Constant):
                self._go(value, argument, (), factor)

    def _construction(self, value: _Value, call: ast.Call, cls: Scope, constructors: tuple[Callee, ...]) -> None:
        name = value.selectors[0] if value.selectors else ""
        fields = record_fields(cls) if is_record(cls) else []
        name = fields[name] if isinstance(name, int) and name < len(fields) else str(name)
        rest = value.selectors[1:]
        if name in fields:
            given = [*zip(fields, call.args, strict=False), *((each.arg, each.value) for each in call.keywords)]
            for key, argument in given:
                if key in (name, None):
                    self._go(value, argument, rest if key else (ITEM, *rest))
        elif name.isidentifier():
            frame = _Frame(constructors[0], value.scope, call, value.frame) if constructors else None
            self._field(value._replace(selectors=rest, frame=frame), cls, name)
        self._arguments(value, call, INFLUENCE if not name or name in fields or stores(cls, name) else FOREIGN_RESULT)

    def _own_call(self, value: _Value, call: ast.Call, callee: Callee) -> None:
        function = callee.function
        if function.owner and _is_left_to_subclasses(function):
            level = access(function.owner, self.boundary.public_api).level
            sentence = f"It is the result of `{function.qualname}`, which subclasses write."
            route = value.route.faded(_OWN_SUBCLASSES) if len(overrides(function)) > 1 else value.route
            self.origins += [Origin("plugin", sentence, function.place, function, route, level)] * bool(level)
        elif len(value.route.hops) <= self.effort.hops and len(self.entered | {function}) <= self.effort.calls:
            self.entered.add(function)
            self._results(value, function, _Frame(callee, value.scope, call, value.frame))
        else:
            self.complete = False

    def _foreign_call(self, value: _Value, call: ast.Call, *, is_function: bool) -> None:
        func, name = call.func, last_name(call.func)
        if name in MATCHERS and (is_function or name != "parse"):
            self._arguments(value, call, FIELD)
        if isinstance(func, ast.Attribute) and not is_function:
            if _is_receiver(value.scope, func.value):
                self._go(value, func, (CALL,), FIELD)
            elif within_item((name, CALL, *value.selectors)) is not None:
                self._go(value, func.value, (name, CALL, *value.selectors))
            else:
                self._go(value, func.value, (), PART if name in VIEWS else FOREIGN_RESULT)
            self._arguments(
                value, call, FOREIGN_RESULT if name in ("join", "format", "decode", "decompress") else INFLUENCE
            )
        elif name in CONVERSIONS:
            self._arguments(value, call, SAME)
        else:
            if not is_function:
                self._go(value, func, (CALL,), FIELD)  # what a user's callback returns is the user's too
            self._arguments(value, call, FOREIGN_RESULT)


def _is_keyed(node: ast.expr) -> bool:
    match node:
        case ast.Subscript(slice=ast.Constant(value=str())):
            return True
        case ast.Call(func=ast.Attribute(attr="get" | "find"), args=[ast.Constant(value=str()), *_]):
            return True
    return False


def _is_receiver(scope: Scope, node: ast.expr) -> bool:
    inside = enclosing_method(scope) if isinstance(node, ast.Name) else None
    return inside is not None and dotted(node) == inside.receiver


def _sets_fields(function: Scope) -> bool:
    return function.is_property or function.name in CONSTRUCTORS or function.name.startswith(("set_", "configure"))


def _is_left_to_subclasses(function: Scope) -> bool:
    node = function.function
    last = node.body[-1] if node else None
    raised = last.exc if isinstance(last, ast.Raise) and node and len(node.body) <= 2 else None
    is_stub = last_name(raised.func if isinstance(raised, ast.Call) else raised) == "NotImplementedError"
    return is_stub or any(name.endswith("abstractmethod") for name in function.decorators)

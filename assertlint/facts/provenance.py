"""Follows a value back through callers and stored attributes, to a user or to outside data."""

import ast
from itertools import islice
from typing import NamedTuple

from assertlint.facts.api import Level, access
from assertlint.facts.attributes import Declaration, declaration, stores
from assertlint.facts.calls import Call, arguments_for, calls_at
from assertlint.facts.claims import code_of
from assertlint.facts.flow import start_of
from assertlint.facts.guards import Guard, guards_on
from assertlint.facts.hierarchy import enclosing_class, member
from assertlint.facts.origins import FIELD, SAME, Origin, origins, returned
from assertlint.facts.references import CONSTRUCTORS, references
from assertlint.findings import Place
from assertlint.program.scope import Scope, per_scope
from assertlint.settings.model import Settings

MOST_HOPS = 3

_OPENNESS = {Level.PRIVATE: 0.0, Level.INTERNAL: 0.3, Level.PUBLIC: 0.8, Level.EXPORTED: 1.0}
_MOST_CALLERS = 4
_MOST_ORIGINS = 3
_UNSURE_CALL = 0.8
_LATER_STORE = 0.75  # by a method that is neither a constructor nor a setter
_CLASS_SETTING = 0.7
_STORED = 0.7
_CHECKED = 0.9


class Hop(NamedTuple):
    sentence: str
    place: Place


class Trail(NamedTuple):
    """The way from a value back to where it enters the package."""

    level: Level | None  # of the function that takes it from a user; None for outside data
    closeness: float
    hops: tuple[Hop, ...]  # the entry comes last
    entry: Scope
    parameter: str = ""  # of the entry
    passed: bool = False
    stored: bool = False
    checks: tuple[Guard, ...] = ()  # of the value, on its way

    @property
    def share(self) -> float:
        """How much of a weight it earns. The square keeps a faint trail from deciding a verdict."""
        return self.closeness**2

    @property
    def strength(self) -> float:
        openness = 1.0 if self.level is None else _OPENNESS[self.level]
        return self.closeness * openness * (_STORED if self.stored else 1) * (_CHECKED if self.checks else 1)

    def through(self, scope: Scope, value: ast.expr, sentence: str, factor: float) -> "Trail":
        """One hop longer: `scope` hands `value` on."""
        code, point = code_of(scope.module, value), start_of(value)
        guards = (guard for subject in (code, f"len({code})") for guard in guards_on(scope, subject, point))
        return self._replace(
            closeness=self.closeness * factor,
            hops=(Hop(sentence, scope.module.place(value)), *self.hops),
            checks=(*(guard for guard in guards if guard.claim.aspect), *self.checks),
        )


def strongest(trails: list[Trail | None]) -> Trail | None:
    return max(filter(None, trails), key=lambda trail: trail.strength, default=None)


@per_scope
def nearest_calls(function: Scope) -> list[Call]:
    """The first few calls, which stand for all. Calls from itself say nothing about where values come from."""
    others = (found for found in references(function) if found.called and found.scope is not function)
    return [call for found in islice(others, _MOST_CALLERS) for call in calls_at(found)]


class Tracer:
    def __init__(self, settings: Settings) -> None:
        self.sources = settings.sources
        self.public_api = settings.public_api

    def value(self, scope: Scope, node: ast.expr, depth: int) -> Trail | None:
        return self.best(origins(scope, node, self.sources, depth=1), depth)

    def best(self, found: list[Origin], depth: int) -> Trail | None:
        best: Trail | None = None
        for origin in [origin for origin in found if origin.kind != "result"][:_MOST_ORIGINS]:
            if best and best.strength >= origin.closeness * _OPENNESS[Level.PUBLIC]:
                break
            if trail := self._origin(origin, depth):
                # What is worked out from outside data is still outside data: that is what parsing is.
                closeness = origin.closeness ** (0.4 if trail.level is None else 1)
                best = strongest([best, trail._replace(closeness=trail.closeness * closeness)])
        return best

    def _origin(self, origin: Origin, depth: int) -> Trail | None:
        if origin.kind == "outside":
            module = origin.scope.module
            hop = Hop(f"The value comes from {origin.name}.", module.place(origin.node))
            return Trail(None, 1.0, (hop,), origin.scope)
        home = origin.scope if origin.kind == "parameter" else enclosing_class(origin.scope)
        if home is None:
            return None
        # The depth is part of the key, so that an answer never depends on what was asked before.
        key = (Trail, origin.kind, origin.name, depth, self.sources, self.public_api)
        if key not in home.memo:
            is_parameter = origin.kind == "parameter"
            home.memo[key] = (
                self._parameter(origin, depth) if is_parameter else self._attribute(home, origin.name, depth)
            )
        trail: Trail | None = home.memo[key]
        return trail

    def _parameter(self, origin: Origin, depth: int) -> Trail | None:
        function = origin.scope
        level, reason = access(function, self.public_api)
        hop = Hop(
            f"`{origin.name}` is a parameter of `{function.qualname}`, which {reason}.",
            function.module.place(origin.node),
        )
        own = Trail(level, 1.0, (hop,), function, origin.name) if level else None
        if level >= Level.PUBLIC:
            return own
        return strongest([own, self.from_callers(function, origin.name, depth)])

    def from_callers(self, function: Scope, parameter: str, depth: int) -> Trail | None:
        best: Trail | None = None
        for call in nearest_calls(function) if depth else ():
            for argument in arguments_for(function, call.node, parameter):
                if trail := self.value(call.scope, argument, depth - 1):
                    caller = f"`{call.scope.qualname}`" if call.scope.parent else "The module"
                    sentence = f"{caller} passes it to `{function.qualname}` as `{parameter}`."
                    factor = SAME if call.certain else _UNSURE_CALL
                    passed = trail.through(call.scope, argument, sentence, factor)._replace(passed=True)
                    best = strongest([best, passed])
            if best and best.strength > FIELD:
                break
        return best

    def _attribute(self, cls: Scope, name: str, depth: int) -> Trail | None:
        if not depth:
            return None
        if (getter := _getter(cls, name)) and (trail := self.best(returned(getter, self.sources), depth - 1)):
            return trail._replace(closeness=trail.closeness * SAME)
        trails: list[Trail | None] = []
        every = stores(cls, name)
        for method, binding in every:
            if binding.value and (trail := self.value(method, binding.value, depth - 1)):
                sentence = f"`{method.qualname}` stores it in `{name}`."
                factor = SAME if trail.level is None or _is_setter(method) else _LATER_STORE
                trails.append(trail.through(method, binding.value, sentence, factor)._replace(stored=True))
        if (declared := declaration(cls, name)) and (declared.is_field or not every):
            trails.append(self._declared(declared, name))
        return strongest(trails)

    def _declared(self, declared: Declaration, name: str) -> Trail | None:
        cls = declared.cls
        level, reason = access(cls, self.public_api)
        if not level or name.startswith("_"):
            return None
        role = "a field" if declared.is_field else "an attribute that subclasses set,"
        hop = Hop(f"`{name}` is {role} of `{cls.name}`, which {reason}.", cls.module.place(declared.node))
        return Trail(level, 1.0 if declared.is_field else _CLASS_SETTING, (hop,), cls, stored=True)


def _getter(cls: Scope, name: str) -> Scope | None:
    found = member(cls, name)
    siblings = found.parent.children if found and found.parent else []
    return next((one for one in siblings if one.name == name and "property" in "".join(one.decorators)), None)


def _is_setter(method: Scope) -> bool:
    is_property = any(name.endswith(".setter") for name in method.decorators)
    return is_property or method.name in CONSTRUCTORS or method.name.startswith(("set_", "configure"))

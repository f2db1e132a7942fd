"""What an expression stands for: a module, class, function or instance of the project, or something foreign.

`a.b(c)[0]` is the part `("b", CALL, 0)` of `a`. The search strips an expression down to a name, goes to what the name
was given, and applies the selectors there. It keeps a list and does not recurse, so cycles and deep code cost nothing.
"""

import ast
import builtins
from collections.abc import Sequence

from assertlint.program.model import Scope, limits, query
from assertlint.program.resolve.annotations import annotated
from assertlint.program.resolve.classes import definer, enclosing_class, foreign_bases, lineage
from assertlint.program.resolve.fields import stores
from assertlint.program.resolve.lookup import import_lead, lookup, submodule_lead
from assertlint.program.resolve.names import home_of, shared_bindings, starred_home
from assertlint.program.resolve.referents import Foreign, Instance, Meaning, Parent, Referent
from assertlint.summary.bindings import Binding
from assertlint.summary.selectors import CALL, ENTERED, ITEM, Selectors, parts_behind, within_item
from assertlint.summary.steps import start_of
from assertlint.summary.syntax import DEFINITIONS, last_name, words

_LITERALS: dict[type, str] = {
    **dict.fromkeys([ast.List, ast.ListComp], "list"),
    **dict.fromkeys([ast.Dict, ast.DictComp], "dict"),
    **dict.fromkeys([ast.Set, ast.SetComp], "set"),
    ast.Tuple: "tuple",
    ast.JoinedStr: "str",
}
_WRAPPERS = words("partial partialmethod staticmethod classmethod lru_cache cache")
_KNOWN_CALLS = _WRAPPERS | words("super cast type getattr")
_HANDING_BACK = ("load", "get", "import", "choice", "reduce", "replace", "proxy", "wait_for")
_BUILTIN_MAKERS = words("str bytes bytearray int float bool list dict set frozenset tuple sorted len open range repr")
_SPECIAL_METHODS: dict[str | int, tuple[str, ...]] = {CALL: ("__call__",), ENTERED: ("__enter__", "__aenter__")}

_State = tuple[Referent, ast.expr | None, Selectors]  # an expression with its scope, or a referent


@query
def meaning(scope: Scope, node: ast.expr, selectors: Selectors = ()) -> Meaning:
    return _Search().run((scope, node, selectors))


class _Search:
    def __init__(self) -> None:
        self.found: dict[Referent, None] = {}
        self.complete = True
        self.came_round = False
        self.pending: list[_State] = []
        self.seen: set[_State] = set()

    def run(self, first: _State) -> Meaning:
        self._add(*first)
        for thing, node, selectors in self.pending:
            if node is not None and isinstance(thing, Scope):
                self._expression(thing, node, selectors)
            elif not selectors:
                self.found[thing] = None
            elif isinstance(thing, Foreign):
                self._foreign(thing, selectors)
            elif isinstance(thing, Instance):
                self._instance(thing.cls, selectors)
            elif isinstance(thing, Parent):
                self._member(thing.below, selectors, above=True)
            else:
                self._definition(thing, selectors)
        return Meaning(tuple(self.found), self.complete and bool(self.found or not self.came_round))

    def _add(self, thing: Referent | None, node: ast.expr | None, selectors: Selectors) -> None:
        if thing is None or len(self.pending) >= limits.STATES or len(selectors) > limits.SELECTORS:
            self.complete = False
        elif (thing, node, selectors) in self.seen:
            self.came_round = True
        else:
            self.seen.add((thing, node, selectors))
            self.pending.append((thing, node, selectors))

    def _expression(self, scope: Scope, node: ast.expr, selectors: Selectors) -> None:
        if isinstance(node, ast.Name):
            self._name(scope, node, selectors)
        elif isinstance(node, ast.Attribute):
            self._add(scope, node.value, (node.attr, *selectors))
        elif (parts := parts_behind(node, selectors)) is not None:
            self.complete &= not isinstance(node, ast.List | ast.Dict | ast.Set)  # other code may add to it
            for part, inner in parts:
                self._add(scope, part, inner)
        elif isinstance(node, ast.Call):
            self._call(scope, node, selectors)
        elif isinstance(node, ast.Constant):
            if node.value is not None:
                self._add(Foreign(type(node.value).__name__ + CALL), None, selectors)
        else:
            self._add(Foreign(_LITERALS[type(node)] + CALL) if type(node) in _LITERALS else None, None, selectors)

    def _call(self, scope: Scope, call: ast.Call, selectors: Selectors) -> None:
        name, arguments = last_name(call.func), call.args
        if name in _KNOWN_CALLS and not any(isinstance(each, Foreign) for each in lookup(scope, call.func)):
            name = ""  # a namesake, as in `self.cache(key)`
        if name == "super":
            cls = enclosing_class(scope)
            self._add(cls and Parent(cls), None, selectors)
        elif name == "cast" and len(arguments) == 2:
            self._annotation(scope, arguments[0], selectors)
        elif name == "type" and len(arguments) == 1:
            self._add(scope, arguments[0], ("__class__", *selectors))
        elif name == "getattr" and len(arguments) > 1 and isinstance(key := getattr(arguments[1], "value", 0), str):
            self._add(scope, arguments[0], (key, *selectors))
            self.complete &= len(arguments) == 2
        elif name in _WRAPPERS and arguments and not isinstance(arguments[0], ast.Constant):
            self._add(scope, arguments[0], selectors)
        else:
            self._add(scope, call.func, (CALL, *selectors))
            if name in ("get", "pop", "setdefault") and len(arguments) == 2:
                self._add(scope, arguments[1], selectors)

    def _name(self, scope: Scope, node: ast.Name, selectors: Selectors) -> None:
        name = node.id
        if targets := scope.local_body.inner_variable(node):
            for target in targets:
                self._add(scope if target.value else None, target.value, (*target.selectors, *selectors))
            return
        home = home_of(scope, name)
        if not home.parent:
            self._top_name(scope, node, selectors)
            return
        if (declared := home.body.annotations.get(name)) and self._annotation(
            home, declared.annotation, selectors, tries=True
        ):
            return
        bindings, from_entry, complete = (
            home.reaching(name, start_of(node)) if home is scope else (home.bindings(name), True, True)
        )
        self.complete &= complete
        self._bindings(home, bindings, selectors)
        for inner, binding in shared_bindings(home, name) if home.body.definitions else ():
            self._bindings(inner, [binding], selectors)
        if from_entry and name in home.body.signature:
            self._parameter(home, name, selectors)
        elif from_entry and home.kind == "class":
            self._global(scope.module.top, name, selectors)

    def _top_name(self, scope: Scope, node: ast.Name, selectors: Selectors) -> None:
        name, top = node.id, scope.module.top
        own = scope.reaching(name, start_of(node)) if scope is top else None
        if own and not own.from_entry:
            self._bindings(scope, own.bindings, selectors)
        elif not self._global(top, name, selectors):
            is_builtin = hasattr(builtins, name)
            shared = [] if is_builtin else shared_bindings(top, name)
            for inner, binding in shared:
                self._bindings(inner, [binding], selectors)
            if not shared:
                self.complete &= is_builtin
                self._add(Foreign(name), None, selectors)

    def _parameter(self, function: Scope, name: str, selectors: Selectors) -> None:
        parameter = function.body.signature[name]
        if function.owner and name == function.receiver:
            is_class = "classmethod" in function.decorators or function.name in ("__new__", "__init_subclass__")
            self._add(function.owner if is_class else Instance(function.owner), None, selectors)
        elif parameter.stars:
            self._add(Foreign(("tuple", "dict")[parameter.stars - 1] + CALL), None, selectors)
        elif parameter.node.annotation:
            self._annotation(function.parent or function, parameter.node.annotation, selectors)
        else:
            self.complete = False

    def _annotation(self, scope: Scope, annotation: ast.expr, selectors: Selectors, *, tries: bool = False) -> bool:
        """With `tries`, one that says too little is passed over, so that the value can speak."""
        things = list(annotated(scope, annotation, selectors))
        if tries and not (things and all(thing for thing, _ in things)):
            return False
        for thing, left in things:
            self._add(thing, None, left)
        return True

    def _global(self, top: Scope, name: str, selectors: Selectors) -> bool:
        """False if the module does not bind the name."""
        bindings = top.bindings(name)
        if bindings:
            self._bindings(top, bindings, selectors)
            for inner, binding in shared_bindings(top, name) if bindings[-1].value else ():
                self._bindings(inner, [binding], selectors)
        elif home := starred_home(top.module, name):
            self._add(home.top, None, (name, *selectors))
        return bool(bindings or home)

    def _bindings(self, scope: Scope, bindings: Sequence[Binding], selectors: Selectors) -> None:
        for binding in bindings:
            if isinstance(binding.node, DEFINITIONS):
                self._add(scope.child(binding.step), None, selectors)
            elif isinstance(binding.node, ast.alias):
                count = next(
                    (n for n, each in enumerate(selectors) if not str(each).isidentifier() or each == ENTERED),
                    len(selectors),
                )
                thing, names = import_lead(scope.module, binding, tuple(map(str, selectors[:count])))
                self._add(thing, None, (*names, *selectors[count:]))
            elif isinstance(binding.node, ast.ExceptHandler):
                self._add(scope if binding.node.type else None, binding.node.type, (CALL, *selectors))
            elif binding.value and binding.how == "set":
                self._add(scope, binding.value, (*binding.selectors, *selectors))
            elif binding.value and (inner := within_item(selectors)) is not None:
                self._add(scope, binding.value, (*binding.selectors, *(inner if binding.how == "item" else selectors)))

    def _definition(self, scope: Scope, selectors: Selectors) -> None:
        first, rest = selectors[0], selectors[1:]
        if scope.kind == "module":
            if not self._global(scope, str(first), rest):
                thing, names = submodule_lead(scope.module, tuple(map(str, selectors[:2]))) or (None, ())
                self._add(thing, None, selectors[len(selectors[:2]) - len(names) :])
        elif scope.kind == "class":
            if first in (CALL, ITEM):  # a subscript only gives a generic its arguments
                self._add(Instance(scope) if first == CALL else scope, None, rest)
            else:
                self._member(scope, selectors, of_class=True)
        elif first == CALL:
            self._result(scope, rest)
        else:
            # An attribute of a function comes from its decorators, as `register` does from `singledispatch`.
            self.complete &= bool(scope.decorator_list)
            for decorator in scope.decorator_list:
                self._add(scope.parent, decorator, (CALL, *selectors))

    def _result(self, function: Scope, selectors: Selectors) -> None:
        body, node, outer = function.body, function.function, function.parent or function
        if body.yields:
            inner = selectors[1:] if selectors[:1] == (ENTERED,) else within_item(selectors)
            self.complete &= inner is not None
            for each in body.yields if inner is not None else ():
                if each.value:
                    self._add(function, each.value, inner or () if isinstance(each, ast.Yield) else selectors)
        elif not (node and node.returns and self._annotation(outer, node.returns, selectors, tries=True)):
            self.complete &= bool(body.returned) and not function.owner  # an override may return anything
            for value in body.returned:
                self._add(function, value, selectors)

    def _instance(self, cls: Scope, selectors: Selectors) -> None:
        first, rest = selectors[0], selectors[1:]
        special = next((name for name in _SPECIAL_METHODS.get(first, ()) if definer(cls, name)), None)
        if first == "__class__":
            self._add(cls, None, rest)
        elif special:
            self._member(cls, (special, CALL, *rest))
        elif first in (CALL, ENTERED, ITEM) or isinstance(first, int):
            self._add(Instance(cls) if first == ENTERED else None, None, rest)
        else:
            self._member(cls, selectors)

    def _member(self, cls: Scope, selectors: Selectors, *, above: bool = False, of_class: bool = False) -> None:
        name, rest = str(selectors[0]), selectors[1:]
        home = definer(cls, name, above=above)
        if home and (defined := home.definitions(name)):
            for each in defined:
                is_read = each.is_property and not of_class
                if not (is_read and each.is_setter):
                    self._add(each, None, (CALL, *rest) if is_read else rest)
            return
        for ancestor in lineage(cls)[above:]:
            declared = ancestor.body.annotations.get(name)
            if declared and self._annotation(ancestor, declared.annotation, rest, tries=True):
                return
        stored = [] if of_class or above else stores(cls, name)
        for scope, binding in stored:
            statement = binding.step.node
            if isinstance(statement, ast.AnnAssign) and self._annotation(scope, statement.annotation, rest, tries=True):
                return
        if home:
            self._bindings(home, home.bindings(name), rest)
        for scope, binding in stored:
            self._bindings(scope, [binding], rest)
        inherited = [] if home or stored else foreign_bases(cls)
        for base in inherited:
            self._add(Foreign(f"{base.name}{CALL}.{name}"), None, rest)
        # A subclass or other code may set what has no value here but a placeholder.
        self.complete &= bool(inherited) or any(_is_a_value(binding) for _, binding in stored)

    def _foreign(self, thing: Foreign, selectors: Selectors) -> None:
        name = thing.name
        for selector in selectors:
            if selector == ITEM or isinstance(selector, int):
                self.complete = False
                return
            if selector == CALL:
                # What a library makes is its own. What it looks up or is given may be the project's.
                last = name.rpartition(".")[2]
                self.complete &= name in _BUILTIN_MAKERS or last[:1].isupper() or not _may_hand_back(name, last)
            name += "" if selector == ENTERED else CALL if selector == CALL else f".{selector}"
        self.found[Foreign(name)] = None


def _may_hand_back(name: str, last: str) -> bool:
    return CALL in name or "." not in name or last.startswith(_HANDING_BACK)


def _is_a_value(binding: Binding) -> bool:
    return not (isinstance(binding.value, ast.Constant) and binding.value.value is None)

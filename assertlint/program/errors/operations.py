"""What a piece of syntax may run: functions of the project, and operations that cannot be resolved."""

import ast
from typing import NamedTuple

from assertlint.program.calls.callees import CALLED_ON_INSTANCE, Callee, callees, overrides, skipped_by
from assertlint.program.calls.uses import uses
from assertlint.program.model.queries import query
from assertlint.program.model.scope import CONSTRUCTORS, Scope
from assertlint.program.resolve.classes import definer, foreign_bases, lineage, method
from assertlint.program.resolve.fields import stores
from assertlint.program.resolve.meaning import meaning
from assertlint.program.resolve.referents import Foreign, Referent
from assertlint.summary.operators import special_methods
from assertlint.summary.selectors import CALL, Selectors
from assertlint.summary.syntax import is_special, walk, words

UNKNOWN_CALL, REMAKE = "__call__", "dataclasses.replace"
_REMAKING = words("dataclasses.replace copy.replace attr.evolve attrs.evolve")
_MOST_CALLS = 20
_ONLY_LOOKING = words("isinstance issubclass type id super callable")
_OF_A_DESCRIPTOR = ("__get__", "__set__", "__delete__")
_COPYING = ("__copy__", "__deepcopy__", "__reduce__", "__reduce_ex__", "__getstate__", "__setstate__")


class Operations(NamedTuple):
    names: list[str]  # of methods whose object is unknown, and the constants above
    functions: list[Scope]


def operations_at(scope: Scope, node: ast.AST, *, guesses: bool) -> Operations:
    """Of one node, without those in it. With `guesses`, also whatever a library is given."""
    found = Operations([], [])
    if isinstance(node, ast.Call):
        _add_call(found, scope, node, guesses)
    elif isinstance(node, ast.Attribute):
        classes = meaning(scope, node.value, ()).instances
        members = (each for cls in classes for ancestor in lineage(cls) for each in ancestor.definitions(node.attr))
        found.functions.extend(each for each in members if each.is_property)
    for operand, special in special_methods(node):
        meant = meaning(scope, operand, ())
        is_opaque = not meant.complete or (guesses and bool(meant.foreign))  # a container passes some on to its items
        found.names.extend(name for name in special if is_opaque or (guesses and name in _OF_A_DESCRIPTOR))
        methods = [each for cls in meant.instances for name in special if (each := method(cls, name))]
        found.functions.extend([*methods, *(other for each in methods if guesses for other in overrides(each))])
    return found


def _add_call(found: Operations, scope: Scope, call: ast.Call, guesses: bool) -> None:
    called = callees(scope, call)
    for function, _ in called.own:
        is_replaceable = function.owner and function.name not in CONSTRUCTORS
        found.functions.extend([function, *(overrides(function) if is_replaceable else ())])
    if guesses and any(each.last_name not in _ONLY_LOOKING for each in called.foreign):
        for argument in (*call.args, *(each.value for each in call.keywords)):
            for part in walk(argument):
                if isinstance(part, ast.Name | ast.Attribute | ast.Call):
                    _add_given(found, scope, part)
    if guesses and called.foreign and isinstance(call.func, ast.Attribute):
        _add_hooks(found, scope, call.func.value)
    if any(each.name in _REMAKING for each in called.foreign):
        found.names.append(REMAKE)
    if any(each.library in ("copy", "pickle") for each in called.foreign):
        found.names.extend(_COPYING)
    if not isinstance(call.func, ast.Attribute):
        # What a library makes may wrap anything, and a metaclass has the first word.
        is_made = any(each.name.endswith(CALL) for each in called.foreign)
        has_metaclass = any(getattr(each.node, "keywords", ()) for cls in called.classes for each in lineage(cls))
        is_open = not called.complete and not _is_given_only_by_name(scope, call.func)
        found.names.extend([UNKNOWN_CALL] * (is_made or has_metaclass or is_open))
    elif not called.complete or called.foreign:
        found.names.extend([] if called.foreign and called.complete else [call.func.attr])
        found.names.extend([UNKNOWN_CALL] * (not called.own and _may_be_a_field(scope, call.func, guesses)))


def _is_given_only_by_name(scope: Scope, callee: ast.expr) -> bool:
    """Whether it is a private function's parameter that gets nothing but named functions, which are followed anyway."""
    if not isinstance(callee, ast.Name) or callee.id not in scope.body.signature or scope.bindings(callee.id):
        return False
    return scope.name.startswith("_") and not is_special(scope.name) and _gets_only_names(scope, callee.id)


@query
def _gets_only_names(function: Scope, parameter: str) -> bool:
    default = function.body.signature[parameter].default
    given: list[tuple[Scope, ast.expr, Selectors]] = (
        [(function.parent, default, ())] if function.parent and default else []
    )
    # A wholly computed name is not taken to be a private one.
    named = (
        each for _, found in uses(function) for each, certain in found if certain or not isinstance(each.node, ast.Call)
    )
    for count, mention in enumerate(named):
        scope, call = mention.scope, mention.parent
        if not isinstance(call, ast.Call) or call.func is not mention.node or count == _MOST_CALLS:
            return False
        callee = Callee(function, skipped_by(scope, mention.node, function))
        given += [(scope, *part) for part in callee.arguments_for(parameter, call)]
    return all(meant.complete and all(map(_is_named, meant.referents)) for meant in (meaning(*each) for each in given))


def _is_named(thing: Referent) -> bool:
    return (
        CALL not in thing.name if isinstance(thing, Foreign) else isinstance(thing, Scope) and thing.kind == "function"
    )


def _may_be_a_field(scope: Scope, callee: ast.Attribute, guesses: bool) -> bool:
    """Whether it may hold a function as a value, and not be a method."""
    meant = meaning(scope, callee.value, ())
    if owners := (*meant.classes, *meant.instances):
        return any(stores(cls, callee.attr) or definer(cls, callee.attr) or not foreign_bases(cls) for cls in owners)
    if meant.scopes or not guesses:
        return bool(meant.scopes)
    modules = map(scope.program.module_at, scope.program.modules_holding(callee.attr, scope.module))
    return any(any(module.steps_with(callee.attr, _maybe_assigned)) for module in modules)


def _maybe_assigned(text: str, start: int, end: int) -> bool:
    return text.startswith((" = ", "=", ": ", '",', "',"), end) and text[start - 1] != "("


def _add_hooks(found: Operations, scope: Scope, receiver: ast.expr) -> None:
    """A method that is inherited from a library may call any other."""
    for cls in meaning(scope, receiver, ()).instances:
        members = (each for ancestor in lineage(cls) for each in ancestor.children if each.kind == "function")
        found.functions.extend(each for each in members if each.name not in CONSTRUCTORS)


def _add_given(found: Operations, scope: Scope, argument: ast.expr) -> None:
    """A library may call the special methods of an instance."""
    meant = meaning(scope, argument, ())
    for cls in (*meant.classes, *meant.instances):
        members = (each for ancestor in lineage(cls) for each in ancestor.children if each.kind == "function")
        found.functions.extend(each for each in members if is_special(each.name) or each.name in CALLED_ON_INSTANCE)

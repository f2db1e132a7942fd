"""What a statement may run: functions of the project, and operations that cannot be resolved."""

import ast
from typing import NamedTuple

from assertlint.program.calls import CALLED_ON_INSTANCE, callees, methods_named, overrides
from assertlint.program.classes import definer, foreign_bases, lineage, method
from assertlint.program.fields import stores
from assertlint.program.meaning import meaning
from assertlint.program.names import imported
from assertlint.program.queries import query
from assertlint.program.scope import CONSTRUCTORS, Scope
from assertlint.summary.operators import special_methods
from assertlint.summary.selectors import CALL
from assertlint.summary.steps import own_nodes
from assertlint.summary.syntax import is_special, words

UNKNOWN_CALL, IMPORT = "__call__", "import"
IMPORTING = words("import_module __import__ run_module run_path exec_module reload")


class Operations(NamedTuple):
    names: list[str]  # of methods whose object is unknown, and the constants above
    functions: list[Scope]


@query
def operations_of(scope: Scope, statement: ast.AST, guesses: bool) -> Operations:
    """With `guesses`, also the methods that those names may mean, and whatever a library is given."""
    found = Operations([], [])
    if isinstance(statement, ast.Import | ast.ImportFrom):
        origin = scope.module.absolute(statement) if isinstance(statement, ast.ImportFrom) else ""
        origins = [origin, *(f"{origin}.{each.name}".lstrip(".") for each in statement.names)]
        found.names.extend([IMPORT] * any(imported(scope.module, each) for each in origins if each))
        return found
    for node in (statement, *own_nodes(statement)):
        if isinstance(node, ast.Call):
            _add_call(found, scope, node, guesses)
        elif isinstance(node, ast.Attribute):
            _add_property(found, scope, node, guesses)
        for operand, special in special_methods(node):
            meant = meaning(scope, operand, ())
            found.names.extend([] if meant.complete else special)
            found.functions.extend(filter(None, (method(cls, name) for cls in meant.instances for name in special)))
    for name in set(found.names) - {UNKNOWN_CALL, IMPORT} if guesses else ():
        found.functions.extend(methods_named(scope.module, name))
    found.functions.sort(key=lambda function: (function.module.path, function.row))
    return found


def _add_property(found: Operations, scope: Scope, node: ast.Attribute, guesses: bool) -> None:
    classes = meaning(scope, node.value, ()).instances
    members = [each for cls in classes for ancestor in lineage(cls) for each in ancestor.definitions(node.attr)]
    members += methods_named(scope.module, node.attr) if guesses else []
    found.functions.extend(each for each in members if each.is_property)


def _add_call(found: Operations, scope: Scope, call: ast.Call, guesses: bool) -> None:
    called = callees(scope, call)
    for function, _ in called.own:
        is_replaceable = function.owner and function.name not in CONSTRUCTORS
        found.functions.extend([function, *(overrides(function) if is_replaceable else ())])
        is_wrapped = not function.is_property and not set(function.decorators) <= {"classmethod", "staticmethod"}
        found.names.extend([UNKNOWN_CALL] * (guesses and is_wrapped))
    if any(each.last_name in IMPORTING for each in called.foreign):
        found.names.append(IMPORT)
    if guesses and called.foreign:
        for argument in (*call.args, *(each.value for each in call.keywords)):
            _add_given(found, scope, argument)
    if not isinstance(call.func, ast.Attribute):
        # What a library makes may wrap anything, and a metaclass has the first word.
        is_made = any(each.name.endswith(CALL) for each in called.foreign)
        has_metaclass = any(getattr(each.node, "keywords", ()) for cls in called.classes for each in lineage(cls))
        found.names.extend([UNKNOWN_CALL] * (is_made or has_metaclass or not called.complete))
    elif not called.complete or called.foreign:
        found.names.extend([] if called.foreign and called.complete else [call.func.attr])
        found.names.extend([UNKNOWN_CALL] * (not called.own and _may_be_a_field(scope, call.func, guesses)))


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


def _add_given(found: Operations, scope: Scope, argument: ast.expr) -> None:
    """A library may call a function, and the special methods of an instance."""
    meant = meaning(scope, argument, ())
    found.functions.extend(meant.functions)
    for cls in (*meant.classes, *meant.instances):
        members = (each for ancestor in lineage(cls) for each in ancestor.children if each.kind == "function")
        found.functions.extend(each for each in members if is_special(each.name) or each.name in CALLED_ON_INSTANCE)

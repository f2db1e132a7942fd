"""What a failing statement calls, whether that surely fails, and with which class of error."""

import ast
import builtins
from typing import NamedTuple

from assertlint.index.index import cached
from assertlint.index.names import ancestry, home_of, method, qualified, resolve
from assertlint.index.scope import Scope
from assertlint.index.syntax import dotted

Callee = Scope | str  # a string is the dotted name of something whose code is not there to read

_NEVER_RETURN = {
    "sys.exit": "SystemExit",
    "argparse.ArgumentParser.error": "SystemExit",
    "click.Context.fail": "click.UsageError",
    "flask.abort": "werkzeug.exceptions.HTTPException",
}


class Way(NamedTuple):
    callee: Callee
    error: Callee  # the class that is raised
    takes_condition: bool = False  # as `require(condition, message)` does


def name_of(callee: Callee) -> str:
    return callee.rpartition(".")[2] if isinstance(callee, str) else callee.name


def is_builtin(callee: Callee) -> bool:
    return isinstance(callee, str) and hasattr(builtins, callee)


def foreign_bases(error: Callee) -> list[str]:
    return [error] if isinstance(error, str) else [base for base in ancestry(error) if isinstance(base, str)]


def call_in(statement: ast.AST) -> ast.Call | None:
    value = statement.exc if isinstance(statement, ast.Raise) else getattr(statement, "value", None)
    return value if isinstance(value, ast.Call) and isinstance(statement, ast.Raise | ast.Expr) else None


def callee_of(scope: Scope, named: ast.expr) -> Callee | None:
    if isinstance(found := resolve(scope, named), Scope):
        return found
    if isinstance(named, ast.Attribute) and (cls := _class_of(scope, dotted(named.value))):
        return method(cls, named.attr) if isinstance(cls, Scope) else f"{cls}.{named.attr}"
    return qualified(scope, named).removeprefix("builtins.") or None


def _class_of(scope: Scope, variable: str) -> Callee | None:
    """By its annotation or its one assignment, or else by its name, as `hub` is a `Hub`."""
    home = home_of(scope, variable.partition(".")[0])
    if not home:
        return None
    bindings, parameter = home.bindings.get(variable, []), home.signature.get(variable)
    made = getattr(bindings[0].value, "func", None) if len(bindings) == 1 else None
    if stated := (parameter.annotation if parameter else made):
        found = resolve(home, stated)
        return found if isinstance(found, Scope) and found.kind == "class" else qualified(home, stated)
    return _class_named(scope.module.top, variable.rpartition(".")[2].title()) if home.parent else None


@cached
def _class_named(top: Scope, name: str) -> Scope | None:
    modules = map(top.index.module_at, top.index.files_with(name, top.module))
    found = [cls for module in modules if f"\nclass {name}" in module.text for cls in module.top.definitions(name)]
    return found[0] if len(found) == 1 else None


def way_through(callee: Callee | None, is_raised: bool) -> Way | None:
    """For `raise callee(...)`, for a `callee(...)` that never returns, and for one that tests its first argument."""
    if isinstance(callee, Scope) and callee.kind == "function":
        return _way_through_helper(callee)
    if isinstance(callee, str) and callee in _NEVER_RETURN:
        return Way(callee, _NEVER_RETURN[callee])
    return Way(callee, callee) if callee and is_raised else None


@cached
def _way_through_helper(helper: Scope) -> Way | None:
    if not isinstance(helper.node, ast.FunctionDef) or set(helper.decorators) - {"staticmethod", "classmethod"}:
        return None
    if helper.module.rows_with("return", helper) or helper.module.rows_with("yield", helper):
        return None
    match helper.node.body[bool(ast.get_docstring(helper.node)) :] or helper.node.body:
        case [ast.If(ast.UnaryOp(ast.Not(), ast.Name(name)), [last], [])] if name in list(helper.parameters)[:1]:
            takes_condition = True
        case [*_, last]:
            takes_condition = False
    call = call_in(last)
    callee = callee_of(helper, call.func) if call else None
    if isinstance(callee, Scope) and callee.kind == "function":  # helpers that call helpers are not followed
        return None
    way = way_through(callee, isinstance(last, ast.Raise))
    return Way(helper, way.error, takes_condition) if way and not _is_overridden(helper) else None


def _is_overridden(helper: Scope) -> bool:
    for module in map(helper.index.module_at, helper.index.files_with(helper.name, helper.module)):
        owners = (module.scope_at(span.row).owner for span in module.spans if span.name == helper.name)
        if helper.owner and any(owner and helper.owner in ancestry(owner)[1:] for owner in owners):
            return True
    return False

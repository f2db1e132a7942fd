"""What a failing statement calls, whether that surely fails, and with which class of error."""

import ast
import builtins
from typing import NamedTuple

from assertlint.index.index import cached
from assertlint.index.names import ancestry, home_of, method, qualified, resolve
from assertlint.index.scope import Scope
from assertlint.index.syntax import dotted, last_name, words

Callee = Scope | str  # a string is the dotted name of something whose code is not there to read

_ABORTING = words("flask flask_restful flask_restx flask_smorest quart werkzeug.exceptions")
_NEVER_RETURN = {
    "sys.exit": "SystemExit",
    "argparse.ArgumentParser.error": "SystemExit",
    "optparse.OptionParser.error": "SystemExit",
    "click.Context.fail": "click.UsageError",
    "click.ParamType.fail": "click.BadParameter",
    "bottle.abort": "bottle.HTTPError",
    **{f"{library}.abort": "werkzeug.exceptions.HTTPException" for library in _ABORTING},
}
_PLAIN_DECORATORS = words("staticmethod classmethod")
_MOST_HELPERS = 3  # that call each other


class Way(NamedTuple):
    callee: Callee
    error: Callee  # the class that is raised
    is_declared: bool = True  # whether a type checker knows that the code after it is not reached
    takes_condition: bool = False  # as `require(condition, message)` does


def name_of(callee: Callee) -> str:
    return callee.rpartition(".")[2] if isinstance(callee, str) else callee.name


def is_builtin(callee: Callee) -> bool:
    return isinstance(callee, str) and hasattr(builtins, callee)


def foreign_bases(error: Callee) -> list[str]:
    return [error] if isinstance(error, str) else [base for base in ancestry(error) if isinstance(base, str)]


def function_of(callee: Callee) -> Scope | None:
    """The function of the project's that takes a call's arguments."""
    if isinstance(callee, str):
        return None
    return method(callee, "__init__") if callee.kind == "class" else callee


def callee_of(scope: Scope, named: ast.expr) -> Callee | None:
    if isinstance(found := resolve(scope, named), Scope):
        return found
    if isinstance(named, ast.Attribute) and (cls := _class_of(scope, named.value)):
        inherited = (f"{base}.{named.attr}" for base in foreign_bases(cls))
        return (isinstance(cls, Scope) and method(cls, named.attr)) or next(inherited, None)
    return qualified(scope, named).removeprefix("builtins.") or None


def _class_of(scope: Scope, receiver: ast.expr) -> Callee | None:
    """By its annotation or its one assignment, or else by its name, as `hub` is a `Hub`."""
    name = dotted(receiver)
    home = home_of(scope, name.partition(".")[0])
    if not home:
        return None
    if name == home.receiver:
        return home.owner
    bindings, parameter = home.bindings.get(name, []), home.signature.get(name)
    made = getattr(bindings[0].value, "func", None) if len(bindings) == 1 and bindings[0].how == "assign" else None
    if stated := (parameter.annotation if parameter else made):
        found = resolve(home, stated)
        return found if isinstance(found, Scope) and found.kind == "class" else qualified(home, stated)
    return _class_named(scope.module.top, last_name(receiver).title().replace("_", "")) if home.parent else None


@cached
def _class_named(top: Scope, name: str) -> Scope | None:
    modules = map(top.index.module_at, top.index.files_with(name, top.module))
    found = [cls for module in modules if f"\nclass {name}" in module.text for cls in module.top.definitions(name)]
    return found[0] if len(found) == 1 else None


def way_of(scope: Scope, statement: ast.AST, depth: int = _MOST_HELPERS) -> Way | None:
    """For `raise callee(...)`, and for a `callee(...)` that never returns."""
    named = getattr(call_in(statement), "func", None)
    callee = callee_of(scope, named) if named else None
    return way_through(callee, isinstance(statement, ast.Raise), depth) if callee else None


def call_in(statement: ast.AST) -> ast.Call | None:
    value = statement.exc if isinstance(statement, ast.Raise) else getattr(statement, "value", None)
    return value if isinstance(value, ast.Call) and isinstance(statement, ast.Raise | ast.Expr) else None


def way_through(callee: Callee, is_raised: bool, depth: int = _MOST_HELPERS) -> Way | None:
    if isinstance(callee, str) and callee in _NEVER_RETURN:
        return Way(callee, _NEVER_RETURN[callee])
    if isinstance(callee, str) or callee.kind == "class":
        return Way(callee, callee) if is_raised else None
    return _way_through_helper(callee, is_raised, depth - 1) if depth else None


@cached
def _way_through_helper(helper: Scope, is_raised: bool, depth: int) -> Way | None:
    assert helper.function
    returned = [site.node.value for site in helper.sites if isinstance(site.node, ast.Return)]
    if not returned:
        error = _error_of(helper, helper.function.body, depth)
    else:  # it may make the error for its caller to raise
        error = _only({_class_made(helper, value) for value in returned}) if is_raised else None
    is_declared = is_raised or any(word in helper.text for word in ("NoReturn", "Never"))
    return Way(helper, error, is_declared) if error and _is_plain(helper) else None


@cached
def way_of_testing(helper: Scope) -> Way | None:
    """For a helper that fails just when its first argument is false."""
    match helper.function.body[bool(ast.get_docstring(helper.function)) :] if helper.function else None:
        case [ast.If(test=ast.UnaryOp(op=ast.Not(), operand=tested), body=failing, orelse=[])]:
            returns = 0
        case [ast.If(test=tested, body=[ast.Return()], orelse=[]), *failing]:
            returns = 1
        case _:
            return None
    if [dotted(tested)] != list(helper.parameters)[:1]:
        return None
    if sum(isinstance(site.node, ast.Return) for site in helper.sites) > returns:
        return None
    error = _error_of(helper, failing, _MOST_HELPERS)
    return Way(helper, error, is_declared=False, takes_condition=True) if error and _is_plain(helper) else None


def _error_of(helper: Scope, block: list[ast.stmt], depth: int) -> Callee | None:
    """The class of error in which every way through a block ends."""
    errors: set[Callee | None] = set()
    pending = [block]
    for statements in pending:
        match statements[-1] if statements else None:
            case ast.If(body=body, orelse=orelse):
                pending += [body, orelse]
            case ast.Raise(exc=raised):
                errors.add(_class_made(helper, raised))
            case ast.Expr() as last if way := way_of(helper, last, depth):
                errors.add(way.error)
            case _:
                return None
    return _only(errors)


def _only(errors: set[Callee | None]) -> Callee | None:
    return errors.pop() if len(errors) == 1 else None


def _class_made(helper: Scope, error: ast.expr | None) -> Callee | None:
    if isinstance(error, ast.Name) and len(bindings := helper.bindings.get(error.id, [])) == 1:
        error = bindings[0].value
    made = callee_of(helper, error.func) if isinstance(error, ast.Call) else None
    return made if isinstance(made, str) or (made and made.kind == "class") else None


def _is_plain(helper: Scope) -> bool:
    """Whether a call runs this very body, and at once."""
    if not isinstance(helper.node, ast.FunctionDef) or helper.module.rows_with("yield", helper):
        return False
    return _PLAIN_DECORATORS.issuperset(helper.decorators) and not (helper.owner and _is_overridden(helper))


def _is_overridden(helper: Scope) -> bool:
    modules = map(helper.index.module_at, helper.index.files_with(helper.name, helper.module))
    defining = (module for module in modules if f"def {helper.name}(" in module.text)
    owners = (
        module.scope_at(span.row).owner for module in defining for span in module.spans if span.name == helper.name
    )
    return any(owner and helper.owner in ancestry(owner)[1:] for owner in owners)

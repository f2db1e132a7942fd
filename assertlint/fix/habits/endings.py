"""Whether a statement surely fails, with which errors, and whether its arguments fit what it calls."""

import ast
import re
from typing import NamedTuple

from assertlint.program.model import Scope, query
from assertlint.program.resolve import Foreign, foreign_bases, is_record, lineage, lookup, meaning, method, subclasses
from assertlint.summary.syntax import dotted, words

Callee = Scope | Foreign

_EXIT, _STATUS = Foreign("SystemExit"), Foreign("werkzeug.exceptions.HTTPException")
_NEVER_RETURN = {
    "sys.exit": _EXIT,
    "argparse.ArgumentParser().error": _EXIT,
    "optparse.OptionParser().error": _EXIT,
    "click.Context().fail": Foreign("click.UsageError"),
    "click.ParamType().fail": Foreign("click.BadParameter"),
    "bottle.abort": Foreign("bottle.HTTPError"),
    **{f"{name}.abort": _STATUS for name in words("flask flask_restful flask_restx flask_smorest quart")},
    "werkzeug.exceptions.abort": _STATUS,
}
# Well-known errors that take more than a message.
_DEMANDING = re.compile(r"^Unicode\w+Error|ExceptionGroup|JSONDecodeError|^(?:fastapi|starlette)\..*HTTPException")
# Well-known errors whose other arguments may be left out.
_UNDEMANDING = re.compile(r"^(?:click|typer|django|rest_framework|marshmallow)\..*(?:ValidationError|BadParameter)$")
_PLAIN_DECORATORS = {"staticmethod", "classmethod"}
_MOST_HELPERS = 3  # that call each other


class Ending(NamedTuple):
    callee: Callee
    error: Callee  # the class that is raised
    is_declared: bool = True  # whether a type checker knows that the code after it is not reached


def callee_of(scope: Scope, named: ast.expr) -> Callee | None:
    meant = lookup(scope, named) or (meaning(scope, named, ()).referents if dotted(named) else ())
    return meant[0] if len(meant) == 1 and isinstance(meant[0], Scope | Foreign) else None


def raising(callee: Callee) -> Ending | None:
    """For `raise callee(...)`: a class, or a function that makes an error."""
    if isinstance(callee, Foreign) or callee.kind == "class":
        return calling(callee) or Ending(callee, callee)
    made = _only({_class_made(callee, each) for each in callee.body.returned})
    return Ending(callee, made) if made and _is_plain(callee) else None


def calling(callee: Callee, depth: int = _MOST_HELPERS) -> Ending | None:
    """For `callee(...)`, if that never returns."""
    if isinstance(callee, Foreign):
        return Ending(callee, _NEVER_RETURN[callee.name]) if callee.name in _NEVER_RETURN else None
    function = callee.function
    if not (depth and function) or any(isinstance(step.node, ast.Return) for step in callee.body.steps):
        return None
    error = _error_of(callee, function.body, depth - 1)
    returns = ast.unparse(function.returns) if function.returns else ""
    return Ending(callee, error, "NoReturn" in returns or "Never" in returns) if error and _is_plain(callee) else None


def testing(callee: Callee, scope: Scope, call: ast.Call, depth: int = _MOST_HELPERS) -> Ending | None:
    """For a call, in `scope`, of a helper that fails just when its first argument is false."""
    if isinstance(callee, Foreign) or not (callee.function and callee.parameters):
        return None
    match callee.function.body[bool(ast.get_docstring(callee.function)) :]:
        case [ast.If(test=ast.UnaryOp(op=ast.Not(), operand=tested), body=failing, orelse=[])]:
            pass
        case [ast.If(test=tested, body=[ast.Return()], orelse=[]), *failing] if failing:
            pass
        case [ast.Expr(value=ast.Call(func=called, args=[handed, *_]) as inner)] if depth and _is_plain(callee):
            helper = callee_of(callee, called) if dotted(handed) == callee.parameters[0] else None
            ending = helper and testing(helper, callee, inner, depth - 1)
            return Ending(callee, ending.error) if ending else None
        case _:
            return None
    returns = (step.node for step in callee.body.steps if isinstance(step.node, ast.Return))
    if dotted(tested) != callee.parameters[0] or any(each.lineno >= failing[0].lineno for each in returns):
        return None
    if (made := dotted(getattr(getattr(failing[-1], "exc", None), "func", None))) in callee.parameters:
        signature = callee.body.signature
        given = [(scope, each) for each, _ in signature.arguments_for(made, call, bool(callee.receiver))]
        home, named = given[0] if given else (callee.parent or callee, signature[made].default)
        error = named and callee_of(home, named)
    else:
        error = _error_of(callee, failing, _MOST_HELPERS)
    return Ending(callee, error) if error and _is_plain(callee) else None


def _error_of(helper: Scope, block: list[ast.stmt], depth: int) -> Callee | None:
    """The class of error in which every way through a block ends."""
    errors: set[Callee | None] = set()
    pending = [block]
    for each in pending:
        match each[-1] if each else None:
            case ast.If(body=body, orelse=orelse):
                pending += [body, orelse]
            case ast.Raise(exc=ast.expr() as raised):
                errors.add(_class_made(helper, raised))
            case ast.Expr(value=ast.Call(func=named)) if callee := callee_of(helper, named):
                ending = calling(callee, depth)
                errors.add(ending.error if ending else None)
            case _:
                return None
    return _only(errors)


def _only(errors: set[Callee | None]) -> Callee | None:
    return errors.pop() if len(errors) == 1 else None


def _class_made(function: Scope, error: ast.expr) -> Callee | None:
    if isinstance(error, ast.Name) and len(bindings := function.bindings(error.id)) == 1:
        error = bindings[0].value or error
    made = callee_of(function, error.func) if isinstance(error, ast.Call) else None
    return made if isinstance(made, Foreign) or (made and made.kind == "class") else None


@query
def _is_plain(function: Scope) -> bool:
    """Whether a call runs this very body, and at once."""
    if not isinstance(function.node, ast.FunctionDef) or function.body.yields:
        return False
    below = list(subclasses(function.owner)) if function.owner else []
    for cls in below:
        below += [each for each in subclasses(cls) if each not in below]
    return _PLAIN_DECORATORS.issuperset(function.decorators) and not any(cls.bindings(function.name) for cls in below)


def fits(callee: Callee, call: ast.Call) -> bool | None:
    """Whether the arguments suit a class or function. None if its code is not there to read."""
    if isinstance(callee, Foreign):
        if _DEMANDING.search(callee.name):
            return len(call.args + call.keywords) > 1
        if _UNDEMANDING.search(callee.name) and call.args:
            return True
        return not call.keywords if callee.library == "builtins" else None
    if function := constructor_of(callee):
        return function.body.signature.accepts(call, bool(function.receiver))
    if is_record(callee):
        fields = {name: node for cls in reversed(lineage(callee)) for name, node in cls.body.annotations.items()}
        given = {*list(fields)[: len(call.args)], *(each.arg for each in call.keywords)}
        is_complete = all(node.value or name in given for name, node in fields.items())
        return is_complete and len(call.args) <= len(fields) and given <= fields.keys()
    return next((fits(base, call) for base in foreign_bases(callee)), False)


def takes_one_argument(error: Callee) -> bool | None:
    return fits(error, ast.Call(ast.Name(""), [ast.Name("")], []))


def constructor_of(callee: Callee) -> Scope | None:
    """The function of the project's that takes a call's arguments."""
    if isinstance(callee, Foreign):
        return None
    return method(callee, "__init__") if callee.kind == "class" else callee

"""Makes a `Failure` of a statement whose names and arguments are settled."""

import ast
import re

from assertlint.fix.habits.arguments import arguments_of
from assertlint.fix.habits.callees import Callee, Way, foreign_bases, function_of, is_builtin
from assertlint.fix.habits.precedents import makes_text, precedents_near
from assertlint.fix.messages import introduced
from assertlint.fix.model import Failure, UnfixableError
from assertlint.fix.names import Names, is_rebound
from assertlint.index.index import cached
from assertlint.index.module import Module
from assertlint.index.names import full_name, home_of, lineage, method
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import always_fails, dotted, last_name, walk
from assertlint.settings.template import CONDITION, MESSAGE

_NARROWS = re.compile(r"\bisinstance\(|\bis (?:not )?None\b|\bcallable\(|^[\w.]+$")


def failure_of(code: str, names: Names, way: Way, example: Site[ast.AST] | None = None) -> Failure:
    error = way.error
    return Failure(
        code,
        frozenset(names.imports),
        error if isinstance(error, str) else full_name(error),
        lineage(error),
        _keeps_text(code, way),
        example.place if example else None,
        "" if way.takes_condition else message_variable(names.module),
    )


@cached
def message_variable(module: Module) -> str:
    """The name that most of the project's messages are first given to, as in `msg = ...`."""
    used = [precedent.variable for precedent in precedents_near(module)]
    commonest = max(sorted(set(used) - {""}), key=used.count, default="")
    return commonest if 2 * used.count("") < len(used) else ""


def own_message(site: Site[ast.Assert], way: Way) -> str:
    """The gap for the assert's message. That may be any object, but an exit takes a number for its code."""
    message = site.node.msg
    is_exit = "SystemExit" in lineage(way.error)
    takes_anything = not function_of(way.callee) and all(map(is_builtin, foreign_bases(way.callee)))
    if not message or _is_text(site.scope, message) or (takes_anything and not is_exit):
        return MESSAGE
    if introduced(site) and not is_exit:
        return MESSAGE
    if is_rebound(site, "str") or introduced(site):
        raise UnfixableError("its message may not be text")
    return f"str({MESSAGE})"


def _is_text(scope: Scope, message: ast.expr) -> bool:
    if not isinstance(message, ast.Name) or not (home := home_of(scope, message.id)):
        return makes_text(message)
    parameter = home.signature.get(message.id)
    values = (binding.value if binding.how != "unpack" else None for binding in home.bindings.get(message.id, ()))
    return (not parameter or dotted(parameter.annotation) == "str") and all(map(makes_text, values))


def hides_from_type_checkers(way: Way, site: Site[ast.AST], condition: ast.expr) -> bool:
    """Whether typed code would lose what the assert told its checker, since the helper is no `NoReturn`."""
    function = site.scope.function
    if way.is_declared or not function:
        return False
    is_typed = function.returns or any(parameter.annotation for parameter in site.scope.signature.values())
    return bool(is_typed and (always_fails(condition) or _NARROWS.search(site.module.segment(condition))))


def _keeps_text(code: str, way: Way) -> bool:
    """Whether `str(error)` is just the message."""
    callee, error = way.callee, way.error
    if not code.endswith((f"({MESSAGE})", f"({CONDITION}, {MESSAGE})")):
        return False
    if callee != error and not _hands_on(callee, way.takes_condition):
        return False
    if isinstance(error, Scope) and (method(error, "__str__") or (function_of(error) and not _hands_on(error, 0))):
        return False
    return all(map(is_builtin, foreign_bases(error))) and "KeyError" not in lineage(error)


def _hands_on(callee: Callee, position: int) -> bool:
    """Whether that parameter is all that it gives to the errors that it raises, or to its base class."""
    if not (function := function_of(callee)):
        return False
    names, nodes = list(function.parameters)[position : position + 1], walk(function.node)
    made = [node.exc for node in nodes if isinstance(node, ast.Raise)]
    made += [node for node in nodes if isinstance(node, ast.Call) and last_name(node.func) == "__init__"]
    are_given = (isinstance(call, ast.Call) and list(map(dotted, arguments_of(call))) == names for call in made)
    return bool(made and names) and names[0] not in function.bindings and all(are_given)

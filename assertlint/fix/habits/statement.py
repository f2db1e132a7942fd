"""Makes a `Failure` of a statement whose names and arguments are settled."""

import ast

from assertlint.fix.form import is_ready_text, makes_text
from assertlint.fix.habits.callees import Way, foreign_bases, function_of, is_builtin
from assertlint.fix.habits.precedents import precedents_near
from assertlint.fix.messages import introduced
from assertlint.fix.model import Failure, UnfixableError
from assertlint.fix.names import Names, is_rebound
from assertlint.fix.narrowing import narrowing_relied_on
from assertlint.index.index import cached
from assertlint.index.module import Module
from assertlint.index.names import full_name, lineage, method
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import always_fails
from assertlint.settings.template import MESSAGE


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
    if not message or makes_text(message) or is_ready_text(site, message) or (takes_anything and not is_exit):
        return MESSAGE
    if introduced(site) and not is_exit:
        return MESSAGE
    if is_rebound(site, "str") or introduced(site):
        raise UnfixableError("its message may not be text")
    return f"str({MESSAGE})"


def hides_from_type_checkers(way: Way, site: Site[ast.AST], condition: ast.expr) -> bool:
    """Whether typed code would lose what the assert told its checker, since the helper is no `NoReturn`."""
    ends_typed_code = always_fails(condition) and getattr(site.scope.function, "returns", None)
    return not way.is_declared and bool(ends_typed_code or narrowing_relied_on(site, condition))


def _keeps_text(code: str, way: Way) -> bool:
    """Whether `str(error)` is surely just the message."""
    error = way.error
    if way.callee != error or not code.endswith(f"({MESSAGE})") or "KeyError" in lineage(error):
        return False
    has_own_text = isinstance(error, Scope) and (method(error, "__init__") or method(error, "__str__"))
    return not has_own_text and all(map(is_builtin, foreign_bases(error)))

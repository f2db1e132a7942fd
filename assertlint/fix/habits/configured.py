"""A rule's `failure` or `exception`, checked against the place where it is to stand."""

import ast
import builtins
import re
from contextlib import suppress

from assertlint.findings import FileError
from assertlint.fix.habits.arguments import slots_of, takes_message_alone
from assertlint.fix.habits.callees import Callee, Way, call_in, callee_of, name_of, way_through
from assertlint.fix.habits.copying import copied
from assertlint.fix.habits.precedents import precedents_calling
from assertlint.fix.habits.spelling import is_at_hand
from assertlint.fix.habits.statement import failure_of, hides_from_type_checkers, own_message
from assertlint.fix.model import Failure, UnfixableError
from assertlint.fix.names import Names
from assertlint.index.names import lookup
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import dotted, walk
from assertlint.settings.model import ConfiguredRule
from assertlint.settings.template import MESSAGE, MUST_END


def from_rule(site: Site[ast.Assert], condition: ast.expr, rule: ConfiguredRule) -> Failure:
    """Raises UnfixableError if the statement does not work here."""
    if rule.failure:
        return _from_template(site, condition, rule, rule.failure)
    return _from_class(site, condition, rule.exception or "ValueError")


def _from_class(site: Site[ast.Assert], condition: ast.expr, configured: str) -> Failure:
    names = Names(site)
    origin, _, name = configured.rpartition(".")
    is_builtin = origin in ("", "builtins") and hasattr(builtins, name)
    error = name if is_builtin else _defined_as(site, configured if origin else f"{site.module.name}.{name}")
    if takes_message_alone(error) is not False:
        bound = names.builtin(name) if is_builtin else _spelled_class(names, origin, name)
        way = Way(error, error)
        return failure_of(f"raise {bound}({own_message(site, way)})", names, way)._replace(variable="")
    kin = [precedent for precedent in precedents_calling(site.module, name) if precedent.way.callee == error]
    for model in kin:
        with suppress(UnfixableError):
            return copied(site, condition, model, kin)
    raise UnfixableError(f"`{name}` cannot be made from a message alone; give its rule a `failure` instead")


def _spelled_class(names: Names, origin: str, name: str) -> str:
    return name if not origin and is_at_hand(names.site, name) else names.imported(origin or names.module.name, name)


def _defined_as(site: Site[ast.AST], name: str) -> Callee:
    found = lookup(site.module, name)
    return found if isinstance(found, Scope) else name


def _from_template(site: Site[ast.Assert], condition: ast.expr, rule: ConfiguredRule, template: str) -> Failure:
    names, key = Names(site), f"the `failure` of rule {rule.number}"
    statement = ast.parse(template).body[0]
    origins: dict[str, str] = {}
    for name in _free_names(statement):
        if needed := next((path for path in rule.imports if name in (path.split(".")[0], path.split(".")[-1])), ""):
            origins[name] = needed if needed.endswith(name) else name
            template = re.sub(rf"(?<![\w.'\"]){name}(?=[.(,) ]|$)", _imported(names, needed, name), template)
        elif not (is_at_hand(site, name) or hasattr(builtins, name)):
            raise UnfixableError(f"{key} names `{name}`, which is not defined here; list it in the rule's `imports`")
    if not (call := call_in(statement)):
        return Failure(template, frozenset(names.imports))
    root, dot, rest = (name := dotted(call.func)).partition(".")
    callee = _defined_as(site, origins[root] + dot + rest) if root in origins else callee_of(site.scope, call.func)
    if not callee:
        raise UnfixableError(f"{key} calls `{ast.unparse(call.func)}`, which cannot be found from here")
    way = way_through(callee, isinstance(statement, ast.Raise))
    if not way and isinstance(statement, ast.Expr):
        raise FileError(site.module.path, f"{key} {MUST_END}, and `{name}` may return; if it cannot, put `raise` first")
    way = way or Way(callee, "Exception")
    is_alone = len(call.args) == 1 and not call.keywords
    is_starred = any(isinstance(node, ast.Starred) for node in call.args) or not all(
        named.arg for named in call.keywords
    )
    if not is_starred and (slots_of(callee, call) is None or (is_alone and takes_message_alone(callee) is False)):
        raise UnfixableError(f"the arguments in {key} do not fit `{name_of(callee)}`")
    if hides_from_type_checkers(way, site, condition):
        raise UnfixableError(f"type checkers would go on after `{name}()`, as its return type is not `NoReturn`")
    return failure_of(template, names, way)._replace(variable="")


def _free_names(statement: ast.stmt) -> list[str]:
    nodes = walk(statement)
    read = {node.id for node in nodes if isinstance(node, ast.Name)}
    stored = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    return sorted(read - stored - {node.arg for node in nodes if isinstance(node, ast.arg)} - {MESSAGE})


def _imported(names: Names, needed: str, name: str) -> str:
    origin, _, last = needed.rpartition(".")
    if not origin or last != name:
        return names.whole_module(needed, name)
    source = names.module.index.module_named(origin, names.module)
    if source and name[0].isupper() and name not in source.top.bindings and not lookup(source, needed):
        raise UnfixableError(f"{origin} has no `{name}`")
    return names.imported(origin, name)

"""A rule's `failure` or `exception`, checked against the place where it is to stand."""

import ast
import builtins
import re
from contextlib import suppress

from assertlint.findings import FileError
from assertlint.fix.habits.arguments import takes_message_alone
from assertlint.fix.habits.precedents import precedents_calling
from assertlint.fix.habits.spelling import is_at_hand, names_in
from assertlint.fix.habits.statement import check_helper, copied, failure_of, own_message
from assertlint.fix.habits.ways import Callee, Way, call_in, callee_of, is_builtin, way_through
from assertlint.fix.model import Failure, UnfixableError
from assertlint.fix.names import Names
from assertlint.index.names import lookup
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import dotted, root_name
from assertlint.settings.model import ConfiguredRule
from assertlint.settings.template import MESSAGE, MUST_END


def from_rule(site: Site[ast.Assert], condition: ast.expr, rule: ConfiguredRule) -> Failure:
    """Raises UnfixableError if the statement does not work here."""
    if rule.failure:
        return _from_template(site, condition, rule, rule.failure)._replace(variable="")
    names = Names(site)
    origin, _, name = (rule.exception or "ValueError").removeprefix("builtins.").rpartition(".")
    error = name if not origin and is_builtin(name) else _defined_as(site, f"{origin or site.module.name}.{name}")
    if takes_message_alone(error) is not False:
        bound = names.imported(origin, name) if origin else names.builtin(name) if is_builtin(error) else name
        if not (origin or is_builtin(error) or is_at_hand(site, name)):
            raise UnfixableError(f"`{name}` is not defined here")
        way = Way(error, error)
        return failure_of(f"raise {bound}({own_message(site, way)})", names, way)._replace(variable="")
    kin = [precedent for precedent in precedents_calling(site.module, name) if precedent.way.callee == error]
    for model in kin:
        with suppress(UnfixableError):
            return copied(site, condition, model, kin)
    raise UnfixableError(f"`{name}` cannot be made from a message alone; give its rule a `failure` instead")


def _defined_as(site: Site[ast.AST], name: str) -> Callee:
    found = lookup(site.module, name)
    return found if isinstance(found, Scope) else name


def _from_template(site: Site[ast.Assert], condition: ast.expr, rule: ConfiguredRule, template: str) -> Failure:
    names, key = Names(site), f"the `failure` of rule {rule.number}"
    statement = ast.parse(template).body[0]
    origins: dict[str, str] = {}
    for name in sorted(set(map(root_name, names_in(statement))) - {MESSAGE}):
        if needed := next((path for path in rule.imports if name in (path.split(".")[0], path.split(".")[-1])), ""):
            origins[name] = needed if needed.endswith(name) else name
            origin = needed.removesuffix(f".{name}")
            bound = names.whole_module(needed, name) if origin == needed else names.imported(origin, name)
            template = re.sub(rf"(?<![\w.'\"]){name}(?=[.(,) ]|$)", bound, template)
        elif not (is_at_hand(site, name) or hasattr(builtins, name)):
            raise UnfixableError(f"{key} names `{name}`, which is not defined here; list it in the rule's `imports`")
    if not (call := call_in(statement)):
        return Failure(template, frozenset(names.imports))
    root, dot, rest = (name := dotted(call.func)).partition(".")
    callee = _defined_as(site, origins[root] + dot + rest) if root in origins else callee_of(site.scope, call.func)
    way = way_through(callee, isinstance(statement, ast.Raise))
    if isinstance(statement, ast.Expr) and (not way or way.takes_condition):
        raise FileError(site.module.path, f"{key} {MUST_END}, and `{name}` may return; if it cannot, put `raise` first")
    if way and isinstance(statement, ast.Expr):
        check_helper(site, condition, way, None)
    if callee and template.endswith(f"{name}({MESSAGE})") and takes_message_alone(callee) is False:
        raise UnfixableError(f"the arguments in {key} do not fit `{name}`")
    return failure_of(template, names, way or Way(name, "Exception"))

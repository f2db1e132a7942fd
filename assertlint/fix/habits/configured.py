"""A rule's `failure` or `exception`, checked against the place where it is to stand."""

import ast
import builtins
import re

from assertlint.findings import FileError
from assertlint.fix.habits.choose import statements_for
from assertlint.fix.habits.endings import Callee, Ending, callee_of, calling, fits, raising, takes_one_argument
from assertlint.fix.habits.precedents import precedents_near
from assertlint.fix.habits.spelling import at, can_import, is_at_hand
from assertlint.fix.habits.statement import Check, habit_of, hides_from_type_checkers
from assertlint.fix.habits.topic import topic_of
from assertlint.fix.habits.vote import weights
from assertlint.fix.plan.model import Habit, UnfixableError
from assertlint.fix.plan.names import Names, bindings
from assertlint.fix.plan.texts import is_bound
from assertlint.program.resolve import Foreign, imported, lookup_absolute
from assertlint.settings.model import ConfiguredRule, Settings
from assertlint.settings.template import MESSAGE, MUST_END
from assertlint.summary.syntax import dotted, walk


def with_its_arguments(error: Callee, check: Check, settings: Settings) -> Habit | None:
    """None if a message is all that a configured class needs. Otherwise the rest comes from the project's checks."""
    if takes_one_argument(error) is not False:
        return None
    scope = check.site.scope
    topic = topic_of(scope, check.condition, check.message)
    weighed = weights(scope, topic, precedents_near(scope, settings))
    if habit := next(statements_for(error, weighed, check._replace(words=topic.words)), None):
        return habit
    raise UnfixableError(f"`{error.name}` cannot be made from a message alone; give its rule a `failure` instead")


def from_template(rule: ConfiguredRule, template: str, check: Check) -> Habit:
    site, names, key = check.site, Names(check.site), f"the `failure` of rule {rule.number}"
    statement = ast.parse(template).body[0]
    nodes = walk(statement)
    origins: dict[str, str] = {}
    for name in sorted({node.id for node in nodes if isinstance(node, ast.Name)} - {MESSAGE, *bindings(nodes)}):
        if needed := next((each for each in rule.imports if name in (each.split(".")[0], each.split(".")[-1])), ""):
            origins[name] = needed if needed.endswith(name) else name
            template = re.sub(rf"(?<![\w.'\"]){name}(?=[.(,) ]|$)", _imported(names, needed, name), template)
        elif not (is_at_hand(site, name) or is_bound(site.scope, name, site.step.point) or hasattr(builtins, name)):
            raise UnfixableError(f"{key} names `{name}`, which is not defined here; list it in the rule's `imports`")
    call = statement.exc if isinstance(statement, ast.Raise) else getattr(statement, "value", None)
    if isinstance(statement, ast.Return) or not isinstance(call, ast.Call):
        return Habit(template, frozenset(names.imports))
    root, dot, rest = (name := dotted(call.func)).partition(".")
    if root in origins:
        callee = next(iter(lookup_absolute(site.module, origins[root] + dot + rest)), None)
    else:
        callee = callee_of(site.scope, at(site, name)) if name else None
    if callee is None:
        raise UnfixableError(f"{key} calls `{ast.unparse(call.func)}`, which cannot be found from here")
    if isinstance(statement, ast.Raise):
        ending = raising(callee) or calling(callee) or Ending(callee, Foreign("Exception"))
    elif not (ending := calling(callee)):  # type: ignore[assignment]
        raise FileError(site.module.path, f"{key} {MUST_END}, and `{name}` may return; if it cannot, put `raise` first")
    if fits(callee, call) is False:
        raise UnfixableError(f"the arguments in {key} do not fit `{name}`")
    if isinstance(statement, ast.Expr) and hides_from_type_checkers(ending, check):
        raise UnfixableError(f"type checkers would go on after `{name}()`, as its return type is not `NoReturn`")
    return habit_of(template, names, ending, check)


def _imported(names: Names, needed: str, name: str) -> str:
    origin, _, last = needed.rpartition(".")
    if not origin or last != name:
        return names.whole_module(needed, name)
    if imported(names.module, origin) and not lookup_absolute(names.module, needed) and name[0].isupper():
        raise UnfixableError(f"{origin} has no `{name}`")
    bound = names.imported(origin, name)
    if any(each.bound == bound for each in names.imports) and not can_import(names.module, origin, name):
        raise UnfixableError(f"importing {origin} here could fail, or close an import cycle")
    return bound

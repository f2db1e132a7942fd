"""Which class a guard raises."""

import ast
import builtins
import re
from collections.abc import Iterator
from typing import NamedTuple

from assertlint.findings import BuiltinError
from assertlint.fix.habits.choose import habits
from assertlint.fix.habits.configured import from_template, with_its_arguments
from assertlint.fix.habits.statement import Check
from assertlint.fix.plan.compilers import compiler_of
from assertlint.fix.plan.model import Habit
from assertlint.fix.plan.pytorch import may_be_scripted
from assertlint.fix.plan.request import Request
from assertlint.fix.plan.runtime import runtime_of, why_not_import
from assertlint.program.errors import class_names
from assertlint.program.model import Scope, Site
from assertlint.program.resolve import Foreign, lookup_absolute, lookup_in
from assertlint.settings.model import Settings

DEFAULT_ERROR = "InvalidValueError"
_COMPATIBLE = {"ValueError": DEFAULT_ERROR, "TypeError": "InvalidTypeError", "RuntimeError": "InvalidStateError"}


class ErrorClass(NamedTuple):
    origin: str  # the module to import it from; empty for a built-in
    name: str
    lineage: frozenset[str]  # its own name and those of its bases
    habit: Habit | None = None  # the whole statement, with its imports


ASSERTION_ERROR = ErrorClass("", "AssertionError", frozenset({"AssertionError"}))


def wanted_error(request: Request, condition: ast.expr, builtin: BuiltinError, settings: Settings) -> ErrorClass:
    """The class that suits the check, whoever catches it."""
    if request.purpose == "keep" or request.choice.form == "assertion-error":
        return ASSERTION_ERROR
    if request.choice.form == "no-import":
        return ErrorClass("", builtin, frozenset({builtin}))
    rule, check = request.rule, check_for(request, condition)
    if request.choice.habit:
        offered = workable_habits(request, condition, builtin, settings)
        if chosen := next((each for each in offered if _bare(each.label) == _bare(request.choice.habit)), None):
            return _following(chosen)
    if rule and rule.failure:
        return _following(from_template(rule, rule.failure, check))
    if rule and rule.exception:
        return _configured(rule.exception, check, settings)
    if settings.exceptions == "project":
        habit = next(workable_habits(request, condition, builtin, settings), None)
        if habit and habit.source:
            return _following(habit)
    if settings.exceptions == "builtin" or (settings.exceptions == "project" and settings.style != "throw-unless"):
        return ErrorClass("", builtin, frozenset({builtin}))
    name = _COMPATIBLE[builtin]
    return ErrorClass(runtime_of(request.site.module, settings).module, name, _with_runtime_bases({name}))


def style_of(request: Request, settings: Settings) -> str:
    return request.rule.fix if request.rule and request.rule.fix else settings.style


def check_for(request: Request, condition: ast.expr) -> Check:
    own = getattr(request.site.node, "msg", None) if request.choice.message is None else None
    return Check(request.site, condition, own)


def workable_habits(
    request: Request, condition: ast.expr, builtin: BuiltinError, settings: Settings
) -> Iterator[Habit]:
    scope, only_classes = request.site.scope, style_of(request, settings) != "project"
    is_compiled = compiler_of(scope) or may_be_scripted(scope)
    for habit in habits(check_for(request, condition), builtin, settings, only_classes=only_classes):
        if not is_compiled or (habit.plain_class and "." not in habit.error and not habit.variable):
            yield habit


def _bare(label: str) -> str:
    """Files differ in whether they write `errors.Invalid` or `Invalid`."""
    return re.sub(r"\w+\.(?=\w)", "", label)


def _following(habit: Habit) -> ErrorClass:
    return ErrorClass("", habit.error.rpartition(".")[2], habit.lineage, habit)


def _configured(dotted: str, check: Check, settings: Settings) -> ErrorClass:
    module = check.site.module
    origin, _, name = dotted.rpartition(".")
    is_builtin = origin in ("", "builtins") and hasattr(builtins, name)
    classes: tuple[Scope | Foreign, ...] = (Foreign(name),)
    if not is_builtin:
        classes = lookup_absolute(module, dotted) if origin else lookup_in(module.top, (name,))
    if classes and (habit := with_its_arguments(classes[0], check, settings)):
        return _following(habit)
    if is_builtin:
        return ErrorClass("", name, frozenset({name}))
    bases = map(class_names, classes) if origin != runtime_of(module, settings).module else ()
    return ErrorClass(origin or module.name, name, _with_runtime_bases({name}.union(*bases)))


def why_out_of_reach(site: Site[ast.stmt], error: ErrorClass, settings: Settings) -> str:
    """Why the site cannot raise a class that is not built in. Empty if it can."""
    if not error.origin:
        return ""
    if compiler := compiler_of(site.scope):
        return f"{compiler.name} compiles this code"
    runtime = runtime_of(site.module, settings)
    return runtime.obstacle if error.origin == runtime.module else why_not_import(site.module, error.origin)


def _with_runtime_bases(names: set[str]) -> frozenset[str]:
    for builtin, compatible in _COMPATIBLE.items():
        if compatible in names:
            names = {*names, builtin, "InputError", "AssertionError"}
    return frozenset(names)

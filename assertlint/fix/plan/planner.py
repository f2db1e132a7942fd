"""Decides what a statement becomes, and whether that is safe. It works on `ast` alone, so a plain check stays fast."""

import ast
import os
from itertools import islice

from assertlint.findings import BuiltinError, Evidence, Fix
from assertlint.fix.habits.configured import from_template
from assertlint.fix.plan import errors
from assertlint.fix.plan.compilers import unknown_decorator
from assertlint.fix.plan.errors import ASSERTION_ERROR, DEFAULT_ERROR, ErrorClass
from assertlint.fix.plan.expectations import (
    tests_in_the_way,
    tests_that_allow_no_message,
    tests_that_hold_the_class,
    tests_that_need_the_text,
)
from assertlint.fix.plan.form import why_not_a_call
from assertlint.fix.plan.handlers import handlers_in_the_way
from assertlint.fix.plan.message import requirements, write_message
from assertlint.fix.plan.model import Import, Plan, Replacement, UnfixableError, Written, always_fails
from assertlint.fix.plan.names import Names, closes_cycle
from assertlint.fix.plan.obstacles import refuse_if_it_must_stay
from assertlint.fix.plan.plain import derives_inequality, flippable
from assertlint.fix.plan.pytorch import may_break_the_graph
from assertlint.fix.plan.request import Request
from assertlint.fix.plan.runtime import runtime_of
from assertlint.fix.plan.texts import is_text
from assertlint.fix.records import Reasons
from assertlint.program.calls import calls_from_elsewhere
from assertlint.program.errors import class_names
from assertlint.program.model import Site
from assertlint.program.resolve import lookup
from assertlint.settings.model import Settings
from assertlint.settings.template import CONDITION
from assertlint.summary.syntax import dotted, is_special, last_name, walk

_Parts = list[tuple[ast.expr, BuiltinError]]

_MOST_ALTERNATIVES = 6


def plan_fix(request: Request, settings: Settings) -> Plan:
    plan, quote = _rewritten(request, settings), settings.formatting.quote
    plan = plan._replace(quote=quote, unsafe_plan=plan.unsafe_plan and plan.unsafe_plan._replace(quote=quote))
    if not plan.fix or not (doubt := _why_python_may_not_run(request.site, settings)):
        return plan
    note = doubt if plan.fix.safe else f"{plan.note}; {doubt}"
    return plan._replace(fix=plan.fix._replace(safe=False), note=note, unsafe_plan=None)


def _why_python_may_not_run(site: Site[ast.Assert] | Site[ast.If], settings: Settings) -> str:
    if name := unknown_decorator(site.scope, settings.plain_decorators):
        return f"`{name}` may compile this code; if it is a plain wrapper, list it in `plain-decorators`"
    if isinstance(site.node, ast.Assert) and may_break_the_graph(site, site.node.test):
        return "torch.compile, which may compile this code, can assert on a tensor's values but not branch on them"
    return ""


def _rewritten(request: Request, settings: Settings) -> Plan:
    site, node = request.site, request.site.node
    try:
        if isinstance(node, ast.If):
            return _shorten(site, node, settings)
        read = [*walk(node.test), *(walk(node.msg) if node.msg else ())]
        refuse_if_it_must_stay(site, node.test, read)
        if request.purpose == "raise-message" and node.msg:
            return _raise_message(request, node.test, node.msg)
        rule = request.rule if request.purpose == "check" and request.choice.form == "usual" else None
        if rule and (rule.fix == "return-failure" or (rule.failure or "").startswith("return")):
            return _return_failure(request, node, settings)
        return _check(request, node, settings)
    except UnfixableError as reason:
        return Plan(site.place.position, None, str(reason))


def _plan(names: Names, guards: list[Replacement], title: str, note: str = "", *, safe: bool = True) -> Plan:
    site = names.site
    statement = site.node if isinstance(site.node, ast.Assert | ast.If) else None
    return Plan(
        site.place.position,
        Fix(safe, title, ""),
        note,
        statement=statement,
        module=site.module,
        guards=tuple(
            guard._replace(flippable=flippable(site, guard.condition, equality=guard.flips_equality))
            for guard in guards
        ),
        imports=frozenset(names.imports),
    )


def _check(request: Request, node: ast.Assert, settings: Settings) -> Plan:
    is_enough = request.only_safety and not tests_that_allow_no_message(request, updates=settings.converts)
    if is_enough and not request.rule and settings.exceptions != "project":
        return _plan(Names(request.site), [], "")  # some form always works, and which one is not shown
    whole: _Parts = [(node.test, request.exception)]
    may_split = request.purpose == "check" and request.choice.message is None
    parts = requirements(request.site, node, request.exception) if may_split else whole
    wanted = [errors.wanted_error(request, condition, builtin, settings) for condition, builtin in parts]
    if reason := next(filter(None, (errors.why_out_of_reach(request.site, each, settings) for each in wanted)), ""):
        plan = _raising(request, node, parts, [ASSERTION_ERROR] * len(parts), settings)
        note = f"it keeps raising AssertionError, and imports nothing: {reason}"
        return plan._replace(note=note, reasons=Reasons(note, Evidence("import", reason, request.site.place)))
    plan = _raising(request, node, parts, wanted, settings)
    if is_enough:
        return plan
    if request.purpose == "keep":
        why = Evidence("keep", "it only has to outlast `-O`, for a handler or a side effect", request.site.place)
        plan = plan._replace(reasons=plan.reasons._replace(kept=why))
    if request.choice.lists_alternatives:
        others = (each for each in errors.workable_habits(request, *parts[0], settings) if each != wanted[0].habit)
        labels = tuple(dict.fromkeys(each.label for each in islice(others, _MOST_ALTERNATIVES)))
        plan = plan._replace(reasons=plan.reasons._replace(alternatives=labels))
    return _unless_noticed(request, node, parts, wanted, plan, settings)


def _unless_noticed(
    request: Request, node: ast.Assert, parts: _Parts, wanted: list[ErrorClass], plan: Plan, settings: Settings
) -> Plan:
    """The plan, or one that keeps `AssertionError` for the sake of a handler or a test."""
    rule, updates = request.rule, settings.converts
    # Such a check is meant to be caught as its neighbours are, so a mere doubt does not hold it back.
    is_the_projects = settings.exceptions == "project" or bool(request.choice.habit or (rule and rule.failure))
    lineages = list(dict.fromkeys(error.lineage for error in wanted))
    searches = [handlers_in_the_way(request, each, found_only=is_the_projects) for each in lineages]
    catching = tuple(dict.fromkeys(found for each in searches for found in each.evidence))
    tests = tuple(dict.fromkeys(found for each in lineages for found in tests_in_the_way(request, each)))
    holding = tuple(
        found
        for each in lineages
        for found in tests_that_hold_the_class(request, each, updates=updates, found_only=updates and is_the_projects)
    )
    holding += tests_that_need_the_text(request, wanted)
    tests = tuple(dict.fromkeys(holding + tests))
    reasons = plan.reasons._replace(gave_up=not all(each.complete for each in searches))
    plan = plan._replace(evidence=plan.evidence + catching + tests, reasons=reasons)
    if silent := tests_that_allow_no_message(request, updates=updates):
        note = f"a test in {os.path.basename(silent[0].place.path)} expects no message"
        return plan._replace(fix=plan.fix and plan.fix._replace(safe=False), note=note, evidence=catching + silent)
    # Only a user who chose the class has agreed to update the tests.
    chosen = updates or is_the_projects or settings.exceptions == "builtin" or bool(rule and rule.exception)
    if not catching and not holding and (chosen or not tests):
        return plan._replace(note="update the tests that expect an AssertionError") if tests else plan
    first = (catching + tests)[0]
    test = f"a test in {first.place.brief}"
    who = next((each.who for each in searches if each.who), test)
    change = f"{who} may treat {wanted[0].name} differently"
    unsafe = plan._replace(fix=plan.fix and plan.fix._replace(safe=False), note=change)
    safe = _raising(request, node, parts, [ASSERTION_ERROR] * len(parts), settings)
    kept = f"it keeps raising AssertionError: {change}"
    return safe._replace(
        note=f"{kept}; `# assertlint: unsafe-fix` changes the class",
        evidence=catching + tests,
        unsafe_plan=unsafe,
        reasons=Reasons(kept, first, gave_up=reasons.gave_up, alternatives=reasons.alternatives),
    )


def _raising(request: Request, node: ast.Assert, parts: _Parts, classes: list[ErrorClass], settings: Settings) -> Plan:
    names, guards, note = Names(request.site), [], ""
    # Nobody writes `not a == b` by hand.
    flips = settings.style == "project" and derives_inequality(request.site.scope.program.representative(names.module))
    for (condition, _), error in zip(parts, classes, strict=True):
        guard, reason = _guard(request, node, condition, error, names, settings)
        guards.append(guard._replace(flips_equality=flips))
        note = note or (f"it becomes a plain `raise`: {reason}" if reason and not always_fails(condition) else "")
    title = "Replace with `throw_unless`" if guards[0].helper else f"Raise `{classes[0].name}`"
    habit = classes[0].habit
    plan = _plan(names, guards, title, note)._replace(reasons=Reasons(note, statement=habit.label if habit else ""))
    if not habit or not habit.source:
        return plan
    sentence = f"It follows a check of the project's own, with `{habit.label}`."
    reasons = Reasons(note or f"the project's own checks have `{habit.label}`", None, habit.source, habit.label)
    return plan._replace(evidence=(Evidence("habit", sentence, habit.source),), reasons=reasons)


def _guard(
    request: Request, node: ast.Assert, condition: ast.expr, error: ErrorClass, names: Names, settings: Settings
) -> tuple[Replacement, str]:
    """With the reason, if it was to be a call of `throw_unless` and is not."""
    site, habit = request.site, error.habit
    runtime = runtime_of(site.module, settings)
    own = errors.check_for(request, condition).message
    is_eager = isinstance(own, ast.Name) and is_text(site, own)
    reason: str | None = ""
    if errors.style_of(request, settings) == "throw-unless" and request.choice.form == "usual":
        reason = why_not_a_call(site, condition, None if is_eager else own)
        if habit and not (habit.plain_class and habit.source):
            reason = f"it fails with `{habit.label}`" if habit.source else ""
    late = None
    if error.origin and error.origin != runtime.module and closes_cycle(site.module, error.origin):
        late, reason = _late_import(names, error), f"importing {error.origin} at the top would close a cycle"
    elif reason is None and runtime.obstacle:
        reason = f"the file cannot import the runtime, as {runtime.obstacle}"
    names.imports.update(habit.imports if habit else ())
    is_tested_by_habit = bool(habit and CONDITION in habit.code)
    message = _message(request, node, condition, lazy=reason is None or is_tested_by_habit)
    if reason is None:
        is_default = error[:2] == (runtime.module, DEFAULT_ERROR)
        name = habit.plain_class if habit else "" if is_default else _name(names, error)
        helper = names.imported(runtime.module, "throw_unless")
        return Replacement("call", condition, message, name, helper, habit=habit, is_eager=is_eager), ""
    if not habit:
        return Replacement("raise", condition, message, late.bound if late else _name(names, error), "", late), reason
    if isinstance(message, Written) and is_tested_by_habit and "lambda" not in habit.code:
        message = message._replace(detail="")  # it would be worked out even when all is well
    return Replacement("raise", condition, message, "", habit=habit), reason


def _message(request: Request, node: ast.Assert, condition: ast.expr, *, lazy: bool) -> ast.expr | Written:
    if request.choice.message is not None:
        return Written(request.choice.message)
    return node.msg or write_message(request.site, condition, lazy=lazy)


def _name(names: Names, error: ErrorClass) -> str:
    return names.imported(error.origin, error.name) if error.origin else names.builtin(error.name)


def _from_runtime(names: Names, name: str, settings: Settings) -> str:
    runtime = runtime_of(names.module, settings)
    if runtime.obstacle:
        raise UnfixableError(f"the file cannot import the runtime, as {runtime.obstacle}")
    return names.imported(runtime.module, name)


def _late_import(names: Names, error: ErrorClass) -> Import | None:
    """None if the module has the class already."""
    trial = Names(names.site)
    trial.imported(error.origin, error.name)
    if trial.imports and names.site.scope.kind != "function":
        raise UnfixableError(f"importing {error.origin} here would close an import cycle")
    return next(iter(trial.imports), None)


def _raise_message(request: Request, condition: ast.expr, message: ast.expr) -> Plan:
    site = request.site
    raised = message.func if isinstance(message, ast.Call) else message
    lineage = frozenset({last_name(raised)}.union(*map(class_names, lookup(site.scope, raised))))
    evidence = handlers_in_the_way(request, lineage).evidence + tests_in_the_way(request, lineage)
    note = "code that expects an AssertionError, or catches the new class, would notice" if evidence else ""
    if not isinstance(message, ast.Call) or not _names_an_exception(lineage):
        note = note or "the message may not be an exception at run time"
    plan = _plan(
        Names(site), [Replacement("raise", condition, message, "")], "Raise the exception", note, safe=not note
    )
    return plan._replace(evidence=evidence)


def _names_an_exception(lineage: frozenset[str]) -> bool:
    return any(name.endswith(("Error", "Exception")) for name in lineage)


def _return_failure(request: Request, node: ast.Assert, settings: Settings) -> Plan:
    site, rule, function = request.site, request.rule, request.site.scope.function
    if function is None:
        raise UnfixableError("a returned failure needs a function to return from")
    if is_special(function.name) and function.name != "__call__":
        raise UnfixableError(f"Python calls `{function.name}`, and would not look at a returned failure")
    if site.scope.is_setter:
        raise UnfixableError("an assignment would not look at a returned failure")
    if site.scope.body.yields:
        raise UnfixableError("a generator's callers would never see a returned failure")
    names = Names(site)
    guard = Replacement("return", node.test, _message(request, node, node.test, lazy=False), "")
    note = f"callers of `{function.name}` must now look at its result"
    if rule and rule.failure:
        habit = from_template(rule, rule.failure, errors.check_for(request, node.test))
        names.imports.update(habit.imports)
        guard, title = guard._replace(habit=habit), "Return the failure"
    else:
        guard, title = guard._replace(error=_from_runtime(names, "Failure", settings)), "Return a `Failure`"
        note += ", and its return type must admit `Failure`" if _return_type_lacks_failure(site) else ""
    evidence = tuple(
        Evidence("caller", "this call must now look at the result", call.scope.module.place(call.node))
        for call in calls_from_elsewhere(site.scope)
    )
    return _plan(names, [guard], title, note, safe=False)._replace(evidence=evidence)


def _return_type_lacks_failure(site: Site[ast.stmt]) -> bool:
    returns = site.scope.function and site.scope.function.returns
    return bool(returns and "Failure" not in site.module.segment(returns))


def _shorten(site: Site[ast.stmt], node: ast.If, settings: Settings) -> Plan:
    raised = node.body[0].exc if isinstance(node.body[0], ast.Raise) else None
    if not isinstance(raised, ast.Call) or len(raised.args) != 1 or isinstance(raised.args[0], ast.Starred):
        raise UnfixableError("it does not raise an error with one message")
    if site.module.lines[node.lineno].lstrip().startswith("elif"):
        raise UnfixableError("it is a branch of a longer `if`")
    if reason := why_not_a_call(site, node.test, raised.args[0]):
        raise UnfixableError(reason)
    names = Names(site)
    helper = _from_runtime(names, "throw_unless", settings)
    guard = Replacement("call", node.test, raised.args[0], dotted(raised.func), helper)
    return _plan(names, [guard], "Replace with `throw_unless`")

"""Decides what a statement becomes, and whether that is safe. It works on `ast` alone, so a plain check stays fast."""

import ast
import os

from assertlint.findings import BuiltinError, Evidence, Fix, Position
from assertlint.fix.plan import errors
from assertlint.fix.plan.compilers import unknown_decorator
from assertlint.fix.plan.errors import ASSERTION_ERROR, DEFAULT_ERROR, ErrorClass
from assertlint.fix.plan.expectations import tests_in_the_way, tests_that_allow_no_message, tests_that_hold_the_class
from assertlint.fix.plan.form import why_not_a_call
from assertlint.fix.plan.handlers import handlers_in_the_way
from assertlint.fix.plan.message import requirements, write_message
from assertlint.fix.plan.model import Import, Plan, Replacement, UnfixableError, Written, always_fails
from assertlint.fix.plan.names import Names, closes_cycle
from assertlint.fix.plan.obstacles import refuse_if_it_must_stay
from assertlint.fix.plan.plain import flippable
from assertlint.fix.plan.pytorch import may_break_the_graph
from assertlint.fix.plan.request import Request
from assertlint.fix.plan.runtime import runtime_of
from assertlint.fix.records import Reasons
from assertlint.program.calls.callers import calls_from_elsewhere
from assertlint.program.errors.classes import class_names
from assertlint.program.model.site import Site
from assertlint.program.resolve.lookup import lookup
from assertlint.settings.model import Settings
from assertlint.summary.syntax import dotted, last_name, walk

_Parts = list[tuple[ast.expr, BuiltinError]]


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
        if request.purpose == "check" and request.rule and request.rule.fix == "return-failure":
            return _return_failure(site, node, settings)
        return _check(request, node, settings)
    except UnfixableError as reason:
        return Plan(Position(*site.place[1:]), None, str(reason))


def _plan(names: Names, guards: list[Replacement], title: str, note: str = "", *, safe: bool = True) -> Plan:
    site = names.site
    statement = site.node if isinstance(site.node, ast.Assert | ast.If) else None
    return Plan(
        Position(*site.place[1:]),
        Fix(safe, title, ""),
        note,
        statement=statement,
        module=site.module,
        guards=tuple(guard._replace(flippable=flippable(site, guard.condition)) for guard in guards),
        imports=frozenset(names.imports),
    )


def _check(request: Request, node: ast.Assert, settings: Settings) -> Plan:
    whole: _Parts = [(node.test, request.exception)]
    may_split = request.purpose == "check" and request.choice.message is None
    parts = requirements(request.site, node, request.exception) if may_split else whole
    wanted = [errors.wanted_error(request, builtin, settings) for _, builtin in parts]
    if reason := next(filter(None, (errors.why_out_of_reach(request.site, each, settings) for each in wanted)), ""):
        plan = _raising(request, node, parts, [ASSERTION_ERROR] * len(parts), settings)
        note = f"it keeps raising AssertionError, and imports nothing: {reason}"
        return plan._replace(note=note, reasons=Reasons(note, Evidence("import", reason, request.site.place)))
    if request.only_safety and not tests_that_allow_no_message(request, updates=settings.converts):
        return _raising(request, node, parts, wanted, settings)
    lineages = list(dict.fromkeys(error.lineage for error in wanted))
    searches = [handlers_in_the_way(request, each) for each in lineages]
    catching = tuple(dict.fromkeys(found for each in searches for found in each.evidence))
    tests = tuple(dict.fromkeys(found for each in lineages for found in tests_in_the_way(request, each)))
    updates = settings.converts
    holding = tuple(found for each in lineages for found in tests_that_hold_the_class(request, each, updates=updates))
    tests = tuple(dict.fromkeys(holding + tests))
    plan = _raising(request, node, parts, wanted, settings)._replace(evidence=catching + tests)
    plan = plan._replace(reasons=Reasons(plan.note, gave_up=not all(each.complete for each in searches)))
    if silent := tests_that_allow_no_message(request, updates=updates):
        note = f"a test in {os.path.basename(silent[0].place.path)} expects no message"
        return plan._replace(fix=plan.fix and plan.fix._replace(safe=False), note=note, evidence=catching + silent)
    # Only a user who chose the class has agreed to update the tests.
    chosen = updates or settings.exceptions == "builtin" or bool(request.rule and request.rule.exception)
    if not catching and not holding and (chosen or not tests):
        return plan._replace(note="update the tests that expect an AssertionError") if tests else plan
    first = (catching + tests)[0]
    where = f"{'code' if catching else 'a test'} in {os.path.basename(first.place.path)}"
    if any(not each.complete and first in each.evidence for each in searches):
        where = "not all callers could be followed, and one"
    change = f"{where} may treat {wanted[0].name} differently"
    unsafe = plan._replace(fix=plan.fix and plan.fix._replace(safe=False), note=change)
    safe = _raising(request, node, parts, [ASSERTION_ERROR] * len(parts), settings)
    note = f"it keeps raising AssertionError: {change}; `# assertlint: unsafe-fix` changes the class"
    reasons = plan.reasons._replace(form=f"it keeps raising AssertionError: {change}", kept=first)
    return safe._replace(note=note, evidence=plan.evidence, unsafe_plan=unsafe, reasons=reasons)


def _raising(request: Request, node: ast.Assert, parts: _Parts, classes: list[ErrorClass], settings: Settings) -> Plan:
    site, names = request.site, Names(request.site)
    style = request.rule.fix if request.rule and request.rule.fix else settings.style
    runtime = runtime_of(site.module, settings)
    own = None if request.choice.message is not None else node.msg
    guards, note = [], ""
    for (condition, _), error in zip(parts, classes, strict=True):
        reason = "" if style == "raise" or request.choice.form != "usual" else why_not_a_call(site, condition, own)
        late = None
        if error.origin and error.origin != runtime.module and closes_cycle(site.module, error.origin):
            late, reason = _late_import(names, error), f"importing {error.origin} at the top would close a cycle"
        elif reason is None and runtime.obstacle:
            reason = f"the file cannot import the runtime, as {runtime.obstacle}"
        is_call = reason is None
        message = _message(request, node, condition, lazy=is_call)
        if is_call:
            is_default = error[:2] == (runtime.module, DEFAULT_ERROR)
            helper = names.imported(runtime.module, "throw_unless")
            guards.append(Replacement("call", condition, message, "" if is_default else _name(names, error), helper))
        else:
            guards.append(
                Replacement("raise", condition, message, late.bound if late else _name(names, error), "", late)
            )
            note = note or (f"it becomes a plain `raise`: {reason}" if reason and not always_fails(condition) else "")
    title = "Replace with `throw_unless`" if guards[0].form == "call" else f"Raise `{classes[0].name}`"
    return _plan(names, guards, title, note)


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


def _return_failure(site: Site[ast.stmt], node: ast.Assert, settings: Settings) -> Plan:
    function = site.scope.function
    if function is None:
        raise UnfixableError("`return-failure` needs a function to return from")
    if function.name.startswith("__") and function.name.endswith("__") and function.name != "__call__":
        raise UnfixableError(f"Python calls `{function.name}`, and would not look at a returned failure")
    if any(decorator.endswith((".setter", ".deleter")) for decorator in site.scope.decorators):
        raise UnfixableError("an assignment would not look at a returned failure")
    if site.scope.body.yields:
        raise UnfixableError("a generator's callers would never see a returned failure")
    names = Names(site)
    failure = _from_runtime(names, "Failure", settings)
    guard = Replacement("return", node.test, node.msg or write_message(site, node.test, lazy=False), failure)
    note = f"callers of `{function.name}` must now look at its result"
    note += ", and its return type must admit `Failure`" if _return_type_lacks(site, "Failure") else ""
    evidence = tuple(
        Evidence("caller", "this call must now look at the result", call.scope.module.place(call.node))
        for call in calls_from_elsewhere(site.scope)
    )
    return _plan(names, [guard], "Return a `Failure`", note, safe=False)._replace(evidence=evidence)


def _return_type_lacks(site: Site[ast.stmt], name: str) -> bool:
    returns = site.scope.function and site.scope.function.returns
    return bool(returns and name not in site.module.segment(returns))


def _shorten(site: Site[ast.stmt], node: ast.If, settings: Settings) -> Plan:
    raised = node.body[0].exc if isinstance(node.body[0], ast.Raise) else None
    if not isinstance(raised, ast.Call) or len(raised.args) != 1 or isinstance(raised.args[0], ast.Starred):
        raise UnfixableError("it does not raise an error with one message")
    if site.module.lines[node.lineno].lstrip().startswith("elif"):
        raise UnfixableError("it is a branch of a longer `if`")
    if isinstance(node.test, ast.Constant):
        raise UnfixableError("a call cannot stand here")
    if reason := why_not_a_call(site, node.test, raised.args[0]):
        raise UnfixableError(reason)
    names = Names(site)
    helper = _from_runtime(names, "throw_unless", settings)
    guard = Replacement("call", node.test, raised.args[0], dotted(raised.func), helper)
    return _plan(names, [guard], "Replace with `throw_unless`")

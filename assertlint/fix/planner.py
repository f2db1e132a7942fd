"""Decides what a statement becomes, and whether that is safe. It works on `ast` alone, so a plain check stays fast."""

import ast
from collections.abc import Sequence
from itertools import islice

from assertlint.findings import Evidence, Fix
from assertlint.fix.failures import (
    Draft,
    raising_builtin,
    style_of,
    wanted_checks,
    why_not_imported,
    why_out_of_reach,
    workable_ways,
)
from assertlint.fix.form import why_not_a_call
from assertlint.fix.grounds.clauses import NewError
from assertlint.fix.grounds.compilers import may_break_the_graph, unknown_decorator
from assertlint.fix.grounds.contracts import handed_outside, helper_for_tests
from assertlint.fix.grounds.handlers import handler_in_the_way
from assertlint.fix.grounds.tests import quoting_test, tests_in_the_way, tests_noticing
from assertlint.fix.guards import Written, reworded, written
from assertlint.fix.model import Failure, Guard, Message, Plan, Request, UnfixableError
from assertlint.fix.names import Names
from assertlint.fix.obstacles import refuse_if_it_must_stay, refuse_if_too_long
from assertlint.fix.records import Conversion, Reasons
from assertlint.fix.runtime_module import runtime_of
from assertlint.index.callers import uses
from assertlint.index.names import full_name, lineage_of, qualified, resolve
from assertlint.index.site import Site
from assertlint.index.syntax import dotted, is_special, last_name, own_nodes
from assertlint.settings.model import Settings
from assertlint.settings.template import MESSAGE

_MOST_ALTERNATIVES = 6
_MOST_CALLERS_SHOWN = 20


def plan_fix(request: Request, settings: Settings) -> Plan:
    site = request.site
    if request.failure and not settings.style_is_chosen:  # as in the run that asked for the statement
        settings = settings._replace(style="project", exceptions="project")
    try:
        refuse_if_too_long(site)
        plan = _shortening(site, settings) if isinstance(site.node, ast.If) else _for_assert(request, site, settings)
    except UnfixableError as reason:
        return Plan(site.place.position, None, str(reason))
    if name := unknown_decorator(site.scope, settings.plain_decorators):
        return _unsafe(plan, f"`{name}` may compile this code; if it is a plain wrapper, list it in `plain-decorators`")
    if isinstance(site.node, ast.Assert) and may_break_the_graph(site.scope, site.node.test):
        doubt = "torch.compile, which may compile this code, can assert on a tensor's values but not branch on them"
        return _unsafe(plan, doubt)
    return plan


def _unsafe(plan: Plan, doubt: str) -> Plan:
    note = f"{plan.note}; {doubt}" if plan.fix and not plan.fix.safe else doubt
    return plan._replace(fix=plan.fix and plan.fix._replace(safe=False), note=note, unsafe_plan=None)


def _for_assert(request: Request, site: Site[ast.Assert], settings: Settings) -> Plan:
    refuse_if_it_must_stay(site)
    if request.purpose == "raise-message" and site.node.msg:
        return _raising_the_message(site, site.node.msg, settings)
    rule = request.rule if request.purpose == "check" and request.choice.form == "usual" else None
    if rule and (rule.fix == "return-failure" or (rule.failure or "").startswith("return")):
        return _returning(request, site, settings)
    if request.only_safety and not (rule and (rule.failure or rule.exception)):
        plan = Plan(site.place.position, Fix(True, "", ""))  # the plain form always works
    else:
        plan = _checking(request, site, settings)
    if not site.node.msg and (quote := quoting_test(site)):
        plan = plan._replace(evidence=(quote.evidence,))
        return _unsafe(plan, f"a test in {quote.evidence.place.brief} expects no message")
    return plan


def _checking(request: Request, site: Site[ast.Assert], settings: Settings) -> Plan:
    drafts, refused = wanted_checks(request, site, settings)
    quote = quoting_test(site) if site.node.msg else None
    if quote and quote.is_whole:
        builtin = raising_builtin(site, request.exception)
        drafts = [draft if draft.failure.keeps_text else draft._replace(failure=builtin) for draft in drafts]
    is_typed = request.choice.message is not None
    # A handler or a test may read the author's message.
    unchanged = [draft if is_typed else draft._replace(message=site.node.msg or draft.message) for draft in drafts]
    may_reword = not (is_typed or quote) and request.purpose == "check"
    drafts = [draft._replace(message=reworded(site, draft.message)) for draft in drafts] if may_reword else unchanged
    reasons = Reasons(refused=refused, alternatives=_alternatives(request, drafts[0], settings))
    if ground := next(filter(None, (why_out_of_reach(site, draft.failure, settings) for draft in drafts)), None):
        return _plain(site, drafts, ground, "it keeps raising AssertionError, and imports nothing", reasons, settings)
    if request.purpose == "keep":
        why = Evidence("keep", "it only has to outlast `-O`, for a handler or a side effect", site.place)
        reasons = reasons._replace(kept=why)
    as_call = style_of(request, settings) == "throw-unless" and request.choice.form == "usual"
    plan = _plan(site, [written(site, draft, settings, as_call=as_call) for draft in drafts], reasons, settings)
    ground, tests = _who_would_notice(request, [draft.failure for draft in drafts], settings)
    if not ground:
        note = "update the tests that expect an AssertionError" if tests else plan.note
        return plan._replace(note=note, evidence=plan.evidence + tests)
    kept = _plain(site, unchanged, ground, "it keeps raising AssertionError", reasons, settings)
    evidence = tuple(dict.fromkeys([*kept.evidence, *tests]))
    unsafe = _unsafe(plan, _clause(ground))._replace(evidence=evidence)
    note = f"{kept.note}; `# assertlint: unsafe-fix` changes the class"
    return kept._replace(note=note, evidence=evidence, unsafe_plan=unsafe)


def _alternatives(request: Request, draft: Draft, settings: Settings) -> tuple[str, ...]:
    if not request.choice.lists_alternatives:
        return ()
    ways = workable_ways(request, draft.condition, request.exception, settings)
    labels = (way.label for way in ways if way.label != draft.failure.label)
    return tuple(dict.fromkeys(islice(labels, _MOST_ALTERNATIVES)))


def _who_would_notice(
    request: Request, failures: list[Failure], settings: Settings
) -> tuple[Evidence | None, tuple[Evidence, ...]]:
    """The ground for keeping `AssertionError`, if there is one, and the tests that expect that class."""
    site, rule, ground = request.site, request.rule, None
    # Such a check is meant to be caught as its neighbours are.
    is_the_projects = settings.exceptions == "project" or bool(request.choice.habit or (rule and rule.failure))
    # Only a user who chose the class has agreed to update the tests.
    is_chosen = settings.converts or is_the_projects or settings.exceptions == "builtin" or (rule and rule.exception)
    tests: tuple[Evidence, ...] = ()
    for lineage in dict.fromkeys(_lineage(failure) for failure in failures if failure.error != "AssertionError"):
        holding, noticing = tests_in_the_way(site, lineage, edits_tests=settings.converts)
        tests += holding + noticing
        ground = ground or helper_for_tests(site.scope) or handler_in_the_way(site, NewError(lineage, is_the_projects))
        ground = ground or (None if is_the_projects else handed_outside(site.scope))
        ground = ground or next(iter(holding if is_chosen else tests), None)
    return ground, tuple(dict.fromkeys(tests))


def _lineage(failure: Failure) -> frozenset[str]:
    """A class from a library, whose bases cannot be read, is at least an `Exception`."""
    return failure.lineage if "BaseException" in failure.lineage else failure.lineage | {"Exception", "BaseException"}


def _clause(ground: Evidence) -> str:
    return f"the test in {ground.place.brief} would notice" if ground.name == "test" else ground.sentence


def _plain(
    site: Site[ast.Assert], drafts: list[Draft], ground: Evidence, lead: str, reasons: Reasons, settings: Settings
) -> Plan:
    """The form that needs no grounds, since it is what the assert did."""
    failure, note = raising_builtin(site, "AssertionError"), f"{lead}: {_clause(ground)}"
    checks = [written(site, draft._replace(failure=failure), settings, as_call=False) for draft in drafts]
    plan = _plan(site, checks, reasons._replace(kept=ground), settings)
    return plan._replace(note=note, evidence=() if ground.name == "import" else (ground,))


def _plan(site: Site[ast.Assert], checks: Sequence[Written], reasons: Reasons, settings: Settings) -> Plan:
    guards, first = tuple(check.guard for check in checks), checks[0].guard.failure
    note = next((check.note for check in checks if check.note), "")
    title = "Replace with `throw_unless`" if guards[0].helper else f"Raise `{first.error.rpartition('.')[2]}`"
    evidence: tuple[Evidence, ...] = ()
    if first.source:
        evidence = (Evidence("habit", f"It follows a check of the project's own, with `{first.label}`.", first.source),)
    if reasons.refused:
        note = "; ".join(filter(None, [f"the stored statement was refused: {reasons.refused}", note]))
    plan = Plan(site.place.position, Fix(True, title, ""), note, evidence, site, guards)
    return _importing(plan, site, checks, settings)._replace(conversion=_conversion(site, guards, reasons))


def _importing(plan: Plan, site: Site[ast.AST], checks: Sequence[Written], settings: Settings) -> Plan:
    imports = frozenset().union(*(check.imports for check in checks))
    runtime = runtime_of(site.module, settings) if imports else None
    created = runtime.created if runtime and any(needed.module == runtime.module for needed in imports) else ()
    quote, flips = settings.formatting.quote, settings.style == "project"
    return plan._replace(imports=imports, created=created, quote=quote, flips_equality=flips)


def _conversion(site: Site[ast.Assert], guards: tuple[Guard, ...], reasons: Reasons) -> Conversion:
    errors = {guard.failure.error: _lineage(guard.failure) for guard in guards if guard.failure.error}
    lineages = list(errors.values()) or [frozenset()]
    message = guards[0].message
    parts = message.parts if isinstance(message, Message) else ()
    text = "".join(part if isinstance(part, str) else "\0" for part in parts)
    tests = (test for lineage in lineages for test in tests_noticing(site, lineage, text if site.node.msg else ""))
    return Conversion(
        place=site.place,
        scope=site.scope.qualname,
        errors=tuple(errors),
        is_assertion_error=all("AssertionError" in lineage for lineage in lineages),
        tests=tuple(dict.fromkeys(tests)),
        reasons=reasons,
    )


def _raising_the_message(site: Site[ast.Assert], message: ast.expr, settings: Settings) -> Plan:
    raised = message.func if isinstance(message, ast.Call) else message
    definition = resolve(site.scope, raised)
    error = full_name(definition) if definition else qualified(site.scope, raised) or last_name(raised)
    failure = Failure(f"raise {MESSAGE}", error=error, lineage=lineage_of(site.scope, raised))
    plan = _plan(site, [Written(Guard(site.node.test, message, failure), frozenset())], Reasons(), settings)
    handler = helper_for_tests(site.scope) or handler_in_the_way(site, NewError(_lineage(failure)))
    tests = tests_in_the_way(site, _lineage(failure), edits_tests=False).noticing
    plan = plan._replace(fix=Fix(True, "Raise the exception", ""), evidence=(*filter(None, [handler]), *tests))
    if plan.evidence:
        return _unsafe(plan, _clause(plan.evidence[0]))
    return plan if raised is not message else _unsafe(plan, "the message may not be an exception at run time")


def _returning(request: Request, site: Site[ast.Assert], settings: Settings) -> Plan:
    scope, rule, function = site.scope, request.rule, site.scope.function
    if function is None:
        raise UnfixableError("a returned failure needs a function to return from")
    if is_special(scope.name) and scope.name != "__call__":
        raise UnfixableError(f"Python calls `{scope.name}`, and would not look at a returned failure")
    if scope.is_setter:
        raise UnfixableError("an assignment would not look at a returned failure")
    nodes = (node for inner in scope.sites for node in own_nodes(inner.node)) if "yield" in scope.text else ()
    if any(isinstance(node, ast.Yield | ast.YieldFrom) for node in nodes):
        raise UnfixableError("a generator's callers would never see a returned failure")
    note = f"callers of `{scope.name}` must now look at its result"
    draft = wanted_checks(request._replace(purpose="keep"), site, settings).drafts[0]
    if rule and rule.failure:
        from assertlint.fix.habits.configured import from_rule

        failure, title = from_rule(site, site.node.test, rule), "Return the failure"
    else:
        names = Names(site)
        code = f"return {_from_runtime(names, 'Failure', settings)}({MESSAGE})"
        failure, title = Failure(code, frozenset(names.imports)), "Return a `Failure`"
        if function.returns and "Failure" not in site.module.segment(function.returns):
            note += ", and its return type must admit `Failure`"
    check = written(site, Draft(site.node.test, failure, draft.message or site.node.msg), settings, as_call=False)
    calls = (use.mention for use in uses(scope) if use.mention.call and use.mention.site.scope is not scope)
    evidence = (Evidence("caller", "this call must now look at the result", call.place) for call in calls)
    plan = _plan(site, [check], Reasons(), settings)
    return plan._replace(fix=Fix(False, title, ""), note=note, evidence=tuple(islice(evidence, _MOST_CALLERS_SHOWN)))


def _shortening(site: Site[ast.If], settings: Settings) -> Plan:
    node, names = site.node, Names(site)
    raised = node.body[0].exc if isinstance(node.body[0], ast.Raise) else None
    if not isinstance(raised, ast.Call) or len(raised.args) != 1 or isinstance(raised.args[0], ast.Starred):
        raise UnfixableError("it does not raise an error with one message")
    if site.module.lines[node.lineno].lstrip().startswith("elif"):
        raise UnfixableError("it is a branch of a longer `if`")
    if reason := why_not_a_call(site, node.test, raised.args[0]):
        raise UnfixableError(reason)
    failure = Failure(f"raise {dotted(raised.func)}({MESSAGE})", error=dotted(raised.func))
    guard = Guard(node.test, raised.args[0], failure, _from_runtime(names, "throw_unless", settings))
    plan = Plan(site.place.position, Fix(True, "Replace with `throw_unless`", ""), site=site, guards=(guard,))
    return _importing(plan, site, [Written(guard, frozenset(names.imports))], settings)


def _from_runtime(names: Names, name: str, settings: Settings) -> str:
    spelled = names.imported(runtime_of(names.module, settings).module, name)
    if obstacle := why_not_imported(names.site, names.imports, settings):
        raise UnfixableError(f"the file cannot import the runtime, as {obstacle.sentence}")
    return spelled

"""What an applied plan has done to its assert, and which tests will notice."""

import ast
from collections.abc import Iterator, Sequence

from assertlint.fix.plan.errors import DEFAULT_ERROR
from assertlint.fix.plan.expectations import noticing, quoting
from assertlint.fix.plan.model import Plan, Replacement, Written
from assertlint.fix.records import Conversion, Noticed
from assertlint.program.errors import class_names, with_bases
from assertlint.program.expectations import HOLE, suspects_of
from assertlint.program.model import Site, asserts
from assertlint.program.resolve import Foreign, full_name, lookup_absolute, lookup_in
from assertlint.summary.steps import start_of
from assertlint.summary.syntax import dotted, last_name, walk

# The runtime may not be there to read, or not yet.
RUNTIME_BASES = {DEFAULT_ERROR: "ValueError", "InvalidTypeError": "TypeError", "InvalidStateError": "RuntimeError"}


def conversions(plans: Sequence[Plan]) -> Iterator[Conversion]:
    """For the plans of one file."""
    module = next((plan.module for plan in plans if plan.module), None)
    sites = {start_of(site.node): site for site in asserts(module)} if module else {}
    for plan in plans:
        if isinstance(plan.statement, ast.Assert):
            yield _conversion(sites[start_of(plan.statement)], plan)


def _conversion(site: Site[ast.Assert], plan: Plan) -> Conversion:
    errors = dict(_raised(site, plan, guard) for guard in plan.guards if guard.form != "return")
    lineages = list(errors.values()) or [frozenset()]
    first = site.scope.program.representative(site.module)
    tests = []
    for expectation in dict.fromkeys(each for lineage in lineages for each, _ in noticing(site, lineage)):
        raisers, complete = suspects_of(first, expectation)
        reached = frozenset(raiser.place for raiser in raisers)
        waits_for = reached if complete else None
        nodes = (node for trial in expectation.trials for each in trial.statements for node in walk(each))
        calls = frozenset(last_name(node.func) for node in nodes if isinstance(node, ast.Call))
        tests.append(Noticed(expectation.place, expectation.test, expectation.form, waits_for, calls, reached))
    own = plan.guards[0].message
    if isinstance(own, Written) and site.node.msg:  # the user has reworded it
        tests += [Noticed(each.place, each.test, "quoting", None) for each in quoting(site, own.text)]
    return Conversion(
        place=site.place,
        scope=site.scope.qualname,
        errors=tuple(errors),
        is_assertion_error=all("AssertionError" in lineage for lineage in lineages),
        new_message=own.text + f", got {HOLE}" * bool(own.detail)
        if isinstance(own, Written) and not site.node.msg
        else "",
        tests=tuple(tests),
        reasons=plan.reasons,
    )


def _raised(site: Site[ast.Assert], plan: Plan, guard: Replacement) -> tuple[str, frozenset[str]]:
    """A class, and its lineage."""
    if guard.habit:
        return guard.habit.error, guard.habit.lineage
    if guard.form == "call" and not guard.error:
        error = f"{_meant(site, plan, guard, guard.helper).rpartition('.')[0]}.{DEFAULT_ERROR}"
    else:
        made = guard.message.func if isinstance(guard.message, ast.Call) else guard.message
        error = _meant(site, plan, guard, guard.error or ("" if isinstance(made, Written) else dotted(made)))
    return error, _lineage(site, error)


def _meant(site: Site[ast.Assert], plan: Plan, guard: Replacement, bound: str) -> str:
    for needed in (*plan.imports, guard.late_import):
        if needed and needed.bound == bound:
            return f"{needed.module}.{needed.name}".removeprefix("builtins.")
    return next(map(full_name, lookup_in(site.module.top, tuple(bound.split(".")))), bound)


def _lineage(site: Site[ast.Assert], error: str) -> frozenset[str]:
    origin, _, name = error.rpartition(".")
    if name in RUNTIME_BASES:
        return frozenset({name, "AssertionError"}) | with_bases([RUNTIME_BASES[name]])
    if not origin:
        return frozenset({name}) if name == "AssertionError" else class_names(Foreign(name))
    return frozenset({name}).union(*map(class_names, lookup_absolute(site.module, error)))

"""One file's findings, and the plans for their fixes."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from assertlint.comments import Comments
from assertlint.facts.module import Module
from assertlint.facts.package import Packages
from assertlint.facts.site import Site, sites
from assertlint.findings import CONFIDENCES, BuiltinError, Finding, Position
from assertlint.rewrite.plan import Plan, plan_fix
from assertlint.rewrite.request import Request
from assertlint.rules.assertion import Assertion
from assertlint.rules.catalog import ASSERT_CHECKS
from assertlint.rules.rule import Problem
from assertlint.rules.subject import subject
from assertlint.settings.model import Settings
from assertlint.sources.source import Source
from assertlint.sources.syntax import parse


class Linted(NamedTuple):
    findings: list[Finding]
    plans: dict[Position, Plan]  # by the start of their findings
    tree: ast.Module


def lint(source: Source, settings: Settings, packages: Packages) -> Linted:
    tree = parse(source.code, source.path)
    module = packages.module_for(source)
    linted = Linted([], {}, tree)
    if module.package.without_namespace(settings.runtime_module) == module.name:
        return linted
    try:
        comments = Comments(module)
        for site in sites(module, tree, ast.Assert):
            linted.findings.extend(_assert_findings(Assertion(site, settings, comments.on(site.node)), linted.plans))
    finally:
        module.forget_trees()
    linted.findings.sort(key=lambda finding: (finding.start, finding.code))
    return linted


def _assert_findings(assertion: Assertion, plans: dict[Position, Plan]) -> Iterator[Finding]:
    settings = assertion.settings
    problems = {code: p for code in ASSERT_CHECKS if code in settings.codes and (p := _problem(assertion, code))}
    if not problems:
        return
    verdict = assertion.verdict
    first = next(iter(problems.values()))
    plan = first.purpose and plan_fix(Request(assertion.site, first.purpose, verdict.exception, verdict.rule), settings)
    for code, problem in problems.items():
        finding = _finding(code, problem, assertion.site, verdict.exception, plan, first.no_fix_because)
        if plan and plan.fix:
            plans[finding.start] = plan
        yield finding


def _problem(assertion: Assertion, code: str) -> Problem | None:
    problem = None if assertion.remarks.suppress(code) else ASSERT_CHECKS[code](assertion)
    least = CONFIDENCES.index(assertion.settings.min_confidence)
    return problem if problem and CONFIDENCES.index(problem.confidence) >= least else None


def _finding(
    code: str, problem: Problem, site: Site[ast.Assert], exception: BuiltinError, plan: Plan | None, note: str
) -> Finding:
    module, node = site.module, site.node
    return Finding(
        code=code,
        message=problem.message,
        path=module.path,
        start=_position(module, node.lineno, node.col_offset),
        end=_position(module, node.end_lineno or node.lineno, node.end_col_offset or 0),
        confidence=problem.confidence,
        evidence=problem.evidence + (plan.evidence if plan else ()),
        exception=exception,
        fix=plan.fix if plan else None,
        fix_note=plan.note if plan else note,
        scope=site.scope.qualname,
        subject=subject(module.segment(node.test)),
    )


def _position(module: Module, row: int, offset: int) -> Position:
    return Position(row, len(module.lines[row].encode()[:offset].decode()) + 1)

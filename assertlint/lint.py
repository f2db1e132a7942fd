"""One file's findings, and the plans for their fixes."""

import ast
from collections import defaultdict
from itertools import accumulate
from typing import NamedTuple

from assertlint.comments import Comments, Remarks, Suppression
from assertlint.facts.package import Packages
from assertlint.findings import CONFIDENCES, BuiltinError, Edit, Finding, Fix, Place, Position
from assertlint.fix.plan.planner import Plan, plan_comment_edit, plan_fix
from assertlint.fix.plan.request import Request
from assertlint.fix.render.preview import preview
from assertlint.program.module import Module
from assertlint.program.site import Site, sites
from assertlint.rules import asl007_handwritten_check as handwritten
from assertlint.rules import asl008_unused_suppression as unused_suppression
from assertlint.rules.assertion import Assertion
from assertlint.rules.catalog import ASSERT_CHECKS
from assertlint.rules.rule import Problem
from assertlint.rules.subject import subject
from assertlint.settings.model import Settings
from assertlint.sources.source import Source
from assertlint.sources.syntax import parse
from assertlint.summary.surroundings import surroundings


class Linted(NamedTuple):
    findings: list[Finding]
    plans: dict[Position, Plan]  # by the start of their findings
    tree: ast.Module


def lint(source: Source, settings: Settings, packages: Packages) -> Linted:
    tree = parse(source.code, source.path)
    module = packages.module_for(source)
    if is_runtime(module, settings):
        return Linted([], {}, tree)
    linter = _Linter(module, settings)
    try:
        linter.run(tree)
    finally:
        module.forget_trees()
    return Linted(sorted(linter.findings, key=lambda finding: (finding.start, finding.code)), linter.plans, tree)


def is_runtime(module: Module, settings: Settings) -> bool:
    return module.package.without_namespace(settings.runtime_module) == module.name


class _Linter:
    def __init__(self, module: Module, settings: Settings) -> None:
        self.module = module
        self.settings = settings
        self.comments = Comments(module)
        self.findings: list[Finding] = []
        self.plans: dict[Position, Plan] = {}
        self._audited = self.comments.suppressions() if "ASL008" in settings.codes else []
        self._codes_under: defaultdict[Suppression, set[str]] = defaultdict(set)

    def run(self, tree: ast.Module) -> None:
        for site in sites(self.module, tree, ast.Assert):
            self._check_assert(Assertion(site, self.settings, self.comments.on(site.node)))
        if self.settings.style != "raise" and ("ASL007" in self.settings.codes or self._audited):
            for branch in sites(self.module, tree, ast.If):
                self._check_if(branch)
        if self._audited:
            self._check_suppressions()

    def _check_assert(self, assertion: Assertion) -> None:
        selected, remarks = self.settings.codes, assertion.remarks
        found = {code: check(assertion) for code, check in ASSERT_CHECKS.items() if code in selected}
        if not any(found.values()) and not (self._audited and remarks.suppressions):
            return
        # The other rules have their say too, so that neither the fix nor ASL008 depends on the selection.
        found = {code: found[code] if code in found else check(assertion) for code, check in ASSERT_CHECKS.items()}
        problems = {
            code: problem for code, problem in found.items() if problem and self._stands(code, problem, remarks)
        }
        if selected.isdisjoint(problems):
            return
        site, verdict, first = assertion.site, assertion.verdict, next(iter(problems.values()))
        plan = Plan(Position(*site.place[1:]), None, first.no_fix_because)
        if first.purpose:
            plan = plan_fix(Request(site, first.purpose, verdict.exception, verdict.rule), self.settings)
        if remarks.accepts_unsafe_fix:
            plan = plan.unsafe_plan or plan
        for code in selected.intersection(problems):
            self._report(code, problems[code], site, verdict.exception, plan)

    def _check_if(self, site: Site[ast.If]) -> None:
        if raised := handwritten.raised_class(site.node):
            problem, plan = handwritten.problem(site, raised), plan_fix(Request(site, "shorten", raised), self.settings)
            stands = plan.fix and self._stands("ASL007", problem, self.comments.on(site.node))
            if stands and "ASL007" in self.settings.codes:
                self._report("ASL007", problem, site, raised, plan)

    def _stands(self, code: str, problem: Problem, remarks: Remarks) -> bool:
        """Whether a problem is sure enough and not suppressed. Notes that it gives the suppressions a use."""
        for suppression in remarks.suppressions:
            self._codes_under[suppression].add(code)
        is_sure = CONFIDENCES.index(problem.confidence) >= CONFIDENCES.index(self.settings.min_confidence)
        return is_sure and not remarks.suppress(code)

    def _report(
        self, code: str, problem: Problem, site: Site[ast.Assert] | Site[ast.If], exception: BuiltinError, plan: Plan
    ) -> None:
        node = site.node
        last_row = node.end_lineno or node.lineno
        finding = Finding(
            code=code,
            message=problem.message,
            path=self.module.path,
            start=Position(*site.place[1:]),
            end=Position(last_row, len(self.module.lines[last_row].encode()[: node.end_col_offset].decode()) + 1),
            confidence=problem.confidence,
            evidence=problem.evidence + tuple(found for found in plan.evidence if not _shows(problem, found.place)),
            exception=exception,
            fix=_previewed(plan),
            fix_note=plan.note,
            scope=site.scope.qualname,
            subject=subject(self.module.segment(node.test)),
            surroundings=surroundings(node, site.ancestors[-1]),
            fix_is_accepted=self.comments.on(node).accepts_unsafe_fix,
        )
        self._add(finding, plan)

    def _check_suppressions(self) -> None:
        lines = self.module.lines
        row_ends = list(accumulate(len(line) + 1 for line in lines))
        edited_to = Position(0, 0)
        for suppression in self._audited:
            row, column = suppression.start
            unused = unused_suppression.unused_codes(suppression, self._codes_under[suppression])
            others = [other for other in self.comments.between(row, row).suppressions if other != suppression]
            if unused is None or any(other.is_noqa and other.covers("ASL008") for other in others):
                continue
            edit = unused_suppression.removal(suppression, unused, lines[row])
            if edit.end.row >= len(lines):
                edit = Edit(edit.start, Position(row, len(lines[row]) + 1), "")  # the last line has no line end
            plan = plan_comment_edit(suppression.start, edit, "Remove the unused suppression")
            if edit.start < edited_to:
                plan = Plan(suppression.start, None, "the comment before it has to go first")
            edited_to = edit.end
            finding = Finding(
                code="ASL008",
                message=unused_suppression.message(unused),
                path=self.module.path,
                start=suppression.start,
                end=Position(row, column + len(suppression.text)),
                confidence="high",
                evidence=(),
                exception="ValueError",
                fix=_previewed(plan),
                fix_note=plan.note,
                scope=self.module.scope_at(row_ends[row - 1] + column - 1).qualname,
                subject=",".join(sorted(unused)),
            )
            self._add(finding, plan)

    def _add(self, finding: Finding, plan: Plan) -> None:
        self.findings.append(finding)
        if plan.fix:
            self.plans[finding.start] = plan


def _previewed(plan: Plan) -> Fix | None:
    return plan.fix and plan.fix._replace(preview=preview(plan))


def _shows(problem: Problem, place: Place) -> bool:
    return any(evidence.name == "handler" and evidence.place == place for evidence in problem.evidence)

"""One file's findings, and the plans for their fixes."""

import ast
from collections import defaultdict
from typing import NamedTuple

from assertlint.classify.comments import Remarks, Suppression
from assertlint.classify.judge import Verdicts, is_doubtful
from assertlint.classify.subject import subject
from assertlint.engine.job import Job
from assertlint.engine.surroundings import surroundings
from assertlint.findings import CONFIDENCES, BuiltinError, Edit, Finding, Fix, Judgement, Place, Position
from assertlint.fix.model import Plan, Request
from assertlint.fix.records import Choice
from assertlint.fix.runtime_module import is_runtime
from assertlint.index.module import Module
from assertlint.index.site import Site
from assertlint.rules import asl008_unused_suppression as unused_suppression
from assertlint.rules.assertion import Assertion
from assertlint.rules.catalog import ASSERT_CHECKS, IF_CHECKS
from assertlint.rules.rule import Problem
from assertlint.settings.model import Settings

_CHOSEN = Problem("Assert was chosen for conversion", "high", (), "check")


class Linted(NamedTuple):
    findings: list[Finding]
    plans: dict[Position, Plan]  # by the start of their findings
    judgements: list[Judgement]  # only if they were asked for
    doubtful: int  # how many of the verdicts are


def lint(module: Module, job: Job) -> Linted:
    settings, verdicts = job.settings, Verdicts(module, job.settings)
    assertions = [Assertion(site, verdicts, settings) for site in verdicts.sites]
    is_reported = not is_runtime(module, settings)
    has_doubts = is_reported and (job.detail == "verdicts" or "ASL001" in settings.codes)
    open_ones = (assertion for assertion in assertions if has_doubts and not assertion.remarks.suppress("ASL001"))
    doubtful = sum(is_doubtful(assertion.verdict) for assertion in open_ones)
    if job.detail == "verdicts":
        return Linted([], {}, list(map(verdicts.judgement, verdicts.sites)), doubtful)
    linter = _Linter(module, job, verdicts)
    if is_reported:
        linter.run(assertions)
    findings = sorted(linter.findings, key=lambda finding: (finding.start, finding.code))
    judged = _with_reasons(assertions, findings, is_reported=is_reported) if job.detail == "reasons" else []
    return Linted(findings, linter.plans, judged, doubtful)


def _with_reasons(assertions: list[Assertion], findings: list[Finding], *, is_reported: bool) -> list[Judgement]:
    reported = {(finding.start, finding.code) for finding in findings}
    judged = []
    for assertion in assertions:
        judgement = assertion.verdicts.judgement(assertion.site)
        reasons = [
            _why_unreported(assertion, code, problem) if is_reported else "the runtime is never reported"
            for code, check in ASSERT_CHECKS.items()
            if (judgement.start, code) not in reported and (problem := check(assertion))
        ]
        judged.append(judgement._replace(unreported=tuple(dict.fromkeys(reasons))))
    return judged


def _why_unreported(assertion: Assertion, code: str, problem: Problem) -> str:
    if assertion.remarks.suppress(code):
        return f"a comment suppresses {code}"
    if code not in assertion.settings.codes:
        return f"{code} is not selected for this file"
    return f"{code} has {problem.confidence} confidence, below min-confidence"


class _Linter:
    def __init__(self, module: Module, job: Job, verdicts: Verdicts) -> None:
        self.detail = job.detail
        self.choices = job.choices
        self.module = module
        self.settings = job.settings
        self.comments = verdicts.comments
        self.findings: list[Finding] = []
        self.plans: dict[Position, Plan] = {}
        self._audited = self.comments.suppressions() if "ASL008" in job.settings.codes else []
        self._codes_under: defaultdict[Suppression, set[str]] = defaultdict(set)

    def run(self, assertions: list[Assertion]) -> None:
        for assertion in assertions:
            self._check_assert(assertion)
        if self.settings.style == "throw-unless" and (self._audited or not self.settings.codes.isdisjoint(IF_CHECKS)):
            for branch in self.module.sites("if", ast.If):
                self._check_if(branch)
        if self._audited:
            self._check_suppressions()

    def _check_assert(self, assertion: Assertion) -> None:
        selected, remarks = self.settings.codes, assertion.remarks
        start = assertion.site.place.position
        is_chosen = start in (self.choices or ())
        found = {code: check(assertion) for code, check in ASSERT_CHECKS.items() if code in selected}
        if not (is_chosen or any(found.values()) or (self._audited and remarks.suppressions)):
            return
        # The other rules have their say too, so that neither the fix nor ASL008 depends on the selection.
        found = {code: found[code] if code in found else check(assertion) for code, check in ASSERT_CHECKS.items()}
        problems = {
            code: problem for code, problem in found.items() if problem and self._stands(code, problem, remarks)
        }
        if selected.isdisjoint(problems):
            if not is_chosen:
                return
            selected, problems = frozenset({"ASL001"}), {"ASL001": next(iter(problems.values()), _CHOSEN)}
        site, verdict, first = assertion.site, assertion.verdict, next(iter(problems.values()))
        plan = Plan(start, None, first.no_fix_because)
        choice = Choice() if self.choices is None else self.choices.get(start)
        if first.purpose and choice and self.detail != "findings":
            request = Request(site, first.purpose, verdict.exception, verdict.rule, choice, verdict.failure)
            plan = _planned(request._replace(only_safety=self.detail == "safety"), self.settings)
        if remarks.accepts_unsafe_fix:
            plan = plan.unsafe_plan or plan
        for code in selected.intersection(problems):
            self._report(code, problems[code], site, verdict.exception, plan)

    def _check_if(self, site: Site[ast.If]) -> None:
        for code, check in IF_CHECKS.items():
            if (problem := check(site)) and problem.purpose:
                plan = _planned(Request(site, problem.purpose, problem.exception), self.settings)
                if (
                    plan.fix
                    and self._stands(code, problem, self.comments.on(site.node))
                    and code in self.settings.codes
                ):
                    self._report(code, problem, site, problem.exception, plan)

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
        finding = Finding(
            code=code,
            message=problem.message,
            path=self.module.path,
            start=site.place.position,
            end=self.module.end(node),
            confidence=problem.confidence,
            evidence=problem.evidence + tuple(found for found in plan.evidence if not _shows(problem, found.place)),
            exception=exception,
            fix=plan.fix if self.detail == "safety" else _previewed(plan),
            fix_note=plan.note,
            scope=site.scope.qualname,
            subject=subject(self.module.segment(node.test)),
            surroundings=surroundings(node, site.parent.node if site.parent else site.scope.node),
            fix_is_accepted=self.comments.on(node).accepts_unsafe_fix,
        )
        self._add(finding, plan)

    def _check_suppressions(self) -> None:
        lines = self.module.lines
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
            plan = Plan(suppression.start, Fix(True, "Remove the unused suppression", ""), comment_edit=edit)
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
                scope=self.module.scope_at(row).qualname,
                subject=",".join(sorted(unused)),
            )
            self._add(finding, plan)

    def _add(self, finding: Finding, plan: Plan) -> None:
        self.findings.append(finding)
        if plan.fix:
            self.plans[finding.start] = plan


def _planned(request: Request, settings: Settings) -> Plan:
    from assertlint.fix.planner import plan_fix  # a third of the start-up, and most files have no finding

    return plan_fix(request, settings)


def _previewed(plan: Plan) -> Fix | None:
    from assertlint.fix.writer.preview import preview

    return plan.fix and plan.fix._replace(preview=preview(plan))


def _shows(problem: Problem, place: Place) -> bool:
    return any(evidence.name == "handler" and evidence.place == place for evidence in problem.evidence)

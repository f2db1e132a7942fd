"""Does the job for one file. It only computes: the main process writes, once nothing reads the package any more."""

import ast
import gc
from collections.abc import Iterator
from contextlib import contextmanager

from assertlint.engine.job import Change, Job, Outcome, internal_error, without_refused_fixes
from assertlint.engine.lint import Linted, lint, parsed
from assertlint.engine.results import remember
from assertlint.engine.workspace import Workspace
from assertlint.findings import FileError, Finding
from assertlint.keys import file_key
from assertlint.paths.read import read_bytes
from assertlint.program.model import keys_behind
from assertlint.sources.read import decode
from assertlint.sources.source import Source


@contextmanager
def collector_paused() -> Iterator[None]:
    """Trees are many small objects, which the garbage collector would otherwise visit again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def analyse(job: Job, workspace: Workspace) -> Outcome:
    workspace.make_room_for(job.path)
    tracked = workspace.tracked(job.path)
    findings: list[Finding] = []
    try:
        data = read_bytes(job.path, job.settings.max_file_size) if job.data is None else job.data
        source = decode(job.path, data)
        module = tracked.module_of(source, data)
        reading = module.program.reading = {file_key(job.path)}
        with parsed(module) as tree:
            linted = lint(module, job.settings, job.detail, job.choices)
            findings = linted.findings
            outcome = _with_fixes(job, data, source, tree, linted)._replace(
                judgements=linted.judgements, doubtful=linted.doubtful
            )
        if tracked.ledger and not outcome.change and job.choices is None:
            remember(tracked.ledger, job, outcome, keys_behind(reading))
        return outcome
    except FileError as error:
        cause = error.cause
    except RecursionError:
        cause = "the code nests too deep to check"
    except MemoryError:
        cause = "there is not enough memory to check it"
    except Exception as error:
        cause = internal_error(error)
    return Outcome(findings, error=cause)


def _with_fixes(job: Job, data: bytes, source: Source, tree: ast.Module, linted: Linted) -> Outcome:
    outcome = _fixed(job, data, source, tree, linted) if job.to_fix(linted.findings) else Outcome(linted.findings)
    # A file that changes is checked again, and only those findings are printed.
    if job.detail == "edits" and linted.plans and not outcome.change:
        return outcome._replace(findings=_with_edits(job, source, tree, linted))
    return outcome


def _fixed(job: Job, data: bytes, source: Source, tree: ast.Module, linted: Linted) -> Outcome:
    from assertlint.fix.apply import rewrite
    from assertlint.fix.conversions import conversions

    # Some legacy encodings have two spellings for one character.
    if source.edited_bytes([]) != data:
        raise FileError(job.path, f"was not fixed: writing it as {source.encoding} would change other lines")
    chosen = {finding.start: linted.plans[finding.start] for finding in job.to_fix(linted.findings)}
    plans = [(plan.unsafe_plan or plan) if job.fixes == "all" else plan for plan in chosen.values()]
    rewritten = rewrite(source, tree, plans, job.settings)
    if not rewritten.edits:
        return Outcome(linted.findings, refused=rewritten.refused)
    try:
        new = source.edited_bytes(rewritten.edits)
    except UnicodeEncodeError:
        raise FileError(job.path, f"was not fixed: the new code cannot be written as {source.encoding}") from None
    fixed = sum(finding.start in chosen and finding.start not in rewritten.refused for finding in linted.findings)
    applied = [plan for plan in plans if plan.start not in rewritten.refused]
    needs_import = {plan.start: bool(plan.imports) for plan in applied}
    converted = list(conversions(applied))
    change = Change(
        job.path, data, new, fixed, rewritten.imported, rewritten.edits, converted, needs_import, rewritten.edits_of
    )
    return Outcome(linted.findings, change, rewritten.refused)


def _with_edits(job: Job, source: Source, tree: ast.Module, linted: Linted) -> list[Finding]:
    from assertlint.fix.apply import rewrite

    rewritten = rewrite(source, tree, list(linted.plans.values()), job.settings)
    return [
        finding._replace(fix=finding.fix._replace(edits=rewritten.edits_of[finding.start])) if finding.fix else finding
        for finding in without_refused_fixes(linted.findings, rewritten.refused)
    ]

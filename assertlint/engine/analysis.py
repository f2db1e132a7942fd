"""Does the job for one file. It only computes: the main process writes, once nothing reads the package any more."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from assertlint.engine.job import Change, Job, Outcome, internal_error, without_refused_fixes
from assertlint.engine.lint import Linted, lint
from assertlint.engine.workspace import Workspace
from assertlint.findings import FileError, Finding
from assertlint.index.module import Module
from assertlint.paths.read import read_bytes
from assertlint.sources.read import decode
from assertlint.sources.source import Source
from assertlint.sources.syntax import parse
from assertlint.sources.testcode.contents import holds_tests

_LONGEST_PARSED_WHOLE = 20_000  # characters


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
    workspace.make_room()
    findings: list[Finding] = []
    try:
        data = read_bytes(job.path, job.settings.max_file_size) if job.data is None else job.data
        if not job.includes_tests and holds_tests(job.path, data, job.settings):
            return Outcome()
        source = decode(job.path, data)
        module = _module(source, workspace)
        # Edits that are printed have to stand alone, so they can add no file.
        alone = job._replace(settings=job.settings._replace(adds_files=False), fixes="none")
        linted = lint(module, alone if job.detail == "edits" and job.fixes == "none" else job)
        findings = linted.findings
        outcome = _fixed(job, data, source, module, linted) if job.to_fix(findings) else Outcome(findings)
        # A file that changes is checked again, and only those findings are printed.
        if job.detail == "edits" and linted.plans and not outcome.change:
            linted = linted if job.fixes == "none" else lint(module, alone)
            outcome = outcome._replace(findings=_with_edits(job, source, module, linted))
        read = frozenset(module.index.packages_read)
        return outcome._replace(judgements=linted.judgements, doubtful=linted.doubtful, packages_read=read)
    except FileError as error:
        cause = error.cause
    except RecursionError:
        cause = "the code nests too deep to check"
    except MemoryError:
        cause = "there is not enough memory to check it"
    except Exception as error:
        cause = internal_error(error)
    return Outcome(findings, error=cause)


def _module(source: Source, workspace: Workspace) -> Module:
    """Raises FileError for a syntax error. Of a large file, only the functions with an assert are parsed."""
    module = workspace.index(source.path).module_at(source.path, source.code)
    if module.text[1:] != source.code:  # it has changed since it was read as a neighbour
        workspace.refresh()
        module = workspace.index(source.path).module_at(source.path, source.code)
    _ = module.tree if len(source.code) < _LONGEST_PARSED_WHOLE else module.asserts
    if module.syntax_error:
        raise module.syntax_error
    return module


def _fixed(job: Job, data: bytes, source: Source, module: Module, linted: Linted) -> Outcome:
    from assertlint.fix.writer.apply import rewrite

    if module.has_stubs:
        parse(source.code, job.path)  # a file with a syntax error anywhere is never written
    # Some legacy encodings have two spellings for one character.
    if source.edited_bytes([]) != data:
        raise FileError(job.path, f"was not fixed: writing it as {source.encoding} would change other lines")
    chosen = {finding.start: linted.plans[finding.start] for finding in job.to_fix(linted.findings)}
    plans = [(plan.unsafe_plan or plan) if job.fixes == "all" else plan for plan in chosen.values()]
    rewritten = rewrite(source, module, plans, job.settings)
    if not rewritten.edits:
        return Outcome(linted.findings, refused=rewritten.refused)
    try:
        new = source.edited_bytes(rewritten.edits)
    except UnicodeEncodeError:
        raise FileError(job.path, f"was not fixed: the new code cannot be written as {source.encoding}") from None
    applied = [plan for plan in plans if plan.start not in rewritten.refused]
    change = Change(
        job.path,
        data,
        new,
        fixed=sum(finding.start in chosen and finding.start not in rewritten.refused for finding in linted.findings),
        edits=rewritten.edits,
        conversions=[plan.conversion for plan in applied if plan.conversion],
        edits_of=rewritten.edits_of,
        created=tuple({planned for plan in applied for planned in plan.created}),
    )
    return Outcome(linted.findings, change, rewritten.refused)


def _with_edits(job: Job, source: Source, module: Module, linted: Linted) -> list[Finding]:
    from assertlint.fix.writer.apply import rewrite

    rewritten = rewrite(source, module, list(linted.plans.values()), job.settings)
    return [
        finding._replace(fix=finding.fix._replace(edits=rewritten.edits_of[finding.start])) if finding.fix else finding
        for finding in without_refused_fixes(linted.findings, rewritten.refused)
    ]

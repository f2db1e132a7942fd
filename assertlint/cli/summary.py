"""What `check` says after its report."""

import os
import shlex
from collections.abc import Iterator, Sequence

from assertlint.cli.console import counted, display, warn
from assertlint.engine.baseline_update import Stale
from assertlint.engine.run import Run
from assertlint.paths.journal import journal_folder
from assertlint.report.tests import failing_tests, name_of_test

_MOST_STALE_ENTRIES_LISTED = 10
_MANY_DOUBTFUL = 10


def lines(run: Run) -> Iterator[str]:
    findings, fixes, diff = run.findings, run.options.fixes, not run.options.write
    fixed = sum(change.fixed for change in run.changes)
    left = len(findings) - fixed if diff else len(findings)
    if fixed:
        changed = counted(len({change.path for change in run.changes}), "file")
        yield f"{'Would fix' if diff else 'Fixed'} {counted(fixed, 'finding')} in {changed}; {left} left."
        for planned in run.created:
            yield f"{'Would add' if diff else 'Added'} {display(planned.path)}, which the fixes import; commit it too."
    elif findings:
        yield f"{counted(left, 'finding')} in {counted(len({finding.path for finding in findings}), 'file')}."
    elif checked := sum(not outcome.error for outcome in run.outcomes.values()):
        yield f"No findings in {counted(checked, 'file')}."
    yield from _failing_tests(run)
    if run.errors:
        yield f"{counted(len(run.errors), 'path')} had an error."
    safety = [finding.is_fixable for finding in findings if finding.fix]
    if fixes == "none" and any(safety):
        yield f"{sum(safety)} can be fixed with --fix."
    if fixes != "all" and not all(safety):
        yield f"{safety.count(False)} can be fixed with --fix --unsafe-fixes, which may change behaviour."
    if known := sum(len(outcome.findings) for outcome in run.outcomes.values()) - len(findings):
        hint = "see them with --no-baseline" if fixes == "none" else "add --no-baseline to fix them"
        yield f"The baseline hides {counted(known, 'known finding')}; {hint}."
    if (doubtful := sum(outcome.doubtful for outcome in run.outcomes.values())) >= _MANY_DOUBTFUL:
        yield f"{doubtful} verdicts are doubtful; `assertlint review` settles them."


def _failing_tests(run: Run) -> Iterator[str]:
    sure, likely = failing_tests(conversion for change in run.changes for conversion in change.conversions)
    for tests, verb in (
        (sure, "will now" if run.options.write else "would"),
        (likely, "may now" if run.options.write else "might"),
    ):
        if tests:
            yield f"{counted(len(tests), 'test')} {verb} fail, expecting an AssertionError:"
            yield from (f"  {name_of_test(test, display)}" for test in tests)
    if sure or likely:
        yield "`assertlint convert` makes the same fixes and updates the tests."


def after_baseline(path: str, total: int) -> str:
    return f"Wrote {path}, with {counted(total, 'finding')}."


def warn_of_stale_entries(stale: Sequence[Stale]) -> None:
    for _, path, entry in stale[:_MOST_STALE_ENTRIES_LISTED]:
        scope = entry.scope or "the module"
        warn(f"stale baseline entry: {display(path)}: {entry.code} in {scope}, stored as {entry.subject}")
    for baseline in dict.fromkeys(entry.baseline for entry in stale):
        entries = counted(sum(entry.baseline == baseline for entry in stale), "stale entry", "stale entries")
        name = display(baseline)
        warn(f"{name} has {entries}; update it with `assertlint check --write-baseline {shlex.quote(name)}`")


def warn_of_journal(path: str) -> None:
    if os.path.lexists(folder := journal_folder(path)):
        warn(f"{display(folder)} shows that `convert` has not finished; if it was cut short, run it again to recover")

"""`assertlint convert`."""

import argparse
import os
import sys

from assertlint.cli.console import UsageError, display, emit, emit_bytes, fail, fail_on, warn
from assertlint.cli.flags import add_run_arguments, add_settings_arguments, cache_folder, resolver_for
from assertlint.cli.pull_request import Report
from assertlint.convert.draft import write_all
from assertlint.convert.whole import WholeChange
from assertlint.engine.baseline import Baseline, read_baseline
from assertlint.engine.run import Options
from assertlint.fix.runtime_copy import PlannedFile
from assertlint.paths.gitignore import git_would_ignore
from assertlint.paths.read import read_bytes
from assertlint.report.patch import patch
from assertlint.sources.discovery import Found, discover


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files and folders (default: .)")
    add("--diff", action="store_true", help="print the change as one patch for `git apply`, and change nothing")
    add("--summary", metavar="FILE", help="write the report as Markdown, with its lists in full")
    add("--force-exclude", action="store_true", help="apply the exclusions to named paths too")
    add_run_arguments(parser)
    add_settings_arguments(parser)
    add = parser.add_argument_group("baseline").add_mutually_exclusive_group().add_argument
    add("--baseline", metavar="FILE", help="take the converted findings out of this baseline, not the configured one")
    add("--no-baseline", action="store_true", help="leave the configured baseline as it is")


def run(arguments: argparse.Namespace) -> int:
    _refuse_conflicts(arguments)
    resolver = resolver_for(arguments, baseline=None, converts=True)
    found = discover(arguments.paths or ["."], resolver, force_exclude=arguments.force_exclude)
    options = Options(cache_folder=cache_folder(arguments, resolver), workers=arguments.jobs, progress=True)
    change = WholeChange(found, resolver, options, _baselines(arguments, found))
    if change.errors:
        for error in change.errors:
            fail_on(error)
        fail("nothing was changed; mend these paths, or leave them out with --extend-exclude")
        return 2
    if not found.files:
        warn("nothing to convert: no Python files outside test code, exclusions and what git ignores")
    report = Report(change, resolver, is_written=not arguments.diff)
    summary = [_summary(arguments.summary, report, change)] if arguments.summary else []
    write_all(summary if arguments.diff else summary + change.files)
    for planned in change.files if arguments.diff else ():
        # git patches a link's target, and not through the link.
        path = os.path.realpath(planned.path) if os.path.islink(planned.path) else planned.path
        emit_bytes(patch(display(path), planned.old, planned.new))
    emit(sys.stderr if arguments.diff else sys.stdout, report.text(in_full=False))
    for path in filter(git_would_ignore, change.runtimes):
        warn(f"git ignores {display(path)}, so it would be missing from a commit; add it with `git add --force`")
    return 0


def _refuse_conflicts(arguments: argparse.Namespace) -> None:
    if "" in (*arguments.paths, arguments.summary, arguments.baseline):
        raise UsageError("a path is empty")
    if "-" in arguments.paths:
        raise UsageError("`convert` changes several files, so it cannot read standard input; use `check --fix -`")
    if arguments.summary and arguments.summary.endswith((".py", ".pyi", ".ipynb", ".toml", ".json")):
        raise UsageError(f"--summary would overwrite {arguments.summary} with Markdown; name another file")


def _baselines(arguments: argparse.Namespace, found: Found) -> dict[str, Baseline]:
    if arguments.no_baseline or arguments.baseline:
        paths = {os.path.abspath(arguments.baseline)} if arguments.baseline else set()
    else:
        configured = resolver_for(arguments, makes_answers=True)
        paths = set(filter(None, (configured.for_file(path).baseline for path in found.files)))
    return {path: read_baseline(path) for path in sorted(paths)}


def _summary(name: str, report: Report, change: WholeChange) -> PlannedFile:
    path = os.path.abspath(name)
    if any(os.path.realpath(planned.path) == os.path.realpath(path) for planned in change.files):
        raise UsageError(f"--summary would overwrite {name}, which is part of the change; name another file")
    old = read_bytes(path, sys.maxsize) if os.path.lexists(path) else None
    return PlannedFile(path, old, report.text(in_full=True).encode())

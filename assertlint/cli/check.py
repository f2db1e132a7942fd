"""`assertlint check`."""

import argparse
import os
import sys

from assertlint.cli import summary
from assertlint.cli.console import UsageError, display, emit, emit_bytes, fail_on, say, warn
from assertlint.cli.flags import add_shared_arguments, cache_folder, resolver_for
from assertlint.engine.baseline_update import existing_baseline, stale_entries, write_baseline
from assertlint.engine.job import Detail
from assertlint.engine.run import Options, Run
from assertlint.findings import FileError
from assertlint.report.context import Context
from assertlint.report.render import DETAILS, FORMATS, render
from assertlint.report.terminal import wants_colour
from assertlint.settings.load import Resolver
from assertlint.sources.discovery import Found, discover, stand_in
from assertlint.sources.read import decode, read_source
from assertlint.sources.source import Source

_FOR_PEOPLE = ("full", "concise")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files and folders (default: .), or - for standard input")
    add("--fix", action="store_true", help="apply the safe fixes, and report what is left")
    add("--diff", action="store_true", help="print the fixes as a patch, and change nothing")
    add("--unsafe-fixes", action="store_true", help="include the fixes that may change behaviour")
    add("--force-exclude", action="store_true", help="apply the exclusions to named paths too")
    add("--stdin-filename", metavar="PATH", help="the file that standard input stands for")
    add_shared_arguments(parser)
    add = parser.add_argument_group("baseline").add_mutually_exclusive_group().add_argument
    add("--baseline", metavar="FILE", help="neither report nor fix the findings in this baseline")
    add("--no-baseline", action="store_true", help="disregard the configured baseline")
    add("--write-baseline", metavar="FILE", help="record the current findings")
    add = parser.add_argument_group("output").add_argument
    add("--output-format", choices=FORMATS, default="full", help="(default: full)")
    add("--statistics", action="store_true", help="count the findings by rule and by folder")
    add("-q", "--quiet", action="store_true", help="print findings and errors, and nothing else")
    add("-e", "--exit-zero", action="store_true", help="exit 0 even if there are findings")
    add("--exit-non-zero-on-fix", action="store_true", help="exit 1 if a file was changed")


def run(arguments: argparse.Namespace) -> int:
    _refuse_conflicts(arguments)
    resolver = _resolver(arguments)
    old_baseline = existing_baseline(os.path.abspath(arguments.write_baseline)) if arguments.write_baseline else {}
    found, data = _inputs(arguments, resolver)
    checked = Run(found, resolver, _options(arguments, resolver), data)
    checked.execute()
    if data is not None and _writes(arguments):
        # An editor replaces its buffer with this, so the source comes back whatever happened.
        emit_bytes((checked.changes[-1].new if checked.changes else data) + sys.stdin.buffer.read())
    errors = checked.errors
    try:
        if arguments.write_baseline:
            total = write_baseline(os.path.abspath(arguments.write_baseline), old_baseline, checked)
            if not arguments.quiet:
                say(sys.stderr, summary.after_baseline(arguments.write_baseline, total))
        elif arguments.diff:
            _print_patch(checked)
        else:
            _print_report(arguments, checked)
    finally:
        for error in errors:
            fail_on(error)
    if not arguments.quiet:
        _print_summary(arguments, checked)
    return 2 if errors else int(_fails(arguments, checked))


def _reads_stdin(arguments: argparse.Namespace) -> bool:
    return "-" in arguments.paths or arguments.stdin_filename is not None


def _writes(arguments: argparse.Namespace) -> bool:
    return bool(arguments.fix and not arguments.diff)


def _refuse_conflicts(arguments: argparse.Namespace) -> None:
    if _reads_stdin(arguments) and set(arguments.paths) - {"-"}:
        raise UsageError("standard input cannot be checked together with other paths")
    if "" in (*arguments.paths, arguments.baseline, arguments.write_baseline, arguments.stdin_filename):
        raise UsageError("a path is empty")
    if sum(map(bool, (arguments.diff, arguments.statistics, arguments.write_baseline))) > 1:
        raise UsageError("give only one of --diff, --statistics and --write-baseline")
    if arguments.statistics and arguments.output_format not in (*_FOR_PEOPLE, "json"):
        raise UsageError(f"--statistics has no {arguments.output_format} form; use full, concise or json")


def _resolver(arguments: argparse.Namespace) -> Resolver:
    # Fixed text on standard output has no place for a second file.
    more: dict[str, object] = {"adds_files": False} if _reads_stdin(arguments) and _writes(arguments) else {}
    if arguments.no_baseline or arguments.write_baseline:
        more["baseline"] = None
    elif arguments.baseline:
        more["baseline"] = os.path.abspath(arguments.baseline)
    return resolver_for(arguments, makes_answers=False, **more)


def _inputs(arguments: argparse.Namespace, resolver: Resolver) -> tuple[Found, bytes | None]:
    if not _reads_stdin(arguments):
        return discover(arguments.paths or ["."], resolver, force_exclude=arguments.force_exclude), None
    path = os.path.abspath(arguments.stdin_filename or "-")
    data = sys.stdin.buffer.read(resolver.for_file(path).max_file_size + 1)
    return stand_in(path, resolver, force_exclude=arguments.force_exclude), data


def _options(arguments: argparse.Namespace, resolver: Resolver) -> Options:
    return Options(
        fixes="none" if not (arguments.fix or arguments.diff) else "all" if arguments.unsafe_fixes else "safe",
        write=_writes(arguments),
        detail=_detail(arguments),
        cache_folder=None if _reads_stdin(arguments) else cache_folder(arguments, resolver),
        workers=arguments.jobs,
        progress=not arguments.quiet,
    )


def _detail(arguments: argparse.Namespace) -> Detail:
    """No more than the output shows."""
    prints_findings = not (arguments.diff or arguments.statistics or arguments.write_baseline)
    shown = DETAILS[arguments.output_format] if prints_findings else "safety"
    if arguments.fix or arguments.diff:
        return "edits" if shown == "edits" else "fixes"
    return "findings" if arguments.write_baseline else shown


def _print_patch(checked: Run) -> None:
    from assertlint.report.patch import patch

    for change in checked.changes:
        # git patches a link's target, and not through the link.
        path = os.path.realpath(change.path) if os.path.islink(change.path) else change.path
        emit_bytes(patch(display(path), change.old, change.new))
    for planned in checked.created:
        emit_bytes(patch(display(planned.path), planned.old, planned.new))


def _print_report(arguments: argparse.Namespace, checked: Run) -> None:
    def source_of(path: str) -> Source | None:
        job = checked.jobs.get(path)
        try:
            return decode(path, job.data) if job and job.data is not None else read_source(path, sys.maxsize)
        except FileError:
            return None

    stream = sys.stderr if _reads_stdin(arguments) and arguments.fix else sys.stdout
    context = Context(os.getcwd(), wants_colour(stream), source_of)
    if arguments.statistics:
        from assertlint.report.statistics import statistics

        emit(stream, statistics(checked.findings, arguments.output_format, context))
    else:
        emit(stream, render(arguments.output_format, checked.findings, context))


def _print_summary(arguments: argparse.Namespace, checked: Run) -> None:
    stdout_is_taken = arguments.diff or (arguments.fix and _reads_stdin(arguments))
    stream = sys.stdout if arguments.output_format in _FOR_PEOPLE and not stdout_is_taken else sys.stderr
    if not (checked.jobs or checked.errors):
        warn("nothing to check: no Python files outside test code, exclusions and what git ignores")
    elif checked.jobs and not any(job.settings.codes for job in checked.jobs.values()):
        warn("nothing to check: no rule is selected for these files")
    elif checked.changes or not arguments.write_baseline:
        for line in summary.lines(checked):
            say(stream, line)
    summary.warn_of_stale_entries(list(stale_entries(checked)))
    summary.warn_of_journal((arguments.paths or ["."])[0])


def _fails(arguments: argparse.Namespace, checked: Run) -> bool:
    if arguments.exit_zero:
        return False
    if checked.changes and (arguments.diff or arguments.exit_non_zero_on_fix):
        return True
    return not (arguments.diff or arguments.write_baseline) and bool(checked.findings)

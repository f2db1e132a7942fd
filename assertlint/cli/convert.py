"""`assertlint convert`."""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout, suppress
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import TextIO

from assertlint.ask.questions import is_open
from assertlint.cli.ask import add_ask_arguments, asking_for_statements, check_ask_arguments
from assertlint.cli.console import UsageError, counted, display, emit, emit_bytes, fail, refuse, warn
from assertlint.cli.flags import add_shared_arguments, cache_folder, resolver_for
from assertlint.cli.pull_request import Report
from assertlint.cli.recovery import all_or_nothing
from assertlint.cli.saved_style import offer_to_save
from assertlint.cli.stepping import step_through
from assertlint.cli.summary import warn_of_journal
from assertlint.convert.converter import Choices, Converter
from assertlint.convert.journal import Journal
from assertlint.convert.trials import Trials
from assertlint.convert.verified import Verified, verified
from assertlint.convert.whole import WholeChange
from assertlint.engine.baseline import Baseline, read_baseline
from assertlint.engine.run import Options
from assertlint.engine.verdicts import judge_files
from assertlint.engine.workspace import Workspace
from assertlint.findings import FileError, Judgement, Place
from assertlint.fix.records import Choice, PlannedFile
from assertlint.paths.gitignore import git_would_ignore
from assertlint.paths.shell import CommandError
from assertlint.paths.write import write_file
from assertlint.report.patch import patch
from assertlint.report.terminal import printable
from assertlint.settings.load import Resolver
from assertlint.sources.discovery import Found, discover

_UNUSABLE_PATHS = "nothing was changed; mend these paths, or leave them out with --extend-exclude"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files and folders (default: .)")
    add("--diff", action="store_true", help="print the change as one patch for `git apply`, and change nothing")
    add("-i", "--interactive", action="store_true", help="show each hunk, and ask whether to take it")
    add("--verify", metavar="COMMAND", help="keep only a change with which this command passes, such as your tests")
    add_ask_arguments(parser)
    add("--list", action="store_true", help="print the prompts that --ask would send, and run and change nothing")
    add("--unsafe-fixes", action="store_true", help="include the fixes that may change behaviour")
    add("--summary", metavar="FILE", help="write the report as Markdown, with its lists in full")
    add("--force-exclude", action="store_true", help="apply the exclusions to named paths too")
    add_shared_arguments(parser)
    add = parser.add_argument_group("baseline").add_mutually_exclusive_group().add_argument
    add("--baseline", metavar="FILE", help="take the converted findings out of this baseline, not the configured one")
    add("--no-baseline", action="store_true", help="leave the configured baseline as it is")


def run(arguments: argparse.Namespace) -> int:
    _refuse_conflicts(arguments)
    journal = Journal((arguments.paths or ["."])[0])
    is_dry = arguments.diff or arguments.list
    if is_dry:
        warn_of_journal(journal.root)
    try:
        with nullcontext() if is_dry else all_or_nothing(journal):
            _convert(arguments, journal)
    except CommandError as error:
        fail(str(error), error.lines)
        return 2
    return 0


def _convert(arguments: argparse.Namespace, journal: Journal) -> None:
    resolver = _resolver(arguments)
    found = discover(arguments.paths or ["."], resolver, force_exclude=arguments.force_exclude)
    refuse(found.errors, _UNUSABLE_PATHS)
    if not found.files:
        warn("nothing to convert: no Python files outside test code, exclusions and what git ignores")
    if (arguments.ask or arguments.list) and not any(resolver.for_file(path).style_is_chosen for path in found.files):
        arguments.style = "project"
    if arguments.list:
        asking = asking_for_statements(*_judged(arguments, found))
        emit_bytes("\n".join(map(asking.prompt, asking.batches)).encode())
        return
    # The command runs first: it may generate or format files, and if it fails, no prompt has been paid for.
    with TemporaryDirectory(prefix="assertlint-", ignore_cleanup_errors=True) as bytecode_folder:
        trials = Trials(arguments.verify, journal, bytecode_folder, _show_progress) if arguments.verify else None
        converter = _converter(arguments, found)
        with _chosen(arguments, converter) as (change, choices):
            verification = None
            if trials:
                change, verification = verified(converter, change, choices, trials)
            elif not arguments.diff:
                journal.write(change.files)
            report = Report(change, converter.resolver, is_written=not arguments.diff, verified=verification)
            if arguments.summary:
                _write_summary(arguments.summary, report, change)
    edited = journal.edited()
    if arguments.diff:
        emit_bytes(_patch(change.files))
    else:
        journal.close()
    emit(_screen(arguments), report.on_one_screen())
    _warn_of_gaps(change, verification, edited)
    if change.conversions and not arguments.isolated:
        may_ask = _has_terminal(arguments) and not arguments.diff
        with redirect_stdout(_screen(arguments)):
            offer_to_save(converter.resolver, change.conversions[0].place.path, may_ask=may_ask)


def _resolver(arguments: argparse.Namespace) -> Resolver:
    """A new one sees the answers that were stored meanwhile."""
    makes_answers = bool(arguments.interactive or arguments.ask)
    return resolver_for(arguments, makes_answers=makes_answers, baseline=None, converts=True)


def _screen(arguments: argparse.Namespace) -> TextIO:
    """Where the report and the questions go."""
    return sys.stderr if arguments.diff else sys.stdout


def _has_terminal(arguments: argparse.Namespace) -> bool:
    return sys.stdin.isatty() and _screen(arguments).isatty()


def _judged(arguments: argparse.Namespace, found: Found) -> tuple[list[Judgement], Resolver, Workspace]:
    resolver = _resolver(arguments)
    workspace = Workspace(cache_folder(arguments, resolver), resolver)
    paths = [path for path in found.files if "ASL001" in resolver.for_file(path).codes]
    judged = judge_files(paths, resolver, workspace, arguments.jobs, progress=True)
    refuse(judged.errors, _UNUSABLE_PATHS)
    return judged.judgements, resolver, workspace


def _ask(arguments: argparse.Namespace, found: Found) -> list[Place]:
    """Returns the asserts where the model hesitated or gave no answer."""
    judgements, resolver, workspace = _judged(arguments, found)
    asking = asking_for_statements(judgements, resolver, workspace)
    with redirect_stdout(sys.stderr):
        if asking.run(arguments):
            raise UsageError("nothing was converted")
    return [verdict.place for verdict in map(asking.after, judgements) if verdict.is_undecided or is_open(verdict)]


def _converter(arguments: argparse.Namespace, found: Found) -> Converter:
    baselines = _baselines(arguments, found)
    unsure = _ask(arguments, found) if arguments.ask else []
    resolver = _resolver(arguments)
    options = Options(
        fixes="all" if arguments.unsafe_fixes else "safe",
        cache_folder=cache_folder(arguments, resolver),
        workers=arguments.jobs,
        progress=True,
    )
    converter = Converter(found, resolver, options, baselines, held_back=unsure)
    refuse(converter.usual.errors, _UNUSABLE_PATHS)
    return converter


@contextmanager
def _chosen(arguments: argparse.Namespace, converter: Converter) -> Iterator[tuple[WholeChange, Choices]]:
    """The change to make. A maintainer's choices may have taken an hour, so they are saved if anything fails."""
    if not arguments.interactive:
        yield converter.usual, dict.fromkeys(sorted(converter.usual.fixed), Choice())
        return
    choices: dict[Place, Choice] = {}
    try:
        with redirect_stdout(_screen(arguments)):
            step_through(converter, choices)
        edited = converter.catch_up(_resolver(arguments))
        for path in sorted({place.path for place in choices}.intersection(edited)):
            warn(f"{display(path)} was edited meanwhile, so its hunks are left out; convert it again")
        choices = {place: choice for place, choice in choices.items() if place.path not in edited}
        change = converter.whole_for(choices)
        refuse(change.errors, _UNUSABLE_PATHS)
        yield change, choices
    except BaseException:
        with suppress(OSError, FileError):
            if data := _patch(converter.files_for(choices)):
                with NamedTemporaryFile(prefix="assertlint-", suffix=".patch", delete=False) as file:
                    file.write(data)
                warn(f"the hunks that you took are saved in {file.name}, for `git apply`")
        raise


def _warn_of_gaps(change: WholeChange, verification: Verified | None, edited: list[str]) -> None:
    for path in edited:
        warn(f"{display(path)} changed while the command ran, and is left as it is now")
    if verification and not verification.was_imported:
        warn("the command was not seen to import any converted file, so it may not have tested the change")
    if verification and (left := sum(not step.choice for step in verification.steps)):
        findings = counted(left, "finding is", "findings are")
        warn(f"{findings} not fixed, because the command fails; if only a linter objects, verify with the tests alone")
    for path in filter(git_would_ignore, change.runtimes):
        warn(f"git ignores {display(path)}, so it would be missing from a commit; add it with `git add --force`")


def _show_progress(text: str) -> None:
    emit(sys.stderr, "\n".join(map(printable, text.split("\n"))))


def _patch(files: list[PlannedFile]) -> bytes:
    # git patches a link's target, and not through the link.
    return b"".join(
        patch(display(os.path.realpath(path) if os.path.islink(path) else path), old, new) for path, old, new in files
    )


def _refuse_conflicts(arguments: argparse.Namespace) -> None:
    if "" in (*arguments.paths, arguments.summary, arguments.baseline):
        raise UsageError("a path is empty")
    check_ask_arguments(arguments, saves_answers=arguments.ask or arguments.interactive)
    if "-" in arguments.paths:
        raise UsageError("`convert` changes several files, so it cannot read standard input; use `check --fix -`")
    if arguments.verify is not None and not arguments.verify.strip():
        raise UsageError("--verify needs a command, such as `pytest -x`")
    if arguments.verify and arguments.diff:
        raise UsageError("--verify has to change the files to test them, so it does not go with --diff")
    if arguments.interactive and not _has_terminal(arguments):
        raise UsageError("--interactive needs a terminal; in a script, --diff shows the hunks")
    if arguments.summary and not os.path.isdir(os.path.dirname(arguments.summary) or "."):
        raise UsageError(f"--summary names {arguments.summary}, whose folder does not exist")
    if arguments.summary and arguments.summary.endswith((".py", ".pyi", ".ipynb", ".toml", ".json")):
        raise UsageError(f"--summary would overwrite {arguments.summary} with Markdown; name another file")


def _baselines(arguments: argparse.Namespace, found: Found) -> dict[str, Baseline]:
    if arguments.no_baseline or arguments.baseline:
        paths = {os.path.abspath(arguments.baseline)} if arguments.baseline else set()
    else:
        configured = resolver_for(arguments, makes_answers=True)
        paths = set(filter(None, (configured.for_file(path).baseline for path in found.files)))
    return {path: read_baseline(path) for path in sorted(paths)}


def _write_summary(name: str, report: Report, change: WholeChange) -> None:
    if any(os.path.realpath(planned.path) == os.path.realpath(name) for planned in change.files):
        raise UsageError(f"--summary would overwrite {name}, which is part of the change; name another file")
    write_file(os.path.abspath(name), report.in_full().encode())

"""`assertlint convert`."""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout, suppress
from tempfile import NamedTemporaryFile
from typing import TextIO

from assertlint.cli.console import UsageError, display, emit, emit_bytes, fail, fail_on, warn
from assertlint.cli.flags import add_shared_arguments, cache_folder, resolver_for
from assertlint.cli.habit_offer import plain_habit, wants_own_way
from assertlint.cli.pull_request import Report
from assertlint.cli.stepping import step_through
from assertlint.cli.summary import warn_of_journal
from assertlint.convert.converter import Choices, Converter
from assertlint.convert.halving import verified
from assertlint.convert.journal import Journal, Left
from assertlint.convert.trials import Trials, UnverifiedError
from assertlint.convert.whole import WholeChange
from assertlint.engine.baseline import Baseline, read_baseline
from assertlint.engine.run import Options
from assertlint.findings import FileError
from assertlint.fix.records import Choice
from assertlint.paths.gitignore import git_would_ignore
from assertlint.paths.termination import interrupted_only_once
from assertlint.paths.write import write_file
from assertlint.report.patch import patch
from assertlint.report.terminal import printable
from assertlint.settings.load import Resolver
from assertlint.sources.discovery import Found, discover


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files and folders (default: .)")
    add("--diff", action="store_true", help="print the change as one patch for `git apply`, and change nothing")
    add("-i", "--interactive", action="store_true", help="show each hunk, and ask whether to take it")
    add("--verify", metavar="COMMAND", help="keep only a change with which this command passes, such as your tests")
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
    if arguments.diff:
        warn_of_journal(journal.root)
        return _convert(arguments, journal)
    with interrupted_only_once(), journal.lock():
        journal.load()
        try:
            return _convert_or_put_back(arguments, journal)
        except FileError:
            raise
        except BaseException:  # also a signal that comes while the files are being put back after an error
            if journal.is_open:
                warn(_outcome(journal.put_back()))
            raise


def _convert_or_put_back(arguments: argparse.Namespace, journal: Journal) -> int:
    if journal.is_open:
        left = journal.put_back()
        warn(f"an earlier `convert` was cut short; {_outcome(left) if any(left) else 'its files are put back first'}")
        if left.stuck:
            raise FileError(journal.folder, "is kept, and nothing is converted until those files can be written")
    try:
        return _convert(arguments, journal)
    except FileError as error:
        outcome = f"; {_outcome(journal.put_back())}" if journal.is_open else ""
        raise FileError(error.path, error.cause + outcome) from None
    except UnverifiedError as error:
        outcome = _outcome(journal.put_back())
        emit(sys.stderr, "".join(f"  {printable(line)}\n" for line in error.failure.lines))
        fail(f"{error}; {outcome}")
        return 2


def _outcome(left: Left) -> str:
    if not any(left):
        return "nothing was changed"
    edited, stuck = ", ".join(map(display, left.edited)), len(left.stuck)
    parts = [f"these were edited meanwhile, and are left with any checks that they got: {edited}"] * bool(edited)
    parts += [f"files that cannot be written now ({stuck}) stay converted until the next `convert`"] * bool(stuck)
    return "; ".join([*parts, "the other files are as they were"])


def _convert(arguments: argparse.Namespace, journal: Journal) -> int:
    resolver = _resolver(arguments)
    found = discover(arguments.paths or ["."], resolver, force_exclude=arguments.force_exclude)
    if found.errors:
        return _refuse(found.errors)
    # The command runs before any file is read, in case it generates or formats some.
    trials = Trials(arguments.verify, journal, _show_progress) if arguments.verify else None
    converter = _converter(arguments, found, resolver)
    if converter.usual.errors:
        return _refuse(converter.usual.errors)
    if not found.files:
        warn("nothing to convert: no Python files outside test code, exclusions and what git ignores")
    converter, habit = _in_wanted_style(arguments, found, resolver, converter)
    change, verification = converter.usual, None
    choices: Choices = dict.fromkeys(change.needs_import, Choice())
    if arguments.interactive and not change.errors:
        choices = _chosen(arguments, converter)
        change = converter.whole_for(choices)
    if change.errors:
        return _refuse(change.errors)
    summary = _summary_path(arguments.summary, change) if arguments.summary else ""
    with _saved_on_error(change) if arguments.interactive else nullcontext():
        if trials:
            change, verification = verified(converter, change, choices, trials)
            for path in journal.edited():
                warn(f"{display(path)} changed while the command ran, and is left as it is now")
        elif not arguments.diff:
            journal.write(change.files)
    report = Report(
        change, is_written=not arguments.diff, is_chosen=arguments.interactive, verified=verification, habit=habit
    )
    if summary:
        write_file(summary, report.text(in_full=True).encode())
    if arguments.diff:
        emit_bytes(_patch(change))
    else:
        journal.close()
    emit(_screen(arguments), report.text(in_full=False))
    for path in filter(git_would_ignore, change.runtimes):
        warn(f"git ignores {display(path)}, so it would be missing from a commit; add it with `git add --force`")
    return 0


def _resolver(arguments: argparse.Namespace, **more: object) -> Resolver:
    return resolver_for(arguments, makes_answers=arguments.interactive, baseline=None, converts=True, **more)


def _screen(arguments: argparse.Namespace) -> TextIO:
    """Where the report and the questions go."""
    return sys.stderr if arguments.diff else sys.stdout


def _has_terminal(arguments: argparse.Namespace) -> bool:
    return sys.stdin.isatty() and _screen(arguments).isatty()


def _chosen(arguments: argparse.Namespace, converter: Converter) -> Choices:
    try:
        with redirect_stdout(_screen(arguments)):
            choices = step_through(converter)
    except KeyboardInterrupt:
        warn("no code was written")
        raise
    style = {"style": "project"} if converter.resolver.overrides.get("style") == "project" else {}
    edited = converter.catch_up(_resolver(arguments, **style))
    for path in sorted({place.path for place in choices}.intersection(edited)):
        warn(f"{display(path)} was edited meanwhile, so its hunks are left out; convert it again")
    return {place: choice for place, choice in choices.items() if place.path not in edited}


def _converter(arguments: argparse.Namespace, found: Found, resolver: Resolver) -> Converter:
    options = Options(
        fixes="all" if arguments.unsafe_fixes else "safe",
        cache_folder=cache_folder(arguments, resolver),
        workers=arguments.jobs,
        progress=True,
    )
    return Converter(found, resolver, options, _baselines(arguments, found))


def _in_wanted_style(
    arguments: argparse.Namespace, found: Found, resolver: Resolver, usual: Converter
) -> tuple[Converter, str]:
    """With the project's habit, if the user has not been asked about it."""
    paths = {each.place.path for each in usual.usual.conversions}
    if not paths or any(resolver.for_file(path).style_is_chosen for path in paths):
        return usual, ""
    own_way = _converter(arguments, found, _resolver(arguments, style="project"))
    habit = plain_habit(usual, own_way)
    if habit and _has_terminal(arguments) and (arguments.interactive or not arguments.diff):
        with redirect_stdout(_screen(arguments)):
            return own_way if wants_own_way(habit, usual, own_way) else usual, ""
    return usual, habit.statement if habit else ""


def _refuse(errors: list[FileError]) -> int:
    for error in errors:
        fail_on(error)
    fail("nothing was changed; mend these paths, or leave them out with --extend-exclude")
    return 2


def _show_progress(text: str) -> None:
    emit(sys.stderr, printable(text.removesuffix("\n")) + "\n" * text.endswith("\n"))


def _patch(change: WholeChange) -> bytes:
    # git patches a link's target, and not through the link.
    return b"".join(
        patch(display(os.path.realpath(path) if os.path.islink(path) else path), old, new)
        for path, old, new in change.files
    )


@contextmanager
def _saved_on_error(change: WholeChange) -> Iterator[None]:
    """The choices may have taken an hour."""
    try:
        yield
    except (FileError, UnverifiedError):
        with suppress(OSError), NamedTemporaryFile(prefix="assertlint-", suffix=".patch", delete=False) as file:
            file.write(_patch(change))
            file.flush()
            warn(f"the hunks that you took are saved in {file.name}, for `git apply`")
        raise


def _refuse_conflicts(arguments: argparse.Namespace) -> None:
    if "" in (*arguments.paths, arguments.summary, arguments.baseline):
        raise UsageError("a path is empty")
    if "-" in arguments.paths:
        raise UsageError("`convert` changes several files, so it cannot read standard input; use `check --fix -`")
    if arguments.verify is not None and not arguments.verify.strip():
        raise UsageError("--verify needs a command, such as `pytest -x`")
    if arguments.verify and arguments.diff:
        raise UsageError("--verify has to change the files to test them, so it does not go with --diff")
    if arguments.interactive and not _has_terminal(arguments):
        raise UsageError("--interactive needs a terminal; in a script, --diff shows the hunks")
    if arguments.interactive and arguments.isolated and not arguments.answers:
        raise UsageError("with --isolated, name the file for the answers with --answers")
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


def _summary_path(name: str, change: WholeChange) -> str:
    path = os.path.abspath(name)
    if any(os.path.realpath(planned.path) == os.path.realpath(path) for planned in change.files):
        raise UsageError(f"--summary would overwrite {name}, which is part of the change; name another file")
    return path

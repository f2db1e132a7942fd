"""`assertlint explain`."""

import argparse
import os
import re
import sys
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from assertlint.cli.console import UsageError, emit, fail_on, say
from assertlint.cli.flags import add_shared_arguments, cache_folder, resolver_for
from assertlint.cli.places import at_line, reading_context
from assertlint.engine.verdicts import Judged, judge_files
from assertlint.engine.workspace import Workspace
from assertlint.findings import FileError, Finding, Judgement, Place
from assertlint.paths.read import start_of
from assertlint.report.context import Context
from assertlint.report.json import json_array
from assertlint.report.verdicts import concise_line, explanation, verdict_fields
from assertlint.settings.load import Resolver
from assertlint.sources.discovery import discover, is_passed_over
from assertlint.sources.testcode.contents import holds_tests

# A place as any report prints it, so that it can be pasted.
_TARGET = re.compile(r"(.+?)(?::cell ?(\d{1,9}))?:(\d{1,9})(?::\d+)?:?", re.DOTALL)
_IS_TEST_CODE = "test code is never reported"


class _Target(NamedTuple):
    path: str
    cell: int | None = None
    row: int | None = None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    summary = "files and folders, or one assert as FILE:LINE; in a notebook, 'FILE:cell N:LINE'"
    add("paths", nargs="+", metavar="PATH", help=summary)
    add("--output-format", choices=("full", "concise", "json"), default="full", help="(default: full)")
    add("--force-exclude", action="store_true", help="apply the exclusions to named paths too")
    add_shared_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    named = list(map(_target, arguments.paths))
    resolver, context, is_forced = resolver_for(arguments), reading_context(), arguments.force_exclude
    found = discover([path for path, _, _ in named if os.path.isdir(path)], resolver, force_exclude=is_forced)
    # A named file is explained even if it is test code, to tell its reader why `check` is silent.
    targets = [_Target(path) for path in found.files if not _holds_tests(path, resolver)] + [
        target
        for target in named
        if not (os.path.isdir(target.path) or (is_forced and is_passed_over(target.path, resolver, force_exclude=True)))
    ]
    judged = judge_files(
        [target.path for target in targets],
        resolver,
        Workspace(cache_folder(arguments, resolver), resolver),
        arguments.jobs,
        detail="reasons" if arguments.output_format == "full" else "verdicts",
        progress=True,
        includes_tests=True,
    )
    chosen, missed = _chosen(targets, judged, context)
    errors = found.errors + judged.errors + missed
    if arguments.output_format == "json":
        emit(sys.stdout, json_array([verdict_fields(judgement, context) for judgement in chosen]) + "\n")
    elif arguments.output_format == "concise":
        emit(sys.stdout, "".join(concise_line(judgement, context) + "\n" for judgement in chosen))
    elif chosen:
        emit(sys.stdout, _in_full(chosen, judged.findings, resolver, context))
    elif not errors:
        say(
            sys.stdout, f"{context.display(named[0].path)} has no assert." if len(named) == 1 else "There is no assert."
        )
    for error in errors:
        fail_on(error)
    return 2 if errors else 0


def _target(text: str) -> _Target:
    if not text:
        raise UsageError("a path is empty")
    found = None if os.path.lexists(text) else _TARGET.fullmatch(text)
    path = os.path.abspath(found[1] if found else text)
    name, _, suffix = text.rpartition(":")
    if found and os.path.isdir(path):
        raise FileError(path, "is a folder, and has no lines")
    if not os.path.lexists(path) and os.path.isfile(name):
        raise FileError(os.path.abspath(name), f"{suffix!r} is not a line number")
    return _Target(path, int(found[2]) if found[2] else None, int(found[3])) if found else _Target(path)


def _holds_tests(path: str, resolver: Resolver) -> bool:
    settings = resolver.for_file(path)
    return holds_tests(path, start_of(path, settings.max_file_size), settings)


def _chosen(targets: Sequence[_Target], judged: Judged, context: Context) -> tuple[list[Judgement], list[FileError]]:
    whole, failed = {path for path, _, row in targets if row is None}, {error.path for error in judged.errors}
    places, errors = set(), []
    for path, cell, row in targets:
        if row is not None and path not in failed:
            try:
                places |= {judgement.place for judgement in at_line(judged.judgements, path, cell, row, context)}
            except FileError as error:
                errors.append(error)
    return [found for found in judged.judgements if found.path in whole or found.place in places], errors


def _in_full(chosen: Sequence[Judgement], findings: Sequence[Finding], resolver: Resolver, context: Context) -> str:
    @cache
    def why_left_out(path: str) -> str:
        if is_passed_over(path, resolver, force_exclude=False) or _holds_tests(path, resolver):
            return _IS_TEST_CODE
        return "the file is excluded, unless you name it" if is_passed_over(path, resolver, force_exclude=True) else ""

    at: defaultdict[Place, list[Finding]] = defaultdict(list)
    for finding in findings:
        at[finding.place].append(finding)
    blocks = []
    for judgement in chosen:
        own = at[judgement.place]
        reason = why_left_out(judgement.path)
        if reason and (own or judgement.unreported or reason == _IS_TEST_CODE):
            judgement, own = judgement._replace(unreported=(reason,)), []
        blocks.append("\n".join(explanation(judgement, own, context)) + "\n")
    return "\n".join(blocks)

"""`assertlint review`."""

import argparse
import sys
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

from assertlint.classify.inquiry import Inquiry
from assertlint.cli.console import UsageError, counted, display, emit, fail_on
from assertlint.cli.flags import add_run_arguments, add_settings_arguments, cache_folder, resolver_for
from assertlint.cli.interview import Interview, tell
from assertlint.cli.keyboard import keyboard
from assertlint.cli.places import reading_context
from assertlint.cli.record import record_from
from assertlint.engine.verdicts import judge_files
from assertlint.engine.workspace import Workspace
from assertlint.findings import Judgement
from assertlint.report.json import json_array
from assertlint.report.question import question_fields
from assertlint.settings.answers import Answers
from assertlint.settings.load import Resolver
from assertlint.sources.discovery import discover

_Inquiries = dict[Answers | None, Inquiry]  # several projects may be reviewed at once, each with its own answers


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files and folders (default: .)")
    add("--limit", type=int, metavar="N", help="ask at most so many questions")
    add("--all", action="store_true", help="ask about the verdicts that are not doubtful too")
    add("--list", action="store_true", help="print the questions as JSON, and ask nothing")
    add("--record", metavar="FILE", help="store answers from a JSON array of filename, row and kind; - is stdin")
    add("--force-exclude", action="store_true", help="apply the exclusions to named paths too")
    add_run_arguments(parser)
    add_settings_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    resolver = resolver_for(arguments, makes_answers=True)
    _refuse_conflicts(arguments, resolver)
    workspace = Workspace(cache_folder(arguments, resolver))
    if arguments.record:
        return record_from(arguments.record, resolver, workspace, arguments.jobs)
    found = discover(arguments.paths or ["."], resolver, force_exclude=arguments.force_exclude)
    paths = [path for path in found.files if "ASL001" in resolver.for_file(path).codes]
    judged = judge_files(paths, resolver, workspace, arguments.jobs, progress=True)
    for error in (errors := found.errors + judged.errors):
        fail_on(error)
    inquiries = _inquiries(judged.judgements, resolver)
    limit = sys.maxsize if arguments.limit is None else min(arguments.limit, sys.maxsize)
    if arguments.list:
        _list(inquiries, limit, asks_all=arguments.all)
    else:
        _interview(inquiries, limit, resolver, workspace, asks_all=arguments.all)
    return 2 if errors else 0


def _refuse_conflicts(arguments: argparse.Namespace, resolver: Resolver) -> None:
    if "" in (*arguments.paths, arguments.record):
        raise UsageError("a path is empty")
    if arguments.list and arguments.record:
        raise UsageError("give only one of --list and --record")
    if arguments.limit is not None and arguments.limit < 0:
        raise UsageError("--limit cannot be negative")
    if not (arguments.list or arguments.record or (sys.stdin.isatty() and sys.stdout.isatty())):
        raise UsageError(
            "`review` needs a terminal; in a script, get the questions with --list and answer with --record"
        )
    if arguments.isolated and not (arguments.list or "answers" in resolver.overrides):
        raise UsageError("with --isolated, name the file for the answers with --answers")


def _inquiries(judgements: Sequence[Judgement], resolver: Resolver) -> _Inquiries:
    grouped = defaultdict(list)
    for judgement in judgements:
        grouped[resolver.for_file(judgement.path).answers].append(judgement)
    return {answers: Inquiry(each, answers.by_identity if answers else {}) for answers, each in grouped.items()}


def _list(inquiries: _Inquiries, limit: int, *, asks_all: bool) -> None:
    context = reading_context()
    questions = (question for each in inquiries.values() for question in each.questions(asks_all=asks_all))
    emit(sys.stdout, json_array([question_fields(question, context) for question in islice(questions, limit)]) + "\n")


def _interview(inquiries: _Inquiries, limit: int, resolver: Resolver, workspace: Workspace, *, asks_all: bool) -> None:
    def doubtful() -> int:
        return sum(len(inquiry.doubtful) for inquiry in inquiries.values())

    if at_first := doubtful():
        tell(f"{counted(at_first, 'verdict is', 'verdicts are')} doubtful. Press ? for help.")
    with keyboard() as read_key:
        for answers, inquiry in inquiries.items():
            assert answers
            interview = Interview(inquiry, answers.path, read_key, resolver, workspace)
            try:
                interview.conduct(limit, asks_all=asks_all)
            finally:
                if count := sum(len(step.answered) for step in interview.steps):
                    tell(f"Saved {counted(count, 'answer')} in {display(answers.path)}; commit it.")
            limit -= len(interview.steps)
            if interview.has_quit:
                break
    if left := doubtful():
        tell(f"{counted(left, 'verdict is', 'verdicts are')} still doubtful.")
    else:
        tell("No verdict is doubtful." + ("" if asks_all else " --all asks about the others."))

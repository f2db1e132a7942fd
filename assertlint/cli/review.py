"""`assertlint review`."""

import argparse
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest

from assertlint.ask.listing import listed
from assertlint.ask.questions import is_open
from assertlint.classify.question_queue import Question, QuestionQueue
from assertlint.cli.ask_flags import add_ask_arguments, check_ask_arguments
from assertlint.cli.console import UsageError, counted, display, emit, fail_on, say
from assertlint.cli.flags import add_shared_arguments, cache_folder, resolver_for
from assertlint.cli.interview import Interview
from assertlint.cli.keyboard import keyboard
from assertlint.cli.places import reading_context
from assertlint.cli.record import name_removed_findings, record_from
from assertlint.cli.screen import tell
from assertlint.engine.verdicts import judge_files
from assertlint.engine.workspace import Workspace
from assertlint.findings import Judgement
from assertlint.report.json import json_array
from assertlint.settings.answers import Answers
from assertlint.settings.load import Resolver
from assertlint.sources.discovery import discover

_WORTH_A_HINT = 10  # asserts

_Queues = dict[Answers | None, QuestionQueue]  # several projects may be reviewed at once, each with its own answers


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files and folders (default: .)")
    add("--limit", type=int, metavar="N", help="ask at most so many questions")
    add("--all", action="store_true", help="ask about the verdicts that are not doubtful too")
    add("--list", action="store_true", help="print the questions as JSON, and ask nothing")
    add(
        "--record",
        metavar="FILE",
        help="store answers from a JSON array of filename, row, kind and failure; - is stdin",
    )
    add_ask_arguments(parser)
    add("--force-exclude", action="store_true", help="apply the exclusions to named paths too")
    add_shared_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    resolver = resolver_for(arguments, makes_answers=True)
    _refuse_conflicts(arguments, resolver)
    workspace = Workspace(cache_folder(arguments, resolver), resolver)
    if arguments.record:
        if code := record_from(arguments.record, resolver, workspace, arguments.jobs):
            return code
        resolver = resolver_for(arguments)  # only a new one sees the new answers
    found = discover(arguments.paths or ["."], resolver, force_exclude=arguments.force_exclude)
    paths = [path for path in found.files if "ASL001" in resolver.for_file(path).codes]
    judged = judge_files(paths, resolver, workspace, arguments.jobs, progress=True)
    if arguments.record:
        name_removed_findings(judged.judgements)
        return 0
    for error in (errors := found.errors + judged.errors):
        fail_on(error)
    queues = _queues(judged.judgements, resolver, workspace)
    limit = sys.maxsize if arguments.limit is None else min(arguments.limit, sys.maxsize)
    if arguments.list:
        questions = list(islice(_questions(queues, asks_all=arguments.all), limit))
        emit(
            sys.stdout, json_array(listed(questions, judged.judgements, resolver, workspace, reading_context())) + "\n"
        )
    elif arguments.ask:
        questions = list(_questions(queues, asks_all=arguments.all))
        if code := _ask(arguments, questions, judged.judgements, resolver, workspace):
            return code
    else:
        _interview(queues, limit, resolver, workspace, asks_all=arguments.all)
    return 2 if errors else 0


def _refuse_conflicts(arguments: argparse.Namespace, resolver: Resolver) -> None:
    if "" in (*arguments.paths, arguments.record):
        raise UsageError("a path is empty")
    check_ask_arguments(arguments)
    if (ways := sum(map(bool, (arguments.list, arguments.record, arguments.ask)))) > 1:
        raise UsageError("give only one of --list, --record and --ask")
    if arguments.limit is not None and arguments.limit < 0:
        raise UsageError("--limit cannot be negative")
    if not (ways or (sys.stdin.isatty() and sys.stdout.isatty())):
        raise UsageError(
            "`review` needs a terminal; in a script, get the questions with --list and answer with --record, "
            "or use --ask"
        )
    if arguments.isolated and not (arguments.list or "answers" in resolver.overrides):
        raise UsageError("with --isolated, name the file for the answers with --answers")


def _queues(judgements: Sequence[Judgement], resolver: Resolver, workspace: Workspace) -> _Queues:
    grouped = defaultdict(list)
    for judgement in judgements:
        grouped[resolver.for_file(judgement.path).answers].append(judgement)
    return {
        answers: QuestionQueue(
            judged,
            answers.by_identity if answers else {},
            lambda path: resolver.for_file(path).min_confidence,
            workspace.project(judged[0].path).leaves_out,
        )
        for answers, judged in grouped.items()
    }


def _questions(queues: _Queues, *, asks_all: bool) -> Iterator[Question]:
    return (question for queue in queues.values() for question in queue.questions(asks_all=asks_all))


def _ask(
    arguments: argparse.Namespace,
    questions: Sequence[Question],
    judgements: Sequence[Judgement],
    resolver: Resolver,
    workspace: Workspace,
) -> int:
    from assertlint.cli.ask import Asking

    # A model's answer teaches nothing, so near copies are asked too, after the asserts that are unlike.
    unasked = {judgement.place: judgement for judgement in judgements}
    ordered = [unasked.pop(copy.place) for copies in zip_longest(*questions) for copy in copies if copy]
    asked = list(filter(is_open, ordered))[: arguments.limit]
    if code := Asking(asked, judgements, resolver, workspace, with_statements=False).run(arguments):
        return code
    count = sum(judgement.basis == "inference" and judgement.kind == "invariant" for judgement in unasked.values())
    if count >= _WORTH_A_HINT:
        hint = "In an application that is often wrong; --all asks about them too."
        say(sys.stdout, f"{count} more look like invariants. {hint}")
    return 0


def _interview(queues: _Queues, limit: int, resolver: Resolver, workspace: Workspace, *, asks_all: bool) -> None:
    def doubtful() -> int:
        return sum(len(queue.doubtful) for queue in queues.values())

    if at_first := doubtful():
        tell(f"{counted(at_first, 'verdict is', 'verdicts are')} doubtful. Press ? for help.")
    with keyboard() as read_key:
        for answers, queue in queues.items():
            assert answers
            interview = Interview(queue, answers.path, read_key, resolver, workspace)
            try:
                interview.conduct(limit, asks_all=asks_all)
            finally:
                if count := sum(len(step.replaced) for step in interview.steps):
                    tell(f"Saved {counted(count, 'answer')} in {display(answers.path)}; commit it.")
            limit -= len(interview.steps)
            if interview.has_quit:
                break
    if left := doubtful():
        tell(f"{counted(left, 'verdict is', 'verdicts are')} still doubtful.")
    else:
        tell("No verdict is doubtful." + ("" if asks_all else " --all asks about the others."))

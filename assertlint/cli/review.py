"""`assertlint review`."""

import argparse
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest

from assertlint.ask.excerpt import Excerpts
from assertlint.ask.listing import listed
from assertlint.ask.questions import is_open
from assertlint.classify.judge import is_reported
from assertlint.classify.question_queue import Question, QuestionQueue
from assertlint.cli.ask import Asking, add_ask_arguments, check_ask_arguments
from assertlint.cli.console import UsageError, counted, emit, fail_on, say
from assertlint.cli.flags import add_shared_arguments, cache_folder, resolver_for
from assertlint.cli.interview import Interview
from assertlint.cli.places import reading_context
from assertlint.cli.record import record_from, saved_line
from assertlint.cli.screen import tell
from assertlint.engine.verdicts import judge_files
from assertlint.engine.workspace import Workspace
from assertlint.findings import Judgement
from assertlint.paths.termination import unwinding_on_termination
from assertlint.report.json import json_array
from assertlint.report.question import change_line
from assertlint.settings.load import Resolver
from assertlint.sources.discovery import discover

_Queues = dict[str, QuestionQueue]  # by answers file, since several projects may be reviewed at once


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files and folders (default: .)")
    add("--limit", type=int, default=sys.maxsize, metavar="N", help="ask at most so many questions")
    add("--all", action="store_true", help="ask about the verdicts that are not doubtful too")
    add("--list", action="store_true", help="print the questions as JSON, and ask nothing")
    add("--record", metavar="FILE", help="store answers from a JSON array of filename, row and kind; - is stdin")
    add_ask_arguments(parser)
    add("--force-exclude", action="store_true", help="apply the exclusions to named paths too")
    add_shared_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    resolver = resolver_for(arguments, makes_answers=True)
    _refuse_conflicts(arguments, resolver)
    workspace = Workspace(cache_folder(arguments, resolver), resolver)
    if arguments.record:
        record_from(arguments.record, resolver, workspace, arguments.jobs)
        resolver = resolver_for(arguments)  # only a new one sees the new answers
    found = discover(arguments.paths or ["."], resolver, force_exclude=arguments.force_exclude)
    paths = [path for path in found.files if "ASL001" in resolver.for_file(path).codes]
    judged = judge_files(paths, resolver, workspace, arguments.jobs, progress=True)
    if arguments.record:
        _name_removed_findings(judged.judgements)
        return 0
    for error in (errors := found.errors + judged.errors):
        fail_on(error)
    queues, limit = _queues(judged.judgements, resolver, workspace), min(arguments.limit, sys.maxsize)
    questions = (question for queue in queues.values() for question in queue.questions(asks_all=arguments.all))
    if arguments.list:
        context = reading_context()
        excerpts = Excerpts(resolver, workspace, context, with_ways=True)
        entries = listed(list(islice(questions, limit)), judged.judgements, excerpts, context)
        emit(sys.stdout, json_array(list(entries)) + "\n")
    elif not arguments.ask:
        _interview(queues, limit, resolver, asks_all=arguments.all)
    elif _ask(arguments, questions, judged.judgements, resolver, workspace):
        return 2
    return 2 if errors else 0


def _refuse_conflicts(arguments: argparse.Namespace, resolver: Resolver) -> None:
    if "" in (*arguments.paths, arguments.record):
        raise UsageError("a path is empty")
    check_ask_arguments(arguments, saves_answers=not (arguments.list or "answers" in resolver.overrides))
    if (ways := sum(map(bool, (arguments.list, arguments.record, arguments.ask)))) > 1:
        raise UsageError("give only one of --list, --record and --ask")
    if arguments.limit < 0:
        raise UsageError("--limit cannot be negative")
    if not (ways or (sys.stdin.isatty() and sys.stdout.isatty())):
        raise UsageError("`review` needs a terminal; in a script, use --list and --record, or --ask")


def _name_removed_findings(judgements: Sequence[Judgement]) -> None:
    if removed := [judgement for judgement in judgements if judgement.removed_by and judgement.basis != "model"]:
        context, count = reading_context(), counted(len(removed), "finding")
        say(sys.stdout, f"Answers about other asserts have removed {count}, which `review` asks about next:")
        for judgement in removed:
            say(sys.stdout, change_line(judgement, context, judgement.removed_by))


def _queues(judgements: Sequence[Judgement], resolver: Resolver, workspace: Workspace) -> _Queues:
    grouped = defaultdict(list)
    for judgement in judgements:
        grouped[resolver.for_file(judgement.path).answers].append(judgement)
    return {
        answers.path if answers else "": QuestionQueue(
            judged,
            answers.by_identity if answers else {},
            lambda path: resolver.for_file(path).min_confidence,
            workspace.project(judged[0].path).leaves_out,
        )
        for answers, judged in grouped.items()
    }


def _ask(
    arguments: argparse.Namespace,
    questions: Iterator[Question],
    judgements: Sequence[Judgement],
    resolver: Resolver,
    workspace: Workspace,
) -> int:
    # A model's answer teaches nothing, so near copies are asked too, after the asserts that are unlike.
    by_place = {judgement.place: judgement for judgement in judgements}
    ordered = [by_place[copy.place] for copies in zip_longest(*questions) for copy in copies if copy]
    asked = list(filter(is_open, ordered))[: arguments.limit]
    asking = Asking(asked, judgements, resolver, workspace, with_statements=False)
    if code := asking.run(arguments):
        return code
    context = reading_context()
    for before in sorted(asking.saved, key=lambda judgement: judgement.place):
        after, least = asking.after(before), resolver.for_file(before.path).min_confidence
        if is_reported(before, least) != is_reported(after, least):
            change = "gained" if after.kind == "input" else "dropped"
            say(sys.stdout, change_line(after, context, f"{change}: {asking.saved[before].opinion.reason}"))
    return 0


def _interview(queues: _Queues, limit: int, resolver: Resolver, *, asks_all: bool) -> None:
    def doubtful() -> str:
        return counted(sum(len(queue.doubtful) for queue in queues.values()), "verdict is", "verdicts are")

    tell(f"{doubtful()} doubtful. Press ? for help.")
    for path, queue in queues.items():
        interview = Interview(queue, path)
        with unwinding_on_termination():
            try:
                interview.conduct(limit, asks_all=asks_all)
            finally:
                if saved := [identity for step in interview.steps for identity in step.replaced]:
                    tell(f"{saved_line(saved, resolver)} Commit it.")
        limit -= len(interview.steps)
        if interview.has_quit:
            break
    tell(f"{doubtful()} still doubtful." + ("" if asks_all else " --all asks about the others too."))

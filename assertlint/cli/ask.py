"""`--ask`, for `review` and `convert`: a model's answers, as far as they can be trusted."""

import argparse
import math
import sys
import time
from collections.abc import Collection, Sequence
from contextlib import closing
from functools import partial

from assertlint.ask.answers import answer_from, lacks_statement
from assertlint.ask.controls import choose_controls, contradicted
from assertlint.ask.excerpt import Excerpts
from assertlint.ask.exchange import exchange
from assertlint.ask.prompt import batches, prompt
from assertlint.ask.questions import is_known_input, is_open, questions_about
from assertlint.ask.reply import Reply
from assertlint.classify.judge import with_opinion
from assertlint.classify.question_queue import identity_of
from assertlint.classify.traits import message_words
from assertlint.cli.console import UsageError, counted, emit, fail, say, warn
from assertlint.cli.places import reading_context
from assertlint.cli.record import saved_line
from assertlint.engine.answering import answers_of, save, site_of
from assertlint.engine.workspace import Workspace
from assertlint.findings import Judgement
from assertlint.paths.shell import CommandError
from assertlint.paths.termination import unwinding_on_termination
from assertlint.report.question import change_line
from assertlint.settings.answers import read_answers
from assertlint.settings.load import Resolver

_AT_ONCE = 3  # prompts
_PAUSE = 2  # seconds between writes, each of which rewrites the whole answers file


def add_ask_arguments(parser: argparse.ArgumentParser) -> None:
    summary = "have a model answer: a shell command that reads a prompt and prints a reply, such as 'llm -m MODEL'"
    parser.add_argument("--ask", metavar="COMMAND", help=summary)
    summary = "how long the command of --ask may take for one prompt (default: 300)"
    parser.add_argument("--ask-timeout", type=float, default=300, metavar="SECONDS", help=summary)


def check_ask_arguments(arguments: argparse.Namespace, *, saves_answers: bool) -> None:
    if arguments.ask is not None and not arguments.ask.strip():
        raise UsageError("the command of --ask is empty")
    if not 0 < arguments.ask_timeout < math.inf:
        raise UsageError("--ask-timeout must be a number above 0")
    if saves_answers and arguments.isolated and not arguments.answers:
        raise UsageError("with --isolated, name the file for the answers with --answers")


def asking_for_statements(judgements: Sequence[Judgement], resolver: Resolver, workspace: Workspace) -> "Asking":
    """What `convert --ask` asks."""
    asked = list(filter(is_open, judgements))
    for judgement in filter(is_known_input, judgements):
        answers = resolver.for_file(judgement.path).answers
        if not answers or lacks_statement(judgement, answers, message_words(site_of(judgement, workspace).node)):
            asked.append(judgement)
    return Asking(asked, judgements, resolver, workspace, with_statements=True)


class Asking:
    """The controls are taken from `judgements`."""

    def __init__(
        self,
        asked: Collection[Judgement],
        judgements: Sequence[Judgement],
        resolver: Resolver,
        workspace: Workspace,
        *,
        with_statements: bool,
    ) -> None:
        self._asked, self._resolver, self._with_statements = set(asked), resolver, with_statements
        self._context = reading_context()
        self._controls = choose_controls(judgements) if asked else []
        excerpts = Excerpts(resolver, workspace, self._context, with_ways=with_statements)
        self._shown = excerpts.of([*asked, *self._controls])
        questions = questions_about(self._shown, self._controls, self._context)
        self.batches = list(batches(questions, with_statements=with_statements))
        self.prompt = partial(prompt, with_statements=with_statements)
        self._replies: dict[Judgement, Reply] = {}
        self.saved: dict[Judgement, Reply] = {}

    def run(self, arguments: argparse.Namespace) -> int:
        if not self._asked:
            say(sys.stdout, "There is nothing to ask.")
            return 0
        extra = len(set(self._controls) - self._asked)
        tests = f", and {extra} with a known answer to test the model" if extra else ""
        size = sum(len(self.prompt(batch)) for batch in self.batches)
        say(sys.stdout, f"Asking {counted(len(self._asked), 'question')}{tests}.")
        say(sys.stdout, f"The command gets {counted(len(self.batches), 'prompt')} with your code, {size:,} characters.")
        try:
            self._ask(arguments.ask, arguments.ask_timeout, min(arguments.jobs or _AT_ONCE, _AT_ONCE))
        except CommandError as error:
            fail(str(error), error.lines)
            return 2
        finally:
            self._save()
            if self.saved:
                say(sys.stdout, saved_line(list(map(identity_of, self.saved)), self._resolver))
        if unsure := sum(self.after(judgement).is_undecided for judgement in self.saved):
            say(sys.stdout, f"The model was unsure of {unsure}; `assertlint review` asks you about those.")
        if missing := len(self._asked) - len(self.saved):
            warn(f"{counted(missing, 'question')} got no answer, even at the second try; another run asks again")
        return 0

    def after(self, judgement: Judgement) -> Judgement:
        """As the model's answer leaves it."""
        reply = self.saved.get(judgement) if is_open(judgement) else None
        return with_opinion(judgement, reply.kind, reply.opinion, judgement.place) if reply else judgement

    def _ask(self, command: str, seconds: float, at_once: int) -> None:
        answered = exchange(command, self.batches, self.prompt, seconds=seconds, at_once=at_once)
        next_write = time.monotonic()
        with unwinding_on_termination(), closing(answered):
            for number, replies in enumerate(answered, 1):
                self._replies |= replies
                if wrong := contradicted(self._controls, self._replies, is_last=number == len(self.batches)):
                    raise CommandError(
                        f"the model contradicted {len(wrong)} of the surest verdicts, so nothing was stored; try a "
                        "more capable one, or if it is right, give these answers with `assertlint review --record`",
                        [change_line(control, self._context, f"we take it for {control.kind}") for control in wrong],
                    )
                if all(control in self._replies for control in self._controls) and time.monotonic() >= next_write:
                    self._save()
                    next_write = time.monotonic() + _PAUSE
                if sys.stderr.isatty():
                    emit(sys.stderr, f"{number} of {len(self.batches)}\r")

    def _save(self) -> None:
        """Nothing is stored of a model that may yet be rejected, so nothing has to be taken back."""
        if contradicted(self._controls, self._replies, is_last=True):
            return
        unsaved = self._asked - self.saved.keys()
        new = {judgement: self._replies[judgement] for judgement in unsaved if judgement in self._replies}
        paths = {answers_of(judgement.path, self._resolver).path for judgement in new}
        now, changes = {path: read_answers(path).by_identity for path in paths}, {}
        for judgement, reply in new.items():
            identity, before = identity_of(judgement), answers_of(judgement.path, self._resolver)
            if now[before.path].get(identity) == before.by_identity.get(identity):  # or someone has answered meanwhile
                message = self._shown[judgement].message
                changes[identity] = answer_from(reply, judgement, before, message, with_statement=self._with_statements)
        save(changes, self._resolver)
        self.saved |= new

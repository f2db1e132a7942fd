"""`--ask`, for `review` and `convert`: a model's answers, as far as they can be trusted."""

import argparse
import sys
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing, redirect_stdout
from functools import partial
from typing import NamedTuple

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress

from assertlint.ask.controls import choose_controls, contradicted
from assertlint.ask.excerpt import Excerpts
from assertlint.ask.exchange import ModelError, exchange
from assertlint.ask.prompt import batches, prompt
from assertlint.ask.questions import is_known_input, is_open, questions_about
from assertlint.ask.reply import Reply
from assertlint.ask.store import Store, answers_of
from assertlint.classify.judge import is_reported, with_opinion
from assertlint.classify.question_queue import identity_of
from assertlint.classify.traits import message_words
from assertlint.cli.console import counted, display, fail, fail_on, say, warn
from assertlint.cli.flags import cache_folder
from assertlint.cli.places import reading_context
from assertlint.engine.answering import site_of
from assertlint.engine.verdicts import judge_files
from assertlint.engine.workspace import Workspace
from assertlint.findings import Judgement, Place
from assertlint.paths.termination import unwinding_on_termination
from assertlint.report.question import change_line
from assertlint.settings.load import Resolver
from assertlint.sources.discovery import Found

_AT_ONCE = 3


class Asked(NamedTuple):
    code: int  # the exit code, if nothing can be converted
    unsure: frozenset[Place] = frozenset()  # the asserts where the model hesitated or gave no answer


def ask_before_converting(arguments: argparse.Namespace, found: Found, resolver: Resolver) -> Asked:
    """Only a new Resolver sees the answers."""
    workspace = Workspace(cache_folder(arguments, resolver), resolver)
    paths = [path for path in found.files if "ASL001" in resolver.for_file(path).codes]
    judged = judge_files(paths, resolver, workspace, arguments.jobs, progress=True)
    if judged.errors:  # `convert` would refuse, after the model had been paid for
        for error in judged.errors:
            fail_on(error)
        fail("nothing was changed; mend these paths, or leave them out with --extend-exclude")
        return Asked(2)
    asked = [
        judgement
        for judgement in judged.judgements
        if is_open(judgement) or (is_known_input(judgement) and not _is_worded(judgement, resolver, workspace))
    ]
    asking = Asking(asked, judged.judgements, resolver, workspace, with_statements=True)
    with redirect_stdout(sys.stderr):
        code = asking.run(arguments)
    return Asked(code, frozenset(judgement.place for judgement in judged.judgements if asking.is_unsure(judgement)))


def _is_worded(judgement: Judgement, resolver: Resolver, workspace: Workspace) -> bool:
    message = message_words(site_of(judgement, workspace).node)
    answer = answers_of(judgement, resolver).about(identity_of(judgement), message, is_only_such_message=True)
    return bool(answer and (answer.failure or answer.worded_for is not None))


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
        self._asked, self._resolver, self._context = set(asked), resolver, reading_context()
        self._controls = choose_controls(judgements) if asked else []
        shown = Excerpts(resolver, workspace, self._context, with_ways=with_statements).of([*asked, *self._controls])
        questions = questions_about(shown, self._controls, self._context)
        self.batches = list(batches(questions, with_statements=with_statements))
        self.prompt = partial(prompt, with_statements=with_statements)
        self._with_statements = with_statements
        self._store = Store(resolver, shown, with_statements=with_statements)

    def run(self, arguments: argparse.Namespace) -> int:
        if not self._asked:
            say(sys.stdout, "There is nothing to ask.")
            return 0
        self._announce()
        try:
            self._ask(arguments.ask, arguments.ask_timeout, min(arguments.jobs or _AT_ONCE, _AT_ONCE))
        except ModelError as error:
            fail(str(error))
            for line in error.details:
                say(sys.stderr, f"  {line}")
            return 2
        finally:
            self._store.flush()
            if self._store.saved:
                self._summarise()
        if missing := len(self._asked) - len(self._store.saved):
            warn(f"{counted(missing, 'question')} got no answer, even at the second try; another run asks again")
        return 0

    def is_unsure(self, judgement: Judgement) -> bool:
        return self._after(judgement).is_undecided or (is_open(judgement) and judgement not in self._store.saved)

    def _after(self, judgement: Judgement) -> Judgement:
        reply = self._store.saved.get(judgement) if is_open(judgement) else None
        return with_opinion(judgement, reply.kind, reply.opinion, judgement.place) if reply else judgement

    def _announce(self) -> None:
        excerpts = [question.excerpt for batch in self.batches for question in batch.values()]
        lines = {line for excerpt in excerpts for line in excerpt.lines}
        lines |= {line for excerpt in excerpts for note in excerpt.notes for line in note.lines}
        files, size = {line.path for line in lines}, sum(len(self.prompt(batch)) for batch in self.batches)
        extra = len(set(self._controls) - self._asked)
        tests = f", and {extra} with a known answer to test the model" if extra else ""
        say(
            sys.stdout,
            f"Asking {counted(len(self._asked), 'question')}{tests}. "
            f"The command gets {counted(len(lines), 'line')} of your code from {counted(len(files), 'file')}, "
            f"in {counted(len(self.batches), 'prompt')} of {size:,} characters in all.",
        )

    def _ask(self, command: str, seconds: float, at_once: int) -> None:
        answered = exchange(command, self.batches, self.prompt, seconds=seconds, at_once=at_once)
        columns = "Asking", BarColumn(), MofNCompleteColumn(), "prompts"
        is_hidden = not sys.stderr.isatty()
        # Some releases of rich end even a disabled bar with a blank line.
        bar = Progress(*columns, console=Console(stderr=True, quiet=is_hidden), transient=True, disable=is_hidden)
        so_far: dict[Judgement, Reply] = {}
        with unwinding_on_termination(), closing(answered), bar:
            task = bar.add_task("", total=len(self.batches))
            for number, replies in enumerate(answered, 1):
                so_far |= replies
                self._test(so_far, is_last=number == len(self.batches))
                self._store.add({judgement: reply for judgement, reply in replies.items() if judgement in self._asked})
                bar.advance(task)

    def _test(self, replies: Mapping[Judgement, Reply], *, is_last: bool) -> None:
        if wrong := contradicted(self._controls, replies, is_last=is_last):
            self._store.take_back()
            raise ModelError(
                f"the model contradicted {len(wrong)} of the surest verdicts, so nothing was stored; "
                "try a more capable one, or if it is right, give these answers with `assertlint review --record`",
                [
                    change_line(control, self._context, f"is {control.kind}, not {replies[control].kind}").strip()
                    for control in wrong
                ],
            )

    def _summarise(self) -> None:
        saved = self._store.saved
        lines = [] if self._with_statements else self._changes()  # `convert` has a report of its own
        lines.append(f"Saved {counted(len(saved), 'answer')} in {', '.join(map(display, self._store.replaced))}.")
        if unsure := sum(map(self.is_unsure, saved)):
            lines.append(f"The model was unsure of {unsure}; `assertlint review` asks you about those.")
        for line in lines:
            say(sys.stdout, line)

    def _changes(self) -> list[str]:
        changes: dict[str, list[str]] = {"gained": [], "dropped": []}
        for before, (kind, opinion, _) in sorted(self._store.saved.items(), key=lambda pair: pair[0].place):
            after, least = self._after(before), self._resolver.for_file(before.path).min_confidence
            if is_reported(before, least) != is_reported(after, least):
                why = f"{kind}, {opinion.chance:.0%}: {opinion.reason}".removesuffix(": ")
                changes["gained" if kind == "input" else "dropped"].append(change_line(after, self._context, why))
        lines = []
        for change, listed in changes.items():
            lines += [f"{counted(len(listed), 'finding')} {change}{':' if listed else '.'}", *listed]
        return lines

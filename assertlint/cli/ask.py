"""`assertlint review --ask`: a model's answers, as far as they can be trusted."""

import os
import sys
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress

from assertlint.ask.controls import choose_controls, damning_answers
from assertlint.ask.excerpt import excerpts
from assertlint.ask.exchange import ModelError, exchange
from assertlint.ask.prompt import Batch, batches, prompt
from assertlint.ask.reply import Reply
from assertlint.classify.judge import is_doubtful, is_reported, with_opinion
from assertlint.classify.question_queue import identity_of
from assertlint.cli.console import counted, display, fail, say, warn
from assertlint.cli.places import reading_context
from assertlint.engine.answering import amend
from assertlint.engine.workspace import Workspace
from assertlint.findings import Judgement
from assertlint.paths.termination import unwinding_on_termination
from assertlint.report.question import change_line
from assertlint.settings.answers import Answer, Identity, read_answers
from assertlint.settings.load import Resolver

_AT_ONCE = 3


class Asking:
    def __init__(self, command: str, seconds: float, resolver: Resolver, jobs: int | None) -> None:
        self._command, self._seconds, self._at_once = command, seconds, min(jobs or _AT_ONCE, _AT_ONCE)
        self._resolver, self._context = resolver, reading_context()
        self.replies: dict[Judgement, Reply] = {}  # to the controls too
        self._saved: dict[Judgement, Reply] = {}
        self._replaced: defaultdict[str, dict[Identity, Answer | None]] = defaultdict(dict)  # by answers file
        self._made: set[str] = set()  # the answers files that did not exist

    def run(self, asked: Sequence[Judgement], judgements: Sequence[Judgement], workspace: Workspace) -> int:
        """The controls are taken from `judgements`."""
        if not asked:
            say(sys.stdout, "There is nothing to ask.")
            return 0
        controls = choose_controls(judgements)
        self._shown = excerpts({*asked, *controls}, workspace, self._context)
        planned = list(batches(asked, controls, self._shown))
        self._announce(asked, planned, controls)
        try:
            self._ask(planned, set(asked), controls)
        except ModelError as error:
            fail(str(error))
            for line in error.details:
                say(sys.stderr, f"  {line}")
            return 2
        finally:
            if self._saved:
                self._summarise()
        if missing := len(asked) - len(self._saved):
            warn(f"{counted(missing, 'question')} got no answer, even at the second try; another run asks again")
        return 0

    def _announce(self, asked: Sequence[Judgement], planned: Sequence[Batch], controls: Sequence[Judgement]) -> None:
        sent = {each for batch in planned for each in batch.values()}
        rows = {row for each in sent for row in self._shown[each].rows}
        size, tests = sum(len(self._prompt(batch)) for batch in planned), len(sent.intersection(controls))
        say(
            sys.stdout,
            f"Asking {counted(len(asked), 'question')}, and {tests} with a known answer to test the model. "
            f"The command gets {counted(len(rows), 'line')} of your code from {counted(len(dict(rows)), 'file')}, "
            f"in {counted(len(planned), 'prompt')} of {size:,} characters in all.",
        )
        if lacking := sorted({"input", "invariant"} - {each.kind for each in controls}):
            warn(f"no assert here is surely {' or '.join(lacking)}, so the model cannot be tested on that")

    def _prompt(self, batch: Batch) -> str:
        return prompt(batch, self._shown, self._context)

    def _ask(self, planned: Sequence[Batch], asked: set[Judgement], controls: Sequence[Judgement]) -> None:
        answered = exchange(self._command, planned, self._prompt, seconds=self._seconds, at_once=self._at_once)
        columns = "Asking", BarColumn(), MofNCompleteColumn(), "prompts"
        is_hidden = not sys.stderr.isatty()
        # Some releases of rich end even a disabled bar with a blank line.
        bar = Progress(*columns, console=Console(stderr=True, quiet=is_hidden), transient=True, disable=is_hidden)
        with unwinding_on_termination(), closing(answered), bar:
            task = bar.add_task("", total=len(planned))
            for number, replies in enumerate(answered, 1):
                self.replies |= replies
                self._test(controls, is_last=number == len(planned))
                self._save([each for each in replies if each in asked])
                bar.advance(task)

    def _test(self, controls: Sequence[Judgement], *, is_last: bool) -> None:
        given = {each: reply.kind for each, reply in self.replies.items()}
        if not (tests := len(given.keys() & controls)) and controls:
            raise ModelError("the model left out every question with a known answer, so nothing was stored")
        if wrong := damning_answers(controls, self.replies, is_last=is_last):
            self._take_back()
            raise ModelError(
                f"the model got {len(wrong)} of {counted(tests, 'question')} with a known answer wrong, "
                "so nothing was stored; try a more capable one, or if it is right, give these answers with --record",
                [change_line(each, self._context, f"is {each.kind}, not {given[each]}").strip() for each in wrong],
            )

    def _save(self, answered: Sequence[Judgement]) -> None:
        by_file = defaultdict(list)
        for each in answered:
            answers = self._resolver.for_file(each.path).answers
            assert answers
            by_file[answers.path].append(each)
        for path, judgements in by_file.items():
            if not os.path.lexists(path):
                self._made.add(path)
            old, new = read_answers(path).by_identity, {}
            for each in judgements:
                identity, (kind, opinion) = identity_of(each), self.replies[each]
                # A person may have answered meanwhile.
                if identity not in old or old[identity].opinion:
                    new[identity] = Answer(identity, kind, opinion=opinion)
            amend(path, new)
            self._replaced[path] = {identity: old.get(identity) for identity in new} | self._replaced[path]
            self._saved |= {each: self.replies[each] for each in judgements if identity_of(each) in new}

    def _take_back(self) -> None:
        for path, replaced in self._replaced.items():
            now = read_answers(path).by_identity
            left = amend(path, {each: old for each, old in replaced.items() if each in now and now[each].opinion})
            if not left and path in self._made:
                os.unlink(path)
        self._saved = {}

    def _summarise(self) -> None:
        changes: dict[str, list[str]] = {"gained": [], "dropped": []}
        unsure = 0
        for before, (kind, opinion) in sorted(self._saved.items(), key=lambda pair: pair[0].place):
            after = with_opinion(before, kind, opinion, before.place)
            least = self._resolver.for_file(before.path).min_confidence
            unsure += is_doubtful(after)
            if is_reported(before, least) != is_reported(after, least):
                why = f"{kind}, {opinion.chance:.0%}: {opinion.reason}".removesuffix(": ")
                changes["gained" if kind == "input" else "dropped"].append(change_line(after, self._context, why))
        lines = []
        for change, listed in changes.items():
            lines += [f"{counted(len(listed), 'finding')} {change}{':' if listed else '.'}", *listed]
        lines.append(f"Saved {counted(len(self._saved), 'answer')} in {', '.join(map(display, self._replaced))}.")
        if unsure:
            lines.append(f"The model was unsure of {unsure}; `assertlint review` asks you about those.")
        for line in lines:
            say(sys.stdout, line)

"""The exchange of `review` in a terminal."""

import os
import shutil
import sys
from collections.abc import Callable, Sequence
from typing import NamedTuple

from assertlint.classify.inquiry import Inquiry, Question, identity_of, is_reported_at
from assertlint.cli.console import counted, emit
from assertlint.cli.keyboard import END
from assertlint.cli.places import reading_context
from assertlint.engine.answering import amend, answer_for, fix_if_input
from assertlint.engine.workspace import Workspace
from assertlint.findings import Judgement, Kind
from assertlint.report.question import proposal_lines, question_lines, wrapped
from assertlint.report.terminal import BLUE, paint, printable
from assertlint.settings.answers import Identity
from assertlint.settings.load import Resolver

_KINDS: dict[str, Kind] = {"y": "input", "n": "invariant", "o": "state"}
_HELP = {
    "y": "yes, with a bad argument, file, setting or reply: it guards input",
    "n": "no, only a bug in the package can: it is an invariant",
    "o": "only by calling things in the wrong order: it guards state",
    "s": "skip it for now",
    "u": "undo the last answer or skip",
    "m": "show more code, and all the evidence",
    "t": "answer for this assert without its copies",
    "f": "answer for the whole function",
    "c": "answer for the whole class",
    "a": "answer for all of the file",
    "b": "go back to the single question",
    "q": "quit; every answer is already saved",
    "?": "show this help",
}
_NARROWEST = 20


class _Step(NamedTuple):
    question: Question
    answered: list[Identity]  # none for a skip


class Interview:
    """About the asserts whose answers go to one file."""

    def __init__(
        self,
        inquiry: Inquiry,
        path: str,
        read_key: Callable[[], str],
        resolver: Resolver,
        workspace: Workspace,
    ) -> None:
        self.inquiry = inquiry
        self.path = path
        self.context = reading_context()
        self.read_key = read_key
        self.resolver = resolver
        self.workspace = workspace
        self.steps: list[_Step] = []
        self.has_quit = False

    def conduct(self, limit: int, *, asks_all: bool) -> None:
        again: Question | None = None
        while len(self.steps) < limit and not self.has_quit:
            skipped = {identity_of(each) for step in self.steps if not step.answered for each in step.question}
            if not (question := again or next(self.inquiry.questions(asks_all=asks_all, skipped=skipped), None)):
                return
            again = self._ask(question)

    def _ask(self, question: Question) -> Question | None:
        """Returns the question that an undo brings back."""
        self._show(question, more := 0)
        ranges = self._ranges(question)
        keys = [key for key in _HELP if key in ranges or key in "ynosmq?" or (key == "u" and self.steps)]
        while not self.has_quit:
            key = self._prompt("Can a user make this fail", keys)
            if key == "u":
                return self._undo()
            if key == "s":
                self.steps.append(_Step(question, []))
                return None
            if key in _KINDS:
                self._answer(question, question, _KINDS[key])
                return None
            if key in ranges and (kind := self._kind_for(ranges[key][0])):
                self._answer(question, ranges[key][1], kind)
                return None
            if key == "m":
                self._show(question, more := more + 1)
            elif key == "?":
                self._help(keys)
        return None

    def _show(self, question: Question, more: int) -> None:
        asked = question[0]
        is_reported = self._is_reported(identity_of(asked), self.inquiry.scores)
        _print(["", *question_lines(question, more, self.context, _width(), is_reported=is_reported)])
        # The search for handlers can take a moment, and there is something to read by now.
        fix, note = fix_if_input(asked, self.resolver.for_file(asked.path), self.workspace)
        _print(proposal_lines(fix, note, self.context.colour, _width()))

    def _ranges(self, question: Question) -> dict[str, tuple[str, list[Judgement]]]:
        """What else one answer can cover, by key. Proofs, comments, rules and earlier answers are left as they are."""
        asked = question[0]
        in_file = self.inquiry.unanswered_in(asked.path)
        ranges = {"t": ("this assert", [asked])} if len(question) > 1 else {}
        for key, scope in ("f", asked.function), ("c", asked.class_name):
            if scope:
                inside = [each for each in in_file if f"{each.scope}.".startswith(f"{scope}.")]
                ranges[key] = f"the {counted(len(inside), 'open assert')} of `{scope}`", inside
        ranges["a"] = f"the {counted(len(in_file), 'open assert')} of {self.context.display(asked.path)}", in_file
        return ranges

    def _kind_for(self, what: str) -> Kind | None:
        keys = [*_KINDS, "b", "q", "?"]
        while (key := self._prompt(f"Can a user make {what} fail", keys)) == "?":
            self._help(keys)
        return _KINDS.get(key)

    def _help(self, keys: Sequence[str]) -> None:
        tell(*(f"{key} - {_HELP[key]}" for key in keys))

    def _prompt(self, text: str, keys: Sequence[str]) -> str:
        """Returns one of the keys, or END. A letter that is none of them asks for help."""
        prompt = "\n".join(wrapped(printable(f"{text} [{','.join(keys)}]?"), _width() - 2))
        emit(sys.stdout, paint(prompt, BLUE, self.context.colour) + " ")
        key = END
        try:
            while (key := self.read_key()) not in (*keys, END):
                if len(key) == 1 and key.isalnum():
                    key = "?"
                    break
        finally:
            emit(sys.stdout, f"{key if key in keys else ''}\n")
        self.has_quit = key in ("q", END)
        return key

    def _answer(self, question: Question, covered: Sequence[Judgement], kind: Kind) -> None:
        answers = {identity_of(each): answer_for(each, kind) for each in covered}
        before = self.inquiry.scores
        self.inquiry.learn(amend(self.path, answers))
        self.steps.append(_Step(question, list(answers)))
        tell(f"Saved {kind} for {counted(len(answers), 'assert')}. {self._effect(before)}")

    def _undo(self) -> Question | None:
        question, answered = self.steps.pop()
        if answered:
            before = self.inquiry.scores
            self.inquiry.learn(amend(self.path, dict.fromkeys(answered)))
            tell(f"Took back {counted(len(answered), 'answer')}. {self._effect(before)}")
        # Someone else may have answered it meanwhile.
        return question if identity_of(question[0]) in self.inquiry.scores else None

    def _effect(self, before: dict[Identity, float]) -> str:
        after = self.inquiry.scores
        moved = sum(
            self._is_reported(each, before) != self._is_reported(each, after) for each in before.keys() & after.keys()
        )
        return f"{counted(moved, 'other verdict')} moved; {len(self.inquiry.doubtful)} still doubtful."

    def _is_reported(self, identity: Identity, scores: dict[Identity, float]) -> bool:
        return is_reported_at(scores[identity], self.resolver.for_folder(os.path.dirname(identity.path)).min_confidence)


def tell(*sentences: str) -> None:
    _print([line for sentence in sentences for line in wrapped(printable(sentence), _width())])


def _width() -> int:
    return max(shutil.get_terminal_size().columns, _NARROWEST)


def _print(lines: Sequence[str]) -> None:
    emit(sys.stdout, "".join(line + "\n" for line in lines))

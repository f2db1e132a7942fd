"""The exchange of `review` in a terminal."""

from collections.abc import Sequence
from typing import NamedTuple

from assertlint.classify.question_queue import Question, QuestionQueue, identity_of
from assertlint.cli.console import counted
from assertlint.cli.places import reading_context
from assertlint.cli.screen import ask, show, tell, width
from assertlint.engine.answering import Changes, amend, answer_for
from assertlint.findings import Judgement, Kind
from assertlint.report.question import change_line, code_lines, reasons
from assertlint.settings.answers import read_answers

_KINDS: dict[str, Kind] = {"y": "input", "n": "invariant", "o": "state"}
_ANSWERS = {
    "y": "yes, with a bad argument, file, setting or reply: it guards input",
    "n": "no, only a bug in the package can: it is an invariant",
    "o": "only by calling things in the wrong order: it guards state",
}
_OTHER_KEYS = {
    "s": "skip it for now",
    "u": "undo the last answer or skip",
    "m": "show more code, and all the evidence",
    "q": "quit; every answer is already saved",
}


class _Step(NamedTuple):
    question: Question
    replaced: Changes  # empty for a skip


class Interview:
    """About the asserts whose answers go to the file at `path`."""

    def __init__(self, queue: QuestionQueue, path: str) -> None:
        self.queue, self.path, self.context = queue, path, reading_context()
        self.steps: list[_Step] = []
        self.has_quit = False

    def conduct(self, limit: int, *, asks_all: bool) -> None:
        again: Question | None = None
        while len(self.steps) < limit and not self.has_quit:
            skipped = {identity_of(copy) for step in self.steps if not step.replaced for copy in step.question}
            if not (question := again or next(self.queue.questions(asks_all=asks_all, skipped=skipped), None)):
                return
            again = self._ask(question)

    def _ask(self, question: Question) -> Question | None:
        """Returns a question that is to be asked again."""
        ranges, more = self._ranges(question), 0
        keys = _ANSWERS | {key: f"answer for {what}" for key, (what, _) in ranges.items()} | _OTHER_KEYS
        self._show(question, more)
        while (key := ask("Can a user make this fail", keys)) == "m":
            more += 1
            self._show(question, more)
        what, covered = ranges.get(key, ("", question))
        if what:
            key = ask(f"Can a user make {what} fail", _ANSWERS | {"b": "go back", "q": _OTHER_KEYS["q"]})
        if key in _KINDS:
            self._answer(question, covered, _KINDS[key])
        elif key == "s":
            self.steps.append(_Step(question, {}))
        elif key == "u" and self.steps:
            return self._undo()
        else:
            self.has_quit = key == "q"
            return question
        return None

    def _show(self, question: Question, more: int) -> None:
        asked, *copies = question
        now = "left alone, though it was a finding" if asked.removed_by else "left alone"
        if identity_of(asked) in self.queue.reported:
            now = "a finding"
        show(code_lines(asked, f"{now}, {asked.probability:.0%} input", more, self.context, width()))
        tell(*reasons(asked, more, self.context))
        if copies:
            tell("copies: " + ", ".join(self.context.where(copy.place) for copy in copies))

    def _ranges(self, question: Question) -> dict[str, tuple[str, list[Judgement]]]:
        """What else one answer can cover, by key. Proofs, comments, rules and earlier answers are left as they are."""
        asked = question[0]
        in_file = self.queue.unanswered_in(asked.path)
        ranges = {"t": ("this assert alone", [asked])} if len(question) > 1 else {}
        for key, scope in ("f", asked.function), ("c", asked.class_name):
            if scope:
                inside = [other for other in in_file if f"{other.scope}.".startswith(f"{scope}.")]
                ranges[key] = f"the {counted(len(inside), 'open assert')} of `{scope}`", inside
        ranges["a"] = f"the {counted(len(in_file), 'open assert')} of {self.context.display(asked.path)}", in_file
        return ranges

    def _answer(self, question: Question, covered: Sequence[Judgement], kind: Kind) -> None:
        answers = {identity_of(judgement): answer_for(judgement, kind) for judgement in covered}
        before = self.queue.reported
        self.steps.append(_Step(question, amend(self.path, answers)))
        self.queue.learn(read_answers(self.path).by_identity)
        moved = counted(len((before ^ self.queue.reported) & self.queue.scores.keys()), "other verdict")
        doubtful = len(self.queue.doubtful)
        tell(f"Saved {kind} for {counted(len(answers), 'assert')}. {moved} moved; {doubtful} still doubtful.")
        if removed := sorted(map(self.queue.verdict, before & self.queue.removed)):
            tell(f"That removed {counted(len(removed), 'finding')}, which will be asked about next:")
            tell(*(change_line(judgement, self.context) for judgement in removed))

    def _undo(self) -> Question | None:
        question, replaced = self.steps.pop()
        if replaced:
            amend(self.path, replaced)
            self.queue.learn(read_answers(self.path).by_identity)
        # Someone else may have answered it meanwhile.
        return question if identity_of(question[0]) in self.queue.scores else None

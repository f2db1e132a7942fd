"""The exchange of `review` in a terminal."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from assertlint.classify.question_queue import Question, QuestionQueue, identity_of
from assertlint.cli.console import counted
from assertlint.cli.places import reading_context
from assertlint.cli.screen import ask, show, tell, width
from assertlint.engine.answering import amend, answer_for, fix_if_input
from assertlint.engine.workspace import Workspace
from assertlint.findings import Judgement, Kind
from assertlint.report.question import change_line, proposal_lines, question_lines
from assertlint.settings.answers import Answer, Identity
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
}


class _Step(NamedTuple):
    question: Question
    replaced: dict[Identity, Answer | None]  # what each answer took the place of, and empty for a skip


class Interview:
    """About the asserts whose answers go to one file."""

    def __init__(
        self,
        queue: QuestionQueue,
        path: str,
        read_key: Callable[[], str],
        resolver: Resolver,
        workspace: Workspace,
    ) -> None:
        self.queue = queue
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
            skipped = {identity_of(copy) for step in self.steps if not step.replaced for copy in step.question}
            if not (question := again or next(self.queue.questions(asks_all=asks_all, skipped=skipped), None)):
                return
            again = self._ask(question)

    def _ask(self, question: Question) -> Question | None:
        """Returns the question that an undo brings back."""
        self._show(question, more := 0)
        ranges = self._ranges(question)
        keys = [key for key in _HELP if key in ranges or key in "ynosmq" or (key == "u" and self.steps)]
        while not self.has_quit:
            key = self._prompt("Can a user make this fail", keys)
            if key == "u":
                return self._undo()
            if key == "s":
                self.steps.append(_Step(question, {}))
                return None
            if key in _KINDS:
                self._answer(question, question, _KINDS[key])
                return None
            if key in ranges and (kind := self._kind_for(ranges[key][0])):
                self._answer(question, ranges[key][1], kind)
                return None
            if key == "m":
                self._show(question, more := more + 1)
        return None

    def _show(self, question: Question, more: int) -> None:
        asked = question[0]
        is_reported = identity_of(asked) in self.queue.reported
        show(["", *question_lines(question, more, self.context, width(), is_reported=is_reported)])
        fix, note = fix_if_input(asked, self.resolver.for_file(asked.path), self.workspace)
        show(proposal_lines(fix, note, self.context.colour, width()))

    def _ranges(self, question: Question) -> dict[str, tuple[str, list[Judgement]]]:
        """What else one answer can cover, by key. Proofs, comments, rules and earlier answers are left as they are."""
        asked = question[0]
        in_file = self.queue.unanswered_in(asked.path)
        ranges = {"t": ("this assert", [asked])} if len(question) > 1 else {}
        for key, scope in ("f", asked.function), ("c", asked.class_name):
            if scope:
                inside = [other for other in in_file if f"{other.scope}.".startswith(f"{scope}.")]
                ranges[key] = f"the {counted(len(inside), 'open assert')} of `{scope}`", inside
        ranges["a"] = f"the {counted(len(in_file), 'open assert')} of {self.context.display(asked.path)}", in_file
        return ranges

    def _kind_for(self, what: str) -> Kind | None:
        return _KINDS.get(self._prompt(f"Can a user make {what} fail", [*_KINDS, "b", "q"]))

    def _prompt(self, text: str, keys: Sequence[str]) -> str:
        key = ask(text, {key: _HELP[key] for key in keys}, self.read_key)
        self.has_quit = key == "q"
        return key

    def _answer(self, question: Question, covered: Sequence[Judgement], kind: Kind) -> None:
        answers = {identity_of(judgement): answer_for(judgement, kind) for judgement in covered}
        replaced = {identity: self.queue.answers.get(identity) for identity in answers}
        before = self.queue.reported
        effect = self._store(answers)
        self.steps.append(_Step(question, replaced))
        tell(f"Saved {kind} for {counted(len(answers), 'assert')}. {effect}")
        if removed := sorted(map(self.queue.verdict, before & self.queue.removed)):
            tell(f"That removed {counted(len(removed), 'finding')}, which will be asked about next:")
            tell(*(change_line(judgement, self.context) for judgement in removed))

    def _undo(self) -> Question | None:
        question, replaced = self.steps.pop()
        if replaced:
            tell(f"Took back {counted(len(replaced), 'answer')}. {self._store(replaced)}")
        # Someone else may have answered it meanwhile.
        return question if identity_of(question[0]) in self.queue.scores else None

    def _store(self, changes: Mapping[Identity, Answer | None]) -> str:
        """Returns the effect, in words."""
        before = self.queue.reported
        self.queue.learn(amend(self.path, changes))
        moved = (before ^ self.queue.reported) & self.queue.scores.keys() - changes.keys()
        return f"{counted(len(moved), 'other verdict')} moved; {len(self.queue.doubtful)} still doubtful."

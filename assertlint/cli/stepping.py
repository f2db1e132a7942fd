"""The exchange of `convert --interactive` in a terminal. It stores answers, and writes no code."""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from assertlint.classify.question_queue import identity_of
from assertlint.cli.console import counted, display, emit
from assertlint.cli.keyboard import keyboard, read_line
from assertlint.cli.places import reading_context
from assertlint.cli.screen import ask, show, tell, width
from assertlint.convert.converter import Converter
from assertlint.convert.hunks import Hunk, first_hunks, hunks_for, next_hunk
from assertlint.engine.answering import amend, answer_for
from assertlint.findings import Evidence, FileError, Place
from assertlint.fix.records import Choice
from assertlint.report.context import Context
from assertlint.report.full import evidence_lines
from assertlint.report.question import evidence_notes, hunk_lines
from assertlint.report.terminal import printable
from assertlint.report.tests import name_of_test
from assertlint.settings.answers import Answer, Answers, Identity
from assertlint.sources.read import decode

_KEYS = {
    "y": "yes, convert it as shown, and save that answer",
    "n": "no, it is an invariant: keep the assert, and save that answer so that `check` is quiet",
    "s": "skip it for now, and save nothing",
    "e": "edit the message",
    "c": "choose another class, or another of the project's ways to fail",
    "a": "convert it and the rest of this file",
    "d": "skip it and the rest of this file",
    "u": "undo the last step",
    "m": "show more code, and all the evidence",
    "q": "quit, and keep what was taken; Ctrl-C saves it as a patch instead",
}


class _State(NamedTuple):
    """After one step."""

    hunks: dict[Place, Hunk]
    taken: tuple[Place, ...] = ()
    left: tuple[Place, ...] = ()
    answered: tuple[Hunk, ...] = ()  # in that step


def step_through(converter: Converter, taken: dict[Place, Choice]) -> None:
    """Fills `taken`, also when it is interrupted."""
    hunks = first_hunks(converter)
    if not hunks:
        return
    findings = sum(bool(hunk.findings) for hunk in hunks.values())
    doubtful = counted(len(hunks) - findings, "doubtful assert")
    tell(f"{counted(findings, 'finding')} and {doubtful} can be converted. No code is written until the end.")
    tell("Press ? for help.")
    with keyboard() as read_key:
        stepper = _Stepper(converter, hunks, read_key)
        try:
            stepper.conduct()
        finally:
            taken |= {place: stepper.now.hunks[place].choice for place in stepper.now.taken}
            saved = Counter(stepper.answers_of(hunk).path for state in stepper.states for hunk in state.answered)
            for path, count in saved.items():
                tell(f"Saved {counted(count, 'answer')} in {display(path)}; commit it.")
    show([""])


def show_hunk(hunk: Hunk, heading: str, more: int = 0) -> None:
    source, reading = decode(hunk.verdict.path, hunk.old), reading_context()
    context = reading._replace(source_of=lambda path: source if path == source.path else reading.source_of(path))
    notes = list(_notes(hunk, more, context))
    show(["", *hunk_lines(hunk.verdict, hunk.edits, heading, notes, more, context, width())])


def _notes(hunk: Hunk, more: int, context: Context) -> Iterator[str]:
    verdict, reasons, plain = hunk.verdict, hunk.conversion.reasons, context._replace(colour=False)
    others = [f"why: {printable(found.message)} ({found.code})" for found in hunk.findings if found.code != "ASL001"]
    yield from others
    if more or not hunk.findings:
        if not hunk.findings:
            was = ", though it was a finding before the answers" if verdict.removed_by else ""
            yield f"now: no finding{was}; {verdict.probability:.0%} that it guards input"
        yield from evidence_notes(verdict, context, None if more else (1, 1))
    elif not others:
        is_told = verdict.basis != "inference"
        strongest = sorted(verdict.evidence, key=lambda piece: 0 if is_told else -piece.weight)[:1]
        why = evidence_lines([piece._replace(weight=1) for piece in strongest], verdict.path, plain, verdict.start.row)
        yield from why or [f"why: {printable(hunk.findings[0].message)}"]
    place = reasons.kept.place if reasons.kept else reasons.habit or verdict.place
    (form,) = evidence_lines([Evidence("form", hunk.form, place)], verdict.path, plain, verdict.start.row)
    yield form.replace("see:", "form:", 1)
    if reasons.refused:
        yield f"model: its statement was refused: {printable(reasons.refused)}"
    for test in hunk.conversion.tests:
        if test.form == "exact" and hunk.choice.message is not None:
            yield f"test: {printable(name_of_test(test, display))} expects the old message, and is not updated"


class _Stepper:
    def __init__(self, converter: Converter, hunks: dict[Place, Hunk], read_key: Callable[[], str]) -> None:
        self.converter, self.read_key = converter, read_key
        self.states = [_State(hunks)]
        self.has_quit = False

    @property
    def now(self) -> _State:
        return self.states[-1]

    def conduct(self) -> None:
        while not self.has_quit and (hunk := next_hunk(self.now.hunks, self._passed(), self.now.taken)):
            try:
                self._step(hunk)
            except FileError as error:  # which must not cost the choices so far
                tell(f"That did not work: {display(error.path)}: {error.cause}")

    def answers_of(self, hunk: Hunk) -> Answers:
        answers = self.converter.resolver.for_file(hunk.verdict.path).answers
        assert answers
        return answers

    def _passed(self) -> set[Place]:
        return {*self.now.taken, *self.now.left}

    def _waiting(self) -> dict[Place, Hunk]:
        passed = self._passed()
        return {place: hunk for place, hunk in self.now.hunks.items() if place not in passed}

    def _push(
        self, *, taken: tuple[Place, ...] = (), left: tuple[Place, ...] = (), answered: tuple[Hunk, ...] = ()
    ) -> None:
        self.states.append(_State(self.now.hunks, self.now.taken + taken, self.now.left + left, answered))

    def _ask(self, text: str, meanings: dict[str, str]) -> str:
        key = ask(text, meanings, self.read_key)
        self.has_quit = key == "q"
        return key

    def _step(self, hunk: Hunk) -> None:
        place = hunk.verdict.place
        # Nobody who takes the rest of the findings means the doubtful asserts too.
        peers = [peer for peer, other in self._waiting().items() if bool(other.findings) == bool(hunk.findings)]
        total = sum(bool(other.findings) == bool(hunk.findings) for other in self.now.hunks.values())
        heading = f"{'finding' if hunk.findings else 'doubtful'} {total - len(peers) + 1} of {total}"
        rest = tuple(peer for peer in peers if peer.path == place.path)
        keys = {key: meaning for key, meaning in _KEYS.items() if key != "u" or self.states[1:]}
        show_hunk(hunk, heading, more := 0)
        while (key := self._ask("Convert it", keys)) == "m":
            show_hunk(hunk, heading, more := more + 1)
        match key:
            case "y":
                self._take((place,))
                self._offer_for_like(hunk)
            case "n":
                self._keep(hunk)
            case "s":
                self._push(left=(place,))
            case "a":
                self._take(rest)
                tell(f"Took {counted(len(rest), 'hunk')} in {display(place.path)}.")
            case "d":
                self._push(left=rest)
                tell(f"Skipped {counted(len(rest), 'hunk')} in {display(place.path)}.")
            case "e":
                self._edit_message(hunk)
            case "c":
                self._choose_class(hunk)
            case "u":
                self._undo()

    def _store(self, answers: Iterable[tuple[Hunk, Answer | None]]) -> None:
        by_file: defaultdict[str, dict[Identity, Answer | None]] = defaultdict(dict)
        for hunk, answer in answers:
            by_file[self.answers_of(hunk).path][identity_of(hunk.verdict)] = answer
        for path, changes in by_file.items():
            amend(path, changes)

    def _take(self, places: tuple[Place, ...]) -> None:
        hunks = (self.now.hunks[place] for place in places)
        answers = [(hunk, answer_for(hunk.verdict, hunk.kind)) for hunk in hunks if hunk.kind]
        self._push(taken=places)  # first, so that an answers file that cannot be written does not stop the work
        self._store(answers)
        self.states[-1] = self.now._replace(answered=tuple(hunk for hunk, _ in answers))

    def _keep(self, hunk: Hunk) -> None:
        self._store([(hunk, answer_for(hunk.verdict, "invariant"))])
        self._push(left=(hunk.verdict.place,), answered=(hunk,))
        if hunk.verdict.basis == "comment":
            tell(f"A comment says `{hunk.verdict.kind}` and beats the answer, so change that comment too.")
        if codes := ", ".join(found.code for found in hunk.findings if found.code not in ("ASL001", "ASL002")):
            tell(f"No answer silences {codes}; `# noqa: {codes}` does.")

    def _undo(self) -> None:
        undone = self.now.answered
        self._store((hunk, self.answers_of(hunk).by_identity.get(identity_of(hunk.verdict))) for hunk in undone)
        self.states.pop()

    def _revise(self, hunk: Hunk, choice: Choice) -> None:
        if revised := hunks_for(self.converter, {hunk.verdict.place: choice}):
            self.states.append(self.now._replace(hunks=self.now.hunks | revised, answered=()))
        else:
            tell("It has no safe fix that way, so the hunk stays as it was.")

    def _edit_message(self, hunk: Hunk) -> None:
        tell("Type the new message as plain text, with {name} for a value, or nothing to keep this one.")
        emit(sys.stdout, "> ")
        if not (message := read_line()):
            return
        if printable(message) != message:
            tell("That has a control character, such as an arrow key gives, so the message stays.")
        else:
            self._revise(hunk, hunk.choice._replace(message=message))

    def _choose_class(self, hunk: Hunk) -> None:
        place, first = hunk.verdict.place, hunk.choice._replace(habit="", form="usual")
        listing = hunks_for(self.converter, {place: first._replace(lists_alternatives=True)}).get(place, hunk)
        options = {label: first._replace(habit=label) for label in listing.conversion.reasons.alternatives}
        options["raise AssertionError(...)"] = first._replace(form="assertion-error")
        options["as first proposed"] = first
        labels = {str(number): label for number, label in enumerate(options, 1) if options[label] != hunk.choice}
        tell(*(f"{key} - {label}" for key, label in labels.items()))
        if (key := self._ask("Which", labels | {"b": "go back", "q": _KEYS["q"]})) in labels:
            self._revise(hunk, options[labels[key]])

    def _offer_for_like(self, hunk: Hunk) -> None:
        """Once a hunk with a new class is taken."""
        first, choice = self.states[0].hunks[hunk.verdict.place], hunk.choice
        like = {place: other for place, other in self._waiting().items() if other.is_like(first)}
        if not (hunk.has_chosen_class and like) or hunk.is_like(first) or hunk.is_copied:
            return
        meanings = {"y": "yes, and show each of them as usual", "n": "no, leave them as proposed", "q": _KEYS["q"]}
        label = choice.habit or "raise AssertionError(...)"
        if self._ask(f"Use `{label}` for the {counted(len(like), 'like hunk')} to come", meanings) == "y":
            choices = {
                place: other.choice._replace(habit=choice.habit, form=choice.form) for place, other in like.items()
            }
            revised = {
                place: other._replace(is_copied=True)
                for place, other in hunks_for(self.converter, choices).items()
                if other.conversion.errors == hunk.conversion.errors
            }
            self.states[-1] = self.now._replace(hunks=self.now.hunks | revised)
            if unfit := len(like) - len(revised):
                tell(f"{unfit} of them cannot safely have it, and will be shown as first proposed.")

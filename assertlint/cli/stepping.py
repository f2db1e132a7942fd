"""The exchange of `convert --interactive` in a terminal. It stores answers, and writes no code."""

import sys
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from assertlint.classify.question_queue import identity_of
from assertlint.cli.console import counted, display, emit
from assertlint.cli.keyboard import read_line
from assertlint.cli.places import reading_context
from assertlint.cli.record import saved_line
from assertlint.cli.screen import ask, show, tell, width
from assertlint.convert.converter import Choices, Converter
from assertlint.engine.answering import Changes, answer_for, is_for_review, save
from assertlint.findings import Edit, FileError, Finding, Judgement, Place
from assertlint.fix.records import Choice, Conversion
from assertlint.report.question import code_lines, reasons
from assertlint.report.terminal import printable
from assertlint.sources.read import decode
from assertlint.sources.source import Source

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


class _Hunk(NamedTuple):
    """One fix by itself."""

    verdict: Judgement
    findings: list[Finding]  # none for a doubtful assert, which would stay
    choice: Choice
    conversion: Conversion
    old: bytes  # the file
    edits: tuple[Edit, ...]


class _State(NamedTuple):
    """After one step."""

    waiting: list[_Hunk]
    taken: list[_Hunk]
    replaced: Changes  # by the answers of that step


def step_through(converter: Converter, taken: dict[Place, Choice]) -> None:
    """Fills `taken`, also when it is interrupted."""
    usual = converter.usual
    others = (verdict for place, verdict in usual.verdicts_before.items() if place not in usual.fixed)
    unsure = [verdict.place for verdict in others if is_for_review(verdict, converter.resolver)]
    # All are worked out at once, so that nobody waits between two.
    hunks = _hunks_for(converter, dict.fromkeys(sorted(usual.fixed), Choice()))
    hunks += _hunks_for(converter, dict.fromkeys(unsure, Choice()))
    findings = sum(bool(hunk.findings) for hunk in hunks)
    doubtful = counted(len(hunks) - findings, "doubtful assert")
    tell(f"{counted(findings, 'finding')} and {doubtful} can be converted. No code is written until the end.")
    states = [_State(hunks, [], {})]
    try:
        while states[-1].waiting and (key := _ask_about(states[-1].waiting)) != "q":
            try:
                if key != "u":
                    states.append(_after(key, states[-1], converter))
                elif len(states) > 1:
                    save(states[-1].replaced, converter.resolver)
                    states.pop()
            except FileError as error:  # which must not cost the choices so far
                tell(f"That did not work: {display(error.path)}: {error.cause}")
    finally:
        taken |= {hunk.verdict.place: hunk.choice for hunk in states[-1].taken}
        if saved := [identity for state in states for identity in state.replaced]:
            tell(f"{saved_line(saved, converter.resolver)} Commit it.")
    show([""])


def _hunks_for(converter: Converter, choices: Choices) -> list[_Hunk]:
    """An assert without a fix gets none."""
    usual, hunks = converter.usual, []
    for change in converter.changes_for(choices):
        for conversion in change.conversions:
            verdict = usual.verdicts_before[conversion.place]
            findings, edits = usual.findings_before.get(verdict.place, []), change.edits_of[verdict.start]
            hunks.append(_Hunk(verdict, findings, choices[verdict.place], conversion, change.old, edits))
    return hunks


def _show(hunk: _Hunk, heading: str, more: int) -> None:
    verdict, reading = hunk.verdict, reading_context()
    source = decode(verdict.path, hunk.old)
    context = reading._replace(source_of=lambda path: source if path == source.path else reading.source_of(path))
    own = [edit for edit in hunk.edits if edit.end.row >= verdict.start.row and edit.start.row <= verdict.end.row]
    fixed, whole = (Source(source.path, source.edited_text(edits)).lines for edits in (own, hunk.edits))
    new = fixed[verdict.start.row - 1 : verdict.end.row + len(fixed) - len(source.lines)]
    show(code_lines(verdict, heading, more, context, width(), new))
    known = set(fixed)
    tell(*(f"import: {line.strip()}" for line in whole if line.strip() and line not in known))
    tell(*(f"why: {found.message} ({found.code})" for found in hunk.findings if found.code != "ASL001"))
    tell(*reasons(verdict, more, context))
    if kept := hunk.conversion.reasons.kept:
        tell(f"form: it keeps raising `AssertionError`: {kept.sentence} ({context.where(kept.place)})")
    if refused := hunk.conversion.reasons.refused:
        tell(f"model: its statement was refused: {refused}")


def _ask_about(waiting: Sequence[_Hunk]) -> str:
    heading, more = f"{'a finding' if waiting[0].findings else 'doubtful'}, {len(waiting)} to go", 0
    _show(waiting[0], heading, more)
    while (key := ask("Convert it", _KEYS)) == "m":
        more += 1
        _show(waiting[0], heading, more)
    return key


def _after(key: str, state: _State, converter: Converter) -> _State:
    hunk, *rest = state.waiting
    if key in "ec":
        choice = _with_new_message(hunk) if key == "e" else _with_other_class(hunk, converter)
        if not (revised := _hunks_for(converter, {hunk.verdict.place: choice})):
            tell("It has no safe fix that way, so the hunk stays as it was.")
        return _State((revised or [hunk]) + rest, state.taken, {})
    meant = [hunk]
    if key in "ad":
        # Nobody who takes the rest of the findings means the doubtful asserts too.
        group = hunk.verdict.path, bool(hunk.findings)
        meant += takewhile(lambda other: (other.verdict.path, bool(other.findings)) == group, rest)
    taken, answers = meant if key in "ya" else [], {}
    for other in taken:
        codes = {finding.code for finding in other.findings} or {"ASL001"}
        if codes & {"ASL001", "ASL002"}:  # a fix for a side effect, say, tells nothing about input
            answers[identity_of(other.verdict)] = answer_for(other.verdict, "state" if "ASL002" in codes else "input")
    if key == "n":
        answers[identity_of(hunk.verdict)] = answer_for(hunk.verdict, "invariant")
        if hunk.verdict.basis == "comment":
            tell(f"A comment says `{hunk.verdict.kind}` and beats the answer, so change that comment too.")
        if others := ", ".join(found.code for found in hunk.findings if found.code not in ("ASL001", "ASL002")):
            tell(f"No answer silences {others}; `# noqa: {others}` does.")
    return _State(state.waiting[len(meant) :], state.taken + taken, save(answers, converter.resolver))


def _with_new_message(hunk: _Hunk) -> Choice:
    tell("Type the new message as plain text, with {name} for a value, or nothing to keep this one.")
    emit(sys.stdout, "> ")
    message = read_line()
    if printable(message) != message:
        tell("That has a control character, such as an arrow key gives, so the message stays.")
        return hunk.choice
    return hunk.choice._replace(message=message) if message else hunk.choice


def _with_other_class(hunk: _Hunk, converter: Converter) -> Choice:
    first = Choice(message=hunk.choice.message)
    listing = _hunks_for(converter, {hunk.verdict.place: first._replace(lists_alternatives=True)}) or [hunk]
    options = {label: first._replace(habit=label) for label in listing[0].conversion.reasons.alternatives}
    options["raise AssertionError(...)"] = first._replace(form="assertion-error")
    options["as first proposed"] = first
    labels = {str(number): label for number, label in enumerate(options, 1) if options[label] != hunk.choice}
    tell(*(f"{key} - {label}" for key, label in labels.items()))
    key = ask("Which", labels | {"b": "go back", "q": "the same as b"})
    return options[labels[key]] if key in labels else hunk.choice

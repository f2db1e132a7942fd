"""The questions in batches that suit a small context, and the prompt for each."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple
from zlib import crc32

from assertlint.ask import instructions
from assertlint.ask.excerpt import Excerpt, Line, Note, Way
from assertlint.findings import Judgement
from assertlint.report.terminal import printable

_MOST_COPIES_NAMED = 4
_MOST_WAYS = 20
_MESSAGE, _QUALIFIER = re.compile(r"f?[\"']"), re.compile(r"(?<=raise )[\w.]+\.")
_BEFORE_A_FILE_NAME = re.compile(r"@(?=\S)")  # Gemini CLI would attach that file, unless a backslash is in front


class Question(NamedTuple):
    asserts: tuple[Judgement, ...]  # one, and then its near copies
    where: str  # as PATH:ROW
    excerpt: Excerpt
    is_settled: bool = False  # as input, so that only its statement is wanted

    @property
    def function(self) -> tuple[str, str]:
        return self.asserts[0].path, self.excerpt.title


Batch = dict[str, Question]  # by ID


class Size(NamedTuple):
    questions: int
    characters: int  # of the questions


# With the instructions and the reply, these fit contexts of 4,096 and 8,192 tokens.
_FOR_VERDICTS, _FOR_STATEMENTS = Size(12, 9_000), Size(24, 15_000)


def batches(questions: Sequence[Question], *, with_statements: bool) -> Iterator[Batch]:
    most = _FOR_STATEMENTS if with_statements else _FOR_VERDICTS
    chosen: list[Question] = []
    for question in questions:
        if chosen and (len(chosen) == most.questions or len("".join(_bodies([*chosen, question]))) > most.characters):
            yield _named(chosen)
            chosen = []
        chosen.append(question)
    if chosen:
        yield _named(chosen)


def _named(questions: Iterable[Question]) -> Batch:
    """In the order of the files, so that no control stands out. Code cannot name an ID, which is its own digest."""
    ordered = sorted(questions, key=lambda question: question.asserts[0].place)
    return {
        f"q{number:02}{crc32(standalone(question.excerpt).encode()) % 256:02x}": question
        for number, question in enumerate(ordered, 1)
    }


def prompt(batch: Batch, *, with_statements: bool) -> str:
    parts = [instructions.VERDICT]
    if with_statements:
        parts += [instructions.STATEMENT, _ways(question.excerpt for question in batch.values())]
    parts.append(instructions.QUESTIONS)
    for (name, question), body in zip(batch.items(), _bodies(list(batch.values())), strict=True):
        parts.append(f"### {name} {printable(question.where)}\n{body}")
    request = instructions.REPLY_WITH_STATEMENTS if with_statements else instructions.REPLY
    return _BEFORE_A_FILE_NAME.sub(r"\\@", "\n".join([*parts, request.format(" ".join(batch))]))


def standalone(excerpt: Excerpt) -> str:
    """All that a prompt may say about one assert."""
    return _text(excerpt, excerpt.lines, excerpt.notes)


def _ways(excerpts: Iterable[Excerpt]) -> str:
    """Files mostly share them, so each is listed once. The nearest of every file come first."""
    lists = dict.fromkeys(excerpt.ways for excerpt in excerpts)
    ranked = sorted(((rank, way) for ways in lists for rank, way in enumerate(ways)), key=lambda pair: pair[0])
    unlike: dict[str, Way] = {}
    for _, way in ranked:
        unlike.setdefault(_QUALIFIER.sub("", _MESSAGE.split(way.statement)[0]), way)
    lines = [printable(f"- {statement}  # {note}") for statement, note in unlike.values()][:_MOST_WAYS]
    return "\n".join([instructions.WAYS, *lines, ""]) if lines else instructions.NO_WAYS


def _bodies(questions: Sequence[Question]) -> Iterator[str]:
    """Each leaves out what an earlier one has shown, so the questions of a function read as one listing."""
    seen: set[Line | Note] = set()
    for _, group in groupby(questions, key=lambda question: question.function):
        of_function = list(group)
        lines = sorted({line for question in of_function for line in question.excerpt.lines}, reverse=True)
        every = dict.fromkeys(note for question in of_function for note in question.excerpt.notes)
        notes = [note for note in every if not _is_repeated(note, seen, lines)]
        for question, following in zip(of_function, [*of_function[1:], None], strict=True):
            excerpt = question.excerpt
            shown = {line for line in excerpt.lines if line.row in excerpt.marked}
            while lines and not (following and lines[-1].row >= following.excerpt.marked.start):
                if (line := lines.pop()) not in seen:
                    shown.add(line)
            seen.update(shown, notes)
            yield _text(excerpt, sorted(shown), () if following else notes) + _remarks(question) + "\n"


def _is_repeated(note: Note, seen: set[Line | Note], own: Sequence[Line]) -> bool:
    is_example = bool(note.lines) and not note.callee
    return note in seen or (is_example and all(line in seen or line in own for line in note.lines))


def _text(excerpt: Excerpt, lines: Iterable[Line], notes: Iterable[Note]) -> str:
    """Code is behind a gutter, so that none can pass for a part of the prompt."""
    text = [f"In {excerpt.title}:"]
    text += [f"{line.number}{'>' if line.row in excerpt.marked else '|'}{line.text}" for line in lines]
    for note in notes:
        text += [note.sentence, *(f"{line.number}|{line.text}" for line in note.lines)]
    return "\n".join(map(printable, text))


def _remarks(question: Question) -> str:
    text = ""
    if copies := question.asserts[1:]:
        names = ", ".join(f"`{copy.scope or 'a module'}`" for copy in copies[:_MOST_COPIES_NAMED])
        text += "\n" + printable(instructions.COPIES.format(len(copies), names))
    if question.is_settled:
        text += "\n" + instructions.SETTLED
    return text

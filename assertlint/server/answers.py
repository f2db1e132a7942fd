"""The code actions that record an answer about an assert, as `review` does."""

from typing import NamedTuple

from lsprotocol import types

from assertlint.engine.answering import record
from assertlint.findings import FileError, Kind
from assertlint.server.checker import Checker
from assertlint.server.document import Document

ANSWER = "assertlint.answer"
_KINDS: dict[Kind, str] = {"input": "guards input", "invariant": "is an invariant"}


class Choice(NamedTuple):
    """The command's one argument."""

    uri: str
    version: int
    row: int
    column: int
    kind: Kind


def answer_actions(checker: Checker, document: Document, first_row: int, last_row: int) -> list[types.CodeAction]:
    if not (document.is_file and checker.settings(document).answers) or checker.is_left_out(document):
        return []
    # A comment would beat the answer.
    judgements = [found for found in checker.judgements(document, first_row, last_row) if found.basis != "comment"]
    actions = []
    for judgement in judgements:
        which = "this assert" if len(judgements) == 1 else "the assert at {}:{}".format(*judgement.start)
        for kind, meaning in _KINDS.items():
            if (judgement.basis, judgement.kind) != ("answer", kind):
                title = f"assertlint: Record that {which} {meaning}"
                choice = Choice(document.uri, document.version, *judgement.start, kind)
                command = types.Command(title, ANSWER, arguments=[choice._asdict()])
                actions.append(types.CodeAction(title, types.CodeActionKind.QuickFix, command=command))
    return actions


def record_choice(checker: Checker, document: Document, choice: Choice) -> None:
    answers = checker.settings(document).answers
    on_row = checker.judgements(document, choice.row, choice.row) if checker.is_current(document) else ()
    judgement = next(
        (found for found in on_row if found.start.row == choice.row and found.start.column == choice.column), None
    )
    if not (answers and judgement and choice.kind in _KINDS):
        raise FileError(document.path, f"has no assert at line {choice.row} that can take the answer `{choice.kind}`")
    record(answers.path, [(judgement, choice.kind)])

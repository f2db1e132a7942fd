"""Stores answers about judged asserts."""

from collections.abc import Iterable, Mapping

from assertlint.findings import Judgement, Kind
from assertlint.paths.write import write_file
from assertlint.settings.answers import Answer, Identity, answers_bytes, read_answers


def identity_of(judgement: Judgement) -> Identity:
    return Identity(judgement.path, judgement.scope, judgement.subject, judgement.copy)


def answer_for(judgement: Judgement, kind: Kind) -> Answer:
    return Answer(identity_of(judgement), kind, judgement.traits)


def record(path: str, answered: Iterable[tuple[Judgement, Kind]]) -> None:
    """Adds to the answers file at `path`, which is `Settings.answers.path`. Only a new Resolver sees the change."""
    amend(path, {identity_of(judgement): answer_for(judgement, kind) for judgement, kind in answered})


def amend(path: str, changes: Mapping[Identity, Answer | None]) -> None:
    """None takes an answer back. The file is read afresh, so that what others have added meanwhile stays."""
    old = read_answers(path)
    write_file(path, answers_bytes(path, filter(None, {**old.by_identity, **changes}.values())), replacing=old.data)

"""Stores answers about judged asserts. Only a new Resolver sees them."""

import ast
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import cast

from assertlint.classify.judge import is_doubtful
from assertlint.classify.question_queue import identity_of
from assertlint.engine.workspace import Workspace
from assertlint.findings import FileError, Judgement, Kind
from assertlint.index.site import Site
from assertlint.paths.write import write_file
from assertlint.settings.answers import Answer, Answers, Identity, answers_bytes, read_answers
from assertlint.settings.load import Resolver
from assertlint.sources.read import read_source

Changes = Mapping[Identity, Answer | None]  # None takes an answer back


def is_for_review(judgement: Judgement, resolver: Resolver) -> bool:
    """Whether `review` asks about it."""
    is_checked = "ASL001" in resolver.for_file(judgement.path).codes and not judgement.is_suppressed
    return is_checked and is_doubtful(judgement)


def answer_for(judgement: Judgement, kind: Kind) -> Answer:
    return Answer(identity_of(judgement), kind, judgement.traits)


def answers_of(source_path: str, resolver: Resolver) -> Answers:
    answers = resolver.for_file(source_path).answers
    assert answers  # commands that store answers refuse --isolated without --answers
    return answers


def record(path: str, answered: Iterable[tuple[Judgement, Kind]]) -> None:
    amend(path, {identity_of(judgement): answer_for(judgement, kind) for judgement, kind in answered})


def amend(path: str, changes: Changes) -> Changes:
    """Returns what was replaced, which undoes the changes. What others have added to the file meanwhile stays."""
    old = read_answers(path)
    write_file(path, answers_bytes(path, old.amended(changes).values()), replacing=old.data)
    return {identity: old.by_identity.get(identity) for identity in changes}


def save(changes: Changes, resolver: Resolver) -> Changes:
    """As `amend`, with each answer in the file of its own project."""
    by_file: defaultdict[str, dict[Identity, Answer | None]] = defaultdict(dict)
    for identity, answer in changes.items():
        by_file[answers_of(identity.path, resolver).path][identity] = answer
    return {identity: old for path, own in by_file.items() for identity, old in amend(path, own).items()}


def site_of(judgement: Judgement, workspace: Workspace) -> Site[ast.Assert]:
    """Raises FileError if the assert has gone."""
    workspace.make_room()
    path, index = judgement.path, workspace.index(judgement.path)
    module = index.modules.get(path) or index.module_at(path, read_source(path, sys.maxsize).code)
    for site in module.sites_at(judgement.start.row):
        if isinstance(site.node, ast.Assert) and site.place == judgement.place:
            return cast(Site[ast.Assert], site)
    raise FileError(path, "has changed since the review began")

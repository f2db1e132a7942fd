"""`assertlint review --record`: answers from a script. Either all of them are stored or none."""

import json
import os
import sys
from collections import defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple, get_args

from assertlint.classify.traits import message_words
from assertlint.cli.console import counted, display, refuse, say, warn
from assertlint.cli.places import at_line, reading_context
from assertlint.engine.answering import answer_for, answers_of, save, site_of
from assertlint.engine.verdicts import judge_files
from assertlint.engine.workspace import Workspace
from assertlint.findings import FileError, Judgement, Kind
from assertlint.fix.proposal import RefusedError, accepted
from assertlint.report.context import Context
from assertlint.settings.answers import Answer, Identity
from assertlint.settings.load import Resolver


class _Entry(NamedTuple):
    path: str
    kind: Kind
    row: int
    cell: int | None
    column: int | None
    failure: str


def record_from(name: str, resolver: Resolver, workspace: Workspace, workers: int | None) -> None:
    entries, context = _read(name), reading_context()
    judged = judge_files([entry.path for entry in entries], resolver, workspace, workers)
    refuse(judged.errors, "no answer was stored")
    by_path = defaultdict(list)
    for judgement in judged.judgements:
        by_path[judgement.path].append(judgement)
    given: dict[Identity, Answer] = {}
    errors = []
    for entry in entries:
        try:
            for judgement in _meant(entry, by_path[entry.path], context):
                answer = _answer(entry, judgement, workspace)
                if given.setdefault(answer.identity, answer) != answer:
                    raise FileError(entry.path, f"the assert at line {entry.row} is given two different answers")
                if judgement.basis == "comment" and judgement.kind != answer.kind:
                    warn(f"{context.where(judgement.place)}: a comment says `{judgement.kind}`, and beats the answer")
        except FileError as error:
            errors.append(error)
    refuse(errors, "no answer was stored")
    save(given, resolver)
    say(sys.stdout, saved_line(given, resolver) if given else "There was no answer to save.")


def saved_line(identities: Collection[Identity], resolver: Resolver) -> str:
    files = sorted({answers_of(identity.path, resolver).path for identity in identities})
    return f"Saved {counted(len(identities), 'answer')} in {', '.join(map(display, files))}."


def _answer(entry: _Entry, judgement: Judgement, workspace: Workspace) -> Answer:
    answer = answer_for(judgement, entry.kind)
    if not entry.failure:
        return answer
    site = site_of(judgement, workspace)
    try:
        accepted(site, entry.failure)
    except RefusedError as error:
        raise FileError(entry.path, f"the `failure` for line {entry.row} is refused: {error}") from None
    return answer._replace(failure=entry.failure, worded_for=message_words(site.node))


def _read(name: str) -> list[_Entry]:
    try:
        # It may be a pipe, as in `--record <(...)`.
        with open(name, "rb") if name != "-" else sys.stdin.buffer as file:
            items = json.load(file)
        if not isinstance(items, list):
            raise ValueError("it is not an array")
        return [_entry(number, item) for number, item in enumerate(items, 1)]
    except (ValueError, RecursionError) as error:
        shape = "a JSON array of objects with `filename`, `row` and `kind`"
        raise FileError("standard input" if name == "-" else name, f"must be {shape}: {error}") from None


def _entry(number: int, item: Any) -> _Entry:
    if not isinstance(item, dict):
        raise ValueError(f"entry {number} is not an object")
    name, kind = item.get("filename"), item.get("kind")
    if not (isinstance(name, str) and name and "\0" not in name):
        raise ValueError(f"entry {number} has no `filename`")
    if kind not in get_args(Kind):
        raise ValueError(f"entry {number} has the `kind` {json.dumps(kind)}, and not input, state or invariant")
    for key in "row", "cell", "column":
        value = item.get(key)
        if not (type(value) is int and value > 0) and (value is not None or key == "row"):
            raise ValueError(f"entry {number} needs a whole number from 1 as its `{key}`")
    if not isinstance(failure := item.get("failure"), str | None):
        raise ValueError(f"entry {number} needs a string as its `failure`")
    if failure and kind == "invariant":
        raise ValueError(f"entry {number} has a `failure`, but an invariant stays an assert")
    path = os.path.abspath(name)
    return _Entry(path, item["kind"], item["row"], item.get("cell"), item.get("column"), (failure or "").strip())


def _meant(entry: _Entry, judgements: list[Judgement], context: Context) -> list[Judgement]:
    found = at_line(judgements, entry.path, entry.cell, entry.row, context)
    if len({context.cell_and_row(entry.path, judgement.start.row)[0] for judgement in found}) > 1:
        raise FileError(entry.path, f"has an assert at line {entry.row} of several cells; give the `cell`")
    if len(found) > 1 and not (found := [other for other in found if entry.column in (None, other.start.column)]):
        raise FileError(entry.path, f"has no assert at line {entry.row}, column {entry.column}")
    return found

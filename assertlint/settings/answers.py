"""The answers file: what a maintainer has said about single asserts.

An answer names no line, so it survives moves and reformatting. It carries all that it teaches with, so it needs
neither its assert nor its source file.
"""

import json
import os
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple, get_args

from assertlint.findings import FileError, Kind, Traits
from assertlint.paths.read import read_bytes

DEFAULT_NAME = ".assertlint-answers.json"
_FORMAT_VERSION = 1
_LARGEST = 100_000_000  # bytes


class Identity(NamedTuple):
    path: str  # absolute
    scope: str
    subject: str
    copy: tuple[int, int] = (1, 1)  # the nth of so many equal conditions in its scope


class Answer(NamedTuple):
    identity: Identity
    kind: Kind
    traits: Traits | None = None  # None teaches nothing


class Answers:
    """The contents of one file, which need not exist. Raises FileError if they are damaged."""

    def __init__(self, path: str, data: bytes | None) -> None:
        self.path = path
        self.data = data
        self.by_identity = {} if data is None else _parsed(path, data)
        self._by_condition: defaultdict[tuple[str, ...], list[Answer]] = defaultdict(list)
        for identity, answer in self.by_identity.items():
            self._by_condition[identity[:3]].append(answer)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Answers) and (self.path, self.data) == (other.path, other.data)

    def __hash__(self) -> int:
        return hash((self.path, self.data))

    def __reduce__(self) -> tuple[object, ...]:
        return _shared, (self.path, self.data)  # a worker gets it with every job, and parses it once

    def kind_of(self, identity: Identity) -> Kind | None:
        if answer := self.by_identity.get(identity):
            return answer.kind
        # Once equal conditions have come or gone, their numbers no longer say which is which. Those that went were
        # most likely converted, and to leave an assert alone does the least harm.
        older = [each for each in self._by_condition.get(identity[:3], ()) if each.identity.copy[1] != identity.copy[1]]
        if any(answer.kind == "invariant" for answer in older):
            return "invariant"
        is_unanimous = len({answer.kind for answer in older}) == 1 and len(older) >= older[0].identity.copy[1]
        return older[0].kind if is_unanimous else None


@lru_cache(maxsize=16)
def _shared(path: str, data: bytes | None) -> Answers:
    return Answers(path, data)


def read_answers(path: str) -> Answers:
    return _shared(path, read_bytes(path, _LARGEST) if os.path.lexists(path) else None)


def answers_bytes(path: str, answers: Iterable[Answer]) -> bytes:
    """One answer a line. The version comes last, so that all end in a comma and any merge of lines is valid JSON."""
    folder = os.path.dirname(path)
    entries = sorted((_key(answer.identity, folder), json.dumps(_fields(answer))) for answer in answers)
    lines = "".join(f"  {json.dumps(key)}: {fields},\n" for key, fields in entries)
    return f'{{\n{lines}  "version": {_FORMAT_VERSION}\n}}\n'.encode()


def _key(identity: Identity, folder: str) -> str:
    name = _name(identity.path, folder)
    copy = "" if identity.copy == (1, 1) else "#{}/{}".format(*identity.copy)
    return f"{name}::{identity.scope}{copy}::{identity.subject}"


@lru_cache(maxsize=4096)
def _name(path: str, folder: str) -> str:
    return os.path.relpath(path, folder).replace(os.sep, "/").replace("%", "%25").replace(":", "%3A")


def _fields(answer: Answer) -> dict[str, object]:
    return {"kind": answer.kind, **(answer.traits._asdict() if answer.traits else {})}


def _parsed(path: str, data: bytes) -> dict[Identity, Answer]:
    answers: dict[Identity, Answer] = {}
    try:
        # As pairs, because a merge may leave one key twice.
        pairs = json.loads(data, object_pairs_hook=tuple)
        if not isinstance(pairs, tuple) or "version" not in dict(pairs):
            raise ValueError("it has no format version")
        if (version := dict(pairs)["version"]) != _FORMAT_VERSION:
            raise FileError(path, f"has format version {json.dumps(version)}, and only {_FORMAT_VERSION} can be read")
        for key, fields in pairs:
            if key != "version":
                answer = _answer(key, fields, os.path.dirname(path))
                if answers.setdefault(answer.identity, answer).kind != answer.kind:
                    raise FileError(path, f"has two different answers for `{key}`; delete the line of one")
    except (ValueError, RecursionError) as error:
        cause = "it holds the marks of a merge conflict" if b"\n<<<<<<<" in data else error
        raise FileError(path, f"is not an answers file ({cause}); repair it, or restore it from git") from None
    return answers


def _answer(key: str, pairs: Any, folder: str) -> Answer:
    try:
        name, numbered, subject = key.split("::", 2)
        scope, _, copy = numbered.partition("#")
        number, count = map(int, (copy or "1/1").split("/"))
        fields = dict(pairs)
        kind = fields.pop("kind")
        traits = Traits(**fields) if fields else None
        is_sound = kind in get_args(Kind) and 1 <= number <= count and (traits is None or _is_sound(traits))
    except (ValueError, TypeError, KeyError):
        is_sound = False
    if not is_sound:
        raise ValueError(f"the answer for `{key}` is malformed")
    path = os.path.normpath(os.path.join(folder, name.replace("%3A", ":").replace("%25", "%")))
    return Answer(Identity(path, scope, subject, (number, count)), kind, traits)


def _is_sound(traits: Traits) -> bool:
    return abs(traits.score) < 1000 and all(isinstance(text, str) for text in traits[1:])

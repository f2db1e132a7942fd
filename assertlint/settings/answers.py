"""The answers file: what a maintainer, or their model, has said about single asserts.

An answer names no line, so it survives moves and reformatting. It carries all that it teaches with, so it needs
neither its assert nor its source file.
"""

import json
import os
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, get_args

from assertlint.findings import FileError, Kind, Traits
from assertlint.paths.read import read_bytes
from assertlint.paths.relative import relative

DEFAULT_NAME = ".assertlint-answers.json"
_FORMAT_VERSIONS = 1, 2  # 2 adds a model's answers, and is written only for a file that has some
_VERSION_BEFORE_A_KEY = re.compile(rb'("version": \d+)(?=\s*")')  # as a merge of the two formats leaves it
_LARGEST = 100_000_000  # bytes


class Identity(NamedTuple):
    path: str  # absolute
    scope: str
    subject: str
    copy: tuple[int, int] = (1, 1)  # the nth of so many equal conditions in its scope


class Opinion(NamedTuple):
    """What a model says beside the kind."""

    chance: float  # that it guards input
    reason: str


class Answer(NamedTuple):
    identity: Identity
    kind: Kind
    traits: Traits | None = None  # None teaches nothing
    opinion: Opinion | None = None  # None for a person's answer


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

    def about(self, identity: Identity, message: str, *, is_only_such_message: bool) -> Answer | None:
        """A person's answer if there is one, or else a model's. `message` is the assert's, as its Traits have it."""
        known = self._by_condition.get(identity[:3], ())
        for is_a_model_s in False, True:
            given = [each for each in known if bool(each.opinion) == is_a_model_s]
            if answer := _meant_for(identity, given, message, is_only_such_message):
                return answer
        return None


def _meant_for(identity: Identity, given: Sequence[Answer], message: str, is_only_such_message: bool) -> Answer | None:
    """Once equal conditions have come or gone, their numbers no longer say which is which, but their messages may."""
    fitting = [each for each in given if not each.traits or each.traits.message == message]
    if same := [each for each in (given if identity.copy == (1, 1) else fitting) if each.identity == identity]:
        return same[0]
    # Those that went were most likely converted, and to leave an assert alone does the least harm.
    among_more = [each for each in fitting if each.identity.copy[1] > identity.copy[1]]
    if kept := [each for each in among_more if each.kind == "invariant"]:
        return kept[0]
    if not (among_more and len(among_more) >= among_more[0].identity.copy[1]):
        # Else it may be a new one, unless its message singles it out.
        among_more = [each for each in fitting if each.traits and is_only_such_message]
    return among_more[0] if len({each.kind for each in among_more}) == 1 else None


@lru_cache(maxsize=16)
def _shared(path: str, data: bytes | None) -> Answers:
    return Answers(path, data)


def read_answers(path: str) -> Answers:
    return _shared(path, read_bytes(path, _LARGEST) if os.path.lexists(path) else None)


def answers_bytes(path: str, answers: Collection[Answer]) -> bytes:
    """One answer a line. The version comes last, so that all end in a comma and any merge of lines is valid JSON."""
    folder = os.path.dirname(path)
    entries = sorted((_key(answer.identity, folder), json.dumps(_fields(answer))) for answer in answers)
    lines = "".join(f"  {json.dumps(key)}: {fields},\n" for key, fields in entries)
    version = 2 if any(answer.opinion for answer in answers) else 1
    return f'{{\n{lines}  "version": {version}\n}}\n'.encode()


def _key(identity: Identity, folder: str) -> str:
    name = _name(identity.path, folder)
    copy = "" if identity.copy == (1, 1) else "#{}/{}".format(*identity.copy)
    return f"{name}::{identity.scope}{copy}::{identity.subject}"


@lru_cache(maxsize=4096)
def _name(path: str, folder: str) -> str:
    return relative(path, folder).replace("%", "%25").replace(":", "%3A")


def _fields(answer: Answer) -> dict[str, object]:
    if answer.opinion:
        return {"kind": answer.kind, "by": "model", **answer.opinion._asdict()}
    return {"kind": answer.kind, **(answer.traits._asdict() if answer.traits else {})}


def _parsed(path: str, data: bytes) -> dict[Identity, Answer]:
    answers: dict[Identity, Answer] = {}
    try:
        # As pairs, because a merge may leave one key twice.
        pairs = json.loads(_VERSION_BEFORE_A_KEY.sub(rb"\1,", data), object_pairs_hook=tuple)
        if not isinstance(pairs, tuple) or "version" not in dict(pairs):
            raise ValueError("it has no format version")
        if (version := dict(pairs)["version"]) not in _FORMAT_VERSIONS:
            raise FileError(path, f"has format version {json.dumps(version)}, and only 1 and 2 can be read")
        for key, fields in pairs:
            if key != "version":
                answer = _answer(key, fields, os.path.dirname(path))
                other = answers.setdefault(answer.identity, answer)
                if answer.opinion or other.opinion:
                    answers[answer.identity] = max(other, answer, key=_trust)
                elif other.kind != answer.kind:
                    raise FileError(path, f"has two different answers for `{key}`; delete the line of one")
    except (ValueError, RecursionError) as error:
        cause = "it holds the marks of a merge conflict" if b"\n<<<<<<<" in data else error
        raise FileError(path, f"is not an answers file ({cause}); repair it, or restore it from git") from None
    return answers


def _trust(answer: Answer) -> float:
    """A person comes first, and of a model's two answers the one that is nearer to `input`."""
    return answer.opinion.chance if answer.opinion else 2


def _answer(key: str, pairs: Any, folder: str) -> Answer:
    try:
        name, numbered, subject = key.split("::", 2)
        scope, _, copy = numbered.partition("#")
        number, count = map(int, (copy or "1/1").split("/"))
        fields = dict(pairs)
        kind = fields.pop("kind")
        opinion = Opinion(**fields) if fields.get("by") == "model" and fields.pop("by") else None
        traits = Traits(**fields) if fields and not opinion else None
        is_sound = kind in get_args(Kind) and 1 <= number <= count and _is_sound(traits, opinion)
    except (ValueError, TypeError, KeyError):
        is_sound = False
    if not is_sound:
        raise ValueError(f"the answer for `{key}` is malformed")
    path = os.path.normpath(os.path.join(folder, name.replace("%3A", ":").replace("%25", "%")))
    return Answer(Identity(path, scope, subject, (number, count)), kind, traits, opinion)


def _is_sound(traits: Traits | None, opinion: Opinion | None) -> bool:
    if opinion:
        return 0 <= opinion.chance <= 1 and isinstance(opinion.reason, str)
    return not traits or (abs(traits.score) < 1000 and all(isinstance(text, str) for text in traits[1:]))

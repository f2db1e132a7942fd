"""The answers file: what a maintainer, or their model, has said about single asserts.

An answer names no line, so it survives moves and reformatting. It carries all that it teaches with, so it needs
neither its assert nor its source file.
"""

import json
import os
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, get_args

from assertlint.findings import FileError, Kind, Traits
from assertlint.paths.read import read_bytes
from assertlint.paths.relative import relative

DEFAULT_NAME = ".assertlint-answers.json"
_FORMAT_VERSIONS = 1, 2, 3  # 2 adds a model's answers, and 3 statements and a model's scores
_VERSION_BEFORE_A_KEY = re.compile(rb'("version": \d+)(?=\s*")')  # as a merge of two formats leaves it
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
    score: float | None = None  # `Traits.score` when it answered, so that its `invariant` can lapse


class Answer(NamedTuple):
    identity: Identity
    kind: Kind
    traits: Traits | None = None  # None teaches nothing
    opinion: Opinion | None = None  # None for a person's answer
    failure: str = ""  # the statement to run when the check fails; it may come with a clone, so check it before use
    worded_for: str | None = None  # `Traits.message` when a statement was asked for, even if none came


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
        for is_from_model in False, True:
            given = [answer for answer in known if bool(answer.opinion) == is_from_model]
            if answer := _meant_for(identity, given, message, is_only_such_message):
                # A statement must neither replace a message that was written since, nor go to another copy.
                is_own = answer.identity == identity or all(other.failure == answer.failure for other in given)
                if is_own and answer.worded_for in (None, message):
                    return answer
                return answer._replace(failure="", worded_for=None)
        return None

    def amended(self, changes: Mapping[Identity, Answer | None]) -> dict[Identity, Answer]:
        """None takes an answer back. A person who confirms a check keeps the statement that it has."""
        answers = dict(self.by_identity)
        for identity, answer in changes.items():
            old = answers.pop(identity, None)
            if answer:
                answers[identity] = _with_wording_of(old, answer) if old and not answer.opinion else answer
        return answers


def _with_wording_of(other: Answer, answer: Answer) -> Answer:
    if answer.failure or answer.worded_for is not None or answer.kind != other.kind:
        return answer
    return answer._replace(failure=other.failure, worded_for=other.worded_for)


def _meant_for(identity: Identity, given: Sequence[Answer], message: str, is_only_such_message: bool) -> Answer | None:
    """Once equal conditions have come or gone, their numbers no longer say which is which, but their messages may."""
    fitting = [answer for answer in given if not answer.traits or answer.traits.message == message]
    if same := [answer for answer in (given if identity.copy == (1, 1) else fitting) if answer.identity == identity]:
        return same[0]
    # Those that went were most likely converted, and to leave an assert alone does the least harm.
    among_more = [answer for answer in fitting if answer.identity.copy[1] > identity.copy[1]]
    if kept := [answer for answer in among_more if answer.kind == "invariant"]:
        return kept[0]
    if not (among_more and len(among_more) >= among_more[0].identity.copy[1]):
        # Else it may be a new one, unless its message singles it out.
        among_more = [answer for answer in fitting if answer.traits and is_only_such_message]
    return among_more[0] if len({answer.kind for answer in among_more}) == 1 else None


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
    version = max(map(_oldest_format, answers), default=1)
    return f'{{\n{lines}  "version": {version}\n}}\n'.encode()


def _oldest_format(answer: Answer) -> int:
    """So that colleagues with an earlier release can read the file for as long as possible."""
    if answer.failure or answer.worded_for is not None or (answer.opinion and answer.opinion.score is not None):
        return 3
    return 2 if answer.opinion else 1


def _key(identity: Identity, folder: str) -> str:
    name = _name(identity.path, folder)
    copy = "" if identity.copy == (1, 1) else "#{}/{}".format(*identity.copy)
    return f"{name}::{identity.scope}{copy}::{identity.subject}"


@lru_cache(maxsize=4096)
def _name(path: str, folder: str) -> str:
    return relative(path, folder).replace("%", "%25").replace(":", "%3A")


def _fields(answer: Answer) -> dict[str, object]:
    fields: dict[str, object] = {"kind": answer.kind}
    if answer.opinion:
        fields |= {"by": "model", **answer.opinion._asdict()}
    elif answer.traits:
        fields |= answer.traits._asdict()
    fields |= {"failure": answer.failure or None, "worded_for": answer.worded_for}
    return {name: value for name, value in fields.items() if value is not None}


def _parsed(path: str, data: bytes) -> dict[Identity, Answer]:
    answers: dict[Identity, Answer] = {}
    try:
        # As pairs, because a merge may leave one key twice.
        pairs = json.loads(_VERSION_BEFORE_A_KEY.sub(rb"\1,", data), object_pairs_hook=tuple)
        if not isinstance(pairs, tuple) or "version" not in dict(pairs):
            raise ValueError("it has no format version")
        if (version := dict(pairs)["version"]) not in _FORMAT_VERSIONS:
            raise FileError(path, f"has format version {json.dumps(version)}, and only 1, 2 and 3 can be read")
        for key, fields in pairs:
            if key != "version":
                answer = _answer(key, fields, os.path.dirname(path))
                other = answers.setdefault(answer.identity, answer)
                if other.kind != answer.kind and not (answer.opinion or other.opinion):
                    raise FileError(path, f"has two different answers for `{key}`; delete the line of one")
                weaker, stronger = sorted([answer, other], key=_trust)
                answers[answer.identity] = _with_wording_of(weaker, stronger)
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
        kind, failure, worded_for = fields.pop("kind"), fields.pop("failure", ""), fields.pop("worded_for", None)
        opinion = Opinion(**fields) if fields.get("by") == "model" and fields.pop("by") else None
        traits = Traits(**fields) if fields and not opinion else None
        is_sound = kind in get_args(Kind) and 1 <= number <= count and _is_sound(traits, opinion)
        is_sound = is_sound and isinstance(failure, str) and isinstance(worded_for, str | None)
    except (ValueError, TypeError, KeyError):
        is_sound = False
    if not is_sound:
        raise ValueError(f"the answer for `{key}` is malformed")
    path = os.path.normpath(os.path.join(folder, name.replace("%3A", ":").replace("%25", "%")))
    return Answer(Identity(path, scope, subject, (number, count)), kind, traits, opinion, failure, worded_for)


def _is_sound(traits: Traits | None, opinion: Opinion | None) -> bool:
    if opinion:
        return 0 <= opinion.chance <= 1 and isinstance(opinion.reason, str) and abs(opinion.score or 0) < 1000
    return not traits or (abs(traits.score) < 1000 and all(isinstance(text, str) for text in traits[1:]))

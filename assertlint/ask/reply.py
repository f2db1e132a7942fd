"""Reads a reply as models write them. What is not plainly an answer is none."""

import re
from collections.abc import Collection
from typing import NamedTuple, cast

from assertlint.findings import Kind
from assertlint.settings.answers import Opinion

_LONGEST_LINE, _LONGEST_REASON = 2000, 200
_COLOUR = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")
_WRAP = re.compile(r"(?:\x1b\[(\d{1,3})D)?\x1b\[K\n")  # Ollama steps back over half a word, and starts a new line
_END_OF_TEXT = " [end of text]"  # llama.cpp
_TAG = "(?:think|thinking|thought|reasoning)"
_THOUGHT = re.compile(rf"^\s?<{_TAG}>|^Thinking\.\.\.$|\[Start thinking\]", re.I | re.M)
_END_OF_THOUGHT = re.compile(rf"</{_TAG}>|^\.\.\.done thinking\.|\[End thinking\]", re.I | re.M)
_BREAK_IN_AN_ANSWER = re.compile(
    r"\n(?=[^\w\n]*(?:(?:kind|percent|chance|reason)\W{0,2}:|(?:input|state|invariant)[^\w\n]+\d))", re.I
)
_END_OF_AN_ANSWER = re.compile(r'[\r\n]|(?<=["\d])\}(?:, ?(?=\{")|\]$)', re.M)  # JSON may be all on one line
# Bullets, stars, the bars of a table, the quotes of JSON, and the names of the fields.
_GAP = r"(?:[\W_]|id|is|question|answer|kind|percent|chance|probability)*?"
_ANSWER = re.compile(
    rf"{_GAP}(?:\d+[.)|\s]{_GAP})?(?P<id>q[\da-f]{{4}})(?:\W+[^\s:]+:\d+)?"
    rf"{_GAP}(?P<kind>input|state|invariant)"
    rf"{_GAP}(?<![\d.])(?<! -)(?P<number>\d*\.?\d+)(?![^\W_]|[.,]\d)(?P<percent>\s*(?:%|percent\b))?"
    r'(?:[\s*_"|,:;.)\]\u2013\u2014]|-(?!\d)|`\s|reason(?=\W?\W?:))*(?P<reason>.*)',
    re.I,
)
_ID = re.compile(r"\bq[\da-f]{4}\b", re.I)
_FAILURE = re.compile(r"[\W_\d]*(?:(?P<id>q[\da-f]{4})[\W_]+)?failure[*`]*\s?:[\s*]*(?P<statement>.*)", re.I)


class Reply(NamedTuple):
    kind: Kind
    opinion: Opinion
    failure: str = ""  # as the model wrote it, unchecked


def read_reply(text: str, asked: Collection[str]) -> dict[str, Reply]:
    """By ID. One that is given two kinds has no answer."""
    replies: dict[str, Reply] = {}
    failures: dict[str, str] = {}
    contradicted = set()
    name = ""
    for line in _END_OF_AN_ANSWER.split(_BREAK_IN_AN_ANSWER.sub(" ", _final_text(text))):
        if len(line) <= _LONGEST_LINE and (found := _FAILURE.match(line)):
            failures[(found["id"] or name).lower()] = found["statement"].strip(" \t`*|").replace("\\@", "@")
        elif found := _ANSWER.match(line[:_LONGEST_LINE]):
            name = found["id"].lower()
            if name in asked and (reply := _reply(found)):
                if name in replies and replies[name].kind != reply.kind:
                    contradicted.add(name)
                replies[name] = reply
        elif _ID.search(line):
            name = ""  # a failure without an ID belongs only to the answer just before it
    return {
        name: reply._replace(failure=failures.get(name, ""))
        for name, reply in replies.items()
        if name not in contradicted
    }


def _final_text(output: str) -> str:
    """Without the model's thoughts, and what its program adds for a terminal."""
    *wrapped, last = _WRAP.split(output.replace("\r\n", "\n"))
    lines = [line[: len(line) - int(back or 0)] for line, back in zip(wrapped[::2], wrapped[1::2], strict=True)]
    text = _COLOUR.sub("", "".join([*lines, last])).replace(_END_OF_TEXT, "")
    return _THOUGHT.split(_END_OF_THOUGHT.split(text)[-1])[0]


def _reply(found: re.Match[str]) -> Reply | None:
    number = float(found["number"])
    if number > 100:
        return None
    is_fraction = "." in found["number"] and number <= 1 and not found["percent"]
    reason = found["reason"].strip(' |*"},')
    if reason.count("`") % 2:  # the whole line was a code span
        reason = reason.strip('` |*"},')
    opinion = Opinion(round(number if is_fraction else number / 100, 4), " ".join(reason.split())[:_LONGEST_REASON])
    return Reply(cast(Kind, found["kind"].lower()), opinion)

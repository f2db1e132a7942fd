"""Reads a reply as models write them. What is not plainly an answer is none."""

import re
from collections.abc import Collection
from typing import NamedTuple, cast

from assertlint.findings import Kind
from assertlint.settings.answers import Opinion

_LONGEST_LINE, _LONGEST_REASON = 2000, 200
_COLOUR = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")
_END_OF_THOUGHT = re.compile(r"</(?:think|thinking|thought|reasoning)>|^\.\.\.done thinking\.", re.I | re.M)
_THOUGHT = re.compile(r"^\s?<(?:think|thinking|thought|reasoning)>|^Thinking\.\.\.$", re.I | re.M)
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


class Reply(NamedTuple):
    kind: Kind
    opinion: Opinion


def read_reply(text: str, asked: Collection[str]) -> dict[str, Reply]:
    """By ID. One that is given two kinds has no answer."""
    text = _THOUGHT.split(_END_OF_THOUGHT.split(_COLOUR.sub("", text))[-1])[0]
    replies: dict[str, Reply] = {}
    torn = set()
    for line in _END_OF_AN_ANSWER.split(_BREAK_IN_AN_ANSWER.sub(" ", text.replace("\r\n", "\n"))):
        if (found := _ANSWER.match(line[:_LONGEST_LINE])) and (name := found["id"].lower()) in asked:
            number, kind = float(found["number"]), cast(Kind, found["kind"].lower())
            is_fraction = "." in found["number"] and number <= 1 and not found["percent"]
            if number <= 100:
                words = found["reason"].strip(' |*"},' + "`" * (found["reason"].count("`") % 2)).split()
                reason = " ".join(words)[:_LONGEST_REASON]
                if name in replies and replies[name].kind != kind:
                    torn.add(name)
                replies[name] = Reply(kind, Opinion(round(number if is_fraction else number / 100, 4), reason))
    return {name: reply for name, reply in replies.items() if name not in torn}

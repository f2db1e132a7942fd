"""Markdown that reads as plain text too, and in which the user's text stays text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from assertlint.fix.plan.wording.clause import listed
from assertlint.report.terminal import printable

_MOST_SHOWN = 5  # items of a list; a file has the rest too, folded away
_SPAN_OR_MARKUP = re.compile(r"`[^`]*`|([^\s`]*(?:[<>\[\]*@#]|\b_|\.py:\d)[^\s`,]*)")


def code(text: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " * ("`" in text)
    return f"{fence}{padding}{printable(text)}{padding}{fence}"


def prose(text: str) -> str:
    """A note of ours, which may name the user's files outside its code spans."""
    return _SPAN_OR_MARKUP.sub(lambda found: code(found[1]) if found[1] else found[0], printable(text))


def by_reason(reasons_and_places: Iterable[tuple[str, str]], *, in_full: bool) -> list[str]:
    """One item for each reason, in the order of their first places."""
    places: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for reason, place in reasons_and_places:
        places[reason][place] += 1
    items = []
    for reason, counts in places.items():
        named = [place + f" ({count} checks)" * (count > 1) for place, count in counts.items()]
        shown = named if in_full or len(named) < 3 else [named[0], f"{len(named) - 1} other places"]
        items.append(f"{listed(shown, 'and')}: {reason}")
    return items


def titled_list(title: str, items: list[str], *, in_full: bool) -> str:
    lines = [f"- {item}" for item in items]
    shown, rest = (lines, []) if len(lines) <= _MOST_SHOWN + 1 else (lines[:_MOST_SHOWN], lines[_MOST_SHOWN:])
    if rest and in_full:
        shown += ["", f"<details><summary>{len(rest)} more</summary>", "", *rest, "", "</details>"]
    elif rest:
        shown.append(f"- and {len(rest)} more")
    return "\n".join([f"{title}:", *shown])

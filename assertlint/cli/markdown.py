"""Markdown that reads as plain text too, and in which the user's text stays text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from assertlint.fix.messages.requirement import listed
from assertlint.report.terminal import printable

_UNFOLDED = 6  # items of a list in a file
_SPAN_OR_MARKUP = re.compile(r"`[^`]*`|([^\s`]*(?:[<>\[\]*@#]|\b_|\.py:\d)[^\s`,]*)")


def code(text: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " if "`" in text else ""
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
        named = [f"{place} ({count} checks)" if count > 1 else place for place, count in counts.items()]
        shown = named if in_full or len(named) < 3 else [named[0], f"{len(named) - 1} other places"]
        items.append(f"{listed(shown, 'and')}: {reason}")
    return items


def short_list(title: str, items: list[str], most: int) -> str:
    """With the first line of so many items."""
    lines = [f"- {item.splitlines()[0]}" for item in items[:most]]
    return "\n".join([f"{title} ({most} of {len(items)}):" if items[most:] else f"{title}:", *lines])


def folded_list(title: str, items: list[str]) -> str:
    lines = [f"- {item}" for item in items]
    if rest := lines[_UNFOLDED:]:
        lines[_UNFOLDED:] = ["", f"<details><summary>{len(rest)} more</summary>", "", *rest, "", "</details>"]
    return "\n".join([f"{title}:", *lines])

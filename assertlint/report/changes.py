"""Which lines differ between two versions of a file.

`difflib` takes quadratic time on a long file with many edits. A fix never moves code, so it is enough to walk both
versions together and, at each difference, find the nearest line on which they agree again.
"""

from collections.abc import Sequence
from typing import NamedTuple


class Difference(NamedTuple):
    """Half-open ranges of line indexes."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


def changes(old: Sequence[bytes], new: Sequence[bytes]) -> list[Difference]:
    found = []
    here = there = 0
    while here < len(old) or there < len(new):
        if here < len(old) and there < len(new) and old[here] == new[there]:
            here, there = here + 1, there + 1
            continue
        old_end, new_end = _next_agreement(old, here, new, there)
        while old_end > here and new_end > there and old[old_end - 1] == new[new_end - 1]:
            old_end, new_end = old_end - 1, new_end - 1
        found.append(Difference(here, old_end, there, new_end))
        here, there = old_end, new_end
    return found


def moved_row(old: bytes, new: bytes, row: int) -> int:
    """Where a row of `old` is in `new`. One that was rewritten gives the start of what took its place."""
    shift = 0
    for change in changes(old.splitlines(), new.splitlines()):
        if row <= change.old_end:
            return change.new_start + 1 if row > change.old_start else row + shift
        shift = change.new_end - change.old_end
    return row + shift


def _next_agreement(old: Sequence[bytes], here: int, new: Sequence[bytes], there: int) -> tuple[int, int]:
    seen_old: dict[bytes, int] = {}
    seen_new: dict[bytes, int] = {}
    for step in range(max(len(old) - here, len(new) - there)):
        left, right = here + step, there + step
        # A blank line or a lone bracket turns up anywhere, so it is no sign that the two are in step.
        if left < len(old) and old[left].strip(b" \t\r\n()[]{},:"):
            if old[left] in seen_new:
                return left, seen_new[old[left]]
            seen_old.setdefault(old[left], left)
        if right < len(new):
            if new[right] in seen_old:
                return seen_old[new[right]], right
            seen_new.setdefault(new[right], right)
    return len(old), len(new)

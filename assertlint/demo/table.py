"""The table of what each model did, before and after the conversion."""

from collections.abc import Sequence
from typing import NamedTuple

from assertlint.demo.runs import Observation

_HEADINGS = (("", "before", "before", "after", "after"), ("model", "python", "python -O", "python", "python -O"))
_REFUSALS = ("AssertionError", "ModelError")


class Row(NamedTuple):
    name: str
    good: bool
    before: Observation
    before_optimized: Observation
    after: Observation
    after_optimized: Observation

    @property
    def cured(self) -> bool:
        """Whether the converted code runs a good model and refuses a bad one, with -O as without."""
        suits = self.after.values is not None if self.good else self.after.error == "ModelError"
        return suits and self.after == self.after_optimized


def table(rows: Sequence[Row]) -> str:
    lines: list[Sequence[str]] = list(_HEADINGS)
    for row in rows:
        outcomes = (row.before, row.before_optimized, row.after, row.after_optimized)
        lines.append(
            (f"{'good' if row.good else 'bad'}/{row.name}", *(_cell(outcome, row.good) for outcome in outcomes))
        )
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(len(_HEADINGS), ["-" * width for width in widths])
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def _cell(outcome: Observation, good: bool) -> str:
    if outcome.values is not None:
        values = " ".join(map(str, outcome.values))
        return values if good else f"WRONG: {values}"
    return "refused" if outcome.error in _REFUSALS else f"CRASH: {outcome.error}"

"""One thing that a condition asks of one subject."""

from collections.abc import Sequence
from typing import NamedTuple


class NoTemplateError(Exception):
    """No template fits the condition, or none that is surely true."""


class Requirement(NamedTuple):
    subject: str
    demand: str  # such as "be positive"
    negative: bool = False

    def __str__(self) -> str:
        return f"{self.subject} must {'not ' if self.negative else ''}{self.demand}"

    def negated(self) -> "Requirement":
        return self._replace(negative=not self.negative)


def listed(items: Sequence[str], conjunction: str) -> str:
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else items[0]

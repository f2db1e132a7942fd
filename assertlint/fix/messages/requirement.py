"""One thing that a condition asks of one subject."""

import re
from collections.abc import Sequence
from typing import NamedTuple


class Requirement(NamedTuple):
    subject: str
    verb: str
    options: tuple[str, ...]  # any one of them will do
    got: str = ""  # the fields that show what came instead
    negative: bool = False

    def __str__(self) -> str:
        return f"{self.subject} must {self.demand}"

    @property
    def demand(self) -> str:
        return f"{'not ' if self.negative else ''}{self.verb} {listed(self.options, 'or')}"

    @property
    def fact(self) -> str:
        """As it follows "when". It is empty for the few that cannot."""
        if self.verb not in ("be", "have") or re.search(" and | of |implied| if | when ", str(self)):
            return ""
        verbs = ("is", "is not") if self.verb == "be" else ("has", "does not have")
        return f"{self.subject} {verbs[self.negative]} {listed(self.options, 'or')}"

    def followed_by(self, words: str) -> "Requirement":
        return self._replace(options=(f"{listed(self.options, 'or')} {words}",))

    def negated(self) -> "Requirement":
        return self._replace(negative=not self.negative)


def listed(items: Sequence[str], conjunction: str) -> str:
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else items[0]

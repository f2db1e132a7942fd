"""The three answers to a question about a program."""

from enum import Enum


class Truth(Enum):
    NO = "no"
    UNKNOWN = "unknown"  # also for a search that gave up
    YES = "yes"

    def __bool__(self) -> bool:
        raise TypeError("a Truth has three values, so compare it with one of them")

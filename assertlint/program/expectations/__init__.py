"""The tests and doctests that expect an `AssertionError`, and the asserts that they may be waiting for."""

from assertlint.program.expectations.collect import expectations, may_load
from assertlint.program.expectations.model import Expectation, Raiser
from assertlint.program.expectations.reach import reached_from
from assertlint.program.expectations.suspects import may_be_waiting, suspects_of
from assertlint.program.expectations.wording import HOLE, accepts, fit

__all__ = [
    "HOLE",
    "Expectation",
    "Raiser",
    "accepts",
    "expectations",
    "fit",
    "may_be_waiting",
    "may_load",
    "reached_from",
    "suspects_of",
]

"""What a fix has done. These are plain values, so they cross process boundaries."""

from typing import NamedTuple

from assertlint.findings import Place


class Noticed(NamedTuple):
    """A test that may fail once an assert is converted."""

    place: Place
    name: str  # within its file; empty if it is the whole file, or unknown
    form: str  # as `Expectation.form`
    waits_for: frozenset[Place] | None  # where its error may come from, if all of that is known


class Conversion(NamedTuple):
    """What a fix has made of an assert."""

    place: Place  # before the fix
    scope: str
    errors: tuple[str, ...]  # dotted names, unless they are built in; none if a failure is returned
    is_assertion_error: bool  # whether `except AssertionError` still catches them all
    new_message: str  # for an assert that had none, with a null character for what only a run gives
    note: str
    tests: tuple[Noticed, ...]

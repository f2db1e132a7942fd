"""What a fix is asked to do, and what it has done. These are plain values, so they cross process boundaries."""

from typing import Literal, NamedTuple

from assertlint.findings import Evidence, Place

# The runtime's classes, which may not be there to read yet. Each is an `InputError` and so an `AssertionError` too.
DEFAULT_ERROR = "InvalidValueError"
RUNTIME_BASES = {DEFAULT_ERROR: "ValueError", "InvalidTypeError": "TypeError", "InvalidStateError": "RuntimeError"}


class PlannedFile(NamedTuple):
    path: str
    old: bytes | None  # None: it does not exist yet
    new: bytes

    @property
    def changes(self) -> bool:
        return self.old != self.new


class Choice(NamedTuple):
    """How one assert is to be converted, where that is not left to the planner."""

    # The humbler forms are `if ...: raise` of a built-in class, and of `AssertionError` itself.
    form: Literal["usual", "no-import", "assertion-error"] = "usual"
    message: str | None = None  # as a person typed it, in place of the assert's own
    habit: str = ""  # one of `Reasons.alternatives`
    lists_alternatives: bool = False


class Reasons(NamedTuple):
    """Why a check is written as it is."""

    kept: Evidence | None = None  # what makes it keep raising `AssertionError`
    refused: str = ""  # why a statement from the answers file was not used
    alternatives: tuple[str, ...] = ()  # the other habits and classes that work here, if they were asked for


# How a test expects an `AssertionError`.
Form = Literal[
    "editable",  # another class, or a tuple of them, may take its place
    "fixed",  # a subclass will do, but the test cannot be edited
    "exact",  # a subclass will not do either
    "doctest",
]


class Noticed(NamedTuple):
    """A test that may fail once an assert is converted."""

    place: Place
    name: str  # within its file; empty if it is the whole file, or unknown
    form: Form
    rows: range  # of the statement that expects the error
    waits_for: tuple[Place, ...]  # what may raise its error, likeliest first
    is_certain: bool  # whether the error is taken to come from one of those


class Conversion(NamedTuple):
    """What a fix has made of an assert."""

    place: Place  # before the fix
    scope: str
    errors: tuple[str, ...]  # dotted names, unless they are built in; none if a failure is returned
    is_assertion_error: bool  # whether `except AssertionError` still catches them all
    tests: tuple[Noticed, ...]
    reasons: Reasons = Reasons()

"""What each piece of evidence says, and what it weighs in log-odds of an input check.

`benchmarks/fit.py` fits the figures, and never turns a weight against its sentence.
"""

from typing import NamedTuple

from assertlint.findings import Confidence, Place


class Weight(NamedTuple):
    value: float
    sentence: str  # `{}` stands for `Cue.about`


class Cue(NamedTuple):
    """A piece of evidence that was found."""

    name: str
    about: str = ""
    place: Place | None = None  # None for that of the assert
    amount: float = 1.0  # the share of the weight that applies
    route: tuple[tuple[str, Place], ...] = ()  # further sentences, which weigh nothing

    @property
    def weight(self) -> float:
        return WEIGHTS[self.name].value * self.amount


# The least score for each confidence that an assert guards input: probabilities of 0.93, 0.5 and 0.33.
THRESHOLDS: dict[Confidence, float] = {"high": 2.6, "medium": 0.0, "low": -0.7}
BASE = -0.67
WEIGHTS = {
    # Earlier checks, and neighbours
    "proved": Weight(-9.0, "The code itself guarantees the condition."),
    "nearly-proved": Weight(-9.0, "An earlier test guarantees it, unless a value is NaN or has changed since."),
    "beside-input-check": Weight(0.28, "Its function has other checks, or reports errors."),
    "among-invariants": Weight(-0.88, "Other asserts in this file are invariants."),
    # Outside data
    "outside-data": Weight(1.6, "The value comes from {}."),
    "disk-state": Weight(1.3, "It looks at the disk, which others can change."),
    "read-result": Weight(0.9, "The value comes from `{}`, which by its name reads or parses data."),
    "text-piece": Weight(0.43, "The value is a piece that was cut out of another, as in parsing."),
    "document": Weight(0.55, "The value is looked up by a name, as in a parsed document."),
    "data-name": Weight(0.42, "By its name, `{}` holds data that was sent or read."),
    "credential": Weight(2.0, "It depends on `{}`, which only a user knows."),
    "format-module": Weight(0.11, "Its module works with streams, formats or other programs."),
    "reader-code": Weight(0.32, "By its name, `{}` reads or parses data."),
    # Values from users, and the package's own
    "listed-parameter": Weight(3.5, "{}."),
    "exported-parameter": Weight(1.6, "{}."),
    "public-parameter": Weight(0.5, "{}."),
    "internal-parameter": Weight(-0.21, "{}."),
    "plugin-result": Weight(0.58, "The value is what `{}` returns, which other people's code may supply."),
    "computed-result": Weight(-0.44, "It checks a value that the code made, and only compares that with `{}`."),
    "own-result": Weight(-2.0, "It compares the result that the function made, before returning it."),
    "outside-public-api": Weight(-3.0, "No value was found to get here from what `public-api` lists."),
    "private-state": Weight(-0.35, "It reads `{}` back from the object, and checks no value as it arrives."),
    "only-constants": Weight(-1.5, "It looks at nothing but the package's own globals."),
    "state-name": Weight(-0.44, "By its name, `{}` is the package's own working state."),
    "running-total": Weight(-0.64, "It looks at a total that the code keeps."),
    "unset-field": Weight(-0.5, "The object itself sets `{}` to `None` at times."),
    # The function that takes the value in
    "array-code": Weight(0.74, "It is in array code, where asserts are a usual way to check arguments."),
    "documented-example": Weight(0.78, "The docstring of `{}` shows how to use it."),
    "documented-error": Weight(1.5, "The docstring tells callers to expect an `AssertionError`."),
    "option": Weight(0.72, "`{}` is an option with a default."),
    "part-of-a-program": Weight(-0.9, "The package is a program too, and its top does not offer this."),
    "only-users-call": Weight(0.51, "Nothing in the package calls `{}` by name, so it is there for users."),
    "documented-class": Weight(0.24, "`{}` has a docstring, as a class for users does."),
    # The condition
    "type-narrowing": Weight(-0.36, "It narrows a type in annotated code, as a type checker asks for."),
    "presence-check": Weight(-0.33, "It asks that a value has been set."),
    "private-attribute": Weight(-0.53, "It reads a private attribute."),
    "range-check": Weight(0.4, "It checks that a number is in range."),
    "choice-check": Weight(0.3, "It checks that a value is one of a few choices."),
    "duck-type-check": Weight(0.8, "It accepts values of several types, as checks of arguments do."),
    "plain-type-check": Weight(0.34, "It asks for a common type, as checks of arguments do."),
    # The wording
    "marked-invariant": Weight(-2.0, "A comment keeps other linters off it, as for an invariant."),
    "comment-of-bug": Weight(-2.0, "Its comment speaks of a type checker or of a fault in the package."),
    "speaks-of-bug": Weight(-1.6, "The message speaks of a fault in the package."),
    "has-message": Weight(0.98, "It has a message that was written to be read."),
    "states-requirement": Weight(0.41, "The message tells a caller what is required."),
    "blames-a-result": Weight(0.86, "The message blames what a call returned."),
    "long-message": Weight(0.45, "The message explains at length."),
    "tailored-message": Weight(0.35, "The message is put together for the case at hand."),
    "message-in-a-program": Weight(-0.71, "In a program's own modules, a message is often meant for its developers."),
    # The position
    "self-test": Weight(-3.0, "By its name, the code around it tests the package's own work."),
    "example": Weight(-3.0, "It shows what an example does."),
    "private-module": Weight(-0.27, "It stands in a private module, in code that is not exported."),
    "private-code": Weight(-0.31, "It stands in code that users are not meant to call."),
    "type-checked": Weight(-0.9, "The package is written for a type checker, which asks for many asserts."),
    "property-setter": Weight(0.91, "It stands in a property's setter, where a value arrives."),
    "subclass": Weight(0.3, "It stands in a subclass, which is often called through its base."),
    "coroutine": Weight(0.51, "It stands in a coroutine, where replies arrive."),
    "debug-only": Weight(-4.0, "It is there only for debugging."),
    "mid-work": Weight(-0.29, "It stands inside the function's work, not where values arrive."),
    "constructor": Weight(0.22, "It stands in a constructor, where settings arrive."),
    "error-translated": Weight(3.0, "A handler turns its failure into another error, so it is expected to fail."),
}

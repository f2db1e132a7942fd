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


# The least score for each confidence that an assert guards input: probabilities of 0.92, 0.5 and 0.33.
THRESHOLDS: dict[Confidence, float] = {"high": 2.45, "medium": 0.0, "low": -0.7}
BASE = -0.81
WEIGHTS = {
    # Earlier checks, and neighbours
    "proved": Weight(-9.0, "The code itself guarantees the condition."),
    "nearly-proved": Weight(-9.0, "An earlier test guarantees it, unless a value is NaN or has changed since."),
    "beside-input-check": Weight(0.24, "Its function has other checks, or reports errors."),
    "beside-invariants": Weight(-0.28, "Other asserts in its function are invariants."),
    "among-invariants": Weight(-0.68, "Elsewhere in this file, asserts are used for invariants."),
    # Outside data
    "outside-data": Weight(1.3, "The value comes from {}."),
    "disk-state": Weight(1.1, "It looks at the disk, which others can change."),
    "derived-data": Weight(0.05, "Something in it was worked out from {}."),
    "read-result": Weight(0.68, "The value comes from `{}`, which by its name reads or parses data."),
    "text-piece": Weight(0.44, "The value is a piece that was cut out of another, as in parsing."),
    "document": Weight(0.37, "The value is looked up by a name, as in a parsed document."),
    "data-name": Weight(0.46, "By its name, `{}` holds data that was sent or read."),
    "credential": Weight(2.0, "It depends on `{}`, which only a user knows."),
    "format-module": Weight(0.25, "Its module works with streams, formats or other programs."),
    "reads-data": Weight(0.19, "By their names, calls in its function read or parse data."),
    "reader-code": Weight(0.37, "By its name, `{}` reads or parses data."),
    # Values from users, and the package's own
    "listed-parameter": Weight(3.5, "{}."),
    "exported-parameter": Weight(1.5, "{}."),
    "public-parameter": Weight(0.5, "{}."),
    "internal-parameter": Weight(-0.34, "{}."),
    "private-parameter": Weight(-0.38, "{}."),
    "plugin-result": Weight(0.71, "The value is what `{}` returns, which other people's code may supply."),
    "computed-result": Weight(-0.56, "It checks a value that the code made, and only compares that with `{}`."),
    "passed-value": Weight(-0.22, "It gets here through the package's own calls."),
    "outside-public-api": Weight(-3.0, "No value was found to get here from what `public-api` lists."),
    "private-state": Weight(-0.34, "It reads `{}` back from the object, and checks no value as it arrives."),
    "no-input": Weight(-0.05, "No value from a user or from outside was found in it, as far as it was followed."),
    "only-constants": Weight(-2.0, "It looks at nothing but the package's own globals."),
    "state-name": Weight(-0.76, "By its name, `{}` is the package's own working state."),
    "running-total": Weight(-0.63, "It looks at a total that the code keeps."),
    "unset-field": Weight(-0.59, "The object itself sets `{}` to `None` at times."),
    # The function that takes the value in
    "array-code": Weight(0.56, "It is in array code, where asserts are a usual way to check arguments."),
    "documented-example": Weight(0.49, "The docstring of `{}` shows how to use it."),
    "documented-error": Weight(1.5, "The docstring tells callers to expect an `AssertionError`."),
    "option": Weight(0.72, "`{}` is an option with a default."),
    "typed-parameter": Weight(-0.27, "`{}` has a declared type, so a type checker watches its callers."),
    "part-of-a-program": Weight(-1.01, "The package is a program too, and its top does not offer this."),
    "only-users-call": Weight(0.64, "Nothing in the package calls `{}` by name, so it is there for users."),
    "users-constructor": Weight(0.8, "Nothing in the package calls `{}` by name, so users make it."),
    "users-class": Weight(0.39, "Nothing in the package calls `{}` by name, so the class is there for users."),
    "documented-class": Weight(0.48, "`{}` has a docstring, as a class for users does."),
    "own-arguments": Weight(-0.42, "Its module calls `{}` with values that it made itself."),
    # The condition
    "unreachable": Weight(-0.05, "It marks a branch that is not meant to be reached."),
    "type-narrowing": Weight(-0.54, "It narrows a type in annotated code, as a type checker asks for."),
    "presence-check": Weight(-0.2, "It only asks that a value has been set."),
    "several-requirements": Weight(0.33, "It lists several requirements."),
    "private-attribute": Weight(-0.63, "It reads a private attribute."),
    "tolerance-check": Weight(-0.78, "It compares numbers within a tolerance, as checks of a result do."),
    "range-check": Weight(0.47, "It checks that a number is in range."),
    "choice-check": Weight(0.42, "It checks that a value is one of a few choices."),
    "identity-check": Weight(-0.53, "It asks that two names mean the same object."),
    "duck-type-check": Weight(0.97, "It accepts values of several types, as checks of arguments do."),
    "plain-type-check": Weight(0.52, "It asks for a common type, as checks of arguments do."),
    # The wording
    "marked-invariant": Weight(-2.0, "A comment keeps other linters off it, as for an invariant."),
    "comment-of-bug": Weight(-2.5, "Its comment speaks of a type checker or of a fault in the package."),
    "speaks-of-bug": Weight(-2.0, "The message speaks of a fault in the package."),
    "has-message": Weight(0.85, "It has a message that was written to be read."),
    "states-requirement": Weight(0.67, "The message tells a caller what is required."),
    "addresses-user": Weight(0.39, "The message gives advice, or says what is supported."),
    "blames-a-result": Weight(0.97, "The message blames what a call returned."),
    "long-message": Weight(0.5, "The message explains at length."),
    "tailored-message": Weight(0.18, "The message is put together for the case at hand."),
    # The position
    "self-test": Weight(-3.0, "By its name, `{}` tests the package's own work."),
    "example": Weight(-3.0, "It shows what an example does."),
    "validator-code": Weight(0.22, "By its name, `{}` is there to validate."),
    "setter-code": Weight(0.26, "By its name, `{}` takes a value in."),
    "private-module": Weight(-0.47, "It stands in a private module, in code that is not exported."),
    "private-function": Weight(-0.27, "It stands in a private function."),
    "concurrent-module": Weight(-0.4, "Its module runs tasks or threads, where asserts mostly watch its own state."),
    "typed-module": Weight(-0.25, "Its module is written for a type checker."),
    "coroutine": Weight(0.71, "It stands in a coroutine, where replies arrive."),
    "property-setter": Weight(0.91, "It stands in a property's setter, where a value arrives."),
    "debug-only": Weight(-4.0, "It is there only for debugging."),
    "mid-work": Weight(-0.37, "It stands inside the function's work, not where values arrive."),
    "constructor": Weight(0.45, "It stands in a constructor, where settings arrive."),
    "error-translated": Weight(3.0, "A handler turns its failure into another error, so it is expected to fail."),
}

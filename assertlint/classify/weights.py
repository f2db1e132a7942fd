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
BASE = -1.2
WEIGHTS = {
    # Earlier checks, and neighbours
    "proved": Weight(-9.0, "The code itself guarantees the condition."),
    "nearly-proved": Weight(
        -9.0, "An earlier test guarantees it, unless a value is NaN or has been changed on the way."
    ),
    "beside-input-check": Weight(0.7, "Its function has other checks."),
    "beside-invariants": Weight(-0.7, "Other asserts in its function are invariants."),
    "among-invariants": Weight(-0.85, "Elsewhere in this file, asserts are used for invariants."),
    # Outside data
    "outside-data": Weight(1.85, "The value comes from {}."),
    "derived-data": Weight(0.3, "Something in it was worked out from {}."),
    "read-result": Weight(0.7, "The value comes from `{}`, which by its name reads or parses data."),
    "read-narrow": Weight(0.2, "x"),
    "awaited": Weight(0.7, "The value is awaited, as a reply is."),
    "document": Weight(1.0, "The value is looked up by a name, as in a parsed document."),
    "data-name": Weight(0.6, "By its name, `{}` holds data that was sent or read."),
    "data-narrow": Weight(0.2, "x"),
    "settings-name": Weight(0.3, "By its name, `{}` holds settings."),
    "credential": Weight(2.0, "It depends on `{}`, which only a user knows."),
    "format-module": Weight(0.3, "Its module works with streams, bytes or XML."),
    "document-module": Weight(0.2, "Its module works with documents or other programs."),
    "reader-code": Weight(0.5, "`{}` reads or parses data."),
    # Values from users, and the package's own
    "listed-parameter": Weight(3.5, "{}."),
    "exported-parameter": Weight(2.0, "{}."),
    "public-parameter": Weight(1.6, "{}."),
    "internal-parameter": Weight(0.5, "{}."),
    "private-parameter": Weight(0.2, "x"),
    "as-given": Weight(0.3, "`{}` is checked just as it was given."),
    "plugin-result": Weight(1.5, "The value is what `{}` returns, which other people's code may supply."),
    "stored-value": Weight(-0.9, "It is read back from the object, not checked as it arrives."),
    "passed-value": Weight(-0.9, "It gets here through the package's own calls."),
    "outside-public-api": Weight(-3.0, "No value was found to get here from what `public-api` lists."),
    "private-state": Weight(
        -0.3, "`{}` is the object's own state, and its class was not found to store a user's value in it."
    ),
    "no-input": Weight(-0.2, "No value from a user or from outside was found in it, as far as it was followed."),
    "only-constants": Weight(-2.0, "It looks at nothing but the package's own globals."),
    "running-total": Weight(-1.2, "It looks at a total that the code keeps."),
    "unset-field": Weight(-0.3, "`{}` is `None` until the object sets it."),
    "inherited-field": Weight(0.2, "x"),
    "global-value": Weight(-0.2, "x"),
    "field-value": Weight(-0.2, "x"),
    "computed-result": Weight(-0.3, "The value is a result of `{}`."),
    # The function that takes the value in
    "array-code": Weight(0.8, "It is in array code, where asserts are a usual way to check arguments."),
    "documented-parameter": Weight(0.5, "The docstring describes `{}`."),
    "documented-example": Weight(0.3, "The docstring of `{}` shows how to use it."),
    "documented-error": Weight(2.0, "The docstring tells callers to expect an `AssertionError`."),
    "option": Weight(1.0, "`{}` is an option with a default."),
    "typed-parameter": Weight(-0.4, "`{}` has a declared type, so a type checker watches its callers."),
    "own-type": Weight(-0.3, "`{}` is declared to be one of the package's own objects."),
    "offered-by-top": Weight(0.3, "The top of the package offers it."),
    "part-of-a-program": Weight(-0.8, "The package is a program too, and its top does not offer this."),
    "only-users-call": Weight(0.9, "Nothing in the package calls `{}` by name, so it is there for users."),
    "widely-called": Weight(-0.3, "Several of the package's own modules call something named `{}`."),
    "own-arguments": Weight(-0.8, "Its module calls `{}` with values that it made itself."),
    # The condition
    "unreachable": Weight(-0.2, "It marks a branch that is not meant to be reached."),
    "type-narrowing": Weight(-0.6, "It narrows a type in annotated code, as a type checker asks for."),
    "presence-check": Weight(-0.4, "It only asks that a value has been set."),
    "defaulted": Weight(-2.0, "`{}` was given a fallback just before."),
    "several-requirements": Weight(0.7, "It lists several requirements."),
    "private-attribute": Weight(-0.8, "It reads a private attribute."),
    "shape-check": Weight(0.2, "It checks the shape or type of an array."),
    "tolerance-check": Weight(-1.3, "It compares numbers within a tolerance, as checks of a result do."),
    "range-check": Weight(0.6, "It checks that a number is in range."),
    "order-check": Weight(-0.1, "x"),
    "choice-check": Weight(0.3, "It checks that a value is one of a few choices."),
    "identity-check": Weight(-0.4, "It asks that two names mean the same object."),
    "exact-number": Weight(-0.2, "It expects one exact number."),
    "absence-check": Weight(-0.3, "It asks that a flag is off or that nothing is left."),
    "duck-type-check": Weight(1.0, "It accepts values of several types, as checks of arguments do."),
    "plain-type-check": Weight(0.4, "It asks for a common type, as checks of arguments do."),
    "class-check": Weight(-0.2, "x"),
    # The wording
    "marked-invariant": Weight(-2.0, "A comment keeps other linters off it, as for an invariant."),
    "comment-of-bug": Weight(
        -2.5, "Its comment says that it is there for a type checker or against a fault in the package."
    ),
    "speaks-of-bug": Weight(-2.0, "The message speaks of a fault in the package."),
    "has-message": Weight(0.7, "It has a message that was written to be read."),
    "states-requirement": Weight(0.8, "The message tells a caller what is required."),
    "addresses-user": Weight(0.5, "The message gives advice, or says what is supported."),
    "blames-a-result": Weight(0.8, "The message blames what a call returned."),
    "long-message": Weight(0.6, "The message explains at length."),
    "tailored-message": Weight(0.6, "The message is put together for the case at hand."),
    "value-message": Weight(0.1, "x"),
    # The position
    "self-test": Weight(-3.0, "By its name, `{}` tests the package's own work."),
    "example": Weight(-3.0, "It shows what an example does."),
    "test-helper": Weight(-1.4, "By its name, `{}` is a helper for tests, which is meant to assert."),
    "validator-code": Weight(0.7, "By its name, `{}` is there to validate."),
    "shape-code": Weight(1.0, "By its name, `{}` works out shapes."),
    "handler-code": Weight(-0.4, "By its name, `{}` is a step that the package runs itself."),
    "setter-code": Weight(0.3, "By its name, `{}` takes a value in."),
    "debug-only": Weight(-4.0, "It is there only for debugging."),
    "mid-work": Weight(-0.8, "It stands inside the function's work, not where values arrive."),
    "constructor": Weight(0.5, "It stands in a constructor, where settings arrive."),
    "error-translated": Weight(3.0, "A handler turns its failure into another error, so it is expected to fail."),
    "in-loop": Weight(-0.1, "x"),
    "private-module": Weight(-0.3, "x"),
    "private-function": Weight(-0.3, "x"),
    "nested-function": Weight(-0.2, "x"),
    "concurrent-module": Weight(-0.3, "x"),
    "array-module": Weight(0.3, "x"),
    "typed-module": Weight(-0.2, "x"),
    "async-code": Weight(0.3, "x"),
    "property-setter": Weight(0.5, "x"),
    "same-value-if": Weight(0.2, "x"),
    "same-value-else": Weight(-0.2, "x"),
    "before-return": Weight(-0.3, "x"),
    "before-store": Weight(0.3, "x"),
    "config-class": Weight(0.3, "x"),
    "documented-module": Weight(0.2, "x"),
}

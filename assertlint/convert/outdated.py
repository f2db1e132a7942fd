"""What each test that notices the fixes should expect instead."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from assertlint.findings import Place
from assertlint.fix.records import Conversion, Form, Noticed

ASSERTION = "AssertionError"
WIDENED = "widened"  # `AssertionError`, and every class that the test may get

# For a test, one of its candidates or `WIDENED`. A test that is not named accepts all its candidates.
Expected = Mapping[Place, str]


class Update(NamedTuple):
    test: Noticed
    conversions: list[Conversion]  # that it may reach
    errors: tuple[str, ...] = ()  # the classes to expect; none if it cannot be edited
    candidates: tuple[str, ...] = ()  # the classes that it may get, likeliest first; none for a doctest

    @property
    def action(self) -> Literal["replace", "widen", "leave"]:
        if not self.errors:
            return "leave"
        return "widen" if ASSERTION in self.errors and self.candidates else "replace"


def updates(converted: Mapping[Place, Conversion], expected: Expected) -> Iterator[Update]:
    tests: dict[tuple[Place, Form], Noticed] = {}
    reaching: defaultdict[tuple[Place, Form], list[Conversion]] = defaultdict(list)
    for conversion in converted.values():
        for test in conversion.tests:
            key = test.place, test.form
            # Each package that a test calls has its own view of what the test waits for.
            known = tests.setdefault(key, test)
            if conversion.place not in known.waits_for:
                tests[key] = known._replace(waits_for=known.waits_for + test.waits_for)
            reaching[key].append(conversion)
    for key, test in sorted(tests.items()):
        update = _update(test, reaching[key], converted, expected.get(test.place))
        if update.errors != (ASSERTION,) or test.form == "doctest":
            yield update


def _update(
    test: Noticed, conversions: list[Conversion], converted: Mapping[Place, Conversion], wanted: str | None
) -> Update:
    if test.form == "doctest" and len(test.waits_for) == len(conversions[0].errors) == 1:
        return Update(test, conversions, conversions[0].errors)
    if test.form != "editable":
        return Update(test, conversions)
    # A test is likelier to wait for an assertion of its own, or for an input check, than for an invariant.
    places = sorted(test.waits_for, key=lambda place: place not in converted and place.path != test.place.path)
    classes = [error for place in places for error in _caught_as(converted.get(place))]
    candidates = tuple(dict.fromkeys(classes if test.is_certain else [*classes, ASSERTION]))
    if wanted in candidates or wanted == ASSERTION:
        return Update(test, conversions, (wanted,), candidates)
    errors = {*candidates, ASSERTION} if wanted == WIDENED else set(candidates)
    ordered = ["Exception"] if "Exception" in errors else sorted(errors, key=lambda error: (error != ASSERTION, error))
    return Update(test, conversions, tuple(ordered), candidates)


def _caught_as(conversion: Conversion | None) -> tuple[str, ...]:
    return conversion.errors if conversion and not conversion.is_assertion_error else (ASSERTION,)

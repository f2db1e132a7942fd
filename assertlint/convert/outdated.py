"""What each test that notices the fixes should expect instead."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from assertlint.fix.records import Conversion, Noticed

ASSERTION = "AssertionError"
_MOST_CLASSES = 2


class Update(NamedTuple):
    test: Noticed
    conversions: list[Conversion]  # that it may reach
    action: Literal["replace", "widen", "leave"]

    @property
    def errors(self) -> list[str]:
        """The classes to expect."""
        new = {error for each in self.conversions for error in each.errors} - {ASSERTION}
        if "Exception" in new:
            return ["Exception"]
        return [ASSERTION] * (self.action != "replace") + sorted(new)


def updates(conversions: Iterable[Conversion]) -> list[Update]:
    reaching: defaultdict[Noticed, list[Conversion]] = defaultdict(list)
    for conversion in conversions:
        for test in conversion.tests:
            reaching[test].append(conversion)
    return [_update(test, reaching[test]) for test in sorted(reaching, key=lambda test: test.place)]


def _update(test: Noticed, conversions: list[Conversion]) -> Update:
    if test.form == "doctest":
        is_settled = (
            test.place.column
            and test.waits_for == frozenset([conversions[0].place])
            and len(conversions[0].errors) == 1
        )
        return Update(test, conversions, "replace" if is_settled else "leave")
    changed = [each for each in conversions if each.errors and not each.is_assertion_error]
    if test.form not in ("classes", "member") or not changed:
        return Update(test, conversions, "leave")
    is_known = test.waits_for is not None and test.waits_for <= {each.place for each in changed}
    if not is_known and len({error for each in changed for error in each.errors}) > _MOST_CLASSES:
        # Nobody would merge a list of all the project's errors. The report says that the test is a guess.
        near = [each for each in changed if each.place in test.reaches or test.calls & set(each.scope.split("."))]
        changed = near or changed
    return Update(test, changed, "replace" if is_known else "widen")

"""The tests that fixes break, by the names that pytest takes."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from assertlint.findings import Place
from assertlint.fix.records import Conversion, Noticed


def failing_tests(conversions: Iterable[Conversion]) -> tuple[list[Noticed], list[Noticed]]:
    """Those that fail whichever assert they reach, and those that may. Each test is given once."""
    converted: defaultdict[Noticed, set[Place]] = defaultdict(set)
    for conversion in conversions:
        for test in conversion.tests:
            converted[test].add(conversion.place)
    ordered = sorted(converted, key=lambda test: test.place, reverse=True)
    sure = {_key(test): test for test in ordered if test.is_certain and converted[test].issuperset(test.waits_for)}
    likely = {_key(test): test for test in ordered if _key(test) not in sure}
    return list(sure.values())[::-1], list(likely.values())[::-1]


def _key(test: Noticed) -> tuple[str, str | int]:
    return test.place.path, test.name or test.place.row


def name_of_test(test: Noticed, display: Callable[[str], str]) -> str:
    path = display(test.place.path)
    return f"{path}::{test.name}" if test.name else f"{path}:{test.place.row}"

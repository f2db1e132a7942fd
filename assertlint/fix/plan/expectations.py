"""The tests that would notice a guard's new class."""

from assertlint.findings import Evidence
from assertlint.fix.plan.request import Request
from assertlint.program.errors.expectations import tests_expecting_assertion


def tests_in_the_way(request: Request, lineage: frozenset[str]) -> tuple[Evidence, ...]:
    if "AssertionError" in lineage:
        return ()
    places = tests_expecting_assertion(request.site.scope)
    return tuple(Evidence("test", "this test expects an AssertionError", place) for place in places)

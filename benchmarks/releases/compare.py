"""What got worse between two observations of a release."""

from collections import Counter


def passing(runs):
    return {test for test, outcome in runs["tests"].items() if outcome == "passed"}


def failing(runs):
    """Why each test or program failed."""
    outcomes = {**runs["tests"], **runs["programs"]}
    return {name: outcome for name, outcome in outcomes.items() if outcome.startswith("failed: ")}


def worse_runs(before, after):
    failed_before, failed = failing(before), failing(after)
    faults = [f"{name} {why}" for name, why in failed.items() if name not in failed_before]
    # An updated test may get a new id from its parameters, so ids may go missing as long as others take their place.
    lost = passing(before) - passing(after) - set(failed)
    if len(lost) > len(passing(after) - set(before["tests"])):
        faults += [f"{test} no longer runs" for test in sorted(lost)]
    return faults + [
        f"{name} prints something else"
        for name, output in after["programs"].items()
        if name not in failed and output != before["programs"][name]
    ]


def new_complaints(before, after):
    return [
        f"{tool}: {complaint}"
        for tool, complaints in after.items()
        for complaint in (Counter(complaints) - Counter(before[tool])).elements()
    ]


def unusable(before):
    """Reasons why the unconverted release could not show a regression."""
    faults = [] if passing(before["plain"]) else [f"no test passes: {failing(before['plain'])}"]
    faults += [
        f"{name} {why}" for name, why in failing(before["plain"]).items() if name not in before["plain"]["tests"]
    ]
    for tool, complaints in before["complaints"].items():
        faults += [f"{tool} {complaint}" for complaint in complaints if complaint.startswith("did not finish")]
    return faults

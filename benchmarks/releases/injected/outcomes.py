"""A pytest plugin that writes each test's outcome as JSON: "passed", "skipped", or "failed: " and the reason."""

import json
from pathlib import Path

OUTCOMES = {}


def pytest_addoption(parser):
    parser.addoption("--outcomes", type=Path)
    parser.addoption("--known-failures", type=Path, help="a JSON list of the tests that may fail")


def pytest_collectreport(report):
    if report.failed:
        pytest_runtest_logreport(report)


def pytest_runtest_logreport(report):
    if report.failed:
        crash = getattr(report.longrepr, "reprcrash", None)
        reason = crash.message.partition("\n")[0] if crash else report.longreprtext.strip().rpartition("\n")[2]
        OUTCOMES[report.nodeid] = f"failed: {reason[:200]}"
    elif report.skipped or report.when == "call":
        OUTCOMES.setdefault(report.nodeid, report.outcome)


def pytest_sessionfinish(session):
    # Parameters put paths into ids, and each copy of the release has a folder of its own.
    folder = str(session.config.invocation_params.dir)
    outcomes = {test.replace(folder, "."): outcome for test, outcome in OUTCOMES.items()}
    session.config.getoption("outcomes").write_text(json.dumps(outcomes))
    if (known := session.config.getoption("known_failures")) and session.exitstatus == 1:
        failed = {test for test, outcome in outcomes.items() if outcome.startswith("failed")}
        session.exitstatus = int(not failed <= set(json.loads(known.read_text())))

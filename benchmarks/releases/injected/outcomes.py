"""A pytest plugin that writes each test's outcome as JSON: "passed", "skipped", or "failed: " and the reason."""

import json
from pathlib import Path

OUTCOMES = {}
FAILED = {}


def pytest_addoption(parser):
    parser.addoption("--outcomes", type=Path)
    parser.addoption("--known-failures", type=Path, help="a JSON list of the tests that may fail")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: "test_planted" not in item.nodeid)


def pytest_runtest_teardown(item):
    """As `-x` would, were it not for the known failures."""
    if item.config.getoption("known_failures") and _has_new_failure(item.config):
        item.session.shouldfail = "a test fails that did not before"


def pytest_collectreport(report):
    if report.failed:
        pytest_runtest_logreport(report)


def pytest_runtest_logreport(report):
    if report.failed:
        crash = getattr(report.longrepr, "reprcrash", None)
        reason = crash.message.partition("\n")[0] if crash else report.longreprtext.strip().rpartition("\n")[2]
        OUTCOMES[report.nodeid] = FAILED[report.nodeid] = f"failed: {reason[:200]}"
    elif report.skipped or report.when == "call":
        OUTCOMES.setdefault(report.nodeid, report.outcome)


def pytest_sessionfinish(session):
    session.config.getoption("outcomes").write_text(json.dumps(_named(OUTCOMES, session.config)))
    if session.config.getoption("known_failures") and session.exitstatus == 1:
        session.exitstatus = int(_has_new_failure(session.config))


def _named(outcomes, config):
    # Parameters put paths into ids, and each copy of the release has a folder of its own.
    folder = str(config.invocation_params.dir)
    return {test.replace(folder, "."): outcome for test, outcome in outcomes.items()}


def _has_new_failure(config):
    return not _named(FAILED, config).keys() <= set(json.loads(config.getoption("known_failures").read_text()))

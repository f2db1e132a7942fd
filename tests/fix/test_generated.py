"""Generated projects behave the same after a safe fix. `benchmarks/generated.py --seed N --count 1` repeats one."""

import pytest

from benchmarks.projects.compose import generate
from benchmarks.projects.trial import STYLES, original_behaviour, trial


@pytest.fixture
def fixed(cli, tmp_path, monkeypatch):
    """`fixed(project)` gives the trial of each style."""

    def assertlint(folder, arguments):
        monkeypatch.chdir(folder)
        result = cli(*arguments)
        return result.code, result.err

    def run(project):
        folder = tmp_path / str(project.seed)
        before = original_behaviour(project, folder / "before")
        return {style: trial(project, before, folder / style, assertlint, style) for style in STYLES}

    return run


@pytest.mark.parametrize("seed", [*range(45), 1086])
def test_a_safe_fix_changes_no_behaviour(seed, fixed, tmp_path):
    project = generate(seed)
    faults = {style: result.fault for style, result in fixed(project).items() if result.fault}
    assert not faults, f"seed {seed}, left in {tmp_path}: {'; '.join(project.recipe)}"


def test_most_fixes_are_safe_and_change_the_class_where_nothing_catches(fixed):
    projects = [project for project in map(generate, range(45, 75)) if not project.has_handler and not project.compiled]
    trials = [result for project in projects for result in fixed(project).values()]
    assert [result.fault for result in trials if result.fault] == []
    safe = [result for result in trials if result.fixed]
    assert len(safe) >= 0.95 * len(trials)
    assert sum(result.kept_assertion_error for result in safe) <= 0.5 * len(safe)

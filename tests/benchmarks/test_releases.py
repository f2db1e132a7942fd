"""What the benchmark of real test suites counts as a regression."""

from benchmarks.releases.compare import new_complaints, unusable, worse_runs
from benchmarks.releases.observe import diff_complaints, linter_complaints


def runs(programs=None, **tests):
    return {"tests": tests, "programs": programs or {}}


def test_a_new_failure_is_not_offset_by_a_mended_one():
    assert worse_runs(runs(a="passed", b="failed: x"), runs(a="failed: y", b="passed")) == ["a failed: y"]


def test_a_test_may_be_renamed_but_not_lost_or_skipped():
    before = runs(a="passed")
    assert worse_runs(before, runs(b="passed")) == []
    assert worse_runs(before, runs()) == worse_runs(before, runs(a="skipped")) == ["a no longer runs"]


def test_a_program_must_print_the_same():
    assert worse_runs(runs({"tool": "1"}), runs({"tool": "2"})) == ["tool prints something else"]


def test_complaints_may_move_but_not_multiply():
    before = {"mypy": linter_complaints("a.py:3: error: defined on line 1\nFound 1 error\n")}
    moved = "a.py:5: error: defined on line 2\na.py:5: note: see the manual\n"
    assert new_complaints(before, {"mypy": linter_complaints(moved)}) == []
    assert new_complaints(before, {"mypy": linter_complaints(moved * 2)}) == ["mypy: a.py: error: defined on line N"]


def test_an_untidy_file_can_get_worse():
    diff = "--- a.py\t2020\n+++ a.py\t2020\n@@ -1 +1 @@\n-x=1\n+x = 1\n"
    before, after = ({"black": diff_complaints(text)} for text in (diff, diff + "-y=2\n"))
    assert new_complaints(before, after) == ["black: a.py: -y=2"]


def test_a_release_whose_tests_or_tools_do_not_run_is_no_evidence():
    assert unusable({"plain": runs(a="passed", b="failed: x"), "complaints": {"ruff": ["a.py: F401"]}}) == []
    assert unusable({"plain": runs(pytest="failed: x"), "complaints": {}})
    assert unusable({"plain": runs({"tool": "failed: x"}, a="passed"), "complaints": {}})
    assert unusable({"plain": runs(a="passed"), "complaints": {"ruff": ["did not finish: x"]}})

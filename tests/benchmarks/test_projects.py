"""The generator's trial can be passed, and can be failed: stand-in fixers show both."""

import re

import pytest

from benchmarks.projects.compose import generate
from benchmarks.projects.links import DECOYS, HANDLERS, KERNELS, REACHES
from benchmarks.projects.trial import behaviour, original_behaviour, trial
from benchmarks.projects.twists import TESTS

ASSERT = re.compile(r'(?m)^( *)assert (.*?)(?:, (f?".*"))?$')


def attempt(project, tmp_path, replacement):
    def fixer(folder, arguments):
        file = folder / project.checked_file
        file.write_text(ASSERT.sub(replacement, file.read_text()))
        return 0, ""

    return trial(project, original_behaviour(project, tmp_path / "before"), tmp_path / "after", fixer, "raise")


def raising(error):
    return rf"\1if not (\2):\n\1    raise {error}(\3)"


def first(wanted):
    return next(filter(wanted, map(generate, range(10_000))))


def plain(project):
    return not project.has_handler and not project.compiled


def test_a_seed_always_gives_the_same_project():
    assert generate(7) == generate(7) != generate(8)


def test_the_seeds_use_every_link():
    used = {part.partition(" (")[0] for seed in range(600) for part in generate(seed).recipe}
    links = [*REACHES, *HANDLERS, *DECOYS, *KERNELS]
    assert {link.name for link in links if "except*" not in link.text} <= used


@pytest.mark.parametrize("seed", range(7))
def test_raising_assertion_error_passes_and_counts_as_caution(seed, tmp_path):
    project = first(lambda project: project.seed >= seed * 10 and not project.compiled)
    assert attempt(project, tmp_path, raising("AssertionError")) == ("", True, True)


def test_a_new_class_passes_where_nothing_catches(tmp_path):
    assert attempt(first(plain), tmp_path, raising("ValueError")) == ("", True, False)


def test_a_swallowed_error_fails(tmp_path):
    project = first(lambda project: "except (ValueError)" in project.recipe[:3] and not project.compiled)
    assert "caught it" in attempt(project, tmp_path, raising("ValueError")).fault


@pytest.mark.parametrize("name", [name for name in TESTS if "side_effect" not in name])
def test_a_test_that_tells_the_classes_apart_fails(name, tmp_path):
    project = first(lambda project: name in project.recipe)
    before = original_behaviour(project, tmp_path)
    (job,) = tmp_path.rglob("job.py")
    job.write_text(ASSERT.sub(raising("ValueError"), job.read_text()))
    assert behaviour(project, tmp_path) != before


def test_a_check_that_vanishes_under_O_fails(tmp_path):
    guarded = r"\1if __debug__ and not (\2):\n\1    raise ValueError(\3)"
    assert attempt(first(plain), tmp_path, guarded).fault.startswith("under -O")


def test_a_rewritten_kernel_fails(tmp_path):
    assert attempt(first(lambda project: project.compiled), tmp_path, raising("AssertionError")).fault

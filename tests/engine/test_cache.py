import os
import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from assertlint.engine import schedule

GUARD = 'def area(width):\n    assert width > 0, "width must be positive"\n'
EVERYTHING = "check", "--output-format", "json", "--min-confidence", "low", "--select", "ALL"

# Each file has versions that change the verdicts, the evidence or the fixes in other files.
VERSIONS = {
    "pkg/core.py": [
        "def _scale(n):\n    assert n > 0\n    return n\n\n\ndef size(n):\n    assert n < 9\n    return n\n",
        "#\ndef _scale(n):\n    assert n > 1\n    return n\n\n\ndef size(n):\n    assert n\n    return n\n",
        "# cython: language_level=3\ndef _scale(n):\n    assert n > 1\n    return n\n\n\ndef size(n):\n    assert n\n",
    ],
    "pkg/front.py": [
        "from pkg.core import _scale\n\n\ndef scale(n):\n    return _scale(n)\n",
        "from pkg.core import _scale\n\n\ndef scale(n):\n    return _scale(7)\n",
        "from .core import size\ndef fit(n):\n    try:\n        size(n)\n    except ValueError:\n        pass\n",
        "from .core import size\ndef fit(n):\n    try:\n        size(n)\n    except AssertionError:\n        pass\n",
        "def broken(:\n",
        None,
    ],
    "pkg/sub/more.py": ["from pkg.core import size\n\nsize(3)\n", GUARD, None],
    "pkg/__init__.py": ["", "from .core import size\n", "__all__ = ['other']\n", None],
    "tests/test_core.py": [
        "from pkg.core import size\nwith raises(AssertionError):\n    size(10)\n",
        "#\nfrom pkg.core import size\nwith raises(AssertionError):\n size(9)\n",
    ],
    "pyproject.toml": [
        "",
        "[project.scripts]\nrun = 'pkg.core:size'\n",
        "[tool.assertlint]\nexceptions = 'builtin'\n",
        "[tool.assertlint]\nexceptions = 'builtin'\npublic-api = ['pkg.front.*']\n",
        "[[tool.assertlint.rules]]\ncondition = '<'\nkind = 'invariant'\n",
        "[[tool.assertlint.rules]]\ncondition = '>'\nkind = 'invariant'\n",
    ],
}


@pytest.fixture
def analysed(monkeypatch):
    """The names of the files that were analysed, and not answered from their bytes or the cache."""
    names = []
    analyse = schedule.analyse
    monkeypatch.setattr(schedule, "analyse", lambda job, rest: names.append(Path(job.path).name) or analyse(job, rest))
    return names


@pytest.mark.parametrize("seed", range(3))
def test_cached_runs_agree_with_uncached_ones_through_random_edits(project, cli, seed):
    generator = random.Random(seed)
    root = project({name: versions[0] for name, versions in VERSIONS.items()})
    reports = set()
    for _ in range(40):
        name = generator.choice(list(VERSIONS))
        if (version := generator.choice(VERSIONS[name])) is None:
            (root / name).unlink(missing_ok=True)
        else:
            project({name: version})
        path = generator.choice([".", ".", "pkg/core.py"])
        cached = cli(*EVERYTHING, path)
        assert cached == cli(*EVERYTHING, path, "--no-cache")
        assert "internal error" not in cached.err
        reports.add(cached.out)
    assert len(reports) > 5


def test_tests_that_a_finding_cites_are_followed(project, cli):
    project({name: VERSIONS[name][0] for name in VERSIONS if name != "pkg/sub/more.py"})
    before = cli(*EVERYTHING, "--exceptions", "builtin")
    assert "tests/test_core.py" in before.out
    project({"tests/test_core.py": VERSIONS["tests/test_core.py"][1]})
    assert before != cli(*EVERYTHING, "--exceptions", "builtin") == cli(*EVERYTHING, "--exceptions", "builtin", "-n")


def test_only_the_packages_that_an_edit_bears_on_are_analysed_again(project, cli, analysed):
    project({"pyproject.toml": "", "one/__init__.py": "", "one/a.py": GUARD, "one/b.py": "", "two/__init__.py": ""})
    project({"two/c.py": GUARD, "two/d.py": ""})
    first = cli("check")
    assert sorted(analysed) == ["a.py", "c.py"]
    analysed.clear()
    Path("one/a.py").touch()
    assert (cli("check"), analysed) == (first, [])
    project({"one/b.py": "SIZE = 1\n"})
    assert (cli("check"), analysed) == (first, ["a.py"])
    project({"two/d.py": "from one.a import area\ntry:\n    area(0)\nexcept ValueError:\n    pass\n"})
    assert "two/d.py:4" in cli("check").out


def test_an_edit_that_keeps_the_size_and_times_is_seen(project, cli):
    project({"a.py": GUARD})
    before = os.stat("a.py")
    assert cli("check").code == 1
    project({"a.py": GUARD.replace("assert", "_, _ =")})
    os.utime("a.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert cli("check").code == 0


@pytest.mark.parametrize("linked", ["the folder", "its files"])
def test_links_in_a_cloned_cache_lead_no_write_outside(project, cli, tmp_path_factory, linked):
    cache, outside = project({"a.py": GUARD}) / ".assertlint_cache", tmp_path_factory.mktemp("outside")
    first = cli("check")
    names = os.listdir(cache)
    shutil.rmtree(cache)
    (record,) = (outside / name for name in names if name.endswith(".json"))
    record.write_text("mine")
    if linked == "the folder":
        cache.symlink_to(outside)
    else:
        cache.mkdir()
        for name in names:
            (cache / name).symlink_to(outside / name)
    assert cli("check") == first
    assert {path: path.read_text() for path in outside.iterdir()} == {record: "mine"}


def test_an_edit_during_the_run_is_not_cached_under_the_old_contents(project, cli, monkeypatch):
    project({"a.py": GUARD})
    analyse = schedule.analyse
    with monkeypatch.context() as patch:
        patch.setattr(schedule, "analyse", lambda *arguments: project({"a.py": "x = 1\n"}) and analyse(*arguments))
        assert cli("check").code == 0
    project({"a.py": GUARD})
    assert cli("check").code == 1


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-9], lambda data: b"[1, 2]", lambda data: data.replace(b"width", b"depth")],
)
def test_a_damaged_cache_is_replaced(project, cli, analysed, damage):
    root = project({"a.py": GUARD})
    first = cli("check")
    (path,) = root.glob(".assertlint_cache/*.json")
    path.write_bytes(damage(path.read_bytes()))
    assert cli("check") == cli("check") == first
    assert analysed == ["a.py", "a.py"]


def test_a_cache_that_cannot_be_written_costs_only_time(project, cli):
    project({"a.py": GUARD, ".assertlint_cache": "a file in the way"})
    assert cli("check") == cli("check", "--no-cache")


def test_no_cache_leaves_nothing_behind(project, cli):
    root = project({"a.py": GUARD})
    cli("check", "--no-cache")
    assert os.listdir(root) == ["a.py"]


def test_a_copied_project_does_not_report_the_original(project, cli, monkeypatch):
    root = project({"first/setup.cfg": "", "first/a.py": GUARD})
    monkeypatch.chdir(root / "first")
    first = cli("check")
    monkeypatch.chdir(shutil.copytree(root / "first", root / "second"))
    assert cli("check") == first


def test_runs_at_the_same_time_agree(project, cli_process):
    project({name: versions[0] for name, versions in VERSIONS.items()})
    with ThreadPoolExecutor(3) as threads:
        results = set(threads.map(lambda _: cli_process("check"), range(4)))
    assert results == {cli_process("check", "--no-cache")}


def test_a_fully_cached_run_loads_no_analysis(project, cli_process):
    project({"pkg/__init__.py": "", "pkg/a.py": GUARD})
    setup = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    cold, warm = (set(cli_process("check", setup=setup).err.split()) for _ in range(2))
    heavy = {
        "assertlint.engine.lint",
        "assertlint.index.module",
        "assertlint.rules.catalog",
        "assertlint.classify.judge",
    }
    assert heavy <= cold
    assert not heavy & warm
    assert not {"libcst", "rich", "multiprocessing", "tomlkit"} & cold

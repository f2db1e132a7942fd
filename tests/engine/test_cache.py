import os
import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from assertlint.engine import schedule, stamps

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


def test_only_the_files_whose_results_read_an_edit_are_analysed_again(project, cli, analysed):
    caller = "from .a import _area\n\n\ndef use(n):\n    return _area(n)\n\n\ndef other():\n    return 1\n"
    project(
        {"one/__init__.py": "", "one/a.py": GUARD.replace("area", "_area"), "one/b.py": GUARD, "one/use.py": caller}
    )
    first = cli("check")
    assert sorted(analysed) == ["a.py", "b.py"]
    analysed.clear()
    Path("one/a.py").touch()
    assert (cli("check"), analysed) == (first, [])
    project({"one/use.py": caller.replace("return 1", "return 2")})
    assert (cli("check"), analysed) == (first, [])
    project({"one/use.py": caller.replace("_area(n)", "_area(3)")})
    assert cli("check") != first
    assert analysed == ["a.py"]


def test_a_result_that_still_holds_follows_the_lines_that_it_cites(project, cli, analysed):
    caller = "from .a import _area\n\n\ndef other():\n    pass\n\n\ndef use(n):\n    return _area(n)\n"
    project({"one/__init__.py": "", "one/a.py": GUARD.replace("area", "_area"), "one/use.py": caller})
    assert "one/use.py:9" in cli("check").out
    analysed.clear()
    project({"one/use.py": caller.replace("pass", "pass\n    pass")})
    assert "one/use.py:10" in cli("check").out
    assert analysed == []


def test_an_edit_within_one_clock_tick_is_seen(project, cli, monkeypatch):
    root = project({"a.py": GUARD})
    frozen, stat = os.stat("a.py"), os.stat
    monkeypatch.setattr(os, "stat", lambda path, **kw: frozen if path == str(root / "a.py") else stat(path, **kw))
    monkeypatch.setattr(stamps.time, "time_ns", lambda: frozen.st_ctime_ns + 1000)
    assert cli("check").code == 1
    project({"a.py": GUARD.replace("assert", "_, _ =")})
    assert cli("check").code == 0


def test_a_settled_file_is_not_read_again_until_it_changes(project, cli, monkeypatch):
    project({"a.py": GUARD})
    monkeypatch.setattr(stamps, "_SETTLED_AFTER", -(10**9))
    cli("check")
    read, read_bytes = [], stamps.read_bytes
    monkeypatch.setattr(stamps, "read_bytes", lambda path, size: read.append(path) or read_bytes(path, size))
    assert (cli("check").code, read) == (1, [])
    project({"a.py": "x = 1\n"})
    assert cli("check").code == 0


def test_an_edit_during_the_run_is_not_cached_under_the_old_contents(project, cli, monkeypatch):
    project({"a.py": GUARD})
    analyse = schedule.analyse
    with monkeypatch.context() as patch:
        patch.setattr(schedule, "analyse", lambda *arguments: project({"a.py": "x = 1\n"}) and analyse(*arguments))
        assert cli("check").code == 0
    project({"a.py": GUARD})
    assert cli("check").code == 1


def test_one_edited_file_is_the_only_one_that_is_read_for_its_stamp(project, cli, monkeypatch):
    monkeypatch.setattr(stamps, "_SETTLED_AFTER", -(10**9))
    project({f"pkg/m{number}.py": "" for number in range(60)} | {"pkg/__init__.py": "", "pkg/a.py": GUARD})
    cli("check")
    project({"pkg/a.py": "#\n" + GUARD})
    read, read_bytes = [], stamps.read_bytes
    monkeypatch.setattr(stamps, "read_bytes", lambda path, size: read.append(Path(path).name) or read_bytes(path, size))
    assert "pkg/a.py:3:5" in cli("check", "pkg/a.py").out
    assert read == ["a.py"]
    assert cli("check") == cli("check", "--no-cache")


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-9], lambda data: b"[1, 2]", lambda data: data.replace(b"width", b"depth")],
)
def test_a_damaged_cache_is_replaced(project, cli, analysed, damage):
    root = project({"a.py": GUARD})
    first = cli("check")
    (path,) = root.glob(".assertlint_cache/*.ledger")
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
        "assertlint.program.model.program",
        "assertlint.rules.catalog",
        "assertlint.classify.judge",
    }
    assert heavy <= cold
    assert not heavy & warm
    assert not {"libcst", "rich", "multiprocessing", "tomlkit"} & cold


def test_a_search_that_gave_up_holds_until_a_file_loses_the_word(project, cli, analysed):
    table = "def _area(width):\n    assert width > 0\n\n\nshapes = {'square': _area}\n"
    caller = "from .a import shapes\n\n\ndef use(width):\n    return shapes['square'](width)\n"
    namesake = "def other(shapes):\n    assert 1\n"
    project({"one/__init__.py": "", "one/a.py": table, "one/use.py": caller})
    project({f"one/m{n}.py": namesake for n in range(9)})
    first = cli("explain", "--output-format", "json", "one").json[0]
    analysed.clear()
    project({"one/m0.py": namesake.replace("1", "2")})
    assert (cli("explain", "--output-format", "json", "one").json[0], analysed) == (first, ["m0.py"])
    project({"one/m0.py": namesake.replace("shapes", "forms").replace("1", "2")})
    cached, anew = (cli("explain", "--output-format", "json", "one", *flags).json[0] for flags in ([], ["--no-cache"]))
    assert first != cached == anew

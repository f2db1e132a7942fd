"""`assertlint convert`: one change that is whole, or none."""

import json
import os
import subprocess
import sys

import pytest

CHECK = "def grow(n):\n    assert n > 0, 'n must be positive'  # assertlint: input\n    return n\n"
PACKAGE = {"pyproject.toml": "", "pkg/__init__.py": "", "pkg/a.py": CHECK}


def snapshot(root):
    files = (path for path in root.rglob("*") if path.is_file())
    hidden = {".git", ".assertlint_cache"}
    return {str(path.relative_to(root)): path.read_bytes() for path in files if hidden.isdisjoint(path.parts)}


def last_error(*arguments):
    done = subprocess.run([sys.executable, "-BOES", *arguments], capture_output=True, text=True)
    return done.stderr.splitlines()[-1]


def test_it_needs_no_set_up_and_a_second_run_changes_nothing(project, cli):
    root = project(PACKAGE)
    assert cli("convert").code == 0
    after = snapshot(root)
    assert after.keys() == {*PACKAGE, "pkg/_checks.py"}
    assert last_error("-c", "import pkg.a; pkg.a.grow(0)") == "pkg._checks.InvalidValueError: n must be positive"
    assert cli("convert")[:2] == (0, "No assert to convert.\n")
    assert snapshot(root) == after
    assert cli("check").code == 0


def test_only_the_packages_that_need_it_get_the_runtime(project, cli):
    script = CHECK + "grow(0)\n"
    invariant = CHECK.replace("input", "invariant")
    names = {"one": CHECK, "two": CHECK, "calm": invariant}
    root = project({"pyproject.toml": "", "tool.py": script, **{f"src/{k}/__init__.py": v for k, v in names.items()}})
    assert "under `-O` too:\n- `tool.py::grow`: " in cli("convert").out
    assert sorted(path.parent.name for path in root.rglob("_checks.py")) == ["one", "two"]
    assert last_error("tool.py") == "AssertionError: n must be positive"
    assert last_error("-c", "import sys; sys.path += ['src']; import two; two.grow(0)").startswith("two._checks.")


def test_plain_raise_needs_no_runtime(project, cli):
    root = project(PACKAGE)
    assert "no longer catches" in cli("convert", "--style", "raise").out
    assert snapshot(root).keys() == PACKAGE.keys()


def test_a_configured_runtime_is_made_where_it_is_named(project, cli):
    root = project({**PACKAGE, "pyproject.toml": "[tool.assertlint]\nruntime-module = 'pkg.guards'\n"})
    assert cli("convert").code == 0
    assert snapshot(root).keys() == {*PACKAGE, "pkg/guards.py"}
    assert last_error("-c", "import pkg.a; pkg.a.grow(0)").startswith("pkg.guards.InvalidValueError")


def test_a_module_with_the_runtimes_name_is_left_alone(project, cli):
    root = project({**PACKAGE, "pkg/_checks.py": "MINE = 1\n"})
    cli("convert", "--summary", "report.md")
    assert "_checks" in (root / "report.md").read_text()
    assert (root / "pkg/_checks.py").read_text() == "MINE = 1\n"
    assert last_error("-c", "import pkg.a; pkg.a.grow(0)") == "AssertionError: n must be positive"


def test_the_diff_is_the_same_change_as_one_patch(project, cli):
    root = project({**PACKAGE, "pkg/b c.py": CHECK.replace("\n", "\r\n").encode()})
    subprocess.run(["git", "init", "-q"], check=True)
    before = snapshot(root)
    shown = cli("convert", "--diff")
    assert (shown.code, snapshot(root)) == (0, before)
    assert shown.err.startswith("Would convert 2 asserts in 2 files")
    assert "pkg._checks" not in cli("check").out  # the cache has kept nothing of the files that were not written
    subprocess.run(["git", "apply"], input=shown.out.encode(), check=True, capture_output=True)
    patched = snapshot(root)
    (root / "pkg/_checks.py").unlink()
    project(before)
    assert cli("convert").code == 0
    assert snapshot(root) == patched


def test_a_file_that_cannot_be_read_stops_all_of_it(project, cli):
    root = project({**PACKAGE, "pkg/b.py": "assert (\n"})
    before = snapshot(root)
    result = cli("convert", "--summary", "report.md")
    assert (result.code, snapshot(root)) == (2, before)
    assert "pkg/b.py" in result.err
    assert cli("convert", "--extend-exclude", "b.py").code == 0


def test_a_write_that_fails_undoes_the_others(project, cli):
    root = project({**PACKAGE, "pkg/z.py": CHECK})
    before = snapshot(root)
    os.chmod("pkg/z.py", 0o444)
    result = cli("convert", "--summary", "report.md")
    assert (result.code, result.out, snapshot(root)) == (2, "", before)
    assert "nothing was changed\nerror: pkg/z.py: was not written: it is read-only" in result.err


@pytest.mark.parametrize("arguments", [["-"], ["--summary", "pkg/a.py"], ["--summary", "no/report.md"], ["missing"]])
def test_a_slip_changes_nothing(project, cli, arguments):
    root = project(PACKAGE)
    before = snapshot(root)
    assert (cli("convert", *arguments).code, snapshot(root)) == (2, before)


def test_the_baseline_loses_what_is_converted_and_gains_nothing(project, cli):
    root = project({**PACKAGE, "pkg/b.py": CHECK})
    cli("check", "--write-baseline", "known.json")
    project({"pyproject.toml": "[tool.assertlint]\nbaseline = 'known.json'\n", "pkg/c.py": CHECK})
    assert "`known.json`, which loses 1 entry" in cli("convert", "pkg/a.py").out
    assert [entry["path"] for entry in json.loads((root / "known.json").read_text())["entries"]] == ["pkg/b.py"]
    checked = cli("check", "--output-format", "concise")
    assert checked.out.startswith("pkg/c.py:")
    assert not checked.err


def test_the_report_lists_what_is_not_done(project, cli):
    caught = "from pkg.a import grow\ntry:\n    grow(0)\nexcept ValueError:\n    pass\n"
    stuck = "".join(f"def f{n}(n):\n    if __debug__:\n        assert n  # assertlint: input\n" for n in range(8))
    root = project({**PACKAGE, "pkg/b.py": caught, "pkg/c.py": stuck})
    said = cli("convert", "--summary", "report.md").out
    assert "8 asserts stay, 8 with a finding." in said
    assert "now under `-O` too:\n- `pkg/a.py::grow`: at `pkg/b.py:4`, " in (root / "report.md").read_text()
    assert "no safe fix:\n- `pkg/c.py:3` and 7 other places: " in said
    assert (root / "report.md").read_text().count("`pkg/c.py:") == 8

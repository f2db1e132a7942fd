import os
import subprocess
import sys

import pytest

from assertlint.settings.load import Resolver
from assertlint.sources.discovery import discover


def found(*paths, force_exclude=False):
    return [os.path.relpath(path) for path in discover(paths or ["."], Resolver(), force_exclude=force_exclude).files]


def empty(*names):
    return dict.fromkeys(names, "")


def test_test_code_is_skipped_even_when_named(project):
    tests = ["tests/helper.py", "pkg/test/a.py", "pkg/test_a.py", "pkg/a_test.py", "conftest.py"]
    project(empty(*tests, "pkg/testclient.py", "pkg/testing/a.py"))
    assert found() == ["pkg/testclient.py", "pkg/testing/a.py"]
    assert found(*tests, "tests", "pkg/test") == []


def test_a_project_may_live_under_a_folder_called_test(project, monkeypatch):
    root = project(empty("test/project/setup.py", "test/project/a.py", "test/project/tests/b.py"))
    assert found("test/project/a.py") == ["test/project/a.py"]
    monkeypatch.chdir(root / "test/project/tests")
    assert found() == []


def test_test_paths_replace_the_conventions(project):
    project({"pyproject.toml": '[tool.assertlint]\ntest-paths = ["spec"]', **empty("spec/a.py", "pkg/test/a.py")})
    assert found() == found("spec/a.py", "pkg/test/a.py") == ["pkg/test/a.py"]


def test_environments_and_build_output_are_skipped(project):
    skipped = empty("env/lib/a.py", "conda/a.py", "build/lib/a.py", ".tox/a.py", ".ipynb_checkpoints/a.ipynb")
    kept = [".hidden/a.py", "a.ipynb", "a.pyw", "pkg/build/__init__.py"]
    project(skipped | empty("env/pyvenv.cfg", "conda/conda-meta/history", "a.pyi", "a.txt", *kept))
    assert found() == found(*skipped, *kept, force_exclude=True) == kept


def test_exclusions_hold_for_named_paths_only_when_forced(project):
    files = ["build/a.py", "pkg/a.py", "pkg/gen/a.py", "sub/a.py", "sub/old.py", "vendor/lib/a.py"]
    project(
        {
            "pyproject.toml": '[tool.assertlint]\nexclude = ["pkg/gen"]\nextend-exclude = ["vendor"]',
            "sub/pyproject.toml": '[tool.assertlint]\nexclude = ["old.py"]',
            "vendor/lib/pyproject.toml": "[tool.assertlint]",
            **empty(*files),
        }
    )
    assert found() == found(*files, force_exclude=True) == ["build/a.py", "pkg/a.py", "sub/a.py"]
    assert found(*files) == files


def test_the_walk_agrees_with_git(project, monkeypatch):
    names = ["a.py", "gen_a.py", "gen_keep.py", "out/a.py", "pkg/local.py", "pkg/out/a.py", "pkg/gen_b.py", "mine.py"]
    files = {
        ".gitignore": "gen_*.py\r\n!gen_keep.py\r\n/out/\r\n{broken\r\n",
        "pkg/.gitignore": "local.py",
        ".ignore": "a.py",
        **empty(*names),
    }
    root = project({".gitignore": "*"} | {f"repo/{name}": text for name, text in files.items()})
    monkeypatch.chdir(root / "repo")
    subprocess.run(["git", "init", "-q"], check=True)
    project({"repo/.git/info/exclude": "mine.py"})
    listed = subprocess.check_output(["git", "ls-files", "--others", "--exclude-standard", "*.py"], text=True)
    assert found() == listed.split() == ["a.py", "gen_keep.py", "pkg/out/a.py"]
    assert found("pkg") == ["pkg/out/a.py"]
    assert found("gen_a.py") == ["gen_a.py"]


def test_gitignore_counts_outside_a_repository(project):
    project({"release/.gitignore": "gen.py", **empty("release/setup.cfg", "release/pkg/gen.py", "release/pkg/a.py")})
    assert found() == found("release/pkg") == ["release/pkg/a.py"]


def test_each_file_comes_once_and_folder_links_are_not_followed(project):
    root = project(empty("pkg/b.py", "outside/c.py"))
    for link, target in {"a.py": "b.py", "c.py": "../outside/c.py", "loop": "..", ".#b.py": "lock"}.items():
        (root / "pkg" / link).symlink_to(target)
    assert found("pkg", "pkg/b.py", "./pkg") == ["pkg/b.py", "pkg/c.py"]


def test_a_folder_that_cannot_be_read_is_reported(project, cli, monkeypatch):
    project(empty("locked/a.py", "open/a.py"))
    scandir = os.scandir

    def refuse(path):
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refuse)
    code, out, err = cli("check")
    assert (code, err) == (2, "error: locked: cannot be read: Permission denied\n")
    assert "No findings in 1 file" in out


@pytest.mark.parametrize("output_format", ["full", "json"])
def test_nothing_to_check_is_said(project, cli, output_format):
    project(empty("tests/test_a.py"))
    code, out, err = cli("check", "--output-format", output_format)
    assert (code, out.strip()) == (0, "[]" if output_format == "json" else "")
    assert "nothing to check" in err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_utf8_is_checked_in_a_repository(project, cli):
    guard = "def area(width):\n    assert width > 0  # assertlint: input\n"
    project({os.fsdecode(b"caf\xe9/men\xfc.py"): guard, "café/ignored.py": guard, ".gitignore": "ignored.py\n"})
    assert "1 finding in 1 file" in cli("check").out


@pytest.mark.parametrize("repository", [".", "inner"])
def test_a_tracked_file_is_checked_though_a_pattern_matches_it(project, monkeypatch, repository):
    tracked = ["pkg/_a.py", "pkg/data/deep/b.py"]
    files = {".gitignore": "_*.py\ndata/\n", **empty(*tracked, "pkg/_c.py", "pkg/data/d.py", "pkg/e.py")}
    project({f"{repository}/{name}": text for name, text in files.items()})
    subprocess.run(["git", "init", "-q", repository], check=True)
    subprocess.run(["git", "-C", repository, "add", "--force", *tracked], check=True)
    expected = [os.path.relpath(f"{repository}/{name}") for name in [*tracked, "pkg/e.py"]]
    assert found() == found(f"{repository}/pkg") == expected
    monkeypatch.setenv("PATH", "")
    assert found() == expected[-1:]

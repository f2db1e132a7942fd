"""The hooks, through the real pre-commit."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]
GUARD = 'def area(width):\n    assert width > 0, "width must be positive"\n'
GIT = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]


@pytest.fixture
def pre_commit(project, tmp_path_factory):
    """Runs one hook of the real manifest. Only its language is overridden, so that nothing has to be downloaded."""
    hooks, home = tmp_path_factory.mktemp("hooks"), tmp_path_factory.mktemp("home")
    shutil.copy(REPOSITORY / ".pre-commit-hooks.yaml", hooks)
    for command in ["init", "-q"], ["add", "."], ["commit", "-qm", "Hooks"], ["tag", "v0"]:
        subprocess.run([*GIT, *command], cwd=hooks, check=True)
    (home / "assertlint").write_text(f'#!/bin/sh\nexec "{sys.executable}" -m assertlint "$@"\n')
    (home / "assertlint").chmod(0o755)
    path = f"{home}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PRE_COMMIT_HOME": str(home), "PATH": path, "PYTHONPATH": str(REPOSITORY)}
    entries = "[{id: assertlint, language: system}, {id: assertlint-fix, language: system}]"
    project({".pre-commit-config.yaml": f"repos: [{{repo: {hooks}, rev: v0, hooks: {entries}}}]\n"})
    subprocess.run([*GIT, "init", "-q"], check=True)

    def run(hook):
        subprocess.run([*GIT, "add", "."], check=True)
        command = [sys.executable, "-m", "pre_commit", "run", hook]
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)

    return run


def test_the_hooks_report_fix_and_respect_exclusions(project, pre_commit):
    left_alone = dict.fromkeys(["vendor/lib.py", "tests/helper.py", "pkg/a_test.py"], GUARD)
    config = '[tool.assertlint]\nextend-exclude = ["vendor"]\nstyle = "raise"'
    root = project(left_alone | {"pyproject.toml": config, "pkg/a.py": GUARD})

    reported = pre_commit("assertlint")
    assert reported.returncode == 1
    assert "pkg/a.py:2:5" in reported.stdout
    assert "1 finding in 1 file" in reported.stdout
    assert (root / "pkg/a.py").read_text() == GUARD

    fixed = pre_commit("assertlint-fix")
    assert fixed.returncode == 1
    assert "files were modified by this hook" in fixed.stdout
    assert "raise ValueError" in (root / "pkg/a.py").read_text()
    assert {name: (root / name).read_text() for name in left_alone} == left_alone

    assert pre_commit("assertlint").returncode == 0
    assert ".assertlint_cache" not in subprocess.check_output(["git", "status", "--short"], text=True)

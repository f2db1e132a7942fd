import os
import subprocess
import sys
from pathlib import Path

import pytest

from assertlint.api import FileError, check_paths, check_source, fix_source

GUARD = 'def area(width):\n    assert width > 0, "größe must be positive"\n'
RAISE = {"style": "raise"}


def test_paths_give_findings_and_errors_and_nothing_is_written(project):
    root = project({"a.py": GUARD, "b.py": "assert (", "tests/c.py": GUARD})
    findings, errors = check_paths(root)
    assert [(finding.path, finding.start, finding.code) for finding in findings] == [
        (str(root / "a.py"), (2, 5), "ASL001")
    ]
    assert [error.path for error in errors] == [str(root / "b.py")]
    assert check_paths(["a.py"], settings={"ignore": ["ASL001"]}) == ([], [])
    assert sorted(os.listdir(root)) == ["a.py", "b.py", "tests"]


def test_text_takes_the_settings_of_its_path(project):
    project({"old/pyproject.toml": '[tool.assertlint]\nignore = ["ALL"]\nbaseline = "missing.json"'})
    assert [finding.code for finding in check_source(GUARD)] == ["ASL001"]
    assert check_source(GUARD, "old/a.py") == check_source(GUARD, "test_a.py") == []


@pytest.mark.parametrize("start", ["", "\ufeff", "# coding: latin-1\n"])
def test_fixed_text_keeps_its_characters(project, start):
    project({})
    fixed = 'def area(width):\n    if not width > 0:\n        raise ValueError("größe must be positive")\n'
    assert fix_source(start + GUARD, settings=RAISE) == start + fixed
    assert fix_source(start + fixed, settings=RAISE) == start + fixed


def test_bad_input_raises(project):
    project({})
    with pytest.raises(FileError, match="syntax error"):
        fix_source("assert (")
    with pytest.raises(FileError, match="cannot be encoded"):
        check_source("# coding: ascii\n" + GUARD)
    with pytest.raises(ValueError, match="nearest valid name is `style`"):
        check_source(GUARD, settings={"stile": "raise"})


def test_importing_the_runtime_loads_nothing_else_of_ours():
    program = "import sys, assertlint.runtime; print(*sorted(name for name in sys.modules if 'assertlint.' in name))"
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=Path(__file__).parent.parent, text=True)
    assert loaded.split() == ["assertlint.runtime"]

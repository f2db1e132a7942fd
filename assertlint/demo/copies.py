"""Copies the reference runtime out of this package, and converts it with the commands that a user would run."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from assertlint.findings import FileError

PACKAGE = "reference"
CONFIGURATION = "pyproject.toml"
INIT = ("init", PACKAGE)
FIX = ("check", "--fix", "--unsafe-fixes")  # `return-failure` is unsafe: callers must look at the result

_OURS = Path(__file__).resolve().parent.parent
ORIGINAL = _OURS / PACKAGE

# No rule says `kind`, so inference alone decides which asserts are converted.
_SETTINGS = """\
[tool.ruff]
line-length = 120

[tool.assertlint]

[[tool.assertlint.rules]]
function = "compute_shape"
fix = "return-failure"

[[tool.assertlint.rules]]
class = "*Validator"
exception = "reference.errors.ModelError"

[[tool.assertlint.rules]]
path = "reference/loader.py"
exception = "reference.errors.ModelError"
"""


def copy_out(project: Path) -> None:
    """Make a project of the reference runtime, with its own copy of the runtime file and its asserts as they are."""
    # Plain copies: an installed package may be read-only, and its copy must not be.
    for source in (*ORIGINAL.glob("*.py"), *ORIGINAL.glob("models/*/*.json")):
        if source.name != "_checks.py":
            target = project / PACKAGE / source.relative_to(ORIGINAL)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
    (project / CONFIGURATION).write_text(_SETTINGS, encoding="utf-8")
    _assertlint(project, *INIT)


def convert(project: Path) -> None:
    _assertlint(project, *FIX, "--no-cache")


def refuse_to_overwrite(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise FileError(str(folder), "is not a folder")
    for name in (PACKAGE, CONFIGURATION):
        if os.path.lexists(folder / name):
            raise FileError(str(folder / name), "already exists; give --keep another folder")


def keep(project: Path, folder: Path) -> None:
    refuse_to_overwrite(folder)
    shutil.copytree(project / PACKAGE, folder / PACKAGE)
    shutil.copyfile(project / CONFIGURATION, folder / CONFIGURATION)


def _assertlint(project: Path, *arguments: str) -> None:
    # In another working folder, a checkout that is not installed would not be found.
    search_path = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(_OURS.parent)]))
    done = subprocess.run(
        [sys.executable, "-m", "assertlint", *arguments],
        cwd=project,
        env={**os.environ, "PYTHONPATH": search_path},
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode != 0:
        raise FileError(str(project), f"`assertlint {' '.join(arguments)}` failed: {done.stdout}{done.stderr}".strip())

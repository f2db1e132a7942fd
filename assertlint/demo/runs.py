"""Runs a model on a copy of the reference runtime, in a process of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from assertlint.demo.copies import PACKAGE


class Observation(NamedTuple):
    """The values of the model's output, or else the error that ended the run."""

    values: list[float] | None
    error: str = ""
    message: str = ""


def run_model(project: Path, model: Path, *, optimized: bool, debug: bool = False) -> Observation:
    # -E keeps the user's PYTHONOPTIMIZE out of it, and with -S assertlint itself cannot be imported.
    flags = ["-E", "-S", "-B", *(["-O"] if optimized else [])]
    done = subprocess.run(
        [sys.executable, *flags, "-m", PACKAGE, str(model)],
        cwd=project,
        env={**os.environ, "ASSERTLINT_DEBUG": "1" if debug else "0", "NO_COLOR": "1"},
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode == 0:
        (output,) = json.loads(done.stdout).values()
        return Observation(output["data"])
    error, _, message = done.stderr.rstrip().rpartition("\n")[2].partition(": ")
    return Observation(None, error.rpartition(".")[2], message)

"""Converts a copy of a release through assertlint's command line."""

import ast
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

REPOSITORY = Path(__file__).resolve().parents[2]


class Change(NamedTuple):
    diff: bytes
    log: str
    converted: int
    faults: list[str]
    runs: int  # of the tests, by `--verify`
    steps_back: int


def convert(release, folder, mode, style, test_command):
    _git(folder, "init")
    original = _snapshot(folder)
    flags = ["--no-cache", *(["--style", style] if style else [])]
    command = ["check", "--fix", "--exit-zero", *flags] if mode == "fix" else ["convert", *flags]
    if mode == "verify":
        done = _verified(release, folder, [*command, "--verify", test_command])
    else:
        done = _assertlint(folder, command)
    result = _snapshot(folder)
    log = done.stdout + done.stderr
    faults = [f"exit {done.returncode}: {done.stderr.strip()[-300:]}"] if done.returncode else []

    converted = 0
    names = _git(folder, "diff", "-z", "--name-only", "--diff-filter=M", original, result, "*.py")
    for name in names.split(b"\0")[:-1]:
        old, new = (_git(folder, "show", f"{tree}:{os.fsdecode(name)}") for tree in (original, result))
        converted += _asserts(old) - _asserts(new)
    if not faults and converted <= 0:
        faults.append("no assert was converted")
    test_runs = len(re.findall(r"^Run \d+, ", log, re.MULTILINE))
    steps_back = len(re.findall(r"^- `.* (?:is written |stays as it was)", log, re.MULTILINE))
    steps_back += sum(map(int, re.findall(r"like (\d+) more that followed", log)))
    if mode == "verify" and release.planted and not steps_back:
        faults.append("the planted faults caused no step back")
    # A second run would convert an assert that had to stay.
    if not faults and not steps_back and (_assertlint(folder, command).returncode or _snapshot(folder) != result):
        faults.append("a second run failed or changed something")
    return Change(_git(folder, "diff", original, result), log, converted, faults, test_runs, steps_back)


def _verified(release, folder, arguments):
    for name, text in release.planted.items():
        (folder / name).write_text(text, encoding="utf-8")
    done = _assertlint(folder, arguments)
    for name in release.planted:
        (folder / name).unlink()
    _git(folder, "clean", "-fdxq", "--exclude=*.py")  # what the tests left behind
    return done


def _assertlint(folder, arguments):
    environment = {**os.environ, "PYTHONPATH": str(REPOSITORY)}
    command = [sys.executable, "-m", "assertlint", *arguments]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8")


def _snapshot(folder):
    _git(folder, "add", "--all", "--force")
    return _git(folder, "write-tree").decode().strip()


def _git(folder, *arguments):
    return subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=True).stdout


def _asserts(source):
    return sum(isinstance(node, ast.Assert) for node in ast.walk(ast.parse(source)))

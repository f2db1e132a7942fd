"""Runs a project before a fix, after it, and after it under -O."""

import ast
import os
import subprocess
import sys
from typing import NamedTuple

from .compose import GOOD

STYLES = ("throw-unless", "raise")
CLASSES_OF_A_FIX = {"AssertionError", "ValueError", "TypeError", "RuntimeError"}
CLASSES_OF_A_FIX |= {"InvalidValueError", "InvalidTypeError", "InvalidStateError"}


class Behaviour(NamedTuple):
    status: int
    output: str
    error: str


class Trial(NamedTuple):
    fault: str
    fixed: bool = False
    kept_assertion_error: bool = False


def write(project, folder):
    for name, text in project.files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def original_behaviour(project, folder):
    """Raises if the program never gets to its assert, since then no fix could fail."""
    write(project, folder)
    before = behaviour(project, folder)
    lines = before.output.splitlines()
    checked, accepted = ({line for line in lines if line.startswith(word)} for word in ("checking", "accepted"))
    if len(checked) != 2 or accepted != {f"accepted {GOOD}"}:
        raise RuntimeError(f"seed {project.seed} makes a program that does not work: {project.recipe}, {before}")
    return before


def behaviour(project, folder, *flags):
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(project.module_path)}
    # Without site-packages, code that imports assertlint itself fails as it would for a user.
    command = [sys.executable, "-S", "-B", *flags, *project.arguments]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8", timeout=300)
    error = done.stderr.strip().rpartition("\n")[2]
    kind, _, message = error.partition(": ")
    if kind.rpartition(".")[2] in CLASSES_OF_A_FIX:
        # A fix may change the class of an error that nothing catches, and add a message where there was none.
        error = f"refused: {message}" if project.has_message else "refused"
    return Behaviour(done.returncode, done.stdout, error)


def commands(project, mode, style):
    if mode == "convert" or project.has_tests:
        return [["convert", "--no-cache", "--style", style]]
    setup = [["init", package] for package in project.packages] if style == "throw-unless" else []
    return [*setup, ["check", "--fix", "--exit-zero", "--no-cache", "--style", style]]


def trial(project, before, folder, assertlint, style, mode="fix"):
    """Fix a copy in `folder`. `assertlint(folder, arguments)` returns the exit status and the error output."""
    write(project, folder)
    for arguments in commands(project, mode, style):
        status, errors = assertlint(folder, arguments)
        if status:
            return Trial(f"`assertlint {' '.join(arguments)}` exits {status}: {errors.strip()[-300:]}")
    for path in (folder / project.packages[0]).rglob("*.py") if project.is_listed else ():
        if path.relative_to(folder).as_posix() not in project.files:
            path.unlink()
    old, new = project.files[project.checked_file], (folder / project.checked_file).read_text(encoding="utf-8")
    fixed = not any(isinstance(node, ast.Assert) for node in ast.walk(ast.parse(new)))
    fault = _difference(before, behaviour(project, folder))
    if fixed and not fault and (fault := _difference(before, behaviour(project, folder, "-O"))):
        fault = f"under -O, {fault}"
    return Trial(fault, fixed, new.count("AssertionError") > old.count("AssertionError"))


def _difference(before, after):
    pairs = zip(Behaviour._fields, before, after, strict=True)
    return "; ".join(f"{part} {old!r} became {new!r}" for part, old, new in pairs if old != new)

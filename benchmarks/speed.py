"""Times assertlint against ruff on one tree made of four large packages, and measures its memory and growth.

usage: python benchmarks/speed.py [--repeats N] [--release PROGRAM]

PROGRAM is the `assertlint` of an earlier release, whose first run is then timed too.

Run it on a quiet machine. The commands take turns, so that a slow spell hits all alike, and each figure is a median.
"""

import argparse
import ast
import compileall
import os
import random
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

from corpus import packages

import assertlint

PROGRAMS = Path(sys.executable).parent
RUFF = "ruff check --isolated --no-cache --select S101 --exclude tests,test"
COLD, CACHED = "assertlint check --no-cache", "assertlint check"
HOOK = "assertlint check --force-exclude"
TREE = ("django", "mypy", "sympy", "timm")
EDITED_FILES = 25
FILES_IN_A_COMMIT = 5
ASSERTS_IN_A_FILE = 500
STARRED_MODULES = 250


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # of the largest process


def run(command, folder, *paths):
    program, *arguments = shlex.split(command)
    start = time.perf_counter()
    process = subprocess.Popen(
        [PROGRAMS / program, *arguments, *paths], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        raise SystemExit(f"`{command}` ended with {process.returncode} in {folder}")
    return Cost(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def in_turns(repeats, *runs):
    rounds = [[run(*arguments) for arguments in runs] for _ in range(repeats)]
    return [
        Cost(median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))
        for costs in zip(*rounds, strict=True)
    ]


def make_tree(folder):
    for root in packages(*TREE).values():
        shutil.copytree(root, folder, dirs_exist_ok=True)
    return folder


def edit_a_function(path, generator):
    """Puts a statement before the last one of a function that is chosen at random."""
    lines = path.read_bytes().splitlines(keepends=True)
    functions = [node for node in ast.walk(ast.parse(b"".join(lines))) if isinstance(node, ast.FunctionDef)]
    lasts = [node.body[-1] for node in functions if not getattr(node.body[-1], "decorator_list", None)]
    last = generator.choice([node for node in lasts if lines[node.lineno - 1][: node.col_offset].isspace()])
    lines.insert(last.lineno - 1, b" " * last.col_offset + b"edited = %d\n" % generator.randrange(1000))
    path.write_bytes(b"".join(lines))


def files_with_asserts(tree):
    paths = [path for path in sorted(tree.rglob("*.py")) if {"test", "tests"}.isdisjoint(path.relative_to(tree).parts)]
    return [path for path in paths if b"    assert " in path.read_bytes()]


def first_commits(tree, repeats):
    """The cost of the pre-commit hook with an empty cache, for seeded samples of the files that have an assert."""
    paths, generator = files_with_asserts(tree), random.Random(0)
    for _ in range(repeats):
        shutil.rmtree(tree / ".assertlint_cache")
        yield run(HOOK, tree, *generator.sample(paths, FILES_IN_A_COMMIT))


def commits(tree):
    """The cost of checking one edited file, for a seeded sample of the files that have an assert."""
    generator = random.Random(0)
    run(CACHED, tree)
    for path in generator.sample(files_with_asserts(tree), EDITED_FILES):
        edit_a_function(path, generator)
        yield run(CACHED, tree, path)


def checker_edits(tree, repeats):
    """The cost of checking the whole tree after each edit to its largest and most used module."""
    generator = random.Random(0)
    for _ in range(repeats):
        edit_a_function(tree / "mypy" / "checker.py", generator)
        yield run(CACHED, tree)


def star_imports(folder, count):
    """A package that takes in all its modules with stars. Each calls a check in the one before."""
    package = folder / "starred"
    package.mkdir(parents=True)
    (package / "__init__.py").write_text("".join(f"from ._m{n} import *\n" for n in range(count)), encoding="utf-8")
    for n in range(count):
        caller = f"\n\ndef use{n}(size):\n    return starred.f{max(n - 1, 0)}(size)\n"
        text = f"import starred\n\n\ndef f{n}(size):\n    assert size > 0\n{caller}"
        (package / f"_m{n}.py").write_text(text, encoding="utf-8")
    return folder


def many_asserts(folder, count, *, in_one_function):
    checks = (f'    assert size > {number}, "size is too small"\n' for number in range(count))
    heads = (f"def f{number}(size):\n" if not (number and in_one_function) else "" for number in range(count))
    folder.mkdir()
    (folder / "many.py").write_text("".join(map(str.__add__, heads, checks)), encoding="utf-8")
    return folder


def report(title, cost, peer, peer_name):
    ratio = f"{cost.seconds / peer.seconds:.2f} times {peer_name}"
    print(f"| {title} | {cost.seconds:.2f} s | {ratio} | {cost.megabytes:.0f} MB |", flush=True)


def report_spread(title, costs, ruff):
    costs = sorted(costs)
    report(f"{title}, median of {len(costs)}", costs[len(costs) // 2], ruff, "ruff")
    report(f"{title}, slowest", costs[-1], ruff, "ruff")


def measure_tree(tree, repeats, release):
    filling = run(CACHED, tree)
    commands = [RUFF, f"{COLD} --output-format concise", COLD, CACHED, f"{COLD} --diff"]
    commands += [f"{shlex.quote(str(release.absolute()))} check --no-cache"] if release else []
    ruff, concise, cold, cached, diff, *earlier = in_turns(repeats, *((command, tree) for command in commands))
    print(f"| ruff | {ruff.seconds:.2f} s | | {ruff.megabytes:.0f} MB |")
    report("`check --no-cache --output-format concise`", concise, ruff, "ruff")
    report("`check --no-cache`, in the default format `full`", cold, ruff, "ruff")
    for cost in earlier:
        report("the same, by the earlier release", cost, ruff, "ruff")
    report("`check`, filling the cache, once", filling, ruff, "ruff")
    report("`check`, cached", cached, ruff, "ruff")
    report("`check --no-cache --diff`", diff, cold, "`check --no-cache`")
    (converting,) = in_turns(min(repeats, 3), ("assertlint convert --no-cache --diff --style project", tree))
    report("`convert --diff --style project`", converting, ruff, "ruff")
    report_spread("`check`, after an edit in a function of mypy/checker.py", checker_edits(tree, repeats), ruff)
    report_spread("`check FILE`, after an edit in a function", commits(tree), ruff)
    report_spread(f"the hook's first run, on {FILES_IN_A_COMMIT} files", first_commits(tree, repeats), ruff)


def measure_growth(scratch, tree, repeats):
    for number in range(10):
        make_tree(scratch / "tenfold" / f"copy{number}")
    small, large = in_turns(1, (COLD, tree), (COLD, scratch / "tenfold"))
    report("ten times the tree", large, small, "one")
    folders = [star_imports(scratch / f"stars {size}", size) for size in (STARRED_MODULES, 10 * STARRED_MODULES)]
    small, large = in_turns(min(repeats, 3), *((COLD, folder) for folder in folders))
    report(f"{10 * STARRED_MODULES:,} star-imported modules", large, small, STARRED_MODULES)
    for title, in_one_function in (("functions", False), ("asserts in one function", True)):
        sizes = (ASSERTS_IN_A_FILE, 10 * ASSERTS_IN_A_FILE)
        folders = [many_asserts(scratch / f"{title} {size}", size, in_one_function=in_one_function) for size in sizes]
        for command in (COLD, f"{COLD} --diff"):
            small, large = in_turns(min(repeats, 3), *((command, folder) for folder in folders))
            report(f"{sizes[1]:,} {title}, `{command.removeprefix('assertlint ')}`", large, small, sizes[0])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--release", type=Path, metavar="PROGRAM")
    arguments = parser.parse_args()
    # An installed package has its bytecode, and a checkout may not.
    compileall.compile_dir(Path(assertlint.__file__).parent, quiet=1)
    print("| Run | Time | Ratio | Largest process |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        tree = make_tree(Path(scratch) / "tree")
        measure_tree(tree, arguments.repeats, arguments.release)
        measure_growth(Path(scratch), tree, arguments.repeats)


if __name__ == "__main__":
    main()

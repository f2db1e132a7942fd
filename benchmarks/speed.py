"""Times assertlint against ruff on one tree made of four large packages, and measures its memory and growth.

usage: python benchmarks/speed.py [--repeats N]

Run it on a quiet machine. The commands take turns, so that a slow spell hits all alike, and each figure is a median.
"""

import argparse
import compileall
import os
import random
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
TREE = ("django", "mypy", "sympy", "timm")
EDITED_FILES = 25
ASSERTS_IN_A_FILE = 500


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # of the largest process


def run(command, folder, *paths):
    program, *arguments = command.split()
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


def commits(tree):
    """The cost of checking one edited file, for a seeded sample of the files that have an assert."""
    paths = [path for path in sorted(tree.rglob("*.py")) if {"test", "tests"}.isdisjoint(path.relative_to(tree).parts)]
    for path in random.Random(0).sample([path for path in paths if b" assert " in path.read_bytes()], EDITED_FILES):
        path.write_bytes(path.read_bytes() + b"\nEDITED = True\n")
        yield run(CACHED, tree, path)


def many_asserts(folder, count, *, in_one_function):
    checks = (f'    assert size > {number}, "size is too small"\n' for number in range(count))
    heads = (f"def f{number}(size):\n" if not (number and in_one_function) else "" for number in range(count))
    folder.mkdir()
    (folder / "many.py").write_text("".join(map(str.__add__, heads, checks)), encoding="utf-8")
    return folder


def report(title, cost, peer, peer_name, target):
    ratio = f"{cost.seconds / peer.seconds:.2f} times {peer_name}"
    print(f"| {title} | {cost.seconds:.2f} s | {ratio} | {target} | {cost.megabytes:.0f} MB |", flush=True)


def measure_tree(tree, repeats):
    # The cache trusts a file's times only once they are a little old, as in any real checkout.
    time.sleep(2.5)
    run(CACHED, tree)
    ruff, cold, cached, diff = in_turns(repeats, (RUFF, tree), (COLD, tree), (CACHED, tree), (f"{COLD} --diff", tree))
    print(f"| ruff | {ruff.seconds:.2f} s | | | {ruff.megabytes:.0f} MB |")
    report("`check --no-cache`", cold, ruff, "ruff", 8)
    report("`check`, cached", cached, ruff, "ruff", 1)
    report("`check --no-cache --diff`", diff, cold, "`check --no-cache`", 1.6)
    edited = sorted(commits(tree))
    report(f"`check FILE`, edited, median of {EDITED_FILES} files", edited[len(edited) // 2], ruff, "ruff", 0.6)
    report(f"`check FILE`, edited, slowest of {EDITED_FILES} files", edited[-1], ruff, "ruff", 0.6)


def measure_growth(scratch, tree, repeats):
    for number in range(10):
        make_tree(scratch / "tenfold" / f"copy{number}")
    small, large = in_turns(1, (COLD, tree), (COLD, scratch / "tenfold"))
    report("ten times the tree", large, small, "one", 12)
    for title, in_one_function in (("functions", False), ("asserts in one function", True)):
        sizes = (ASSERTS_IN_A_FILE, 10 * ASSERTS_IN_A_FILE)
        folders = [many_asserts(scratch / f"{title} {size}", size, in_one_function=in_one_function) for size in sizes]
        for command in (COLD, f"{COLD} --diff"):
            small, large = in_turns(min(repeats, 3), *((command, folder) for folder in folders))
            report(f"{sizes[1]:,} {title}, `{command.removeprefix('assertlint ')}`", large, small, sizes[0], 12)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=7)
    repeats = parser.parse_args().repeats
    # An installed package has its bytecode, and a checkout may not.
    compileall.compile_dir(Path(assertlint.__file__).parent, quiet=1)
    print("| Run | Time | Ratio | Target | Largest process |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        tree = make_tree(Path(scratch) / "tree")
        measure_tree(tree, repeats)
        measure_growth(Path(scratch), tree, repeats)


if __name__ == "__main__":
    main()

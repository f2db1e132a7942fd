"""Times `convert --interactive` in a pseudo-terminal, from each key to the next prompt.

usage: python benchmarks/interactive.py [--style STYLE] [PACKAGE ...]

It works on a copy of each package of the corpus, with `--diff`. Run it on a quiet Linux machine.
"""

import argparse
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from corpus import packages

MOST_HUNKS = 200
PROMPT = re.compile(rb"(\]\?|\n>) $")


def cpu_seconds(process):
    return int(Path(f"/proc/{process.pid}/schedstat").read_text().split()[0]) / 1e9


def session(folder, style):
    """The waits by kind, each in seconds on the clock and of the main process, and the number of hunks."""
    master, slave = os.openpty()
    command = [sys.executable, "-m", "assertlint", "convert", "-i", "--diff", "--no-cache", "--style", style]
    environment = os.environ | {"NO_COLOR": "1", "PYTHONPATH": str(Path(__file__).resolve().parents[1])}
    process = subprocess.Popen(
        command, cwd=folder, env=environment, stdin=slave, stderr=slave, stdout=subprocess.DEVNULL
    )
    os.close(slave)
    waits = defaultdict(list)

    def press(keys, kind):
        started, printed = (time.perf_counter(), cpu_seconds(process)), b""
        os.write(master, keys.encode())
        while not PROMPT.search(printed):
            printed += os.read(master, 65536)
        waits[kind].append((time.perf_counter() - started[0], cpu_seconds(process) - started[1]))
        return printed.decode()

    try:
        counts = re.search(r"(\d+) findings? and (\d+) doubtful", press("", "first hunk"))
        hunks, keys = sum(map(int, counts.groups())), random.Random(0)
        for number in range(min(hunks - 1, MOST_HUNKS)):
            if number % 10 == 0:
                press("e", "prompt")
                press("another message\n", "new message")
                press("c", "list of classes")
                press("b", "prompt")
            press(keys.choice("yyyns"), "next hunk")
    finally:
        process.kill()
        process.wait()
        os.close(master)
    return waits, hunks


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="PACKAGE", default=["timm", "mypy"])
    parser.add_argument("--style", default="project", choices=["throw-unless", "raise", "project"])
    arguments = parser.parse_args()
    roots = packages(*arguments.names)
    if unknown := set(arguments.names) - roots.keys():
        parser.error(f"data/packages.tsv has no {', '.join(sorted(unknown))}")
    print("| Package | Hunks | Wait for | Median | Longest | Longest, in CPU time without workers |")
    print("|---" * 6 + "|")
    for name, root in roots.items():
        with tempfile.TemporaryDirectory() as parent:
            waits, hunks = session(shutil.copytree(root, Path(parent) / name), arguments.style)
        for kind in "first hunk", "next hunk", "new message", "list of classes":
            clock, cpu = zip(*waits[kind], strict=True)
            print(f"| {name} | {hunks} | {kind} | {median(clock):.3f} s | {max(clock):.3f} s | {max(cpu):.3f} s |")


if __name__ == "__main__":
    main()

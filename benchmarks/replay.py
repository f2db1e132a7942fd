"""A command for `review --ask` that gives the replies which were recorded for one package.

usage: python benchmarks/replay.py RECORD PACKAGE < PROMPT
"""

import csv
import re
import sys


def headings(prompt):
    """The ID, path and row of each question."""
    return re.findall(r"^### (\S+) (.+):(\d+)$", prompt, re.MULTILINE)


def read_record(name):
    with open(name, encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file, delimiter="\t"))[1:]
    return {(package, path, int(row)): (kind, percent) for package, path, row, kind, percent in rows}


if __name__ == "__main__":
    record, package = read_record(sys.argv[1]), sys.argv[2]
    for name, path, row in headings(sys.stdin.buffer.read().decode()):
        if reply := record.get((package, path, int(row))):
            print(name, reply[0], reply[1] + "%", "recorded")

"""A command for `--ask` that gives the replies which were recorded for one package.

usage: python benchmarks/replay.py RECORD PACKAGE < PROMPT
"""

import csv
import re
import sys


def headings(prompt):
    """The ID, path and row of each question."""
    return re.findall(r"^### (\S+) (.+):(\d+)$", prompt, re.MULTILINE)


def read_record(name):
    """The kind, the percentage and the statement, by package, path and row."""
    with open(name, encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]
    return {(package, path, int(row)): tuple(reply) for package, path, row, *reply in rows}


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8")
    record, package = read_record(sys.argv[1]), sys.argv[2]
    for name, path, row in headings(sys.stdin.buffer.read().decode()):
        if reply := record.get((package, path, int(row))):
            kind, percent, failure = reply
            print(name, kind, f"{percent}%", "recorded")
            print(name, "failure:", failure)

"""Prints the seeded sample of a further package's asserts, each with its function, for labelling.

usage: python benchmarks/sample.py FOLDER PACKAGE...     FOLDER is `more` or `applications`
"""

import ast
import random
import sys

from assertlint.summary.syntax import DEFINITIONS, statements
from corpus import DATA, packages

from assertlint.paths.testcode import TEST_FOLDERS, is_test_file

SAMPLE_SIZE = 24
ROWS_ABOVE, ROWS_BELOW = 14, 3


def asserts(root):
    for path in sorted(root.rglob("*.py")):
        if TEST_FOLDERS.isdisjoint(path.relative_to(root).parts) and not is_test_file(path.name):
            data = path.read_bytes()
            for node, ancestors in statements(ast.parse(data), nested=True) if b"assert " in data else ():
                if isinstance(node, ast.Assert):
                    yield path, node, [outer for outer in ancestors if isinstance(outer, DEFINITIONS)]


def show(root, path, node, around):
    lines = path.read_text(encoding="utf-8").split("\n")
    first = max(node.lineno - ROWS_ABOVE, around[-1].lineno if around else 1)
    rows = {outer.lineno for outer in around} | set(range(first, min(node.end_lineno + ROWS_BELOW, len(lines)) + 1))
    print(f"\n== {path.relative_to(root).as_posix()}:{node.lineno}")
    for row in sorted(rows):
        print(f"{'>' if row == node.lineno else ' '}{row} {lines[row - 1]}")


if __name__ == "__main__":
    for name, root in packages(*sys.argv[2:], data=DATA / sys.argv[1]).items():
        every = list(asserts(root))
        for index in sorted(random.Random(name).sample(range(len(every)), min(SAMPLE_SIZE, len(every)))):
            show(root, *every[index])

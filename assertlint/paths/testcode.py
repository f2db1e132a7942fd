"""The names that are test code, whatever they hold."""

import os
from collections.abc import Collection, Iterator
from itertools import islice

TEST_FOLDERS = frozenset({"tests", "test", "_tests", "__tests__", "testsuite", "unittests", "unit_tests"})
_MOST_FOLDERS = 300


def is_test_file(name: str) -> bool:
    stem = name.rpartition(".")[0]
    return stem == "conftest" or stem.startswith("test_") or stem.endswith("_test")


def modules_under(top: str, *, without: Collection[str] = TEST_FOLDERS) -> Iterator[str]:
    """In a fixed order, and outside hidden folders and environments."""
    for folder, subfolders, names in islice(os.walk(top), _MOST_FOLDERS):
        entered = (name for name in subfolders if name not in without and name[0] != ".")
        subfolders[:] = [] if "pyvenv.cfg" in names else sorted(entered)
        yield from (os.path.join(folder, name) for name in sorted(names) if name.endswith(".py"))

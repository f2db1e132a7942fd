"""The conventional names of test code."""

import os

TEST_FOLDERS = frozenset({"tests", "test"})


def is_test_file(name: str) -> bool:
    stem = name.rpartition(".")[0]
    return stem == "conftest" or stem.startswith("test_") or stem.endswith("_test")


def find_tests(package_root: str | None, project: str | None) -> list[str]:
    """The test modules inside a package, and in the test folders of its project."""
    tops = [os.path.join(project, name) for name in TEST_FOLDERS] if project else []
    paths: set[str] = set()
    for top in filter(None, [package_root, *tops]):
        for folder, _, names in os.walk(top):
            all_tests = top in tops or not TEST_FOLDERS.isdisjoint(folder[len(top) :].split(os.sep))
            modules = [name for name in names if name.endswith(".py") and (all_tests or is_test_file(name))]
            paths.update(os.path.join(folder, name) for name in modules)
    return sorted(filter(os.path.isfile, paths))

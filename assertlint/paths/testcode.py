"""The names that are test code, whatever they hold."""

TEST_FOLDERS = frozenset({"tests", "test", "_tests", "__tests__", "testsuite", "unittests", "unit_tests"})


def is_test_file(name: str) -> bool:
    stem = name.rpartition(".")[0]
    return stem == "conftest" or stem.startswith("test_") or stem.endswith("_test")

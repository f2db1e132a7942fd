"""The conventional names of test code."""

TEST_FOLDERS = frozenset({"tests", "test"})


def is_test_file(name: str) -> bool:
    stem = name.rpartition(".")[0]
    return stem == "conftest" or stem.startswith("test_") or stem.endswith("_test")

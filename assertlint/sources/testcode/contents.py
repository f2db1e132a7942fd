"""Whether a file's text is that of a test module. Patterns do it, since most such files are never parsed."""

import os
import re
from fnmatch import fnmatchcase

from assertlint.paths.testcode import is_test_file
from assertlint.settings.model import Settings

_TEST_NAME = re.compile(r"(?:(?i:(?:unit|.*[-_.])?tests?|tests?[-_.\d].*|.*_spec)|[tT]est[A-Z].*|.*Tests?)\.py")
_LONG_STRING = re.compile(r"""("{3}|'{3}).*?\1""", re.DOTALL)
_DEFINITION = re.compile(r"^(?:async +)?(def|class) +(\w+)(.*(?:\n(?![\w@]).*)*)", re.MULTILINE)
_METHOD = re.compile(r"^[ \t]+(?:async +)?def +([^\W_]\w*)\(\s*(?:self|cls)\b", re.MULTILINE)
_FRAMEWORK = re.compile(r"^(?:from|import) .*\b(?:pytest|unittest|nose2?|absltest|django\.test)\b", re.MULTILINE)
_STEPS = re.compile(rb"^from (?:behave|pytest_bdd) import .*(?:\*|\bthen\b)", re.MULTILINE)
_FIXTURE = re.compile(r"^@(?:pytest(?:_asyncio)?\.)?fixture\b.*\n(?:async )?def (\w+)", re.MULTILINE)
_FOR_OTHER_PROJECTS = re.compile(r"plugin|pytest|testing")
_RESULT = re.compile(r"^\s+(?:return|yield) +\S", re.MULTILINE)


def holds_tests(path: str, data: bytes, settings: Settings) -> bool:
    """Whether its contents make a file test code. They never do where `test-paths` is set."""
    if settings.test_paths is not None:
        return False
    is_named = is_named_like_tests(path, settings)
    if not (is_named or b"def test" in data or b"fixture" in data or settings.pytest.functions):
        return (b"behave" in data or b"pytest_bdd" in data) and bool(_STEPS.search(data))
    text = _LONG_STRING.sub('""', data.decode("utf-8-sig", "replace").replace("\r", ""))
    definitions = [found for found in _DEFINITION.finditer(text) if not found[2].startswith("_")]
    tests = [found for found in definitions if _is_test(found, settings)]
    is_script = re.search(r"(?m)^assert\b", text) and "argparse" not in text
    if is_named and (tests or is_script):
        return True
    if _FRAMEWORK.search(text):
        is_plugin = (
            _FOR_OTHER_PROJECTS.search("/".join(path.removeprefix(settings.root).split(os.sep)[-3:]))
            or "\ndef pytest_" in text
        )
        fixtures = () if is_plugin else _FIXTURE.findall(text)
        tests += [found for found in definitions if found[2] in fixtures]
    elif not any(found[1] == "class" for found in tests) and sum("assert" in found[3] for found in tests) < 2:
        return False
    # Some product modules end with tests of their own, and the rest of those must still be checked.
    others = list(set(definitions) - set(tests))
    share = 0.8 if any(re.search(r"\n\s+assert ", found[3]) for found in others) else 0.5
    return bool(tests) and _size(tests) >= share * _size(definitions) and not _are_called(tests, others)


def is_named_like_tests(path: str, settings: Settings) -> bool:
    """Whether the name suggests tests, by custom or by pytest's settings. The contents have to confirm it."""
    name, pytest = os.path.basename(path), settings.pytest
    if is_test_file(name) or _TEST_NAME.fullmatch(name):
        return True
    if pytest.testpaths and not any(fnmatchcase(path, f"{pattern}*") for pattern in pytest.testpaths):
        return False
    # A pattern such as `*.py` says nothing about any one file.
    patterns = (pattern for pattern in pytest.files if pattern.removesuffix(".py").strip("*/"))
    return any(
        fnmatchcase(path, f"*/{pattern}") if "/" in pattern else fnmatchcase(name, pattern) for pattern in patterns
    )


def _is_test(definition: re.Match[str], settings: Settings) -> bool:
    kind, name, rest = definition.groups()
    if kind == "def":
        is_nested = re.search(r"\n\s+(?:async +)?def ", rest)
        return _is_test_name(name, settings) and bool(is_nested or not _RESULT.search(rest))
    methods = _METHOD.findall(rest)
    count = sum(_is_test_name(method, settings) for method in methods)
    header = name + rest.partition(":")[0]
    if re.search(r"TestCase\b|Tests?\b|TestMixin", header):
        return count > 0 and ("assert" in rest or 2 * count >= len(methods))
    return "assert" in rest and 2 * count >= len(methods) and count >= (1 if name.startswith("Test") else 2)


def _is_test_name(name: str, settings: Settings) -> bool:
    patterns = (pattern for pattern in settings.pytest.functions if pattern.strip("*"))
    return bool(re.match(r"test(?!ing|ed|er|able)", name)) or any(fnmatchcase(name, f"{p}*") for p in patterns)


def _are_called(tests: list[re.Match[str]], others: list[re.Match[str]]) -> bool:
    """Only a runner calls a test, so one that another function calls is product code with a like name."""
    called = set(re.findall(r"(\w+)\(", "".join(found[3] for found in others)))
    return all(found[1] == "def" and found[2] in called for found in tests)


def _size(definitions: list[re.Match[str]]) -> int:
    return sum(len(found[0]) for found in definitions)

"""Whether a file or a folder is test code, as far as that can be told without reading every file."""

import os
import re
from contextlib import suppress
from fnmatch import fnmatchcase
from itertools import islice

from assertlint.paths.layout import SOURCE_FOLDERS, is_regular
from assertlint.paths.read import start_of
from assertlint.paths.testcode import TEST_FOLDERS, is_test_file, modules_under
from assertlint.settings.globs import matches_entry
from assertlint.settings.model import Settings
from assertlint.sources.testcode.contents import holds_tests, is_named_like_tests

_SAYS_TESTS = re.compile(r"(?:^|[-_.])test(?:s|ing|cases|suites?|apps?|project)?(?:[-_.\d]|$)|(?:[^e]tests|selftest)$")
_PUBLIC_HELPERS = re.compile(r"_?test(?:ing|_?(?:utils?|helpers?|support|tools))")
_USUAL_NAMES = re.compile(r"qa|e2e|t|it|specs?|unit|integration|functional|acceptance|regression|smoke|checks|features")
_MOST_MODULES = 200  # to look at in one folder
_MOST_BYTES = 1_000_000  # of each


def is_test_entry(path: str, is_folder: bool, settings: Settings, *, reads: bool = True) -> bool:
    """For this very file or folder, whatever it lies in. Without `reads`, a file is judged by its name alone."""
    if settings.test_paths is not None:
        return matches_entry(settings.test_paths, path, settings.root)
    if is_folder:
        return _is_test_folder(path, settings)
    return is_test_file(os.path.basename(path)) or (reads and _is_test_module(path, settings))


def _is_test_module(path: str, settings: Settings) -> bool:
    return is_named_like_tests(path, settings) and holds_tests(path, start_of(path, _MOST_BYTES), settings)


def _is_test_folder(folder: str, settings: Settings) -> bool:
    if os.path.basename(folder).lower() in TEST_FOLDERS:
        return True
    share = _share_needed(folder, settings)
    if share is None:
        return False
    # The places where a product keeps its tests say nothing of the code around them.
    inside = islice(modules_under(folder), _MOST_MODULES)
    modules = [path for path in inside if os.path.basename(path) not in ("__init__.py", "conftest.py", "tests.py")]
    named = [path for path in modules if is_named_like_tests(path, settings)]
    tests = [path for path in named if not _lies_beside_its_subject(path, modules)]
    helpers = len(modules) - len(named)
    return len(tests) >= share * (len(tests) + helpers) and any(_is_test_module(path, settings) for path in tests)


def _share_needed(folder: str, settings: Settings) -> float | None:
    """How many of its modules must be tests for the rest to be their helpers. None if nothing suggests tests."""
    parent, name = os.path.dirname(folder), os.path.basename(folder).lower()
    if _USUAL_NAMES.fullmatch(name) or _PUBLIC_HELPERS.fullmatch(name):
        is_named = _is_in_testpaths(folder, settings) and not settings.pytest.runs_doctests
        return 0 if is_named else 0.6 if is_regular(parent) else 0.2
    if _SAYS_TESTS.search(name):
        return 0
    if _is_in_testpaths(folder, settings):
        if settings.pytest.runs_doctests or not _has_product_beside(folder, settings):
            return None
        return 0.5 if is_regular(folder) else 0.2
    if parent == settings.root and os.path.isfile(os.path.join(folder, "conftest.py")):
        return 0.6 if _has_product_beside(folder, settings) else None
    return None


def _is_in_testpaths(folder: str, settings: Settings) -> bool:
    patterns = (pattern for pattern in settings.pytest.testpaths if pattern.count(os.sep) == folder.count(os.sep))
    return any(fnmatchcase(folder, pattern) for pattern in patterns)


def _has_product_beside(folder: str, settings: Settings) -> bool:
    """If the project has no other package, this folder is its product."""
    with suppress(OSError):
        for name in os.listdir(settings.root):
            other = os.path.join(settings.root, name)
            is_code = is_regular(other) or name in SOURCE_FOLDERS
            if is_code and other != folder and name not in TEST_FOLDERS and not _is_in_testpaths(other, settings):
                return os.path.basename(os.path.dirname(folder)) not in SOURCE_FOLDERS
    return False


def _lies_beside_its_subject(path: str, modules: list[str]) -> bool:
    folder, name = os.path.split(path)
    subject = re.sub(r"^tests?_|_tests?(?=\.py$)", "", name)
    return subject != name and os.path.join(folder, subject) in modules

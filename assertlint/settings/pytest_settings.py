"""What pytest's settings say about where the tests are. A broken file is pytest's to report."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from assertlint.findings import FileError
from assertlint.paths.read import start_of
from assertlint.settings.files import LARGEST_CONFIGURATION, PYPROJECT, find_toml, lookup

# In the order that pytest looks at them.
PYTEST_FILES = ("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", PYPROJECT, "tox.ini", "setup.cfg")
_WORD = re.compile(r"""(?:[^\s"']|"[^"]*"|'[^']*')+""")


class PytestSettings(NamedTuple):
    testpaths: tuple[str, ...] = ()  # absolute patterns
    files: tuple[str, ...] = ()
    functions: tuple[str, ...] = ()
    runs_doctests: bool = False


def read_pytest_settings(folders: Sequence[str]) -> PytestSettings:
    """From the nearest file that has any. `folders` go upwards."""
    for folder in folders:
        for name in PYTEST_FILES:
            if options := _options(os.path.join(folder, name)):
                paths = (os.path.normpath(os.path.join(folder, path)) for path in _words(options, "testpaths"))
                runs_doctests = "--doctest-modules" in _words(options, "addopts")
                return PytestSettings(
                    tuple(paths), _words(options, "python_files"), _words(options, "python_functions"), runs_doctests
                )
    return PytestSettings()


def _options(path: str) -> object:
    if path.endswith(".toml"):
        with suppress(FileError):
            keys = ("tool", "pytest") if path.endswith(PYPROJECT) else ("pytest",)
            table = lookup(find_toml(path, b"pytest"), *keys)
            return lookup(table, "ini_options") or table
    elif "pytest]" in (text := start_of(path, LARGEST_CONFIGURATION).decode("utf-8-sig", "replace")):
        import configparser

        parser = configparser.RawConfigParser(strict=False)
        with suppress(configparser.Error):
            parser.read_string(text)
            return dict(parser.items("tool:pytest" if path.endswith(".cfg") else "pytest"))
    return None


def _words(options: object, key: str) -> tuple[str, ...]:
    value = lookup(options, key)
    if isinstance(value, list):
        return tuple(map(str, value))
    return tuple(word.strip("\"'") for word in _WORD.findall(value)) if isinstance(value, str) else ()

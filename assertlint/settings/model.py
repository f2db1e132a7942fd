"""The settings that apply to one file."""

from re import Pattern
from typing import Literal, NamedTuple

from assertlint.codes import DEFAULT_CODES
from assertlint.findings import Confidence, Kind
from assertlint.settings.answers import Answers
from assertlint.settings.pytest_settings import PytestSettings
from assertlint.settings.tools import Formatting

Style = Literal["throw-unless", "raise", "project"]
Exceptions = Literal["compatible", "builtin", "project"]
FixForm = Literal["throw-unless", "raise", "return-failure"]

BUNDLED_RUNTIME = "assertlint.runtime"
COPY_NAME = "_checks"  # of a package's own copy of the runtime


class ConfiguredRule(NamedTuple):
    """One `[[tool.assertlint.rules]]` entry. A key that is None was left out."""

    number: int  # from 1, in the order of the file
    path: str | None = None
    class_name: str | None = None
    function: str | None = None
    decorator: str | None = None
    condition: Pattern[str] | None = None
    message: Pattern[str] | None = None
    kind: Kind | None = None
    exception: str | None = None
    fix: FixForm | None = None
    failure: str | None = None  # as `read_template` gives it
    imports: tuple[str, ...] = ()


class Settings(NamedTuple):
    root: str  # the folder that globs are relative to
    config_path: str | None = None
    codes: frozenset[str] = DEFAULT_CODES
    min_confidence: Confidence = "medium"
    style: Style = "throw-unless"
    exceptions: Exceptions = "compatible"
    style_is_chosen: bool = False  # or `exceptions`, by a setting
    runtime_module: str = BUNDLED_RUNTIME
    runtime_is_chosen: bool = False  # by a setting, and not by default
    public_api: tuple[str, ...] | None = None
    sources: tuple[str, ...] = ()
    plain_decorators: tuple[str, ...] = ()  # globs for dotted names
    rules: tuple[ConfiguredRule, ...] = ()
    exclude: tuple[str, ...] | None = None  # None: the folders that tools make
    extend_exclude: tuple[str, ...] = ()
    per_file_ignores: tuple[tuple[str, frozenset[str]], ...] = ()
    test_paths: tuple[str, ...] | None = None  # None: by name, by contents and by pytest's settings
    pytest: PytestSettings = PytestSettings()  # no setting of ours
    baseline: str | None = None  # absolute
    answers: Answers | None = None  # None: there is no file to read them from, or to keep them in
    line_length: int | None = None  # None: the formatter's, or as the code shows
    formatting: Formatting = Formatting()  # no setting: what the project's other tools ask of new code
    max_file_size: int = 10_000_000
    converts: bool = False  # no setting: `convert` edits the tests that a fix outdates, and adds no dependency
    adds_files: bool = True  # no setting: whether a fix may add the package's `_checks.py`

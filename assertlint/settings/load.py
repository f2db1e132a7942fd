"""The settings of each folder: its nearest configuration, then the flags."""

import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from assertlint.findings import FileError
from assertlint.paths.layout import PROJECT_MARKERS, project_folder, upwards
from assertlint.paths.read import read_bytes
from assertlint.settings.answers import DEFAULT_NAME, read_answers
from assertlint.settings.files import LARGEST_CONFIGURATION, PYPROJECT, find_toml, lookup, parse_toml
from assertlint.settings.globs import is_within
from assertlint.settings.model import Settings
from assertlint.settings.pytest_settings import PYTEST_FILES, read_pytest_settings
from assertlint.settings.selection import codes_of, select, with_per_file_ignores
from assertlint.settings.tools import TOOL_FILES, read_formatting

_READ_APART = ("select", "extend-select", "ignore", "answers")
# Only a folder with one of these can have other settings than its parent.
BOUNDARIES = frozenset({*TOOL_FILES, *PYTEST_FILES, *PROJECT_MARKERS})


class _Configuration(NamedTuple):
    path: str | None
    values: dict[str, Any]


class Resolver:
    """`overrides` are validated values that win over any file. Its methods raise FileError for a bad configuration."""

    def __init__(
        self, overrides: Mapping[str, Any] | None = None, *, config_file: str | None = None, isolated: bool = False
    ) -> None:
        self._working_folder = os.getcwd()
        self.overrides = dict(overrides or {})
        self._isolated = isolated
        self._named = _named_configuration(os.path.abspath(config_file)) if config_file else None
        self._by_folder: dict[str, Settings] = {}

    def for_file(self, path: str) -> Settings:
        return with_per_file_ignores(self.for_folder(os.path.dirname(path)), path)

    def for_folder(self, folder: str) -> Settings:
        alike = []
        while folder not in self._by_folder:
            if self._is_boundary(folder):
                self._by_folder[folder] = self._resolve(folder)
            else:
                alike.append(folder)
                folder = os.path.dirname(folder)
        self._by_folder.update(dict.fromkeys(alike, self._by_folder[folder]))
        return self._by_folder[folder]

    def _is_boundary(self, folder: str) -> bool:
        if folder == os.path.dirname(folder) or (self._named and folder == os.path.dirname(self._named.path or "")):
            return True
        return any(os.access(folder + os.sep + name, os.F_OK) for name in BOUNDARIES)

    def _resolve(self, folder: str) -> Settings:
        above = [*upwards(folder), os.path.abspath(os.sep)]
        folders = [] if self._isolated else above
        path, values = self._named or next(filter(None, map(_configuration_in, folders)), _Configuration(None, {}))
        if path is None:
            root = project_folder(os.path.join(folder, PYPROJECT)) or self._working_folder
        else:
            root = os.path.dirname(path) if is_within(os.path.dirname(path), folder) else self._working_folder
        settings = _apply(_apply(Settings(root, path), values), self.overrides)
        given = values.keys() | self.overrides.keys()
        if "exceptions" not in given and settings.style != "throw-unless":
            settings = settings._replace(exceptions="builtin" if settings.style == "raise" else "project")
        if "answers" not in given and not self._isolated:
            beside = os.path.dirname(path) if path else root
            settings = settings._replace(answers=read_answers(os.path.join(beside, DEFAULT_NAME)))
        elif name := (values | self.overrides).get("answers"):
            settings = settings._replace(answers=read_answers(os.path.normpath(os.path.join(root, name))))
        return settings._replace(
            style_is_chosen=not given.isdisjoint({"style", "exceptions"}),
            runtime_is_chosen="runtime-module" in given,
            pytest=read_pytest_settings(above),
            formatting=read_formatting(folders),
        )


def settings_for(path: str) -> Settings:
    """The settings of one file, with no flags."""
    return Resolver().for_file(os.path.abspath(path))


def _configuration_in(folder: str) -> _Configuration | None:
    path = os.path.join(folder, PYPROJECT)
    table = lookup(find_toml(path, b"assertlint"), "tool", "assertlint")
    return None if table is None else _validated(path, "tool.assertlint", table)


def _named_configuration(path: str) -> _Configuration:
    """A file that is not a pyproject.toml may also have the keys at its top."""
    document = parse_toml(path, read_bytes(path, LARGEST_CONFIGURATION))
    if "tool" in document or os.path.basename(path) == PYPROJECT:
        table = lookup(document, "tool", "assertlint")
        return _validated(path, "tool.assertlint", {} if table is None else table)
    return _validated(path, "", document)


def _validated(path: str, name: str, table: object) -> _Configuration:
    from assertlint.settings.schema import InvalidSetting, read_table

    try:
        return _Configuration(path, read_table(name, table))
    except InvalidSetting as error:
        raise FileError(path, str(error)) from None


def _apply(settings: Settings, layer: Mapping[str, Any]) -> Settings:
    changes = {key.replace("-", "_"): value for key, value in layer.items() if key not in _READ_APART}
    changes["codes"] = select(settings.codes, layer)
    changes["extend_exclude"] = settings.extend_exclude + layer.get("extend-exclude", ())
    if "per-file-ignores" in layer:
        changes["per_file_ignores"] = tuple((glob, codes_of(codes)) for glob, codes in layer["per-file-ignores"])
    if layer.get("baseline"):
        changes["baseline"] = os.path.normpath(os.path.join(settings.root, layer["baseline"]))
    return settings._replace(**changes)

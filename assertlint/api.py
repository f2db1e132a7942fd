"""assertlint from Python. Nothing here prints, writes a file, starts a worker or reads a baseline."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from assertlint.engine.run import Options, Run
from assertlint.findings import FileError, Finding
from assertlint.settings.load import Resolver
from assertlint.settings.schema import InvalidSetting, read_table
from assertlint.sources.discovery import discover, stand_in
from assertlint.sources.read import encode, encoding_of

__all__ = ["FileError", "Finding", "Report", "check_paths", "check_source", "fix_source"]

_Path = str | os.PathLike[str]


class Report(NamedTuple):
    findings: list[Finding]
    errors: list[FileError]  # the files that could not be checked


def check_paths(paths: _Path | Iterable[_Path], *, settings: Mapping[str, Any] | None = None) -> Report:
    """Checks files and folders. `settings` has the keys of `[tool.assertlint]`, and wins over pyproject.toml."""
    resolver = _resolver(settings)
    names = [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    run = Run(discover(names, resolver, force_exclude=False), resolver, Options(workers=1))
    run.execute()
    return Report(run.findings, run.errors)


def check_source(source: str, path: _Path = "-", *, settings: Mapping[str, Any] | None = None) -> list[Finding]:
    """Checks text as if it were the file at `path`. Raises FileError if it does not parse."""
    return _run_on(source, path, settings, Options(workers=1)).findings


def fix_source(
    source: str, path: _Path = "-", *, settings: Mapping[str, Any] | None = None, unsafe: bool = False
) -> str:
    """The text after its safe fixes, or all of them with `unsafe`. Raises FileError if it does not parse."""
    run = _run_on(source, path, settings, Options("all" if unsafe else "safe", write=True, workers=1))
    return run.changes[-1].new.decode(encoding_of(source)) if run.changes else source


def _resolver(settings: Mapping[str, Any] | None, *, adds_files: bool = True) -> Resolver:
    try:
        return Resolver(read_table("", dict(settings or {})) | {"baseline": None, "adds_files": adds_files})
    except InvalidSetting as error:
        raise ValueError(str(error)) from None


def _run_on(source: str, path: _Path, settings: Mapping[str, Any] | None, options: Options) -> Run:
    resolver, absolute = _resolver(settings, adds_files=not options.write), os.path.abspath(path)
    data = encode(absolute, source)
    run = Run(stand_in(absolute, resolver, force_exclude=False), resolver, options, data)
    run.execute()
    if run.errors:
        raise run.errors[0]
    return run

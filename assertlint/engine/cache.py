"""Findings from earlier runs, in one JSON file for each package.

A verdict can depend on any module of its package and on the project's packaging files, so a change to any of them
drops the findings of the whole package. Whatever goes wrong here only costs time.
"""

import json
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, cached_property
from re import Pattern
from typing import Any

import assertlint
from assertlint.engine.job import Job
from assertlint.engine.stamps import Stamp, digest, take_stamp
from assertlint.findings import Edit, Evidence, FileError, Finding, Fix, Place, Position
from assertlint.paths.layout import package_files, package_root, project_folder
from assertlint.paths.read import read_bytes
from assertlint.paths.testcode import find_tests
from assertlint.paths.write import write_file
from assertlint.settings.model import Settings

CACHE_FOLDER = ".assertlint_cache"

_MARKERS = {".gitignore": b"*\n", "CACHEDIR.TAG": b"Signature: 8a477f597d28d172789f06886806bc55\n"}
_PACKAGING_FILES = ("pyproject.toml", "setup.cfg", "setup.py")
_LARGEST_FILE = 200_000_000  # bytes
_STAMPS_WORTH_ONE_RESULT = 50


class Cache:
    """Serves one pass over the files, during which they are taken not to change."""

    def __init__(self, folder: str, *, with_edits: bool, named_files_only: bool) -> None:
        self._folder = folder
        self._named_files_only = named_files_only
        self._with_edits = with_edits
        self._shelves: dict[tuple[str, bool], Shelf] = {}
        self._by_folder: dict[tuple[str, bool], Shelf] = {}

    def shelf(self, path: str) -> "Shelf":
        folder, is_module = key = os.path.dirname(path), path.endswith(".py")
        if key not in self._by_folder:
            root = package_root(folder) if is_module else None
            group = root or folder, root is not None
            if group not in self._shelves:
                name = digest(ascii((group, self._with_edits)).encode())
                self._shelves[group] = Shelf(os.path.join(self._folder, f"{name}.json"), *group)
            self._by_folder[key] = self._shelves[group]
        return self._by_folder[key]

    def prepare(self, jobs: Sequence[Job]) -> None:
        """Call this before the jobs are analysed."""
        for shelf in {self.shelf(job.path) for job in jobs}:
            # In a commit, stamping a large package would cost more than checking the one edited file.
            if not (self._named_files_only and shelf.is_mostly_unstamped):
                shelf.open_for_results()

    def save(self) -> None:
        with suppress(OSError, FileError):
            for shelf in self._shelves.values():
                if data := shelf.to_save():
                    self._prepare_folder()
                    write_file(shelf.path, data, durable=False)

    def _prepare_folder(self) -> None:
        os.makedirs(self._folder, exist_ok=True)
        for name, content in _MARKERS.items():
            if not os.path.exists(os.path.join(self._folder, name)):
                write_file(os.path.join(self._folder, name), content, durable=False)


class Shelf:
    """The cache of one package, or of the files in one folder that each stand alone."""

    def __init__(self, path: str, root: str, is_package: bool) -> None:
        self.path = path
        self._root = root
        self._is_package = is_package
        self._stored_context, stamps, self._results = _load(path)
        self._stored_stamps = {file: Stamp(*fields) for file, fields in stamps.items()}
        self._stamps: dict[str, Stamp] = {}
        self._new_context = ""
        self._new_results: dict[str, tuple[str, Sequence[Finding]]] = {}

    def stamp(self, path: str, max_size: int = _LARGEST_FILE) -> Stamp:
        stamp = take_stamp(path, self._stamps.get(path) or self._stored_stamps.get(path), max_size)
        return self._stamps.setdefault(path, stamp)

    def findings(self, job: Job) -> list[Finding] | None:
        key, stored = self._results.get(job.path, ("", []))
        findings = list(map(_finding, stored))
        return findings if key == self._key(job, findings) and self._stored_context == self._context else None

    @property
    def is_mostly_unstamped(self) -> bool:
        return len(self._stamps) * _STAMPS_WORTH_ONE_RESULT < len(self._stored_stamps)

    def open_for_results(self) -> None:
        """Stamps the package, which must come before the analysis that reads it."""
        self._new_context = self._context

    def store(self, job: Job, findings: Sequence[Finding]) -> None:
        if self._new_context:
            self._new_results[job.path] = self._key(job, findings), findings

    def _key(self, job: Job, findings: Sequence[Finding]) -> str:
        tests = self._tests if _may_cite_tests(job.settings, findings) else ""
        return self._stamps[job.path].digest + _settings_digest(job.settings) + tests

    @cached_property
    def _project(self) -> str | None:
        return project_folder(os.path.join(self._root, "__init__.py"))

    @cached_property
    def _context(self) -> str:
        """A digest of all that a verdict can depend on, besides its own file and settings."""
        packaging = [os.path.join(self._project, name) for name in _PACKAGING_FILES] if self._project else []
        return self._digest_of_all(packaging + (package_files(self._root) if self._is_package else []))

    @cached_property
    def _tests(self) -> str:
        return self._digest_of_all(find_tests(self._root if self._is_package else None, self._project))

    def _digest_of_all(self, paths: list[str]) -> str:
        return digest(ascii([(path, self._digest_of(path)) for path in paths]).encode())

    def _digest_of(self, path: str) -> str:
        try:
            return (self._stamps.get(path) or self.stamp(path)).digest
        except FileError:
            return ""

    def to_save(self) -> bytes | None:
        context, stamps, results = self._stored_context, self._stored_stamps | self._stamps, self._results
        if self._new_results and self._is_unchanged():
            stamps = {path: stamp for path, stamp in stamps.items() if path in self._stamps or os.path.exists(path)}
            kept = {path: results[path] for path in results.keys() & stamps} if context == self._new_context else {}
            context, results = self._new_context, kept | self._new_results
        elif stamps == self._stored_stamps or self.is_mostly_unstamped:
            return None
        return _sealed(json.dumps([context, stamps, results], separators=(",", ":")).encode())

    def _is_unchanged(self) -> bool:
        """Whether the analysis saw the files that were stamped."""
        try:
            pairs = [(old, take_stamp(path, old, _LARGEST_FILE)) for path, old in self._stamps.items()]
        except FileError:
            return False
        return all((old.status, old.digest) == (new.status, new.digest) for old, new in pairs)


def _may_cite_tests(settings: Settings, findings: Sequence[Finding]) -> bool:
    """A fix that stops raising an AssertionError lists the tests that expect one."""
    if settings.exceptions == "builtin" or any(rule.exception or rule.fix for rule in settings.rules):
        return bool(findings)
    return any(finding.code in ("ASL006", "ASL007") for finding in findings)


def _sealed(payload: bytes) -> bytes:
    """The seal fails for a damaged file, and for one that other code wrote."""
    return b'["%s",%s]' % (digest(_program_digest() + payload).encode(), payload)


def _load(path: str) -> Any:
    with suppress(FileError):
        data = read_bytes(path, _LARGEST_FILE)
        payload = data.partition(b",")[2][:-1]
        if data == _sealed(payload):
            return json.loads(payload)
    return "", {}, {}


@cache
def _program_digest() -> bytes:
    """The version alone would miss an upgrade from one commit to the next."""
    files = [(path, os.stat(path).st_mtime_ns) for path in package_files(os.path.dirname(assertlint.__file__))]
    return digest(ascii((assertlint.__version__, sys.version, files)).encode()).encode()


@cache
def _settings_digest(settings: Settings) -> str:
    def plain(value: Any) -> object:
        return value.pattern if isinstance(value, Pattern) else sorted(value)

    return digest(json.dumps(settings._replace(baseline=None), default=plain).encode())


def _finding(fields: Any) -> Finding:
    code, message, path, start, end, confidence, evidence, exception, fix, *rest = fields
    evidence = tuple(Evidence(name, sentence, Place(*place), weight) for name, sentence, place, weight in evidence)
    if fix:
        edits = tuple(Edit(Position(*begin), Position(*stop), content) for begin, stop, content in fix[-1])
        fix = Fix._make([*fix[:-1], edits])
    return Finding(code, message, path, Position(*start), Position(*end), confidence, evidence, exception, fix, *rest)

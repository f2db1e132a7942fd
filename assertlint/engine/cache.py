"""Outcomes from earlier runs, as one record for each package. Any fault in the cache costs only time.

A record holds until a file changes in its package, in one that its analysis looked into, or in one that imports those.
All go when a file comes or goes, or when a test, a document or a packaging file changes.
"""

import json
import os
import sys
from collections import defaultdict
from contextlib import suppress
from functools import cache, lru_cache
from hashlib import sha256
from re import Pattern
from typing import Any

import assertlint
from assertlint.engine.job import Job, Outcome
from assertlint.engine.stored import outcome_from, plain_outcome
from assertlint.findings import FileError
from assertlint.index.texts import imports_name, read_neighbour, unit_of
from assertlint.paths.read import read_bytes
from assertlint.paths.write import write_file
from assertlint.settings.answers import Answers
from assertlint.settings.model import Settings
from assertlint.sources.project import Project

_MARKERS = {".gitignore": b"*\n", "CACHEDIR.TAG": b"Signature: 8a477f597d28d172789f06886806bc55\n"}
_LARGEST_FILE = 500_000_000  # bytes
_SHARED = ""  # in place of a package, for the files that any record may rest on


class Cache:
    def __init__(self, folder: str, project: Project) -> None:
        self._path = os.path.join(folder, _digest(os.fsencode(project.root)) + ".json")
        self._project = project
        self._files: defaultdict[str, list[str]] = defaultdict(list)
        for package in project.packages.values():
            if package.files:
                self._files[unit_of(package)] += package.files
        self._listed = {path for paths in self._files.values() for path in paths}
        self._files[_SHARED] = sorted({*(project.listed - self._listed), *project.packaging})
        self._digests = {unit: _digest_of_files(paths) for unit, paths in self._files.items()}
        self._records: dict[str, Any] = self._valid_records()
        self._keys: dict[str, str] = {}  # by path, as they were before the analysis
        self._newly_read: set[str] = set()  # the packages that new outcomes rest on

    def _valid_records(self) -> dict[str, Any]:
        try:
            seal, _, payload = read_bytes(self._path, _LARGEST_FILE).partition(b"\n")
        except FileError:
            return {}
        if seal != _seal(payload):
            return {}
        digests, records = json.loads(payload)
        changed = {unit for unit, digest in self._digests.items() if digests.get(unit) != digest}
        if _SHARED in changed or digests.keys() != self._digests.keys():
            return {}
        kept = {unit: record for unit, record in records.items() if changed.isdisjoint(record["read"])}
        names = {name for record in kept.values() for name in record["names"]}
        texts = (read_neighbour(path) for unit in changed for path in self._files[unit]) if kept else ()
        imported = {name for data in texts for name in names if imports_name(data, name)}
        return {unit: record for unit, record in kept.items() if imported.isdisjoint(record["names"])}

    def recall(self, job: Job) -> Outcome | None:
        own = "" if job.path in self._listed else _digest_of_files([job.path])
        self._keys[job.path] = f"{_settings_digest(job.settings)} {job.includes_tests} {own}"
        record = self._records.get(unit_of(self._project.package_of(job.path)))
        key, stored = record["outcomes"].get(f"{job.detail} {job.path}", ("", None)) if record else ("", None)
        return outcome_from(stored) if key == self._keys[job.path] else None

    def remember(self, job: Job, outcome: Outcome) -> None:
        """For a job that `recall` has seen."""
        unit = unit_of(self._project.package_of(job.path))
        record = self._records.setdefault(unit, {"read": [unit], "names": [], "outcomes": {}})
        if outcome.packages_read:
            record["read"] = list({*record["read"], *(unit for unit, _ in outcome.packages_read)})
            record["names"] = list({*record["names"], *(name for _, name in outcome.packages_read)})
        record["outcomes"][f"{job.detail} {job.path}"] = self._keys[job.path], plain_outcome(outcome)
        self._newly_read.update(record["read"])

    def save(self) -> None:
        read = (self._newly_read | {_SHARED}) & self._files.keys()
        # After an edit during the run, the outcomes may be those of either version.
        if self._newly_read and all(_digest_of_files(self._files[unit]) == self._digests[unit] for unit in read):
            payload = json.dumps([self._digests, self._records], separators=(",", ":")).encode()
            with suppress(OSError, FileError):
                _write(self._path, _seal(payload) + b"\n" + payload)


def _write(path: str, data: bytes) -> None:
    """The folder may have come with a clone, so no link in it is followed."""
    folder = os.path.dirname(path)
    if os.path.islink(folder):
        return
    os.makedirs(folder, exist_ok=True)
    for name, content in _MARKERS.items():
        if not os.path.lexists(os.path.join(folder, name)):
            write_file(os.path.join(folder, name), content, durable=False)
    if os.path.islink(path):
        os.unlink(path)
    write_file(path, data, durable=False)


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:32]


def _digest_of_files(paths: list[str]) -> str:
    digest = sha256(ascii(paths).encode())
    for data in map(read_neighbour, paths):
        digest.update(b"%d " % len(data))
        digest.update(data)
    return digest.hexdigest()[:32]


@lru_cache(maxsize=256)
def _settings_digest(settings: Settings) -> str:
    def plain(value: Any) -> object:
        if isinstance(value, Answers):
            return value.data and (value.path, _digest(value.data))
        return value.pattern if isinstance(value, Pattern) else sorted(value)

    return _digest(json.dumps(settings._replace(baseline=None), default=plain).encode())


def _seal(payload: bytes) -> bytes:
    """It fails for a damaged file, and for one that other code wrote."""
    return _digest(_program_stamp() + payload).encode()


@cache
def _program_stamp() -> bytes:
    """The version alone would miss an upgrade from one commit to the next."""
    folders = os.walk(os.path.dirname(assertlint.__file__))
    paths = sorted(os.path.join(folder, name) for folder, _, names in folders for name in names if name.endswith(".py"))
    return ascii((sys.version, [(path, os.stat(path).st_mtime_ns) for path in paths])).encode()

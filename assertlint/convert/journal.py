"""Writes a change so that it can be taken back, by this run or, after a kill or a full disk, by the next."""

import glob
import hashlib
import json
import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from assertlint.findings import FileError
from assertlint.fix.runtime_copy import PlannedFile
from assertlint.paths.journal import journal_folder
from assertlint.paths.read import read_bytes
from assertlint.paths.relative import relative
from assertlint.paths.write import TEMPORARY, write_file

_LARGEST = 1_000_000_000  # bytes


class _Entry(NamedTuple):
    old: bytes | None  # None: the file is new
    written: set[str]  # the digests of what we may have put there


class Left(NamedTuple):
    """The files that were not put back."""

    edited: list[str]  # by someone else
    stuck: list[str]  # they cannot be written now, so the journal stays


class Journal:
    def __init__(self, path: str) -> None:
        """For the project that holds `path`."""
        self.folder = journal_folder(path)
        self.root = os.path.dirname(self.folder)
        self._file = os.path.join(self.folder, "originals")
        self._marker = os.path.join(self.folder, ".gitignore")
        self._entries: dict[str, _Entry] = {}
        self._applied: dict[str, PlannedFile] = {}

    @property
    def is_open(self) -> bool:
        """Whether there may be something to put back."""
        return bool(self._entries)

    @contextmanager
    def lock(self) -> Iterator[None]:
        """A second run would take the journal of the first for a leftover."""
        if sys.platform == "win32":
            yield
            return
        import fcntl

        descriptor = os.open(self.root, os.O_RDONLY)
        try:
            with suppress(OSError):  # some network drives cannot lock a folder
                try:
                    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    raise FileError(self.root, "another `assertlint convert` is at work in this project") from None
            yield
        finally:
            os.close(descriptor)

    def load(self) -> None:
        """Takes over from a run that was cut short."""
        if not os.path.lexists(self._file):
            shutil.rmtree(self.folder, ignore_errors=True)  # the run was cut short before it wrote, or when it was done
        if not os.path.lexists(self.folder):
            return
        seal, _, payload = (read_bytes(self._file, _LARGEST) if os.path.isfile(self._file) else b"").partition(b"\n")
        if not os.path.lexists(self._marker) or seal != self._seal(payload):
            cause = "is damaged, or was copied here, so no file is put back from it"
            raise FileError(self.folder, f"{cause}; look for half-converted files with `git status`, and delete it")
        for name, (old, written) in json.loads(payload).items():
            path = os.path.normpath(os.path.join(self.root, name))
            self._entries[path] = _Entry(None if old is None else old.encode("latin-1"), set(written))

    def write(self, files: Sequence[PlannedFile]) -> None:
        """Makes `files` the only ones that differ from how they were found."""
        held = {each.path: each.old for each in files} | {path: each.new for path, each in self._applied.items()}
        new = {path: each.old for path, each in self._applied.items()} | {each.path: each.new for each in files}
        for path in held:
            if content_of(path) != held[path]:
                raise FileError(path, "was changed by something else while `convert` was at work")
        for path, old, data in files:
            self._entries.setdefault(path, _Entry(old, set())).written.add(_digest(data))
        self._save()
        # A new file comes first and goes last, so that nothing imports a runtime that is not there.
        for path in sorted(held, key=lambda path: (held[path] is not None, new[path] is None)):
            _replace(path, held[path], new[path])
        self._applied = {planned.path: planned for planned in files}

    def edited(self) -> list[str]:
        """The files that someone else has changed since they were written."""
        return [path for path, planned in self._applied.items() if content_of(path) != planned.new]

    def put_back(self) -> Left:
        left = Left([], [])
        for folder in {os.path.dirname(os.path.realpath(path)) for path in self._entries}:
            for name in glob.glob(TEMPORARY.format("*"), root_dir=folder):
                with suppress(OSError):
                    os.unlink(os.path.join(folder, name))
        staying = b""
        for path, (old, written) in sorted(self._entries.items(), key=lambda pair: pair[1].old is None):
            held = None
            try:
                if (held := content_of(path)) == old:
                    continue
                if held is None or _digest(held) not in written:
                    left.edited.append(path)
                # A file that stays converted still needs the runtime.
                elif old is not None or os.fsencode(os.path.basename(path).removesuffix(".py")) not in staying:
                    _replace(path, held, old)
                    continue
            except FileError:
                left.stuck.append(path)
            staying += held or b""
        if not left.stuck:
            self.close()
        return left

    def close(self) -> None:
        """What is written now stays."""
        with suppress(FileNotFoundError):
            os.unlink(self._file)
        self._entries, self._applied = {}, {}
        shutil.rmtree(self.folder, ignore_errors=True)

    def _save(self) -> None:
        if not self._entries:
            return
        # Latin-1 keeps every byte. Relative paths let the project be moved.
        entries = {
            relative(path, self.root): (None if old is None else old.decode("latin-1"), sorted(written))
            for path, (old, written) in self._entries.items()
        }
        if not os.path.exists(self._marker):
            try:
                os.makedirs(self.folder, exist_ok=True)
            except OSError as error:
                raise FileError(self.folder, f"was not written: {error.strerror}") from None
            write_file(self._marker, b"*\n")
        payload = json.dumps(entries).encode()
        write_file(self._file, self._seal(payload) + b"\n" + payload)

    def _seal(self, payload: bytes) -> bytes:
        """A journal can overwrite files, so one that came with a checkout or an archive must not pass for ours."""
        marker = os.lstat(self._marker)
        return _digest(b"%d %d %s" % (marker.st_ino, marker.st_mtime_ns, payload)).encode()


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def content_of(path: str) -> bytes | None:
    return read_bytes(path, _LARGEST) if os.path.lexists(path) else None


def _replace(path: str, held: bytes | None, new: bytes | None) -> None:
    if new is None:
        try:
            os.unlink(path)
        except OSError as error:
            raise FileError(path, f"was not removed: {error.strerror}") from None
    elif new != held:
        write_file(path, new, replacing=held, outdates_bytecode=True)

"""Writes a change so that it can be taken back, by this run or, after a kill or a full disk, by the next."""

import glob
import hashlib
import json
import os
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from assertlint.findings import FileError
from assertlint.fix.records import PlannedFile
from assertlint.paths.git import ask_git
from assertlint.paths.journal import journal_folder
from assertlint.paths.read import read_bytes
from assertlint.paths.relative import relative
from assertlint.paths.write import TEMPORARY, write_file

_LARGEST = 1_000_000_000  # bytes


class _Entry(NamedTuple):
    old: bytes | None  # None: the file is new
    written: set[str]  # the digests of what we may have put there


class Journal:
    def __init__(self, path: str) -> None:
        """For the project that holds `path`."""
        self.folder = journal_folder(path)
        self.root = os.path.dirname(self.folder)
        self._real_root = os.path.realpath(self.root)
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
            raise self._refusal("is damaged, or was copied here")
        entries = {os.path.normpath(os.path.join(self.root, name)): item for name, item in json.loads(payload).items()}
        for path in entries:
            if not {os.pardir, ".git"}.isdisjoint(relative(os.path.realpath(path), self._real_root).split("/")):
                raise self._refusal(f"names {relative(path)}, which is outside the project")
        for path, (old, written) in entries.items():
            self._entries[path] = _Entry(None if old is None else old.encode("latin-1"), set(written))

    def is_in_git(self) -> bool:
        """Whether some of what was written has been staged or committed, so that the change is the user's now."""
        clean = set(ask_git(self.root, "ls-files")) - set(ask_git(self.root, "ls-files", "--modified"))
        return any(
            relative(os.path.realpath(path), self._real_root) in clean and content_of(path) != entry.old
            for path, entry in self._entries.items()
        )

    def write(self, files: Sequence[PlannedFile]) -> None:
        """Makes `files` the only ones that differ from how they were found."""
        held = {file.path: file.old for file in files} | {path: file.new for path, file in self._applied.items()}
        new = {path: file.old for path, file in self._applied.items()} | {file.path: file.new for file in files}
        for path in held:
            if content_of(path) != held[path]:
                raise FileError(path, "was changed by something else while `convert` was at work")
        self._note(files)
        # A new file comes first and goes last, so that nothing imports a runtime that is not there.
        for path in sorted(held, key=lambda path: (held[path] is not None, new[path] is None)):
            _replace(path, held[path], new[path])
        self._applied = {file.path: file for file in files}

    def has_written(self, files: Sequence[PlannedFile]) -> bool:
        return set(files) == set(self._applied.values())

    def adopt(self, files: Sequence[PlannedFile]) -> None:
        """Takes what a formatter has made of written files for our own writing."""
        self._applied |= {file.path: file for file in files}
        self._note(files)

    def edited(self) -> list[str]:
        """The files that someone else has changed since they were written."""
        return [path for path, file in self._applied.items() if content_of(path) != file.new]

    def put_back(self) -> dict[str, str]:
        """Returns why any file is left as it is. The journal stays open if one cannot be written."""
        left, restored, is_stuck = {}, set(), False
        for folder in {os.path.dirname(os.path.realpath(path)) for path in self._entries}:
            for name in glob.glob(TEMPORARY.format("*"), root_dir=folder):
                with suppress(OSError):
                    os.unlink(os.path.join(folder, name))
        for path, (old, written) in sorted(self._entries.items(), key=lambda pair: pair[1].old is None):
            try:
                if (held := content_of(path)) == old:
                    restored.add(path)
                elif held is None or _digest(held) not in written:
                    left[path] = "was edited meanwhile, and is left with any checks that it got"
                elif old is None and self._is_imported(path, restored):
                    left[path] = "stays, since it is imported"
                else:
                    _replace(path, held, old)
                    restored.add(path)
            except FileError:
                left[path], is_stuck = "cannot be written now, and stays converted until the next `convert`", True
        if not is_stuck:
            self.close()
        return left

    def close(self) -> None:
        """What is written now stays."""
        with suppress(FileNotFoundError):
            os.unlink(self._file)
        self._entries, self._applied = {}, {}
        shutil.rmtree(self.folder, ignore_errors=True)

    def _refusal(self, cause: str) -> FileError:
        advice = "look for half-converted files with `git status`, and delete it"
        return FileError(self.folder, f"{cause}, so no file is put back from it; {advice}")

    def _is_imported(self, module: str, restored: set[str]) -> bool:
        """By a file that stays converted, or by any other that was written since the journal was begun."""
        home, name = os.path.split(module)
        stem = re.escape(os.fsencode(name.removesuffix(".py")))
        importing = re.compile(rb"(?m)^[ \t]*(?:from|import)\b(?:.*|.*\([^)]*)\b%s\b" % stem)
        begun = os.path.getmtime(self._marker) if os.path.exists(self._marker) else 0
        suspects = set(self._entries)
        for folder, folders, names in os.walk(self.root):
            # A built or installed copy of the package has its own copy of the module.
            if "pyvenv.cfg" in names or (name in names and not os.path.samefile(folder, home)):
                folders.clear()
                continue
            folders[:] = [child for child in folders if not child.startswith(".")]
            paths = (os.path.join(folder, child) for child in names if child.endswith((".py", ".pyi")))
            suspects.update(path for path in paths if os.path.isfile(path) and os.path.getmtime(path) >= begun)
        others = (path for path in suspects - restored if os.path.basename(path) != name)
        return any(importing.search(content_of(path) or b"") for path in others)

    def _note(self, files: Sequence[PlannedFile]) -> None:
        if not files:
            return
        for file in files:
            self._entries.setdefault(file.path, _Entry(file.old, set())).written.add(_digest(file.new))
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

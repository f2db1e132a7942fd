"""What the cache remembers of a file's contents, so that an untouched file need not be read."""

import os
import time
from hashlib import sha256
from typing import NamedTuple

from assertlint.engine.job import codes_possible
from assertlint.findings import FileError
from assertlint.paths.links import links_of
from assertlint.paths.project import Project
from assertlint.paths.read import read_bytes

# A file edited twice within one tick of the file system's clock keeps its times. FAT has the longest tick.
_SETTLED_AFTER = 2_000_000_000  # nanoseconds


_LARGEST_READ = 100_000_000  # bytes


class Stamp(NamedTuple):
    status: str  # times and inode
    size: int
    settled: bool  # whether any later edit must change the status
    digest: str
    codes_possible: str
    links: list[str]  # the other packages of the project that it may import


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:32]


def take_stamp(path: str, earlier: Stamp | None, project: Project) -> Stamp:
    """Raises FileError as reading does."""
    now = time.time_ns()
    try:
        found = os.stat(path)
    except OSError as error:
        raise FileError(path, f"cannot be read: {error.strerror}") from None
    status = f"{found.st_mtime_ns} {found.st_ctime_ns} {found.st_ino}"
    if earlier and earlier.settled and earlier.status == status and earlier.size == found.st_size:
        return earlier
    if found.st_size > _LARGEST_READ:
        return Stamp(status, found.st_size, True, status, "*", [])
    settled = max(found.st_mtime_ns, found.st_ctime_ns) < now - _SETTLED_AFTER
    new = stamp_of_bytes(path, read_bytes(path, _LARGEST_READ), project)._replace(status=status, settled=settled)
    return earlier if earlier and new == earlier else new


def stamp_of_bytes(path: str, data: bytes, project: Project) -> Stamp:
    return Stamp("", len(data), False, digest(data), codes_possible(data), links_of(path, data, project))

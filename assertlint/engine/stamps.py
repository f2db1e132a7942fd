"""What the cache remembers of a file's contents, so that an untouched file need not be read."""

import os
import time
from hashlib import sha256
from typing import NamedTuple

from assertlint.engine.job import codes_possible
from assertlint.findings import FileError
from assertlint.paths.read import read_bytes, refuse_if_too_large

# A file edited twice within one tick of the file system's clock keeps its times. FAT has the longest tick.
_SETTLED_AFTER = 2_000_000_000  # nanoseconds


class Stamp(NamedTuple):
    status: str  # size, times and inode
    settled: bool  # whether any later edit must change the status
    digest: str
    codes_possible: str


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:32]


def take_stamp(path: str, earlier: Stamp | None, max_size: int) -> Stamp:
    """Raises FileError as reading does."""
    now = time.time_ns()
    try:
        found = os.stat(path)
    except OSError as error:
        raise FileError(path, f"cannot be read: {error.strerror}") from None
    refuse_if_too_large(path, found.st_size, max_size)
    status = f"{found.st_size} {found.st_mtime_ns} {found.st_ctime_ns} {found.st_ino}"
    if earlier and earlier.settled and earlier.status == status:
        return earlier
    data = read_bytes(path, max_size)
    settled = max(found.st_mtime_ns, found.st_ctime_ns) < now - _SETTLED_AFTER
    return Stamp(status, settled, digest(data), codes_possible(data))

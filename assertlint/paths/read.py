"""A path to its bytes."""

import os
import stat
from contextlib import suppress

from assertlint.findings import FileError


def read_bytes(path: str, max_size: int) -> bytes:
    try:
        status = os.stat(path)
        # Opening a named pipe would wait for a writer.
        if not stat.S_ISREG(status.st_mode):
            raise FileError(path, "cannot be read: it is not a regular file")
        refuse_if_too_large(path, status.st_size, max_size)
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError as error:
        raise FileError(path, f"cannot be read: {error.strerror}") from None


def start_of(path: str, size: int) -> bytes:
    """Nothing for a file that cannot be read, which is reported only if it is itself checked."""
    if os.path.isfile(path):
        with suppress(OSError), open(path, "rb") as file:
            return file.read(size)
    return b""


def refuse_if_too_large(path: str, size: int, max_size: int) -> None:
    if size > max_size:
        raise FileError(path, f"is too large: over the max-file-size of {max_size:,} bytes")

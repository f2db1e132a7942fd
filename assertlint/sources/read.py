"""A path to its bytes, and bytes to a Source."""

import os
import stat

from assertlint.findings import FileError
from assertlint.sources.source import Source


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


def refuse_if_too_large(path: str, size: int, max_size: int) -> None:
    if size > max_size:
        raise FileError(path, f"is too large: over the max-file-size of {max_size:,} bytes")


def decode(path: str, data: bytes) -> Source:
    if path.endswith(".ipynb"):
        from assertlint.sources.notebook import Notebook

        return Notebook.from_bytes(path, data)
    try:
        return Source.from_bytes(path, data)
    except UnicodeDecodeError as error:
        row = error.object.count(b"\n", 0, error.start) + 1
        raise FileError(path, f"cannot be decoded: line {row} is not valid {error.encoding}") from None
    except (SyntaxError, LookupError, ValueError) as error:
        raise FileError(path, f"cannot be decoded: {error}") from None


def read_source(path: str, max_size: int) -> Source:
    return decode(path, read_bytes(path, max_size))

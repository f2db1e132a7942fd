"""Bytes to a Source."""

from assertlint.findings import FileError
from assertlint.paths.read import read_bytes
from assertlint.sources.source import Source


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

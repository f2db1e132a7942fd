"""Bytes to a Source, and text to the bytes of its file."""

import io
import tokenize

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


def encode(path: str, text: str) -> bytes:
    try:
        return text.encode(encoding_of(text))
    except (SyntaxError, LookupError, ValueError) as error:
        raise FileError(path, f"cannot be encoded: {error}") from None


def encoding_of(text: str) -> str:
    """The one that its coding line names. A byte order mark stays a character of the text."""
    return tokenize.detect_encoding(io.BytesIO(text.encode()).readline)[0].removesuffix("-sig")


def read_source(path: str, max_size: int) -> Source:
    return decode(path, read_bytes(path, max_size))

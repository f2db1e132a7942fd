"""One file's text, as analysis and fixes see it."""

import io
import tokenize
from collections.abc import Iterable
from functools import cached_property

from assertlint.findings import Edit, Position


class Source:
    """Python text with its own line ends, and the way back to the file's bytes."""

    def __init__(self, path: str, text: str, encoding: str = "utf-8") -> None:
        self.path = path
        self.text = text
        self.encoding = encoding

    @classmethod
    def from_bytes(cls, path: str, data: bytes) -> "Source":
        encoding, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
        return cls(path, data.decode(encoding), encoding)

    @cached_property
    def code(self) -> str:
        """The text with line feeds alone. Its rows and columns are those of `text`."""
        return self.text.replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def lines(self) -> list[str]:
        """Lines with their ends, split where Python splits them and not at form feeds."""
        return io.StringIO(self.text, newline="").readlines()

    def position(self, row: int, utf8_offset: int) -> Position:
        """Converts a position as `ast` gives it."""
        line = self.lines[row - 1]
        return Position(row, len(line.encode()[:utf8_offset].decode()) + 1)

    def edited_text(self, edits: Iterable[Edit]) -> str:
        """The text after edits that do not overlap."""
        starts = [0]
        for line in self.lines:
            starts.append(starts[-1] + len(line))
        pieces: list[str] = []
        done = 0
        for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
            pieces += self.text[done : starts[edit.start.row - 1] + edit.start.column - 1], edit.content
            done = starts[edit.end.row - 1] + edit.end.column - 1
        return "".join([*pieces, self.text[done:]])

    def edited_bytes(self, edits: Iterable[Edit]) -> bytes:
        return self.edited_text(edits).encode(self.encoding)

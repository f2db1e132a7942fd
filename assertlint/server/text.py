"""Between our positions, which count characters from 1, and the protocol's, which count code units from 0."""

from itertools import takewhile

from lsprotocol import types

from assertlint.findings import Position
from assertlint.sources.source import Source

BOM = "\ufeff"
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}  # and the bytes in a unit


class Text:
    """The protocol ends lines where Python does. pygls also does at a form feed, so its conversions will not do."""

    def __init__(self, text: str, position_encoding: str) -> None:
        self._codec, self._unit = _CODECS[position_encoding]
        self._mark = BOM * text.startswith(BOM)  # takes room in the editor, and none in our columns
        self.lines = _lines(text)

    def _units(self, characters: str) -> int:
        return len(characters.encode(self._codec, "surrogatepass")) // self._unit

    def line(self, row: int) -> str:
        return self.lines[row - 1].rstrip("\r\n") if 0 < row <= len(self.lines) else ""

    def to_protocol(self, position: Position) -> types.Position:
        row, column = position
        if row > len(self.lines) and self.lines and not self.lines[-1].endswith(("\r", "\n")):
            row, column = len(self.lines), len(self.lines[-1]) + 1
        before = self._mark * (row == 1) + self.line(row)[: column - 1]
        return types.Position(line=max(row - 1, 0), character=self._units(before))

    def from_protocol(self, position: types.Position) -> Position:
        row = position.line + 1
        mark = self._mark * (row == 1)
        before = (mark + self.line(row)).encode(self._codec, "surrogatepass")[: position.character * self._unit]
        return Position(row, len(before.decode(self._codec, "ignore").removeprefix(mark)) + 1)

    def range(self, start: Position, end: Position) -> types.Range:
        return types.Range(start=self.to_protocol(start), end=self.to_protocol(end))


class EarlierText:
    """Where the rows of an earlier version are now. Those from the first change to the last are lost."""

    def __init__(self, earlier: str, now: Text) -> None:
        old, new = _lines(earlier), now.lines
        self._first_changed = _alike(old, new) + 1
        self._last_changed = len(old) - _alike(
            old[self._first_changed - 1 :][::-1], new[self._first_changed - 1 :][::-1]
        )
        self._shift = len(new) - len(old)

    def moved(self, start: Position, end: Position) -> tuple[Position, Position] | None:
        if end.row < self._first_changed:
            return start, end
        if start.row > self._last_changed:
            return start._replace(row=start.row + self._shift), end._replace(row=end.row + self._shift)
        return None


def _lines(text: str) -> list[str]:
    return Source("", text.removeprefix(BOM)).lines


def _alike(some: list[str], others: list[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, some, others)))

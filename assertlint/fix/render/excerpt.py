"""Pieces of one statement's text, found by the positions of its nodes."""

import ast
from itertools import accumulate
from typing import NamedTuple

from assertlint.sources.newer_strings import strings_and_comments

_BLANK = " \t\f\n\\"


class Piece(NamedTuple):
    """An expression without the parentheses that only held it together, and the comments that were inside them."""

    code: str
    opening: tuple[str, ...] = ()  # on the line of the opening parenthesis
    above: tuple[str, ...] = ()
    beside: tuple[str, ...] = ()
    below: tuple[str, ...] = ()

    @property
    def has_comments(self) -> bool:
        return any(self[1:])


class Excerpt:
    def __init__(self, text: str, statement: ast.stmt) -> None:
        self.text, self._statement = text, statement
        self._lines = text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self._lines)]
        self._comments = [span for span in strings_and_comments(text) if text[span[0]] == "#"] if "#" in text else []
        letters = list(text)
        for start, end in self._comments:
            letters[start:end] = " " * (end - start)
        self._uncommented = "".join(letters)

    def comments(self, start: int = 0, end: int | None = None) -> tuple[str, ...]:
        end = len(self.text) if end is None else end
        return tuple(self.text[first:last] for first, last in self._comments if start <= first < end)

    def span(self, node: ast.expr) -> tuple[int, int]:
        return self._offset(node.lineno, node.col_offset), self._offset(node.end_lineno or 0, node.end_col_offset or 0)

    def outer_span(self, node: ast.expr) -> tuple[int, int]:
        """With the parentheses around it."""
        start, end = self.span(node)
        while True:
            before, after = self.skip_blanks(start - 1, -1), self.skip_blanks(end, 1)
            if self._uncommented[before : before + 1] + self._uncommented[after : after + 1] != "()":
                return start, end
            start, end = before, after + 1

    def skip_blanks(self, offset: int, step: int) -> int:
        """The nearest offset that holds code, in the direction of `step`."""
        while 0 <= offset < len(self.text) and self._uncommented[offset] in _BLANK:
            offset += step
        return offset

    def piece(self, node: ast.expr) -> Piece:
        (start, end), (first, last) = self.span(node), self.outer_span(node)
        return Piece(self.text[start:end], *self._comments_by_line(first, start), *self._comments_by_line(end, last))

    def _comments_by_line(self, start: int, end: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Those on the line of `start`, and those on later lines."""
        line_end = max(self.text.find("\n", start, end), start)
        return self.comments(start, line_end), self.comments(line_end, end)

    def _offset(self, row: int, byte: int) -> int:
        index = row - self._statement.lineno
        byte -= 0 if index else self._statement.col_offset
        return self._starts[index] + len(self._lines[index].encode()[:byte].decode())

"""Parses syntax that is newer than the running Python.

Each newer piece gives way to older syntax that ends at the same row and column. `ast` parses the result, and the
strings and lists of exceptions are grafted back. Against a native tree, type parameters are left out, `type X = ...` is
an assignment, `except*` is `except`, and a t-string is an f-string.
"""

import ast
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator

from assertlint.sources.newer_pieces import Piece, newer_pieces
from assertlint.sources.newer_strings import Literal


class Lowering:
    """It has no pieces if the code has no newer syntax."""

    def __init__(self, code: str, parse_natively: Callable[[str], ast.Module]) -> None:
        self.code = code
        self.parse_natively = parse_natively
        self.row_starts = [0, *(found.end() for found in re.finditer("\n", code))]
        self.pieces = [piece for piece in newer_pieces(code) if not (piece.literals and self._is_native(piece))]

    def _is_native(self, piece: Piece) -> bool:
        try:
            self.parse_natively(f"({self.code[piece.start : piece.end]})")
        except SyntaxError:
            return False
        return True

    def _position(self, offset: int) -> tuple[int, int]:
        row = bisect_right(self.row_starts, offset)
        return row, len(self.code[self.row_starts[row - 1] : offset].encode())

    def tree(self) -> ast.Module:
        kept: list[str] = []
        done = 0
        for piece in self.pieces:
            kept += self.code[done : piece.start], piece.stand_in(self.code)
            done = piece.end
        tree = self.parse_natively("".join([*kept, self.code[done:]]))
        by_position = {self._position(piece.start): piece for piece in self.pieces}
        for parent in list(ast.walk(tree)):
            for name, value in ast.iter_fields(parent):
                if isinstance(value, list):
                    value[:] = [self._grafted(item, by_position) for item in value]
                else:
                    setattr(parent, name, self._grafted(value, by_position))
        return tree

    def _grafted(self, node: object, by_position: dict[tuple[int, int], Piece]) -> object:
        """The node that a stand-in stands for."""
        if not isinstance(node, ast.Constant) or not (piece := by_position.get((node.lineno, node.col_offset))):
            return node
        if piece.kind == "exceptions":
            return ast.copy_location(self._expression(piece.start, piece.end), node)
        if len({"t" in literal.prefix for literal in piece.literals}) > 1:
            raise self._invalid(piece.start, "cannot mix t-strings with other strings")
        return self._joined(piece.literals, node)

    def _expression(self, start: int, end: int) -> ast.expr:
        """Parses a part of the code alone, at its own rows and columns."""
        row, column = self._position(start)
        try:
            statement = Lowering(f"(\n{' ' * column}{self.code[start:end]})", self.parse_natively).tree().body[0]
        except SyntaxError as error:
            raise self._invalid(start, error.msg) from None
        if start == end or not isinstance(statement, ast.Expr):
            raise self._invalid(start, "invalid syntax")
        return ast.increment_lineno(statement.value, row - 2)

    def _joined(self, literals: tuple[Literal, ...], place: ast.expr) -> ast.JoinedStr:
        values = [ast.copy_location(value, place) for literal in literals for value in self._values(literal, place)]
        return ast.copy_location(ast.JoinedStr(values), place)

    def _values(self, literal: Literal, place: ast.expr) -> Iterator[ast.expr]:
        """Text stays as it is written, with its escapes: it is compared and searched, but never written back."""
        for part in filter(None, literal.parts):
            if isinstance(part, str):
                yield ast.Constant(part)
                continue
            if part.conversion not in ("", "r", "s", "a"):
                raise self._invalid(part.start, "invalid conversion character")
            inner = literal._replace(parts=part.specification or [])
            specification = self._joined((inner,), place) if part.specification else None
            value = self._expression(part.start, part.expression_end)
            yield ast.FormattedValue(value, ord(part.conversion) if part.conversion else -1, specification)

    def _invalid(self, offset: int, message: str) -> SyntaxError:
        return SyntaxError(message, (None, self._position(offset)[0], None, None))

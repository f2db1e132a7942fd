"""Parses syntax that is newer than the running Python.

Each newer piece gives way to older syntax that ends at the same row and column. `ast` parses the result, libcst reads
the pieces that `ast` cannot, and what analysis needs of them is grafted back. Against a native tree, type parameters
are left out, `type X = ...` is an assignment, `except*` is `except`, and a t-string is an f-string.
"""

import ast
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import suppress

from assertlint.sources.newer_pieces import Piece, newer_pieces
from assertlint.sources.newer_strings import Field, Literal

Parser = Callable[[str], ast.Module]

# libcst's parser kills the process on a few thousand chained operators, and is slow on deep brackets.
_MOST_CHARACTERS = 4_000
_MOST_DEPTH = 40


def parse_newer(code: str, parse_natively: Parser) -> ast.Module | None:
    """None if the code has no newer syntax."""
    lowering = _Lowering(code, parse_natively)
    if not lowering.pieces:
        return None
    tree = lowering.tree()
    for piece in lowering.pieces:
        if piece.kind in ("strings", "type parameters"):
            lowering.confirm(piece)
    return tree


class _Lowering:
    def __init__(self, code: str, parse_natively: Parser) -> None:
        self.code = code
        self.parse_natively = parse_natively
        self.row_starts = [0, *(found.end() for found in re.finditer("\n", code))]
        self.pieces = [piece for piece in newer_pieces(code) if not self._is_native(piece)]

    def _is_native(self, piece: Piece) -> bool:
        if piece.kind != "strings":
            return False
        try:
            self.parse_natively(f"({self.code[piece.start : piece.end]})")
        except SyntaxError:
            return False
        return True

    def position(self, offset: int) -> tuple[int, int]:
        row = bisect_right(self.row_starts, offset)
        return row, len(self.code[self.row_starts[row - 1] : offset].encode())

    def tree(self) -> ast.Module:
        kept: list[str] = []
        done = 0
        for piece in self.pieces:
            kept += self.code[done : piece.start], piece.stand_in(self.code)
            done = piece.end
        tree = self.parse_natively("".join([*kept, self.code[done:]]))
        waiting = {self.position(piece.start): piece for piece in self.pieces}
        pending: list[ast.AST] = [tree]
        while pending:
            parent = pending.pop()
            for name, value in ast.iter_fields(parent):
                if isinstance(value, list):
                    value[:] = [self._grafted(item, waiting) for item in value]
                else:
                    setattr(parent, name, self._grafted(value, waiting))
            if isinstance(parent, ast.Subscript) and isinstance(parent.slice, ast.Starred):
                parent.slice = ast.copy_location(ast.Tuple([parent.slice], ast.Load()), parent.slice)
            pending += ast.iter_child_nodes(parent)
        for piece in waiting.values():
            if piece.kind in ("strings", "alias"):
                raise self._invalid(piece.start, "invalid syntax")
        return tree

    def _grafted(self, node: object, waiting: dict[tuple[int, int], Piece]) -> object:
        """The node that a stand-in stands for. Several nodes can start where it does, and come outermost first."""
        if not isinstance(node, ast.expr | ast.Assign) or not (piece := waiting.get((node.lineno, node.col_offset))):
            return node
        graft: ast.AST
        if piece.kind == "strings" and isinstance(node, ast.Constant):
            graft = self._joined(piece.literals, node)
        elif piece.kind == "exceptions":
            graft = self._expression(piece.start, piece.end)
        elif piece.kind == "alias" and isinstance(node, ast.Assign) and len(node.targets) == 2:
            graft = ast.Assign(node.targets[1:], node.value)
        elif piece.kind == "starred index" and not isinstance(node, ast.Tuple | ast.Assign):
            graft = ast.Starred(node.operand if isinstance(node, ast.UnaryOp) else node, ast.Load())
        else:
            return node
        del waiting[node.lineno, node.col_offset]
        return ast.copy_location(graft, node)

    def _expression(self, start: int, end: int) -> ast.expr:
        """Parses a part of the code alone, at its own rows and columns."""
        row, column = self.position(start)
        try:
            statement = _Lowering(f"({self.code[start:end]})", self.parse_natively).tree().body[0]
        except SyntaxError as error:
            error.lineno = row + (error.lineno or 1) - 1
            raise
        if not isinstance(statement, ast.Expr):
            raise self._invalid(start, "invalid syntax")
        for node in ast.walk(statement):
            for row_name, column_name in ("lineno", "col_offset"), ("end_lineno", "end_col_offset"):
                if inner_row := getattr(node, row_name, None):
                    setattr(node, row_name, inner_row + row - 1)
                    setattr(node, column_name, getattr(node, column_name) + (column - 1 if inner_row == 1 else 0))
        return statement.value

    def _joined(self, literals: tuple[Literal, ...], place: ast.expr) -> ast.JoinedStr:
        values: list[ast.expr] = []
        for value in (value for literal in literals for value in self._values(literal, place)):
            if not isinstance(value, str):
                values.append(value)
            elif values and isinstance(values[-1], ast.Constant):
                values[-1].value = f"{values[-1].value!s}{value}"
            elif value:
                values.append(ast.copy_location(ast.Constant(value), place))
        return ast.copy_location(ast.JoinedStr(values), place)

    def _values(self, literal: Literal, place: ast.expr) -> Iterator[str | ast.expr]:
        for part in literal.parts:
            if isinstance(part, str):
                yield self._unescaped(part, literal)
                continue
            specification = None
            if part.specification is not None:
                specification = self._joined((literal._replace(parts=part.specification),), place)
            conversion = part.conversion or ("r" if part.echo and not specification else "")
            value = self._expression(part.start, part.expression_end)
            yield part.echo
            formatted = ast.FormattedValue(value, ord(conversion[0]) if conversion else -1, specification)
            yield ast.copy_location(formatted, place)

    def _unescaped(self, text: str, literal: Literal) -> str:
        if "r" in literal.prefix or "\\" not in text:
            return text
        try:
            # The space keeps a final backslash or quote away from the closing quote.
            return str(ast.literal_eval(f"{literal.quote}{text} {literal.quote}"))[:-1]
        except SyntaxError as error:
            raise self._invalid(literal.start, error.msg) from None

    def confirm(self, piece: Piece) -> None:
        """Has libcst judge the grammar that a stand-in hides, if it is safe to ask."""
        import libcst

        if len({"t" in literal.prefix for literal in piece.literals}) > 1:
            raise self._invalid(piece.start, "cannot mix t-strings with other strings")
        if piece.kind == "strings":
            texts = [self.code[literal.start : literal.end] for literal in piece.literals]
            fields = [part for literal in piece.literals for part in literal.parts if isinstance(part, Field)]
            expressions = [self.code[field.start : field.end] for field in fields]
        else:
            expressions = [self.code[piece.start : piece.end]]
            texts = [f"def _{expressions[0]}(): pass"]
        if any(map(_is_too_deep_for_libcst, expressions)):
            return
        try:
            for text in texts:
                with suppress(libcst.CSTLogicError):  # at adjacent t-strings in a field
                    # Before 1.10, libcst knows this prefix only in the order `rt`.
                    libcst.parse_statement(re.sub(r"(?i)\btr(?=['\"])", "rt", text))
        except (libcst.ParserSyntaxError, libcst.CSTValidationError):
            raise self._invalid(
                piece.start, f"invalid {'f-string or t-string' if piece.literals else piece.kind}"
            ) from None

    def _invalid(self, offset: int, message: str) -> SyntaxError:
        return SyntaxError(message, (None, self.position(offset)[0], None, None))


def _is_too_deep_for_libcst(text: str) -> bool:
    if len(text) > _MOST_CHARACTERS:
        return True
    depth = 0
    for char in text:
        depth = max(0, depth + (char in "([{") - (char in ")]}"))
        if depth > _MOST_DEPTH:
            return True
    return False

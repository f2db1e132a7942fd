"""A Jupyter notebook, seen as one Python module."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

from assertlint.findings import Edit, FileError, Position
from assertlint.settings.files import lookup
from assertlint.sources.notebook_json import Span, line_starts, respelled, source_spans
from assertlint.sources.notebook_magics import BARRIER, holds_python, installations, stand_ins
from assertlint.sources.notebook_margins import possible_margins, with_margins
from assertlint.sources.source import Source
from assertlint.sources.syntax import parse

_ASSERT_STATEMENT = re.compile(r"(?:^|[:;>.])[ \t]*assert\b", re.MULTILINE)


class _Cell(NamedTuple):
    number: int  # from 1, counting cells of every type
    written: Source
    margins: list[str]  # what IPython strips from each line
    stripped: Source
    reading: int  # which of the possible margins these are
    skipped: int  # rows of magics at its top, which nothing may be put above
    python: list[str]  # its other lines, each with a line end


class Notebook(Source):
    """Its text is the Python of its code cells, with a blank line after each and plain Python for their magics."""

    def __init__(self, path: str, document: str, cells: list[_Cell]) -> None:
        super().__init__(path, "".join(line for cell in cells for line in [*cell.python, "\n"]))
        self._document = document
        self._cells = cells
        self._first_rows = [1]
        for cell in cells[:-1]:
            self._first_rows.append(self._first_rows[-1] + len(cell.python) + 1)

    @classmethod
    def from_bytes(cls, path: str, data: bytes) -> "Notebook":
        try:
            document = data.decode()
            content = json.loads(document.removeprefix("\ufeff"))
        except (ValueError, RecursionError) as error:
            raise FileError(path, f"not a notebook, because it is not valid JSON: {error}") from None
        cells: list[_Cell] = []
        for number, text in _python_sources(path, content):
            if cell := _cell(path, number, text, follows_code=bool(cells)):
                cells.append(cell)
        return cls(path, document, cells)

    @cached_property
    def written_lines(self) -> list[str]:
        """The same rows as `lines`, with the magics as their author wrote them."""
        return [line for cell in self._cells for line in [*cell.stripped.lines[cell.skipped :], "\n"]]

    def cell_and_row(self, row: int) -> tuple[int | None, int]:
        if not self._cells:
            return None, row
        cell, row = self._locate(row)
        return cell.number, row

    def file_row(self, row: int) -> int:
        """The row of the JSON file on which a row of code is spelled."""
        if not self._cells:
            return 1
        cell, row = self._locate(row)
        rows = self._file_rows[cell.number]
        return rows[min(row, len(rows)) - 1]

    def edit_in_cell(self, edit: Edit) -> tuple[int, Edit]:
        """The number of the cell that an edit changes, and the edit in that cell's own rows."""
        cell, row = self._locate(edit.start.row)
        start, end = Position(row, edit.start.column), Position(edit.end.row + row - edit.start.row, edit.end.column)
        lines = cell.stripped.lines
        if end.row <= len(lines):
            return cell.number, with_margins(Edit(start, end, edit.content), cell.margins)
        # The edit reaches the blank line after the cell, which the cell does not have.
        content = edit.content.rstrip("\r\n")
        if lines[-1].endswith("\n"):
            end, content = Position(len(lines) + 1, 1), content and content + "\n"
        else:
            end = Position(len(lines), len(lines[-1]) + 1)
            content = "\n" + content if content and start > end else content
        return cell.number, with_margins(Edit(min(start, end), end, content), cell.margins)

    def edited_bytes(self, edits: Iterable[Edit]) -> bytes:
        edits = list(edits)
        by_cell: dict[int, list[Edit]] = {}
        for number, edit in map(self.edit_in_cell, edits):
            by_cell.setdefault(number, []).append(edit)
        pieces: list[str] = []
        done = 0
        for cell in self._cells:
            if cell.number in by_cell:
                span, text = self._spans[cell.number], cell.written.edited_text(by_cell[cell.number])
                pieces += self._document[done : span[0]], respelled(self._document, span, text)
                done = span[1]
        data = "".join([*pieces, self._document[done:]]).encode()
        # The edits were checked against the joined cells, so what is saved must read back as that same code.
        saved, readings = Notebook.from_bytes(self.path, data), {cell.number: cell.reading for cell in self._cells}
        is_read_alike = all(cell.reading == readings.get(cell.number) for cell in saved._cells)
        if not is_read_alike or _code_lines(saved) != _code_lines(Source(self.path, self.edited_text(edits))):
            raise FileError(self.path, "the fix does not fit the notebook's cells, so the file is left as it was")
        return data

    def _locate(self, row: int) -> tuple[_Cell, int]:
        index = max(bisect_right(self._first_rows, row) - 1, 0)
        return self._cells[index], row - self._first_rows[index] + self._cells[index].skipped + 1

    @cached_property
    def _spans(self) -> dict[int, Span]:
        return {number: span for number, span in enumerate(source_spans(self._document), 1) if span}

    @cached_property
    def _file_rows(self) -> dict[int, list[int]]:
        rows: dict[int, list[int]] = {}
        row, counted = 1, 0
        for cell in self._cells:
            for start in line_starts(self._document, self._spans[cell.number]):
                row, counted = row + self._document.count("\n", counted, start), start
                rows.setdefault(cell.number, []).append(row)
        return rows


def _code_lines(source: Source) -> list[str]:
    return [line for line in source.code.split("\n") if line.strip()]


def _python_sources(path: str, content: Any) -> list[tuple[int, str]]:
    cells = lookup(content, "cells")
    if not isinstance(cells, list):
        is_old = lookup(content, "worksheets") is not None
        raise FileError(path, "a notebook older than format 4" if is_old else "not a notebook: it has no list of cells")
    metadata = lookup(content, "metadata")
    if not _is_python(lookup(metadata, "kernelspec", "language") or lookup(metadata, "language_info", "name")):
        return []
    sources = []
    for number, cell in enumerate(cells, 1):
        if not isinstance(lookup(cell, "cell_type"), str):
            raise FileError(path, f"not a notebook: cell {number} has no type")
        if cell["cell_type"] == "code" and _is_python(lookup(cell, "metadata", "vscode", "languageId")):
            source = cell.get("source")
            if not isinstance(source, str | list) or not all(isinstance(line, str) for line in source):
                raise FileError(path, f"not a notebook: the source of cell {number} is not text")
            sources.append((number, "".join(source)))
    return sources


def _is_python(language: object) -> bool:
    return not language or "python" in str(language).lower()


def _cell(path: str, number: int, text: str, *, follows_code: bool) -> _Cell | None:
    """None for a cell that has no Python to check."""
    written = Source(path, text)
    errors = []
    for reading, margins in enumerate(possible_margins(written.lines)):
        try:
            return _cell_without(margins, reading, number, written, follows_code=follows_code)
        except FileError as error:
            errors.append(error)
    # Notebooks keep notes, exercises and bare commands such as `pip install x` in code cells.
    if not _ASSERT_STATEMENT.search(text):
        return None
    # The second reading is without the prompts or the indent, if there are any, so it gets furthest.
    raise FileError(path, f"cell {number}: {errors[1].cause}")


def _cell_without(
    margins: list[str], reading: int, number: int, written: Source, *, follows_code: bool
) -> _Cell | None:
    """Raises FileError if what is left does not parse."""
    path = written.path
    stripped = Source(path, "".join(line[len(margin) :] for line, margin in zip(written.lines, margins, strict=True)))
    if not holds_python(stripped.code):
        return None
    magics = stand_ins(stripped.code)
    lines = [
        magics[index] + "\n" if index in magics else line if line.endswith("\n") else line + "\n"
        for index, line in enumerate(stripped.lines)
    ]
    tree = parse(Source(path, "".join(lines)).code, path)
    skipped = len(lines)
    if tree.body:
        skipped = max((index + 1 for index in magics if index + 1 < tree.body[0].lineno), default=0)
    for index in installations(stripped.code):
        # It changes what can be imported, as an edit of the path does.
        if index in magics and (follows_code or index >= skipped):
            lines[index], skipped = BARRIER + "\n", min(skipped, index)
    return _Cell(number, written, margins, stripped, reading, skipped, lines[skipped:]) if lines[skipped:] else None

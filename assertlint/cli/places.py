"""From a line that a user names to the asserts on it, and from an assert back to its source."""

import os
import sys
from collections.abc import Sequence
from functools import lru_cache

from assertlint.findings import FileError, Judgement
from assertlint.report.context import Context
from assertlint.report.terminal import wants_colour
from assertlint.sources.read import read_source
from assertlint.sources.source import Source


def reading_context() -> Context:
    @lru_cache(maxsize=32)
    def source_of(path: str) -> Source | None:
        try:
            return read_source(path, sys.maxsize)
        except FileError:
            return None

    return Context(os.getcwd(), wants_colour(sys.stdout), source_of)


def at_line(
    judgements: Sequence[Judgement], path: str, cell: int | None, row: int, context: Context
) -> list[Judgement]:
    """Raises FileError if no assert of that file covers the line."""

    def distance(judgement: Judgement) -> tuple[bool, int]:
        own_cell, first = context.cell_and_row(path, judgement.start.row)
        last = first + judgement.end.row - judgement.start.row
        return cell not in (None, own_cell), max(first - row, row - last, 0)

    of_file = [judgement for judgement in judgements if judgement.path == path]
    if chosen := [judgement for judgement in of_file if distance(judgement) == (False, 0)]:
        return chosen
    lines = context.lines(path)
    is_assert = cell is None and 0 < row <= len(lines) and lines[row - 1].lstrip().startswith("assert ")
    if is_assert and any("TYPE_CHECKING" in line for line in lines[:row]):
        raise FileError(path, f"has no assert that runs at line {row}; one under `if TYPE_CHECKING` gets no verdict")
    if not of_file:
        raise FileError(path, f"has no assert, at line {row} or anywhere else")
    nearest = context.where(min(of_file, key=distance).place).rpartition(":")[0]
    raise FileError(path, f"has no assert at line {row}; the nearest is {nearest}")

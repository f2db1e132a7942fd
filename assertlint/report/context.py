"""What a report needs besides the findings."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from assertlint.findings import Place
from assertlint.paths.relative import relative

if TYPE_CHECKING:
    from assertlint.sources.notebook import Notebook
    from assertlint.sources.source import Source


class Context(NamedTuple):
    working_folder: str
    colour: bool
    source_of: Callable[[str], Source | None]

    def display(self, path: str) -> str:
        """A path as reports name it: from the working folder, with forward slashes."""
        return _relative(path, self.working_folder)

    def notebook(self, path: str) -> Notebook | None:
        if not path.endswith(".ipynb"):
            return None
        from assertlint.sources.notebook import Notebook

        source = self.source_of(path)
        return source if isinstance(source, Notebook) else None

    def lines(self, path: str) -> Sequence[str]:
        """As they were written, and none for a file that has gone."""
        source, notebook = self.source_of(path), self.notebook(path)
        return notebook.written_lines if notebook else source.lines if source else []

    def cell_and_row(self, path: str, row: int) -> tuple[int | None, int]:
        """A row as its reader counts it, which in a notebook is within a cell."""
        notebook = self.notebook(path)
        return notebook.cell_and_row(row) if notebook else (None, row)

    def where(self, place: Place) -> str:
        cell, row = self.cell_and_row(place.path, place.row)
        return f"{self.display(place.path)}:{f'cell {cell}:' if cell else ''}{row}:{place.column}"


@lru_cache(maxsize=1024)
def _relative(path: str, folder: str) -> str:
    return relative(os.path.join(folder, path), folder)

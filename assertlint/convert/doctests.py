"""Gives a doctest the error that its example now raises."""

import re
from collections.abc import Iterator

from assertlint.convert.outdated import ASSERTION, Update
from assertlint.convert.tests import with_module
from assertlint.findings import Edit, Position
from assertlint.index.module import Module
from assertlint.sources.source import Source

_DIRECTIVE = re.compile(r"#\s*doctest:[^'\"]*$")
_PLAIN = re.compile(r"[ -\[\]-~]*")  # what means the same in any docstring and any encoding


def edits_of_doctest(source: Source, update: Update, checked: Module) -> Iterator[Edit]:
    """`checked` has the assert."""
    (conversion,) = update.conversions
    _, row, column = update.test.place
    end = Position(row, column + len(ASSERTION))
    text, rest = with_module(checked, conversion.errors[0]), source.lines[row - 1][end.column - 1 :]
    if conversion.new_message and not rest.startswith(":"):
        message = conversion.new_message
        shown = next(_PLAIN.finditer(message))[0].partition('"""')[0].partition("'''")[0]
        shown = shown.rstrip("'\"") if rest.strip() else shown
        text += f": {shown}"
        if shown != message:
            text += "..."
            yield from _with_ellipsis(source, row)
    yield Edit(Position(row, column), end, text)


def _with_ellipsis(source: Source, error_row: int) -> Iterator[Edit]:
    header = next(row for row in range(error_row, 0, -1) if "Traceback" in source.lines[row - 1])
    line = source.lines[header - 2].rstrip()
    if "+ELLIPSIS" not in line:
        end = Position(header - 1, len(line) + 1)
        yield Edit(end, end, ", +ELLIPSIS" if _DIRECTIVE.search(line) else "  # doctest: +ELLIPSIS")

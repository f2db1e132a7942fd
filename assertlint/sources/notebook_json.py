"""The places of cells in a notebook's JSON, so that one cell can change and every other byte stay."""

import json
import re
from collections.abc import Iterator

Span = tuple[int, int]

_BETWEEN_VALUES = re.compile(r"[\s,:]*")
_ESCAPED_NON_ASCII = re.compile(r"(?<!\\)\\u(?!00[0-7])")
_DECODER = json.JSONDecoder()


def source_spans(document: str) -> list[Span | None]:
    """The span of each cell's `source`, in a document known to be a notebook."""
    cells = _members(document, document.index("{"))["cells"]
    return [_members(document, start).get("source") for _, (start, _) in _items(document, cells[0])]


def line_starts(document: str, span: Span) -> list[int]:
    """The offset of each string of a source. Jupyter writes one for each line."""
    return [span[0]] if document[span[0]] == '"' else [start for _, (start, _) in _items(document, span[0])]


def respelled(document: str, span: Span, text: str) -> str:
    """The JSON for a source's new text, in the layout and with the escapes of the old one."""
    old = document[span[0] : span[1]]
    escapes = old.isascii() and bool(_ESCAPED_NON_ASCII.search(old))
    if old.startswith('"'):
        return json.dumps(text, ensure_ascii=escapes)
    values, items = zip(*_items(old, 0), strict=True)
    spellings = {value: old[start:end] for value, (start, end) in zip(values, items, strict=True)}
    lines = (spellings.get(line) or json.dumps(line, ensure_ascii=escapes) for line in re.findall(r".*\n|.+", text))
    opening, closing = old[: items[0][0]], old[items[-1][1] :]
    separator = old[items[0][1] : items[1][0]] if len(items) > 1 else "," + opening[1:]
    return opening + separator.join(lines) + closing


def _items(document: str, opening: int) -> Iterator[tuple[object, Span]]:
    """The values of an array, or the keys and values of an object by turns."""
    end = opening + 1
    while (gap := _BETWEEN_VALUES.match(document, end)) and document[gap.end()] not in "]}":
        value, end = _DECODER.raw_decode(document, gap.end())
        yield value, (gap.end(), end)


def _members(document: str, opening: int) -> dict[object, Span]:
    items = _items(document, opening)
    return {key: span for (key, _), (_, span) in zip(items, items, strict=True)}

"""The places of cells in a notebook's JSON, so that one cell can change and every other byte stay."""

import json
import re
from collections.abc import Iterator

Span = tuple[int, int]

_BETWEEN_VALUES = re.compile(r"[\s,:]*")
_ESCAPE = re.compile(r"\\.")
_ESCAPED_NON_ASCII = re.compile(r"(?<!\\)\\u(?!00[0-7])")
_DECODER = json.JSONDecoder()


def source_spans(document: str) -> list[Span | None]:
    """The span of each cell's `source`, in a document known to be a notebook."""
    cells = _members(document, document.index("{"))["cells"]
    return [_members(document, start).get("source") for _, (start, _) in _items(document, cells[0])]


def line_starts(document: str, span: Span) -> list[int]:
    """The offset at which each line of a source is spelled."""
    return [start for start, _ in _line_spans(document, span)]


def respelled(document: str, span: Span, text: str) -> str:
    """The JSON for a source's new text, in the layout and with the escapes of the old one."""
    old = document[span[0] : span[1]]
    spellings = {json.loads(f'"{document[a:b]}"'): document[a:b] for a, b in _line_spans(document, span)}
    escapes = old.isascii() and bool(_ESCAPED_NON_ASCII.search(old))
    lines = [
        spellings.get(line) or json.dumps(line, ensure_ascii=escapes)[1:-1] for line in re.findall(r".*\n|.+", text)
    ]
    if old.startswith('"'):
        return f'"{"".join(lines)}"'
    items = [item for _, item in _items(document, span[0])]
    opening, closing = document[span[0] : items[0][0]], document[items[-1][1] : span[1]]
    separator = document[items[0][1] : items[1][0]] if len(items) > 1 else "," + opening[1:]
    return opening + separator.join(f'"{line}"' for line in lines) + closing


def _line_spans(document: str, span: Span) -> Iterator[Span]:
    for start, end in [span] if document[span[0]] == '"' else [item for _, item in _items(document, span[0])]:
        done = start + 1
        for escape in _ESCAPE.finditer(document, done, end):
            if escape[0] == "\\n":
                yield done, escape.end()
                done = escape.end()
        if done < end - 1:
            yield done, end - 1


def _items(document: str, opening: int) -> Iterator[tuple[object, Span]]:
    """The values of an array, or the keys and values of an object by turns."""
    end = opening + 1
    while (gap := _BETWEEN_VALUES.match(document, end)) and document[gap.end()] not in "]}":
        value, end = _DECODER.raw_decode(document, gap.end())
        yield value, (gap.end(), end)


def _members(document: str, opening: int) -> dict[object, Span]:
    items = _items(document, opening)
    return {key: span for (key, _), (_, span) in zip(items, items, strict=True)}

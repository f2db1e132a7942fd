"""IPython's additions to Python: magics, shell escapes and `?`."""

import re

from assertlint.sources.newer_strings import COMMENT, OPENING, Unterminated, read_literal
from assertlint.sources.source import Source

BARRIER = "sys.path"  # a fix's import stays below a statement that names it
# Other cell magics hold another language, or run their body where the notebook's names do not reach or last.
_RUN_AS_PYTHON = frozenset({"time", "capture", "prun"})

_CELL_MAGIC = re.compile(r"\s*%%(\w*)(?![\w?]).*")
_REST = r"(?:.*\\\n)*.*"
_ESCAPED = re.compile(rf"[ \t]*[%!?,;/]{_REST}")
_RESET = re.compile(r"([ \t]*)%(?:reset|reset_selective)\b")
_COMMAND = re.compile(rf"[ \t]*(?:%(?=\s*[^\W\d])|!){_REST}")
_CHANGES_IMPORTS = re.compile(rf"^[%!](?:cd\b|.*\b(?:pip3?|conda|mamba|uv)\b.* (?:install|add)\b){_REST}", re.MULTILINE)
_TOKEN = re.compile(rf"{OPENING}|{COMMENT}|\\\n|[()\[\]{{}}\n]|[-+*/%@&|^<>=!:]?=|\?[ \t]*$", re.MULTILINE)


def holds_python(cell: str) -> bool:
    """The body of a cell magic that runs Python may begin with another."""
    offset = 0
    while found := _CELL_MAGIC.match(cell, offset):
        if found[1] not in _RUN_AS_PYTHON:
            return False
        offset = found.end()
    return True


def stand_ins(cell: str) -> dict[int, str]:
    """Plain Python for each line, by its index, that is part of a magic. The cell has line feeds alone."""
    lines = {}
    offset = index = 0
    while offset < len(cell):
        end, python = _logical_line(cell, offset)
        if python is not None:
            text = cell[offset:end].removesuffix("\n")
            indent = text[: len(text) - len(text.lstrip(" \t"))]
            lines.update(dict.fromkeys(range(index, index + text.count("\n") + 1), ""))
            lines.update(enumerate((python or (f"{indent}pass" if indent and index else "")).split("\n"), index))
        index += cell.count("\n", offset, end)
        offset = end
    return lines


def as_python(cell: str) -> str:
    """One cell alone, row for row. It is empty if it holds another language."""
    source = Source("", cell)
    if not holds_python(source.code):
        return ""
    magics, lines = stand_ins(source.code), source.lines
    code = (index for index, line in enumerate(lines) if magics.get(index, line).partition("#")[0].strip())
    first, installs = next(code, 0), installations(source.code)
    for index, python in magics.items():
        lines[index] = (BARRIER if index < first or index in installs else python) + "\n"
    return "".join(lines)


def installations(cell: str) -> list[int]:
    """The index of the last line of each magic that installs a package or changes the folder."""
    return [cell.count("\n", 0, found.end()) for found in _CHANGES_IMPORTS.finditer(cell)]


def _logical_line(cell: str, start: int) -> tuple[int, str | None]:
    """Its end, and for a magic the Python that it amounts to, which is empty unless it changes names."""
    if escaped := _ESCAPED.match(cell, start):
        reset = _RESET.match(cell, start)
        return escaped.end() + 1, f"{reset[1]}globals().clear()" if reset else ""
    depth, offset = 0, start
    while found := _TOKEN.search(cell, offset):
        try:
            offset = read_literal(cell, found).end if found["quote"] else found.end()
        except (Unterminated, RecursionError):
            break
        depth += (found[0] in ("(", "[", "{")) - (found[0] in (")", "]", "}"))
        if depth > 0:
            continue
        if found[0] == "\n":
            return offset, None
        if found[0][0] == "?":
            return offset + 1, ""
        if found[0] == "=" and (command := _COMMAND.match(cell, offset)):
            return command.end() + 1, f"{cell[start:offset]} get_ipython()"
    return len(cell), None

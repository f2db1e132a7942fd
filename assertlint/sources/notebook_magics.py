"""IPython's additions to Python: magics, shell escapes and `?`."""

import re

from assertlint.sources.newer_strings import COMMENT, OPENING, Unterminated, read_literal

# Other cell magics hold another language, or run their body where the notebook's names do not reach or last.
_RUN_AS_PYTHON = frozenset({"time", "capture", "prun"})

_CELL_MAGIC = re.compile(r"\s*%%(\w*)")
_REST = r"(?:.*\\\n)*.*"
_TARGET = r"""(?:[\w.,*]|\([\w, ]*\)|\[[\w,:'" -]*\])"""
_MAGIC = re.compile(
    rf"(?P<indent>[ \t]*)(?:[%!?,;/]{_REST}"
    rf"|(?P<targets>{_TARGET}(?:{_TARGET}|[ \t])*=)[ \t]*[%!]{_REST}"
    r"|[\w.*\[\]]+\?\??[ \t]*$)",
    re.MULTILINE,
)
_CHANGES_IMPORTS = re.compile(rf"^[%!](?:cd\b|.*\b(?:pip3?|conda|mamba|uv)\b.* (?:install|add)\b){_REST}", re.MULTILINE)
_TOKEN = re.compile(rf"{OPENING}|{COMMENT}|\\\n|[()\[\]{{}}\n]")


def holds_python(cell: str) -> bool:
    found = _CELL_MAGIC.match(cell)
    return found is None or found[1] in _RUN_AS_PYTHON


def stand_ins(cell: str) -> dict[int, str]:
    """Plain Python for each line, by its index, that is part of a magic. The cell has line feeds alone."""
    lines = {}
    offset = index = 0
    while offset < len(cell):
        if found := _MAGIC.match(cell, offset):
            end = found.end() + 1
            lines.update(dict.fromkeys(range(index, index + found[0].count("\n") + 1), ""))
            if found["targets"]:
                lines[index] = f"{found['indent']}{found['targets']} get_ipython()"
            elif found["indent"] and index:
                lines[index] = f"{found['indent']}pass"
        else:
            end = _end_of_logical_line(cell, offset)
        index += cell.count("\n", offset, end)
        offset = end
    return lines


def installations(cell: str) -> list[int]:
    """The index of the last line of each magic that installs a package or changes the folder."""
    return [cell.count("\n", 0, found.end()) for found in _CHANGES_IMPORTS.finditer(cell)]


def _end_of_logical_line(cell: str, offset: int) -> int:
    depth = 0
    while found := _TOKEN.search(cell, offset):
        try:
            offset = read_literal(cell, found).end if found["quote"] else found.end()
        except (Unterminated, RecursionError):
            break
        depth += (found[0] in ("(", "[", "{")) - (found[0] in (")", "]", "}"))
        if found[0] == "\n" and depth <= 0:
            return offset
    return len(cell)

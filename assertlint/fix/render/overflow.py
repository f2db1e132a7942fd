"""The author's strings are never split, so deeper indentation can push one beyond what the project's linter allows."""

from assertlint.fix.render.printer import width
from assertlint.sources.newer_strings import strings_and_comments

_EXCUSE = "  # noqa: E501"


def with_excuses(new: str, old: str, column: int, limit: int) -> str:
    """Both statements start at `column`. A statement that was too long already is the author's to excuse."""
    if any(width(line) > limit for line in (" " * column + old).split("\n")):
        return new
    text = " " * column + new + "\n"
    spans = list(strings_and_comments(text))
    lines, start = [], 0
    for line in text[:-1].split("\n"):
        end = start + len(line)
        inside = [(first, last) for first, last in spans if first < end and last > start]
        is_open = line.endswith("\\") or any(last > end or text[first] == "#" for first, last in inside)
        # Linters pass over a line that is one word.
        is_too_long = width(line) > limit and len(line.split()) > 1
        lines.append(line + _EXCUSE * (is_too_long and bool(inside) and not is_open))
        start = end + 1
    return "\n".join(lines)[column:]

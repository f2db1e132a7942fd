"""Hides strings and comments behind stand-ins of the same width, so that libcst and Black cannot alter or misread them.

Hidden code has no line break inside a string and no syntax newer than the libraries, and patterns can search it.
"""

import re
import unicodedata

from assertlint.sources.newer_strings import strings_and_comments

_FIRST_MARK = 0xF0000  # private use, so it cannot occur in code
MARK = "[\U000f0000-\U0010ffff]"
STRING = rf'"{MARK}_*"'
COMMENT = rf"# type: {MARK}_*"  # Black keeps a type comment on the line of its code, where it may move others

_PREFIX = re.compile(r"(?i)\b(?:[bfrtu]|[bft]r|r[bft])$")
_STAND_IN = re.compile(f"{STRING}|{COMMENT}")
_LINE_BREAK = re.compile(r"\s*\\?\n[\s\\]*")
_PADDING = re.compile(r"(?<=[(\[{])\n|\n(?=[)\]}.,])")


class Literals:
    def __init__(self) -> None:
        self.texts: dict[str, str] = {}  # by stand-in

    def hide(self, code: str) -> str:
        pieces: list[str] = []
        done = 0
        for start, end in strings_and_comments(code):
            if code[start] != "#" and (prefix := _PREFIX.search(code, max(start - 2, done), start)):
                start = prefix.start()
            pieces += code[done:start], self.stand_in(code[start:end])
            done = end
        return "".join([*pieces, code[done:]])

    def stand_in(self, text: str) -> str:
        if text in ('""', "''"):
            return text  # too narrow for a mark
        mark, columns = chr(_FIRST_MARK + len(self.texts)), width(text.partition("\n")[0])
        hidden = f"# type: {mark}".ljust(columns, "_") if text[0] == "#" else f'"{mark.ljust(columns - 2, "_")}"'
        self.texts[hidden] = text
        return hidden

    def restore(self, hidden: str) -> str:
        return _STAND_IN.sub(lambda found: self.texts[found[0]], hidden)


def on_one_line(hidden: str) -> str:
    """Hidden code without its comments and line breaks."""
    return _PADDING.sub("", _LINE_BREAK.sub("\n", re.sub(COMMENT, "", hidden))).replace("\n", " ")


def width(text: str) -> int:
    """In columns, as formatters count them."""
    wide = 0
    if not text.isascii():
        wide = sum((unicodedata.east_asian_width(char) in "WF") - bool(unicodedata.combining(char)) for char in text)
    return len(text) + 3 * text.count("\t") + wide

"""Where string literals end and what their fields are, by the rules of Python 3.14.

A field may hold any expression, with the quotes of the string around it, so no pattern alone can find the end.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

OPENING = r"(?:(?<!\w)(?P<prefix>(?i:[bfrtu]|[bft]r|r[bft])))?(?P<quote>'''|\"\"\"|'|\")"
COMMENT = r"#[^\n]*"

_MOST_NESTED = 20
_OPENING = re.compile(OPENING)
_BY_OLDER_RULES = re.compile(
    rf"{COMMENT}"
    r'|"""[^"\\]*(?:(?:\\.|"(?!""))[^"\\]*)*"""'
    r"|'''[^'\\]*(?:(?:\\.|'(?!''))[^'\\]*)*'''"
    r'|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?'
    r"|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?",
    re.DOTALL,
)
_IN_TEXT = re.compile(r"\\N\{[\w -]*\}|\\[^{}]|[{}'\"\n]")
_IN_RAW_TEXT = re.compile(r"\\[^{}]|[{}'\"\n]")
_IN_FIELD = re.compile(rf"{OPENING}|{COMMENT}|[!=<>]=|\w+|\S")
_CONVERSION = re.compile(rf"!(\w*)(?:\s|{COMMENT})*")


class Field(NamedTuple):
    """Offsets index the whole code."""

    start: int  # just after the brace
    expression_end: int
    end: int  # just after the closing brace
    echo: str  # what `{x = }` prints before the value
    conversion: str
    specification: "list[str | Field] | None"


class Literal(NamedTuple):
    start: int
    end: int
    prefix: str  # in lower case
    quote: str
    parts: list[str | Field]  # text as written, but with single braces for doubled ones


class Unterminated(Exception):
    """The code ends, or the line does, inside a string."""


def strings_and_comments(code: str) -> Iterator[tuple[int, int]]:
    """The span of each comment, and of each string from its opening quote."""
    end = 0
    while found := _BY_OLDER_RULES.search(code, end):
        start, end = found.span()
        # The quick pattern is wrong only where it stops inside a field.
        if code[start - 1] in "fFtTrR" and code[start] != "#" and _has_open_field(found[0]):
            openings = _OPENING.finditer(code, max(start - 2, 0), start + 3)
            if opening := next((match for match in openings if match.start("quote") == start), None):
                with suppress(Unterminated, RecursionError):
                    end = read_literal(code, opening).end
        yield start, end


def _has_open_field(text: str) -> bool:
    return text.count("{") != text.count("}") or text.rfind("{") > text.rfind("}")


def read_literal(code: str, opening: re.Match[str], depth: int = 0) -> Literal:
    """The literal that starts at a match of `OPENING`."""
    prefix, quote = (opening["prefix"] or "").lower(), opening["quote"]
    parts, end = _Reader(code, prefix, quote).text(opening.end(), depth, in_field=False)
    return Literal(opening.start(), end, prefix, quote, parts)


class _Reader(NamedTuple):
    code: str
    prefix: str
    quote: str

    def text(self, offset: int, depth: int, *, in_field: bool) -> tuple[list[str | Field], int]:
        """Reads past the closing quote or, in a field's format specification, past the closing brace."""
        code, done = self.code, offset
        has_fields = "f" in self.prefix or "t" in self.prefix
        parts: list[str | Field] = []
        while found := (_IN_RAW_TEXT if "r" in self.prefix else _IN_TEXT).search(code, offset):
            mark, (at, offset) = found[0], found.span()
            if mark == "}" and in_field:
                return [*parts, code[done:at]], offset
            closes = code.startswith(self.quote, at)
            if closes and not in_field:
                return [*parts, code[done:at]], at + len(self.quote)
            if closes or (mark == "\n" and len(self.quote) == 1 and not in_field):
                break
            if has_fields and not in_field and code.startswith(("{{", "}}"), at):
                parts.append(code[done:offset])
                done = offset = offset + 1
            elif has_fields and mark == "{":
                field = self.field(offset, depth + 1)
                parts += code[done:at], field
                done = offset = field.end
        raise Unterminated

    def field(self, start: int, depth: int) -> Field:
        if depth > _MOST_NESTED:
            raise RecursionError
        code = self.code
        expression_end, offset, echoes = self.expression(start, depth)
        echo = code[start:offset] if echoes else ""
        conversion = _CONVERSION.match(code, offset)
        offset = conversion.end() if conversion else offset
        specification, end = None, offset + 1
        if code.startswith(":", offset):
            specification, end = self.text(end, depth, in_field=True)
        return Field(start, expression_end, end, echo, conversion[1] if conversion else "", specification)

    def expression(self, offset: int, depth: int) -> tuple[int, int, bool]:
        """The end of its last token, the offset of the `!`, `:` or `}` after it, and whether `=` stands between."""
        end, brackets, echoes = offset, 0, False
        while found := _IN_FIELD.search(self.code, offset):
            token = found[0]
            if not brackets and token in ("!", ":", "}"):
                return end, found.start(), echoes
            offset = read_literal(self.code, found, depth).end if found["quote"] else found.end()
            brackets += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
            if token[0] != "#":
                echoes = token == "="
                end = end if echoes else offset
        raise Unterminated

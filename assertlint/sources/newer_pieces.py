"""Finds the pieces of code that only a Python after 3.10 can parse, and what can stand in for each."""

import keyword
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal as OneOf
from typing import NamedTuple

from assertlint.sources.newer_strings import COMMENT, OPENING, Literal, Unterminated, read_literal

_GAP = r"(?:[ \t\f]|\\\n)"
_NAME = r"[^\s!-/:-@\[-^`{-~]+"
_STRING_OR_COMMENT = re.compile(rf"{OPENING}|{COMMENT}")
_TOKEN = re.compile(rf'{_NAME}|"+|\*\*|\\\n|[^ \t\f]')
_TYPE_PARAMETERS = re.compile(rf"\b(?:def|class){_GAP}+{_NAME}{_GAP}*(?=\[)")
_TYPE_ALIAS = re.compile(rf"(?:^|[;:])[ \t\f]*(type){_GAP}+({_NAME}){_GAP}*(?=[\[=])", re.MULTILINE)
_EXCEPT = re.compile(rf"\bexcept\b{_GAP}*(?:(\*){_GAP}*)?(?=\S)")
_STARRED_ANNOTATION = re.compile(rf"[(,]\s*\*\s*{_NAME}\s*:\s*(\*)(?!\*)")


class Piece(NamedTuple):
    kind: OneOf["strings", "exceptions", "type parameters", "alias", "starred index", "star"]
    start: int
    end: int
    literals: tuple[Literal, ...] = ()

    def stand_in(self, code: str) -> str:
        """Older syntax that ends at the same row and UTF-8 column."""
        if self.kind == "alias":
            return "_  ="
        if self.kind == "starred index":
            return "+"
        *above, last = code[self.start : self.end].split("\n")
        blank = "\\\n" * len(above) + " " * len(last.encode())
        if self.kind in ("strings", "exceptions"):
            return f'"{blank[0 if above else 1 : -1]}"'
        return blank


def newer_pieces(code: str) -> list[Piece]:
    """In order, and none inside another. Every f-string counts, because its age is for a parser to tell."""
    masked, literals = _masked(code)
    found = [*_signatures(masked), *_handlers(masked), *_inside_brackets(masked, literals)]
    pieces: list[Piece] = []
    for piece in sorted(found, key=lambda piece: (piece.start, -piece.end)):
        if not pieces or piece.start >= pieces[-1].end:
            pieces.append(piece)
    return pieces


def _masked(code: str) -> tuple[str, dict[int, Literal]]:
    """The code with blanks for comments and a run of quotes for each string, up to any string that never ends."""
    kept, done = [], 0
    literals = {}
    with suppress(Unterminated):
        while found := _STRING_OR_COMMENT.search(code, done):
            start, end = found.span()
            kept.append(code[done:start])
            if found["quote"]:
                literals[start] = read_literal(code, found)
                end = literals[start].end
            kept.append(('"' if found["quote"] else " ") * (end - start))
            done = end
        kept.append(code[done:])
    return "".join(kept), literals


def _outermost_tokens(masked: str, offset: int) -> Iterator[re.Match[str]]:
    """The rest of a logical line, with a closing bracket in the place of each bracketed part."""
    depth = 0
    for found in _TOKEN.finditer(masked, offset):
        token = found[0]
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if depth < 0 or (token == "\n" and not depth):
            return
        if token in ("def", "class", "except"):  # a bracket was left open
            return
        if not depth and token != "\\\n":
            yield found


def _signatures(masked: str) -> Iterator[Piece]:
    aliases = [found for found in _TYPE_ALIAS.finditer(masked) if not keyword.iskeyword(found[2])]
    for found in aliases:
        yield Piece("alias", *found.span(1))
    for found in sorted([*aliases, *_TYPE_PARAMETERS.finditer(masked)], key=lambda found: found.start()):
        closing = next(_outermost_tokens(masked, found.end()), None)
        if closing is None:
            break
        if closing[0] == "]":
            yield Piece("type parameters", found.end(), closing.end())
    for found in _STARRED_ANNOTATION.finditer(masked):
        yield Piece("star", *found.span(1))


def _handlers(masked: str) -> Iterator[Piece]:
    for found in _EXCEPT.finditer(masked):
        if found[1] and masked[found.end()] != ":":
            yield Piece("star", *found.span(1))
        end, several = found.end(), False
        for token in _outermost_tokens(masked, end):
            if token[0] == ":" and several:
                yield Piece("exceptions", found.end(), end)
            if token[0] in (":", "as"):
                break
            end, several = token.end(), several or token[0] == ","


def _inside_brackets(masked: str, literals: dict[int, Literal]) -> Iterator[Piece]:
    """Stars in subscripts, and adjacent strings. Both depend on the brackets around them."""
    is_subscript: list[bool] = []
    run: list[Literal] = []
    previous = "\n"
    for found in _TOKEN.finditer(masked + "\n;"):
        token, start = found[0], found.start()
        if token == "\\\n" or (token == "\n" and is_subscript):
            continue
        if token[0] == '"':
            while start < found.end():
                run.append(literals[start])
                start = literals[start].end
        elif run:
            if any("f" in literal.prefix or "t" in literal.prefix for literal in run):
                yield Piece("strings", run[0].start, run[-1].end, tuple(run))
            run = []
        if token in ("(", "[", "{"):
            is_subscript.append(token == "[" and _ends_a_value(previous))
        elif token in (")", "]", "}"):
            del is_subscript[-1:]
        elif token == "*" and previous in ("[", ",") and is_subscript[-1:] == [True]:
            yield Piece("starred index", *found.span())
        previous = "if" if previous == "\n" and token in ("match", "case") else token


def _ends_a_value(token: str) -> bool:
    return token[0] in ')]}"' or (token.isidentifier() and not keyword.iskeyword(token))

"""The doctest examples, in docstrings and in text files, that expect an `AssertionError`."""

import ast
import re
from collections.abc import Iterator
from zlib import crc32

from assertlint.findings import FileError, Place
from assertlint.paths.project import Package
from assertlint.program.expectations.model import Expectation, Trial, Wording
from assertlint.program.model.module import Module
from assertlint.program.model.program import Program
from assertlint.program.resolve.names import starred_home
from assertlint.sources.syntax import parse
from assertlint.summary.file import Summary
from assertlint.summary.search import words_in
from assertlint.summary.syntax import DEFINITIONS, statements

NAME = "AssertionError"

_SHOWN = re.compile(rf"\n[ \t]*{NAME}")
_ANY_TEXT = "..."


class _Session(Module):
    """Examples as a module. Their own file is what answers depend on, and they are no part of the project."""

    pieces = None


def _may_hold_one(text: str) -> bool:
    return ">>>" in text and "Traceback" in text and _SHOWN.search(text) is not None


def in_docstrings(module: Module) -> Iterator[Expectation]:
    if not _may_hold_one(module.text):
        return
    holders = [(module.tree, ()), *statements(module.tree, nested=True)]
    for node, ancestors in holders:
        if isinstance(node, (ast.Module, *DEFINITIONS)) and _may_hold_one(
            text := ast.get_docstring(node, clean=False) or ""
        ):
            names = [each.name for each in (*ancestors, node) if isinstance(each, DEFINITIONS)]
            rows = range(node.body[0].lineno, (node.body[0].end_lineno or 0) + 1)
            places = _places(module.path, [(row, module.lines[row]) for row in rows])
            yield from _expectations(module.program, text, places, ".".join([module.name, *names]), module)


def in_document(program: Program, path: str) -> Iterator[Expectation]:
    text = program.text_of(path).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if _may_hold_one(text):
        # The fence that closes a block of Markdown is no part of the last example's output.
        unfenced = re.sub(r"(?m)^[ \t]*(?:```|~~~).*$", "", text)
        yield from _expectations(program, unfenced, _places(path, list(enumerate(text.split("\n"), 1))), "", None)


def _places(path: str, lines: list[tuple[int, str]]) -> list[Place]:
    """Of the lines that start with the name. Escapes can keep a docstring's rows from being those of its file."""
    return [Place(path, row, line.index(NAME) + 1) for row, line in lines if line.lstrip().startswith(NAME)]


def _expectations(
    program: Program, text: str, places: list[Place], test: str, home: Module | None
) -> Iterator[Expectation]:
    import doctest

    try:
        examples = doctest.DocTestParser().get_examples(text)
    except ValueError:
        return  # nor would doctest run them
    rows = [row for row, line in enumerate(text.split("\n")) if line.lstrip().startswith(NAME)]
    code = _prelude(home, text) if home else ""
    expecting = []
    for example in examples:
        if not _parses(source := example.source):
            continue  # it cannot get as far as an assert
        name, _, message = (example.exc_msg or "").strip().partition(":")
        if name == NAME and not example.options.get(doctest.SKIP) and places:
            row = (
                example.lineno
                + example.source.count("\n")
                + example.want.count("\n")
                - (example.exc_msg or "").count("\n")
            )
            place = (
                places[rows.index(row)] if len(rows) == len(places) and row in rows else places[0]._replace(column=0)
            )
            is_asked = not example.options.get(doctest.IGNORE_EXCEPTION_DETAIL)
            first = code.count("\n") + 1
            expecting.append(
                (place, range(first, first + source.count("\n")), _wording(message.strip()) if is_asked else None)
            )
        code += source
    path = f"{places[0].path}-{crc32(code.encode(errors='replace'))}.py" if places else ""
    top = _Session(program, Package(path, standalone=True), Summary(path, code)).top
    for place, span, wording in expecting:
        block = tuple(each for each in getattr(top.node, "body", ()) if each.lineno in span)
        yield Expectation(place, test, "doctest", (Trial(top, block, (), wording),))


def _prelude(home: Module, text: str) -> str:
    """A docstring's examples run among the names of its module."""
    names = sorted(
        word for word in words_in(text) if word.isidentifier() and (home.top.bindings(word) or starred_home(home, word))
    )
    imports = f"from {home.name} import {', '.join(names)}\n"
    return imports if _parses(imports) else ""


def _parses(code: str) -> bool:
    try:
        parse(code, "")
    except FileError:
        return False
    return True


def _wording(message: str) -> Wording:
    pieces = message.split(_ANY_TEXT)
    pattern = ".*".join(r"\s+".join(map(re.escape, re.split(r"\s+", piece))) for piece in pieces)
    return Wording(rf"(?s)^\s*{pattern}\s*$", max(pieces, key=len))

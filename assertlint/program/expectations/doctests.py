"""The examples and stored output, in docstrings and in text files, that name the class."""

import ast
import re
from collections.abc import Iterator
from zlib import crc32

from assertlint.findings import Place
from assertlint.paths.project import Package
from assertlint.program.expectations.examples import Example, examples_in, parses
from assertlint.program.expectations.model import NAME, Expectation, Form, Trial, Wording
from assertlint.program.expectations.texts import quoted_after
from assertlint.program.model import Module, Program, Scope
from assertlint.program.resolve import starred_home
from assertlint.summary.file import Summary
from assertlint.summary.search import words_in
from assertlint.summary.syntax import DEFINITIONS, statements

_ANY_TEXT = "..."
_CAUGHT = re.compile(r"except\b|[rR]aises\w*\(")
_OUTPUT = re.compile(rf"""{NAME}(?:: |\(["'])""")


class _Session(Module):
    """Examples as a module. Their own file is what answers depend on, and they are no part of the project."""

    pieces = None


def _may_hold_one(text: str) -> bool:
    return NAME in text and (">>>" in text or "testcode" in text)


def in_docstrings(module: Module) -> Iterator[Expectation]:
    if not _may_hold_one(module.text_if_it_has(NAME)):
        return
    for node, ancestors in (module.tree, ()), *statements(module.tree, nested=True):
        if isinstance(node, (ast.Module, *DEFINITIONS)) and _may_hold_one(
            text := ast.get_docstring(node, clean=False) or ""
        ):
            names = [each.name for each in (*ancestors, node) if isinstance(each, DEFINITIONS)]
            rows = range(node.body[0].lineno, (node.body[0].end_lineno or 0) + 1)
            places = _places(module.path, [(row, module.lines[row]) for row in rows])
            yield from _expectations(module.program, text, places, ".".join([module.name, *names]), module)


def in_document(program: Program, path: str) -> Iterator[Expectation]:
    text = program.text_of(path).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return _expectations(program, text, _places(path, list(enumerate(text.split("\n"), 1))), "", None)


def _places(path: str, lines: list[tuple[int, str]]) -> list[Place]:
    return [Place(path, row, line.index(NAME) + 1) for row, line in lines if NAME in line]


def _expectations(
    program: Program, text: str, places: list[Place], test: str, home: Module | None
) -> Iterator[Expectation]:
    if not places:
        return
    lines = {row: line for row, line in enumerate(text.split("\n")) if NAME in line}
    if len(places) != len(lines):  # escapes can keep a docstring's rows from being those of its file
        places = [places[0]._replace(column=0)] * len(lines)
    examples = examples_in(text)
    top, blocks = _session(program, places[0].path, _prelude(home, text) if home else "", examples)
    is_stored = not home and program.project.is_test(places[0].path) and not places[0].path.endswith((".md", ".rst"))
    for (row, line), place in zip(lines.items(), places, strict=True):
        example = next((each for each in examples if each.start <= row < each.end), None)
        quoted = quoted_after(top, line.partition(NAME)[2], may_end=line.strip() == NAME)
        if example is None:
            if is_stored or (not home and _OUTPUT.search(line)):
                yield Expectation(place, test, "opaque" if is_stored else "shown", tuple(quoted))
        elif blocks[example] and f"raise {NAME}" not in line:
            block = blocks[example]
            if row == example.error_row and line.lstrip().startswith(NAME) and not _CAUGHT.search(example.source):
                wording = _wording(example.message)
                trial = Trial(top, block, (), wording, "text" if wording else "kind")
                yield Expectation(place, test, "doctest", (trial,))
                continue
            is_code = row < example.output_row
            if not (_CAUGHT.search(example.source) or example.raises):
                # It may look at an error that an earlier one has caught.
                earlier = (each for each in examples[: examples.index(example) + 1] if not each.raises)
                block = tuple(statement for each in earlier for statement in blocks[each])
            form: Form = "fixed" if is_code and _CAUGHT.search(line) else "opaque"
            yield Expectation(place, test, form, (Trial(top, block), *quoted))


def _session(
    program: Program, path: str, code: str, examples: list[Example]
) -> tuple[Scope, dict[Example, tuple[ast.stmt, ...]]]:
    """One module of all the examples, and the statements of each."""
    spans = {}
    for example in examples:
        spans[example] = range(first := code.count("\n") + 1, first + example.source.count("\n"))
        code += example.source
    path = f"{path}-{crc32(code.encode(errors='replace'))}.py"
    top = _Session(program, Package(path, standalone=True), Summary(path, code)).top
    body = getattr(top.node, "body", ())
    return top, {example: tuple(each for each in body if each.lineno in span) for example, span in spans.items()}


def _prelude(home: Module, text: str) -> str:
    """A docstring's examples run among the names of its module."""
    names = sorted(
        word for word in words_in(text) if word.isidentifier() and (home.top.bindings(word) or starred_home(home, word))
    )
    imports = f"from {home.name} import {', '.join(names)}\n"
    return imports if parses(imports) else ""


def _wording(message: str | None) -> Wording | None:
    if message is None:
        return None
    pieces = message.split(_ANY_TEXT)
    pattern = ".*".join(r"\s+".join(map(re.escape, re.split(r"\s+", piece))) for piece in pieces)
    return Wording(rf"(?s)^\s*{pattern}\s*$", max(pieces, key=len))

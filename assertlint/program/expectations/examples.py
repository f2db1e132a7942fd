"""The code in a text that a tool may run: doctests, Sphinx's `testcode`, and blocks of Python."""

import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from assertlint.findings import FileError
from assertlint.sources.syntax import parse

_DIRECTIVE = r"^(?P<{0}>[ \t]*)\.\. (?:{1}).*\n(?:[ \t]+:.*\n)*(?P<{2}>(?:(?P={0})[ \t].*\n|[ \t]*\n)*)"
_FENCE = r"^[ \t]*(?:```|~~~) ?\{{?(?:{}).*\n(?P<{}>(?:(?![ \t]*(?:```|~~~)).*\n)*).*\n?"
_CODE = re.compile(_DIRECTIVE.format("indent", "test(?:code|setup)::|code(?:-block)?:: py", "body"), re.MULTILINE)
_FENCED_CODE = re.compile(_FENCE.format("py|test(?:code|setup)", "body"), re.MULTILINE)
_OUTPUT = re.compile(_DIRECTIVE.format("indent", "testoutput::", "body"), re.MULTILINE)
_FENCED_OUTPUT = re.compile(_FENCE.format("testoutput", "body"), re.MULTILINE)


class Example(NamedTuple):
    """Rows count from 0, and run from its code through its output."""

    start: int
    output_row: int
    end: int
    source: str  # empty if it is not run
    raises: bool
    error_row: int | None = None  # where a doctest gives the class
    message: str | None = None  # that a doctest asks for


def examples_in(text: str) -> list[Example]:
    found = sorted([*_doctests(text), *_blocks(text + "\n")], key=lambda each: each.start)
    return [each if parses(each.source) else each._replace(source="") for each in found]


def _doctests(text: str) -> Iterator[Example]:
    import doctest

    # The fence that closes a block of Markdown is no part of the last example's output.
    unfenced = re.sub(r"(?m)^[ \t]*(?:```|~~~).*$", "", text)
    try:
        examples = doctest.DocTestParser().get_examples(unfenced)
    except ValueError:
        return  # nor would doctest run them
    for example in examples:
        output_row = example.lineno + example.source.count("\n")
        end, error = output_row + example.want.count("\n"), example.exc_msg or ""
        source = "" if example.options.get(doctest.SKIP) else example.source
        message = None if example.options.get(doctest.IGNORE_EXCEPTION_DETAIL) else error.partition(":")[2].strip()
        yield Example(example.lineno, output_row, end, source, bool(error), end - error.count("\n"), message)


def _blocks(text: str) -> Iterator[Example]:
    def row(offset: int) -> int:
        return text.count("\n", 0, offset)

    for code, output in (_CODE, _OUTPUT), (_FENCED_CODE, _FENCED_OUTPUT):
        blocks = [each for each in code.finditer(text) if ">>>" not in each["body"]]
        for block, limit in zip(blocks, [*(each.start() for each in blocks[1:]), len(text)], strict=False):
            shown = output.search(text, block.end(), limit)
            rows = row(block.start()), row(block.end()), row((shown or block).end())
            yield Example(*rows, textwrap.dedent(block["body"]), bool(shown and "Traceback" in shown[0]))


def parses(code: str) -> bool:
    try:
        parse(code, "")
    except FileError:
        return False
    return True

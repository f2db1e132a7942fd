"""The doctests, and the `testoutput` blocks of Sphinx, that name the class, in docstrings and in text files."""

import ast
import re
from collections.abc import Iterator

from assertlint.findings import Place
from assertlint.fix.expectations.model import ASSERTION, Expectation
from assertlint.fix.expectations.wording import NO_MESSAGE, Wording
from assertlint.index.module import Module

_ERROR_LINE = re.compile(rf"""\s*{ASSERTION}(?:\(\)|:(.*?))?\s*(?:["']{{3}})?\s*""")
_MOST_ROWS = 60  # above an example's output


def examples_in(path: str, text: str, home: Module | None) -> Iterator[Expectation]:
    """`home` is the module whose docstrings these are."""
    lines = ["", *re.split(r"\r\n?|\n", text)]
    code_rows = home.rows_with(ASSERTION) if home else []
    for row, line in enumerate(lines):
        if ASSERTION not in line or f"raise {ASSERTION}" in line or row in code_rows:
            continue
        above, error = "\n".join(lines[max(row - _MOST_ROWS, 0) : row + 1]), _ERROR_LINE.fullmatch(line)
        _, prompt, code = re.split(r"\n\s*\n", above)[-1].partition(">>> ")
        last_example = code.rpartition(">>> ")[2]
        is_editable = error and "Traceback" in last_example and "except" not in last_example
        if is_editable:
            code = last_example.partition("Traceback")[0]
        elif error and not prompt and "testoutput" in above:
            code = above.rpartition("testcode")[2]
        if not code or "+SKIP" in last_example:
            continue
        wording = None
        if error and "+IGNORE_EXCEPTION_DETAIL" not in code:
            wording = Wording(max(error[1].split("..."), key=len).strip(), is_whole=True) if error[1] else NO_MESSAGE
        place, scope = Place(path, row, line.index(ASSERTION) + 1), home.top if home else None
        calls = tuple(map(_call_of, re.findall(r"([\w.]+)\(", code)))
        yield Expectation(place, "doctest" if is_editable else "exact", scope, calls, wording)


def _call_of(name: str) -> ast.Call:
    """An example need not parse, and only what it calls matters."""
    first, *attributes = name.split(".")
    node: ast.expr = ast.Name(first)
    for attribute in attributes:
        node = ast.Attribute(node, attribute)
    return ast.Call(node, [], [])

"""The doctests, and the `testoutput` blocks of Sphinx, that name the class, in docstrings and in text files."""

import ast
import re
import textwrap
from collections.abc import Iterator
from itertools import takewhile

from assertlint.findings import FileError, Place
from assertlint.fix.expectations.model import ASSERTION, NO_MESSAGE, Expectation, Wording
from assertlint.fix.expectations.wording import quoted_after
from assertlint.fix.records import Form
from assertlint.index.module import Module
from assertlint.sources.syntax import parse

_PROMPT = re.compile(r"""\s*(?:r?["']{3})?(?:>>>|\.\.\.) """)
_ERROR_LINE = re.compile(rf"""(\s*){ASSERTION}(?::(.*?))?\s*(?:["']{{3}})?\s*""")
_TESTCODE = re.compile(r"(?s).*testcode(?:::|\}).*?\n(.*?)^\W*testoutput(?!.*>>>)", re.MULTILINE)
_MOST_ROWS = 60  # above an example's output


def examples_in(path: str, text: str, home: Module | None) -> Iterator[Expectation]:
    """`home` is the module whose docstrings these are."""
    lines = ["", *re.split(r"\r\n?|\n", text)]
    code_rows = set(home.rows_with(ASSERTION) if home else ())
    for row, line in enumerate(lines):
        if ASSERTION not in line or f"raise {ASSERTION}" in line or row in code_rows:
            continue
        place = Place(path, row, line.index(ASSERTION) + 1)
        above = lines[max(row - _MOST_ROWS, 0) : row + 1]
        paragraph = list(takewhile(str.strip, reversed(above)))[::-1]
        if any(line.lstrip(" \tr\"'").startswith(">>>") for line in paragraph):
            if "+SKIP" not in _last_example(paragraph):
                yield _doctest(place, paragraph, home)
        elif not home and _ERROR_LINE.fullmatch(line) and (block := _TESTCODE.match("\n".join(above))):
            calls = "\n".join(f"{name}()" for name in re.findall(r"([A-Za-z_]\w*)\(", block[1]))
            yield Expectation(place, "exact", None, _parsed(calls), quoted_after(line.partition(ASSERTION)[2]))


def _doctest(place: Place, paragraph: list[str], home: Module | None) -> Expectation:
    """`paragraph` ends with the row that names the class."""
    scope = home.top if home else None
    name = ".".join(filter(None, [home.name, home.scope_at(place.row).qualname])) if home else ""
    source, error = _last_example(paragraph), _ERROR_LINE.fullmatch(paragraph[-1])
    if error and any("Traceback" in line for line in paragraph) and "except" not in source:
        wording = None if "+IGNORE_EXCEPTION_DETAIL" in source else _wording((error[2] or "").strip())
        return Expectation(place, "doctest", scope, _parsed(source), wording, name)
    # It may look at an error that an earlier example has caught.
    form: Form = "fixed" if re.search(r"except |[rR]aises\w*\(", paragraph[-1]) else "exact"
    code = "\n".join(line[prompt.end() :] for line in paragraph if (prompt := _PROMPT.match(line)))
    calls = "\n".join(f"{name}()" for name in re.findall(r"(?<![\w.])([A-Za-z_][\w.]*)\(", code))
    wording = quoted_after(paragraph[-1].partition(ASSERTION)[2]) if form == "exact" else None
    return Expectation(place, form, scope, _parsed(calls), wording, name)


def _last_example(paragraph: list[str]) -> str:
    start = max(number for number, line in enumerate(paragraph) if ">>>" in line)
    return "\n".join(_PROMPT.sub("", line, count=1) for line in takewhile(_PROMPT.match, paragraph[start:]))


def _wording(message: str) -> Wording:
    pieces = [piece.strip() for piece in message.split("...")]
    pattern = ".*".join(r"\s+".join(map(re.escape, piece.split())) for piece in pieces)
    return Wording(rf"(?ms)\A\s*{pattern}\s*$", max(pieces, key=len), is_whole=True) if message else NO_MESSAGE


def _parsed(code: str) -> tuple[ast.AST, ...]:
    try:
        return tuple(parse(textwrap.dedent(code), "").body)
    except FileError:
        return ()  # nor would doctest run it

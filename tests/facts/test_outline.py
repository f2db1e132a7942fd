"""The outline that is read from a module's text agrees with Python's parser."""

import ast
from pathlib import Path

import pytest

from assertlint.facts.outline import blocks, mask

SOURCE = Path(__file__).parents[2] / "assertlint"


def outline(code):
    """The name, first row and last row of code of each class and function."""
    text = "\n" + code
    masked = mask(text)
    return [
        (block.name, text.count("\n", 0, block.start), text.count("\n", 0, len(masked[: block.end].rstrip())))
        for block in blocks(masked)
    ]


@pytest.mark.parametrize(
    "statement",
    [
        'x = """\ndef hidden():\n""".strip()',
        "x = [\n1,\n2]",
        "x = 1 + \\\n2",
        "x = 1\n# def hidden():\n    x = 2",
        'x = f"{d["def hidden():"]}".strip()',
        'x = f"{\nvalue  # it\'s (\n}".strip()',
    ],
)
def test_text_in_the_margin_ends_no_function(statement):
    last = 2 + statement.count("\n")
    code = f"def first():\n    {statement}\n@decorated\ndef second():\n    pass\nrest = 1\n"
    assert outline(code) == [("first", 1, last), ("second", last + 1, last + 3)]


def test_definitions_start_where_the_parser_says():
    for path in sorted(SOURCE.glob("facts/*.py")):
        code = path.read_text(encoding="utf-8")
        kinds = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
        definitions = [node for node in ast.walk(ast.parse(code)) if isinstance(node, kinds)]
        expected = {(node.name, [*node.decorator_list, node][0].lineno) for node in definitions}
        assert {(name, first) for name, first, _ in outline(code)} == expected, path

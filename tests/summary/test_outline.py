"""The outline that is read from a module's text agrees with Python's parser."""

import ast
from pathlib import Path

import pytest

from assertlint.summary.file import Summary
from assertlint.summary.outline import mask, units

SOURCE = Path(__file__).parents[2] / "assertlint"


def outline(code):
    """The name, first row and last row of each outermost function."""
    text = "\n" + code
    return [(unit.name, unit.row, unit.last_row) for unit in units(text, mask(text))]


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
    assert outline(code) == [("first", 1, last), ("second", last + 2, last + 3)]


def test_each_function_parsed_alone_is_the_one_in_the_whole_tree():
    for path in sorted(SOURCE.glob("program/*/*.py")):
        code = path.read_text(encoding="utf-8")
        summary, whole = Summary(str(path), code), ast.parse(code)
        inside = [node for top in whole.body for node in (top.body if isinstance(top, ast.ClassDef) else [top])]
        expected = {node.lineno: node.body for node in inside if isinstance(node, ast.FunctionDef)}
        assert summary.units.keys() == expected.keys(), path
        for row, unit in summary.units.items():
            assert dumped(summary.function(unit).body) == dumped(expected[row])


def dumped(statements):
    return [ast.dump(statement, include_attributes=True) for statement in statements]


def test_where_the_outline_is_wrong_the_whole_module_is_parsed():
    summary = Summary("a.py", "if x:\n\tdef f():\n         return 1\nclass A:\n    def \\\n g(self): return 2\n")
    assert ast.dump(summary.skeleton.body[1].body[0].body[0]) == "Return(value=Constant(value=2))"

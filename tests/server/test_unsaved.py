"""Buffers that the disk does not have, or no longer has."""

import os
import shutil
import sys
from pathlib import Path

import pytest

CART = "shop/cart.py"
FIX_ALL = ["source.fixAll"]
CHECK = 'def f(n):\n    assert n, "n is zero"  # assertlint: input\n'
HANDLER = "from shop.cart import add\ndef g(n):\n    try:\n        add(n)\n    except ValueError:\n        pass\n"


def fixed(editor, name):
    (action,) = editor.actions(name, "assert", only=FIX_ALL).values()
    return editor.choose(name, action)


def test_a_handler_in_a_module_that_was_never_saved_counts_while_it_is_open(shop, start):
    editor = start("--style", "raise")
    editor.open(CART)
    for name in "shop/new.py", "shop/new/deep.py":
        editor.open(name, HANDLER)
        assert "Raise `AssertionError`" in editor.actions(CART, "assert")
        editor.close(name)
        assert "Raise `ValueError`" in editor.actions(CART, "assert")


def test_a_cell_is_checked_and_fixed_around_its_magics(project, start):
    project({"notes/n.ipynb": "{}", "notes/pyproject.toml": "[tool.assertlint]\nstyle = 'raise'\n"})
    editor = start()
    new = 'def f(n):\n    if not n:\n        raise ValueError("n is zero")\n'
    cells = ["%matplotlib inline\n@", "%%time\n\n!ls \\\n -l\n@f?\n", "files = !ls\n@    %time g()\n"]
    for number, cell in enumerate(cells):
        uri = f"vscode-notebook-cell:{Path('notes/n.ipynb').absolute().as_posix()}#W{number}"
        editor.open(uri, cell.replace("@", CHECK))
        assert editor.rows(uri) == [cell.partition("@")[0].count("\n") + 2]
        assert fixed(editor, uri) == cell.replace("@", new)
    editor.open("vscode-notebook-cell:Untitled-1.ipynb#W0", "%%writefile a.py\n" + CHECK)
    assert editor.rows("vscode-notebook-cell:Untitled-1.ipynb#W0") == []


def test_no_import_goes_above_a_cell_magic(project, start):
    editor, uri = start(), "vscode-notebook-cell:Untitled-1.ipynb#W0"
    editor.open(uri, "%%time\n" + CHECK)
    assert fixed(editor, uri).startswith("%%time\n")


@pytest.mark.skipif(sys.platform == "win32", reason="a working folder cannot be removed there")
def test_the_folder_that_it_started_in_may_be_made_anew(project, start):
    files = {"work/pyproject.toml": "", "work/a.py": CHECK, "work/b.py": CHECK}
    project(files)
    editor = start(folders=("work",), start_in=os.path.abspath("work"))
    editor.open("work/a.py")
    assert editor.rows("work/a.py") == [2]
    shutil.rmtree("work")
    editor.type("work/a.py", "\n" + CHECK)
    assert editor.rows("work/a.py") == [3]
    project(files)
    editor.open("work/b.py")
    assert editor.rows("work/b.py") == [2]
    assert editor.client.messages == []

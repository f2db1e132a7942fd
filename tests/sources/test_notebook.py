import json

import pytest

from assertlint.findings import Edit, FileError, Position
from assertlint.sources.notebook import Notebook


def content(*sources, language="python"):
    cells = [
        source
        if isinstance(source, dict)
        else {"cell_type": "code", "metadata": {}, "outputs": [], "source": source.splitlines(keepends=True)}
        for source in sources
    ]
    return {"cells": cells, "metadata": {"kernelspec": {"language": language}}, "nbformat": 4, "nbformat_minor": 4}


def as_jupyter(notebook):
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()


def with_plain_strings(notebook):
    return {**notebook, "cells": [{**cell, "source": "".join(cell["source"])} for cell in notebook["cells"]]}


def read(*sources, **options):
    return Notebook.from_bytes("n.ipynb", as_jupyter(content(*sources, **options)))


def cells_after(notebook, *edits):
    edits = [Edit(Position(*start), Position(*end), text) for start, end, text in edits]
    return ["".join(cell["source"]) for cell in json.loads(notebook.edited_bytes(edits))["cells"]]


MARKDOWN = {"cell_type": "markdown", "metadata": {}, "source": ['assert "source": [ é']}

SAVED = {
    "jupyter": as_jupyter,
    "windows": lambda notebook: b"\xef\xbb\xbf" + as_jupyter(notebook).replace(b"\n", b"\r\n"),
    "ascii with tabs": lambda notebook: json.dumps(notebook, indent="\t").encode(),
    "one line": lambda notebook: json.dumps(notebook, separators=(",", ":")).encode(),
    "plain strings": lambda notebook: json.dumps(with_plain_strings(notebook)).encode(),
    "unusual escapes": lambda notebook: as_jupyter(notebook).replace(b"<", b"\\u003c").replace(b"/", b"\\/"),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_an_edit_changes_only_its_own_lines(save):
    def saved(imports, check):
        return save(content(MARKDOWN, imports, f"%time a = 1\nb = 'é\\n' < a / 2\n{check}\nb", "c = 1 / 2"))

    notebook = Notebook.from_bytes("n.ipynb", saved("import os\nimport re", "assert é"))
    edits = [Edit(Position(3, 1), Position(3, 1), "import z\n"), Edit(Position(5, 1), Position(5, 9), 'f(\n  "é")')]
    assert notebook.edited_bytes(edits) == saved("import os\nimport re\nimport z", 'f(\n  "é")')
    assert notebook.edited_bytes([]) == saved("import os\nimport re", "assert é")


def test_rows_lead_back_to_cells_and_to_the_file():
    data = as_jupyter(content(MARKDOWN, "a = 1\n", "", "%%time\n!ls\nb = 2\nassert b"))
    notebook = Notebook.from_bytes("n.ipynb", data)
    assert notebook.text == "a = 1\n\nb = 2\nassert b\n\n"
    assert [notebook.cell_and_row(row) for row in (1, 3, 4)] == [(2, 1), (4, 3), (4, 4)]
    assert data.splitlines()[notebook.file_row(4) - 1].strip() == b'"assert b"'


@pytest.mark.parametrize(
    ("written", "python"),
    [
        ("%matplotlib inline", ""),
        ("!echo it's (", ""),
        ("!ls \\\n  data", "\n"),
        ("np.sum?", ""),
        ("??np.sum", ""),
        ("files = !ls", "files = get_ipython()"),
        ("a, b = %sx ls", "a, b = get_ipython()"),
        ("if a:\n    %cd ..", "if a:\n    pass"),
        ("b = (a\n  % 2\n  != 1)", "b = (a\n  % 2\n  != 1)"),
        ("b = a \\\n  % 2", "b = a \\\n  % 2"),
        ('b = """\n%text "\nwhy?\n"""', 'b = """\n%text "\nwhy?\n"""'),
        ("b = a  # why?", "b = a  # why?"),
        ("b %= 2", "b %= 2"),
        ('print("a = %d" % a)', 'print("a = %d" % a)'),
        ("b['k'] = !ls", "b['k'] = get_ipython()"),
        ("b: list = !ls", "b: list = get_ipython()"),
        ("b: 'list[str]'=%sx ls", "b: 'list[str]'= get_ipython()"),
        ("b[f(k=1)] = !echo it's", "b[f(k=1)] = get_ipython()"),
        ("(a,\n b) = !ls", "(a,\n b) = get_ipython()"),
        ("b = np.sum?", ""),
    ],
)
def test_magics_become_plain_python(written, python):
    notebook = read(f"a = 1\n{written}\nassert a")
    assert notebook.text == f"a = 1\n{python}\nassert a\n\n"
    assert "".join(notebook.written_lines).startswith(f"a = 1\n{written}\n")


@pytest.mark.parametrize(
    "cell",
    [
        "%%bash\nassert x",
        "%%writefile a.py\nassert x",
        "%%capture\n%%time\n\n%%bash\nassert x y",
        "pip install numpy",
        "pip install assertlint",
        "!pip install numpy",
        "x = # your code here",
        {"cell_type": "code", "metadata": {"vscode": {"languageId": "sql"}}, "source": "assert x"},
    ],
)
def test_a_cell_without_python_to_check_is_left_out(cell):
    assert read(cell, "a = 1").text == "a = 1\n\n"


def test_another_language_has_no_code():
    assert read("assert(x > 0)", language="R").text == ""


def test_an_import_goes_below_a_cells_first_magics():
    notebook = read("%%capture\n!pip install z\nassert a")
    assert cells_after(notebook, ((1, 1), (1, 1), "import z\n")) == ["%%capture\n!pip install z\nimport z\nassert a"]


def test_an_insertion_after_a_cell_follows_how_it_ends():
    notebook = read("import a\n", "import b", "c")
    edits = ((2, 1), (2, 1), "import y\n\n"), ((4, 1), (4, 1), "import z\n\n")
    assert cells_after(notebook, *edits) == ["import a\nimport y\n", "import b\nimport z", "c"]


def test_an_edit_across_cells_is_refused():
    with pytest.raises(FileError, match="does not fit"):
        cells_after(read("a = 1", "b = 2"), ((1, 1), (3, 6), "c = 3"))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not valid JSON"),
        (b'{"cells": [\n<<<<<<< HEAD\n', "not valid JSON.*line 2"),
        (b"\xff\xfe{}", "not valid JSON"),
        (b"[" * 1_000_000, "not valid JSON"),
        (b"[]", "no list of cells"),
        (b'{"worksheets": []}', "older than format 4"),
        (b'{"cells": [1]}', "cell 1 has no type"),
        (b'{"cells": [{"cell_type": "code", "source": [1]}]}', "cell 1 is not text"),
        (as_jupyter(content("a", "\nassert a b")), "cell 2: syntax error at line 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_notebook_says_why(data, cause):
    with pytest.raises(FileError, match=cause):
        Notebook.from_bytes("n.ipynb", data)

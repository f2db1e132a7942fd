import json
import subprocess

import pytest

GUARD = 'def area(radius):\n    assert radius > 0, "radius must be positive"\n    return radius**2'
FIXED = GUARD.replace(
    'assert radius > 0, "radius must be positive"', 'throw_unless(radius > 0, "radius must be positive")'
)
IMPORT = "from assertlint.runtime import throw_unless"
BUNDLED = ("--config", "runtime-module = 'assertlint.runtime'")


def notebook(*sources, language="python"):
    output = {"output_type": "stream", "name": "stdout", "text": ["assert é\n"]}
    cells = [{"cell_type": "code", "outputs": [output], "source": source.splitlines(True)} for source in sources]
    content = {"cells": cells, "metadata": {"language_info": {"name": language}}, "nbformat": 4}
    return json.dumps(content, indent=1, ensure_ascii=False).encode()


def code_lines(data):
    return [[line.rstrip("\n") for line in cell["source"] if line.strip()] for cell in json.loads(data)["cells"]]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (["import os", GUARD], [f"import os\n{IMPORT}", FIXED]),
        (["!pip install a", "%%bash\nls", GUARD], ["!pip install a", "%%bash\nls", f"{IMPORT}\n{FIXED}"]),
        ([f"%%time\n{GUARD}"], [f"%%time\n{IMPORT}\n{FIXED}"]),
        (
            ["import os", "!pip install \\\n  a", "import re", GUARD],
            ["import os", "!pip install \\\n  a", f"import re\n{IMPORT}", FIXED],
        ),
        (["import os\n%cd ..", GUARD], [f"import os\n%cd ..\n{IMPORT}", FIXED]),
        ([GUARD, "import os"], [f"{IMPORT}\n{FIXED}", "import os"]),
        (["import os", f"await os.a\n{GUARD}"], [f"import os\n{IMPORT}", f"await os.a\n{FIXED}"]),
    ],
)
def test_a_notebook_is_fixed_with_its_import_above_the_first_use(project, cli, before, after):
    path = project({"n.ipynb": notebook(*before)}) / "n.ipynb"
    assert cli("check", "--fix", *BUNDLED).code == 0
    fixed = path.read_bytes()
    assert code_lines(fixed) == code_lines(notebook(*after))
    assert fixed == notebook(*("".join(cell["source"]) for cell in json.loads(fixed)["cells"]))


def test_the_patch_the_fix_and_standard_input_agree(project, cli):
    data = notebook("import os", GUARD)
    path = project({"n.ipynb": data}) / "n.ipynb"
    piped = cli("check", "--fix", "--stdin-filename", "n.ipynb", stdin=data).out
    subprocess.run(["git", "apply"], input=cli("check", "--diff").out.encode(), check=True)
    assert path.read_bytes() == piped.encode() != data


def test_findings_name_their_cell_from_the_cache_too(project, cli):
    project({"n.ipynb": notebook("import os", f"%cd ..\n{GUARD}")})
    for _ in range(2):
        assert cli("check", "--output-format", "concise").out.startswith("n.ipynb:cell 2:3:5: ASL001")


def test_a_broken_notebook_is_an_error_and_another_language_is_not(project, cli):
    project({"bad.ipynb": notebook(GUARD)[:-9], "r.ipynb": notebook(GUARD, language="R"), "n.ipynb": notebook(GUARD)})
    result = cli("check", "--output-format", "json", "--quiet")
    assert result.code == 2
    assert [finding["filename"] for finding in result.json] == ["n.ipynb"]
    [error] = result.err.splitlines()
    assert "bad.ipynb: not a notebook" in error


LINES = ["import os", "", "def f(n):", "    assert n, 'no'", "if os: assert os.a, 'no'"]
RAISED = [*LINES[:3], "    if not n:", "        raise ValueError('no')"]
RAISED += ["if os:", "    if not os.a:", "        raise ValueError('no')"]
PASTED = {
    "indented": lambda lines: "\n".join(line and "    " + line for line in lines),
    "tab": lambda lines: "\n" + "\n".join(line and "\t" + line for line in lines) + "\n",
    "under magics": lambda lines: "%%capture\n%%time\n" + "\n".join(line and "  " + line for line in lines),
    "python": lambda lines: "\n".join(line and ("... " if line[0] == " " else ">>> ") + line for line in lines),
    "both": lambda lines: "\n".join(line and ("  ... " if line[0] == " " else "  >>> ") + line for line in lines),
    "In": lambda lines: "\n".join(line and ("   ...: " if line[0] == " " else "In [10]: ") + line for line in lines),
}


@pytest.mark.parametrize("paste", PASTED.values(), ids=PASTED)
def test_a_pasted_cell_is_fixed_within_its_margin(project, cli, paste):
    path = project({"n.ipynb": notebook(paste(LINES))}) / "n.ipynb"
    assert cli("check", "--fix", "--style", "raise", "--config", "rules = [{kind = 'input'}]").code == 0
    assert path.read_bytes() == notebook(paste(RAISED))


@pytest.mark.parametrize("paste", PASTED.values(), ids=PASTED)
def test_an_import_gets_the_margin_of_its_cell(project, cli, paste):
    path = project({"n.ipynb": notebook(paste(["import os"]), GUARD)}) / "n.ipynb"
    assert cli("check", "--fix", *BUNDLED).code == 0
    assert code_lines(path.read_bytes()) == code_lines(notebook(paste(["import os", IMPORT]), FIXED))

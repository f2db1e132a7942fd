"""The runtime's import goes among the package's own, and is spelled as they are."""

import pytest

CHECKS = """

def f(a, b):
    assert isinstance(a, int)  # assertlint: input
    assert False  # assertlint: input
    assert b  # assertlint: input
"""
NAMES = "InvalidTypeError, InvalidValueError, throw_unless"


@pytest.mark.parametrize(
    ("above", "new", "below"),
    [
        (
            "import webframework.b\nfrom _built import v\n",
            f"from webframework._checks import {NAMES}\n",
            "from webframework.b import x\n",
        ),
        ("", f"from .._checks import {NAMES}\n", "from .c import x\n"),
    ],
    ids=["a built module among its own", "parents are relative elsewhere"],
)
def test_the_import_follows_the_file(project, cli, above, new, below):
    others = {
        "__init__": "from webframework import b\n",
        "b": "",
        "sub/__init__": "",
        "sub/deep/d": "from ..c import x\nfrom ..a import f\n",
    }
    root = project({"pyproject.toml": "", **{f"webframework/{name}.py": text for name, text in others.items()}})
    project({"webframework/sub/a.py": above + below + CHECKS})
    assert cli("convert").code == 0
    assert (root / "webframework/sub/a.py").read_text().startswith(above + new + below)


def test_a_long_import_is_wrapped_as_the_files_own_grid_is(project, cli):
    name = "a_package_with_a_rather_long_name"
    head = f"from {name}.b import (\n    one, two\n)\nfrom {name}.c import three  # {'long ' * 20}\n"
    code = "\n\ndef f(n):\n    assert isinstance(n, int)  # assertlint: input\n"
    root = project({"pyproject.toml": "", f"{name}/__init__.py": "", f"{name}/a.py": head + code})
    assert cli("convert").code == 0
    wrapped = f"from {name}._checks import (\n    InvalidTypeError, throw_unless\n)\n"
    assert (root / name / "a.py").read_text().startswith(wrapped + head)

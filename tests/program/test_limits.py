"""A search that meets a limit answers "unknown", in a first run and from the cache."""

import pytest

PADDING = {f"pkg/pad{number}.py": "" for number in range(25)}
CHECK = "def check(n):\n    assert n > 0  # assertlint: input\n"
CALLERS = "".join(f"def use{number}(n):\n    return check(n)\n" for number in range(900))
OPERATOR = "class Box:\n    def __add__(self, n):\n        assert n > 0  # assertlint: input\n"
GUARDED = "from .a import {}\ndef use(x):\n    try:\n        {}\n    except ValueError:\n        pass\n"


@pytest.mark.parametrize(
    ("text", "use"),
    [(CHECK + CALLERS, GUARDED.format("use899", "use899(x)")), (OPERATOR, GUARDED.format("Box", "x + 1"))],
    ids=["many callers", "an operator"],
)
def test_what_runs_under_a_handler_is_read_back_from_the_cache(project, cli, text, use):
    project({"pyproject.toml": "", "pkg/__init__.py": "", "pkg/a.py": text, "pkg/z.py": use, **PADDING})
    assert "z.py" in cli("check", "--style", "raise").out
    project({"pkg/a.py": text.replace("n > 0", "n > 1").replace("__add__", "__radd__").replace("check", "chuck")})
    assert cli("check", "--style", "raise") == cli("check", "--style", "raise", "--no-cache")
    assert cli("check", "--exceptions", "builtin") == cli("check", "--exceptions", "builtin", "--no-cache")

"""A search that meets a limit answers "unknown", in a first run and from the cache."""

import pytest

from assertlint.fix.plan.pytorch import may_be_scripted, may_break_the_graph
from assertlint.program.calls.incoming import edges_into
from assertlint.program.calls.values.reads import variable_reads
from assertlint.program.expectations.reach import reached_from
from assertlint.program.model import limits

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


def chain(length, first):
    return "".join(
        f"def step{number}(x):\n    {first if number == 0 else f'step{number - 1}(x)'}\n" for number in range(length)
    )


@pytest.mark.parametrize(("length", "is_complete"), [(limits.FUNCTIONS, True), (limits.FUNCTIONS + 2, False)])
def test_the_reach_of_a_test(module, length, is_complete):
    (top,) = module(chain(length, "assert x")).top.definitions(f"step{length - 1}")
    raisers, complete = reached_from(top)
    assert (len(raisers), complete) == (is_complete, is_complete)


@pytest.mark.parametrize(("length", "may_be"), [(limits.CALLS, False), (limits.CALLS + 1, True)])
def test_a_function_with_too_many_callers_may_be_compiled(site, length, may_be):
    found = site("import torch\n" + chain(length, "assert x.min() > 0"))
    assert may_be_scripted(found.scope) == may_break_the_graph(found, found.node.test) == may_be


def test_a_value_that_too_many_modules_may_read_is_lost(site):
    table = CHECK + "TABLE = [check]\n"
    for count, kinds in [(limits.MODULES - 1, []), (limits.MODULES, ["lost"])]:
        function = site(table, **{f"m{number}": "TABLE = 0\n" for number in range(count)}).scope
        assert [edge.kind for _, edges in edges_into(function) for edge in edges] == kinds


def test_a_value_is_followed_through_a_module_that_offers_the_names_of_another(module):
    relay = "from . import a\ndef __getattr__(name):\n    return getattr(a, name)\n"
    reads = variable_reads(module("TABLE = []\n", b=relay).top, "TABLE")
    assert [use.mention.scope.name for use in reads] == ["__getattr__"]

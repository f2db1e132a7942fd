"""The errors that a test plants with a mock or a fake. What it expects may be one of those, and not an assert's."""

import ast
from collections.abc import Iterator

from assertlint.program.expectations.model import NAME, Trial
from assertlint.program.expectations.trials import assigned_by, outermost_function
from assertlint.program.expectations.wording import HOLE, template
from assertlint.program.expectations.written import makes_an_error
from assertlint.program.model import Mention, Module, Scope, query
from assertlint.summary.search import words_in
from assertlint.summary.syntax import dotted, walk


def with_planted(first: Module, trial: Trial) -> Trial:
    """It starts with a stand-in for each: an assert that may fail, or a mention of the fake."""
    test = outermost_function(trial.scope)
    if test.kind != "function" or not test.step or not trial.statements:
        return trial
    named = words_in(" ".join(test.module.lines[test.step.point[0] : test.last_row + 1]))
    made = [each for each in _made(first) if _is_used(each, test, named)]
    stand_ins: list[ast.stmt] = [ast.Assert(ast.JoinedStr([]), ast.Constant(_message(each))) for each in made]
    stand_ins += map(ast.Expr, _fakes(test))
    located = (ast.fix_missing_locations(ast.copy_location(each, trial.statements[0])) for each in stand_ins)
    return trial._replace(statements=(*located, *trial.statements))


@query
def _made(first: Module) -> list[Mention]:
    modules = map(first.program.module_at, first.program.modules_holding(NAME, first, tests=True))
    return [mention for module in modules for mention in module.mentions(NAME) if makes_an_error(mention)]


def _is_used(made: Mention, test: Scope, named: set[str]) -> bool:
    home = outermost_function(made.scope)
    if isinstance(made.step.node, ast.Raise) and home is made.scope and home.name.startswith("test"):
        return False  # the test's own way to fail
    if home.name.lower().startswith(("setup", "set_up")):
        return home.module is test.module
    is_fixture = any(name.endswith("fixture") for name in home.decorators)
    if is_fixture and any(getattr(node, "arg", "") == "autouse" for each in home.decorator_list for node in walk(each)):
        return home.module is test.module or home.module.path.endswith("conftest.py")
    names = {*home.qualname.split("."), getattr(made.step.node, "name", "")}
    if home.kind == "function" and home.name.startswith("test"):
        return home is test
    return not named.isdisjoint([*names, *assigned_by(made.step.node)]) or made.step is getattr(
        test.owner, "step", None
    )


def _message(made: Mention) -> str:
    arguments = made.parent.args if isinstance(made.parent, ast.Call) else []
    return template(made.scope, arguments[0]) if arguments else HOLE


def _fakes(test: Scope) -> Iterator[ast.expr]:
    """The functions that it may put in place of the project's."""
    for node in walk(test.node):
        if isinstance(node, ast.Call) and any(word in dotted(node.func) for word in ("patch", "setattr", "Mock")):
            arguments = (*node.args[1:], *(each.value for each in node.keywords))
            yield from (each for each in arguments if isinstance(each, ast.Name | ast.Lambda))

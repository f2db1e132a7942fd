"""The code that a test expects to raise."""

import ast
import re
from collections.abc import Iterator

from assertlint.program.calls import callees
from assertlint.program.expectations.model import Need, Trial, Wording
from assertlint.program.expectations.parameters import Given, runs_of
from assertlint.program.expectations.wording import wording_of
from assertlint.program.model import Mention, Scope
from assertlint.summary.steps import END, end_of, holds, own_nodes, start_of
from assertlint.summary.syntax import DEFINITIONS, dotted, last_name, root_name, words

_EXPECTING = ("raises", "assertraises", "failunlessraises")  # how their names start, in lower case without `_`
_CLASS_KEYWORDS = ("expected_exception", "exception", "exception_class")
_PATTERN_KEYWORDS = ("match", "expected_regex")
_ANCHORED = re.compile(r"^(?:\^|\\A)|(?:\$|\\Z)$")
_SHOWING_THE_CLASS = words("typename exconly repr() type() __class__ __name__")


def outermost_function(scope: Scope) -> Scope:
    return next((each for each in reversed(list(scope.outwards())) if each.kind == "function"), scope)


def expected_by(call: ast.Call) -> ast.expr | None:
    """The classes of `pytest.raises`, `assertRaises` and their like."""
    if not last_name(call.func).lower().replace("_", "").startswith(_EXPECTING):
        return None
    return next(iter([*call.args[:1], *(each.value for each in call.keywords if each.arg in _CLASS_KEYWORDS)]), None)


def _body(function: Scope) -> list[ast.stmt]:
    return getattr(function.node, "body", [])


def _runs(scope: Scope, statements: list[ast.stmt]) -> list[Trial]:
    return [Trial(scope, tuple(statements), tuple(run.items())) for run in runs_of(scope)]


def trials_of(scope: Scope, call: ast.Call, run: Given) -> Iterator[Trial]:
    """For a call that expects an error, of its block or of the function that it is given."""
    name = last_name(call.func).lower()
    rest = [] if "group" in name else call.args[1:]
    asked = next((each.value for each in call.keywords if each.arg in _PATTERN_KEYWORDS), None)
    if rest and any(word in name for word in ("regex", "message")):
        asked, *rest = rest
    wording = wording_of(scope, asked, run, is_pattern="message" not in name) if asked else None
    statement = scope.step_at(start_of(call)).node
    bound = "".join(assigned_by(statement))
    if rest:
        made = rest[0].body if isinstance(rest[0], ast.Lambda) else ast.Call(rest[0], rest[1:], call.keywords)
        block: list[ast.stmt] = [
            ast.copy_location(ast.Expr(ast.copy_location(made, made if hasattr(made, "lineno") else call)), call)
        ]
    elif isinstance(statement, ast.With | ast.AsyncWith):
        block = statement.body
        bound = next((last_name(item.optional_vars) for item in statement.items if item.context_expr is call), "")
        wording = wording or _asked_later(scope, statement, bound, run)
    else:
        return
    yield Trial(scope, tuple(block), tuple(run.items()), wording, needed_of(scope, bound, call, wording))


def needed_of(scope: Scope, bound: str, catcher: ast.AST, wording: Wording | None = None) -> Need:
    """By what is done with the variable that holds the error, until it is given another."""
    need: Need = "text" if wording and _ANCHORED.search(wording.pattern) else "kind"
    later = [each for each in scope.bindings(bound) if start_of(each.node)[0] > end_of(catcher)[0]]
    for use in scope.module.mentions(bound, within=scope) if bound else ():
        if getattr(use.step.node, "msg", None) in use.chain or not end_of(catcher) < start_of(use.node) < (
            start_of(later[0].node) if later else END
        ):
            continue
        names = {f"{last_name(e.func)}()" if isinstance(e, ast.Call) else last_name(e) for e in use.chain[1:]}
        is_searched = "assertIn()" in names or any(
            isinstance(getattr(each, "ops", [0])[0], ast.In) for each in use.chain
        )
        if names & _SHOWING_THE_CLASS and not is_searched:
            return "class"
        if "args" in names or ("str()" in names and not is_searched):
            need = "text"
    return need


def _asked_later(scope: Scope, block: ast.stmt, bound: str, run: Given) -> Wording | None:
    """What the statements after a block ask of the message of the error that it has bound."""
    for step in scope.body.steps if bound else ():
        if step.point < end_of(block):
            continue
        if isinstance(step.node, ast.With | ast.AsyncWith):
            break
        match getattr(step.node, "test", None) or getattr(step.node, "value", None):
            case ast.Call(func=ast.Attribute(value=ast.Name(name), attr="match"), args=[asked]) if name == bound:
                return wording_of(scope, asked, run, is_pattern=True)
            case ast.Compare(ast.Attribute(attr="args"), [ast.Eq()], [ast.Tuple([])]):
                return Wording("^$", "")
            case (
                ast.Compare(one, [ast.Eq() | ast.In()], [other])
                | ast.Call(func=ast.Attribute(attr="assertEqual" | "assertIn"), args=[one, other])
            ):
                for shown, asked in (one, other), (other, one):
                    if (
                        isinstance(shown, ast.Call)
                        and last_name(shown.func) == "str"
                        and [bound] == list(map(root_name, shown.args))
                    ):
                        return wording_of(scope, asked, run, is_pattern=False)
    return None


def trials_around(mention: Mention) -> list[Trial]:
    """For a look at an error: the block that has caught it, or else the whole of each test that may come by it."""
    if found := _marked(mention) or _catching(mention):
        # What is asked of the message may be asked of another error, which wraps this one.
        return [trial._replace(wording=None) for trial in found]
    home = outermost_function(mention.scope)
    tests = [home] if home.kind == "function" else []
    if not home.name.startswith("test") or not tests:
        names = [home.name] if tests else assigned_by(mention.step.node)
        tests += (outermost_function(use.scope) for name in names for use in uses_of(home, name))
    return [trial for each in dict.fromkeys(tests) if each.kind == "function" for trial in _runs(each, _body(each))]


def _catching(mention: Mention) -> list[Trial]:
    scope, statement = mention.scope, mention.step.node
    read = set(map(root_name, own_nodes(statement))) - {""}
    earlier = [step.node for step in scope.body.steps if step.point <= mention.step.point]
    for node in reversed(earlier if scope.kind == "function" else []):
        if isinstance(node, ast.Try) and any(holds(each, mention.step.point) for each in node.handlers):
            return _runs(scope, node.body)
        for item in node.items if isinstance(node, ast.With) else ():
            call = item.context_expr
            if isinstance(call, ast.Call) and expected_by(call) and dotted(item.optional_vars) in read:
                return [trial for run in runs_of(scope) for trial in trials_of(scope, call, run)]
    return []


def uses_of(home: Scope, name: str) -> Iterator[Mention]:
    """In its own module, and in the other tests that may have it from there."""
    program, own = home.program, home.module
    yield from own.mentions(name)
    for other in map(program.module_at, program.modules_holding(name, own, tests=True)):
        if other is not own and (own.path.endswith("conftest.py") or other.has_word(own.stem)):
            yield from other.mentions(name)


def assigned_by(statement: ast.AST) -> list[str]:
    targets = statement.targets if isinstance(statement, ast.Assign) else [getattr(statement, "target", None)]
    return list(filter(None, map(last_name, targets)))


def _marked(mention: Mention) -> list[Trial]:
    """For a mark on a test, on a class of tests, or on one row of parameters."""
    if not isinstance(mention.step.node, DEFINITIONS):
        return []
    row = next((each for each in mention.chain if last_name(getattr(each, "func", None)) == "param"), None)
    return [
        Trial(test, tuple(_body(test)), tuple(run.items()))
        for test in tests_near(mention)
        for run in runs_of(test)
        if row is None or not run or any(holds(row, start_of(value.node)) for value in run.values())
    ]


def tests_near(mention: Mention) -> list[Scope]:
    """The functions that may be given it: the decorated ones, its own and its helpers, or all in the module."""
    scope = mention.scope
    if isinstance(mention.step.node, DEFINITIONS):
        found = [scope.child(mention.step)]
    else:
        found = [scope.module.top] if scope.kind != "function" else [scope, *_helpers(mention)]
    for each in found:
        found += each.children if each.kind != "function" else []
    return [each for each in found if each.kind == "function"]


def _helpers(mention: Mention) -> list[Scope]:
    calls = (each for each in mention.chain if isinstance(each, ast.Call))
    return [callee.function for call in calls for callee in callees(mention.scope, call).own]

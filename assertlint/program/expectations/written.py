"""The places where test code expects an `AssertionError`."""

import ast
import re
from collections.abc import Iterator

from assertlint.program.calls.callees import callees
from assertlint.program.expectations.model import Expectation, Form, Trial, Wording
from assertlint.program.expectations.parameters import Given, runs_of
from assertlint.program.expectations.wording import wording_of
from assertlint.program.model.module import Mention, Module
from assertlint.program.model.scope import Scope
from assertlint.summary.search import not_raised
from assertlint.summary.steps import end_of, holds, own_nodes, start_of
from assertlint.summary.syntax import DEFINITIONS, last_name, root_name, walk

NAME = "AssertionError"

_EXPECTING = ("raises", "assertraises", "failunlessraises")  # how their names start, in lower case without `_`
_CLASS_KEYWORDS = ("expected_exception", "exception", "exception_class")
_PATTERN_KEYWORDS = ("match", "expected_regex")
_PLAIN_OPENINGS = ("aises(", "aises=", "Regex(", "Message(", "except ")
_EMPTY_MESSAGE = re.compile(r"""\^\$|(?:==|,) *(?:""|'')(?!["'])""")
_NEARBY = 400  # characters
_RAISING_KEYWORDS = ("side_effect", "exc")


def _maybe_strict(text: str, start: int, end: int) -> bool:
    """Passes over the plainest forms, unless an empty message is asked for soon after."""
    is_plain = text.endswith(_PLAIN_OPENINGS, 0, start)
    return not_raised(text, start, end) and (not is_plain or bool(_EMPTY_MESSAGE.search(text, end, end + _NEARBY)))


def written_in(module: Module, *, strict: bool) -> Iterator[Expectation]:
    for mention in module.mentions(NAME, _maybe_strict if strict else not_raised):
        whole = mention.up() if isinstance(mention.parent, ast.Tuple) and not _is_row(mention) else mention
        form, trials = _read(whole)
        if form:
            tests = [trial.scope for trial in trials] or [mention.scope]
            name = "::".join(_outermost_function(tests[0]).qualname.split("."))
            form = "member" if form == "classes" and whole is not mention else form
            if form in ("classes", "member") and not isinstance(mention.node, ast.Name):
                form = "fixed"
            yield Expectation(mention.place, name, form, tuple(trials))


def _outermost_function(scope: Scope) -> Scope:
    return next((each for each in reversed(list(scope.outwards())) if each.kind == "function"), scope)


def _is_row(mention: Mention) -> bool:
    """Whether the tuple that it stands in holds other things than classes."""
    names = [last_name(each) for each in getattr(mention.parent, "elts", ())]
    return not all(name[:1].isupper() for name in names) or _is_given(mention)


def _is_given(mention: Mention) -> bool:
    return any(
        value.node is mention.node for test in _tests_near(mention) for run in runs_of(test) for value in run.values()
    )


def _read(mention: Mention) -> tuple[Form | None, list[Trial]]:
    scope, node, parent = mention.scope, mention.node, mention.parent
    call = mention.chain[2] if isinstance(parent, ast.keyword) else parent
    if isinstance(parent, ast.Compare) or (isinstance(call, ast.Call) and _compares(call)):
        return "exact", _trials_before(mention)
    if isinstance(node, ast.Constant | ast.alias) or _makes_an_error(mention):
        return None, []
    if isinstance(parent, ast.ExceptHandler):
        return "classes", _runs(scope, getattr(mention.step.ancestors[-1], "body", []))
    if isinstance(call, ast.Call) and _expected_by(call) is node:
        if isinstance(mention.step.node, ast.With | ast.AsyncWith) or len(call.args) > 1:
            return "classes", [trial for run in runs_of(scope) for trial in _trials_of(scope, call, run)]
        return "classes", _carried(mention, call)[1]
    if isinstance(call, ast.Call) and getattr(parent, "arg", "") == "raises":
        return "classes", _marked(mention)
    if isinstance(call, ast.Call) and last_name(call.func) == "suppress" and isinstance(mention.step.node, ast.With):
        return "classes", _runs(scope, mention.step.node.body)
    if isinstance(call, ast.Call) and last_name(call.func) in ("isinstance", "assertIsInstance", "errisinstance"):
        return "classes", _trials_before(mention)
    form, trials = _carried(mention, node)
    if trials:
        return form, trials
    return "fixed", _marked(mention) or (_runs(scope, _body(scope)) if scope.kind == "function" else [])


def _compares(call: ast.Call) -> bool:
    return last_name(call.func) in ("assertEqual", "assertIs", "assertIn")


def _makes_an_error(mention: Mention) -> bool:
    """Whether it is called, inherited from, named in an annotation, or given to a mock to raise."""
    node, parent = mention.node, mention.parent
    keys = [getattr(parent, "arg", ""), *map(last_name, getattr(parent, "targets", ()))]
    is_called = isinstance(parent, ast.Call) and parent.func is node
    return (
        is_called
        or isinstance(parent, ast.ClassDef | ast.Subscript | ast.arg)
        or any(key in _RAISING_KEYWORDS for key in keys)
    )


def _expected_by(call: ast.Call) -> ast.expr | None:
    """The classes of `pytest.raises`, `assertRaises` and their like."""
    if not last_name(call.func).lower().replace("_", "").startswith(_EXPECTING):
        return None
    return next(iter([*call.args[:1], *(each.value for each in call.keywords if each.arg in _CLASS_KEYWORDS)]), None)


def _body(function: Scope) -> list[ast.stmt]:
    return getattr(function.node, "body", [])


def _runs(scope: Scope, statements: list[ast.stmt]) -> list[Trial]:
    return [Trial(scope, tuple(statements), tuple(run.items())) for run in runs_of(scope)]


def _trials_of(scope: Scope, call: ast.Call, run: Given) -> Iterator[Trial]:
    """For a call that expects an error, of its block or of the function that it is given."""
    name, rest = last_name(call.func).lower(), call.args[1:]
    asked = next((each.value for each in call.keywords if each.arg in _PATTERN_KEYWORDS), None)
    if rest and any(word in name for word in ("regex", "message")):
        asked, *rest = rest
    wording = wording_of(scope, asked, run, is_pattern="message" not in name) if asked else None
    statement = scope.step_at(start_of(call)).node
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
    yield Trial(scope, tuple(block), tuple(run.items()), wording)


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


def _trials_before(mention: Mention) -> list[Trial]:
    """For a look at an error that has been caught: the nearest block that may have caught it."""
    scope, point = mention.scope, mention.step.point
    for step in reversed(scope.body.steps if scope.kind == "function" else []):
        if step.point < point and isinstance(step.node, ast.Try):
            return _runs(scope, step.node.body)
        for node in own_nodes(step.node) if step.point < point else ():
            if isinstance(node, ast.Call) and _expected_by(node):
                return [trial for run in runs_of(scope) for trial in _trials_of(scope, node, run)]
    return _runs(scope, _body(scope)) if scope.kind == "function" else []


def _marked(mention: Mention) -> list[Trial]:
    """For a mark on a test, on a class of tests, or on one row of parameters."""
    if not isinstance(mention.step.node, DEFINITIONS):
        return []
    row = next((each for each in mention.chain if last_name(getattr(each, "func", None)) == "param"), None)
    return [
        Trial(test, tuple(_body(test)), tuple(run.items()))
        for test in _tests_near(mention)
        for run in runs_of(test)
        if row is None or not run or any(holds(row, start_of(value.node)) for value in run.values())
    ]


def _tests_near(mention: Mention) -> list[Scope]:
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


def _carried(mention: Mention, carried: ast.AST) -> tuple[Form, list[Trial]]:
    """For a class, or a `raises(...)`, that gets to where it is used through a parameter or a variable."""
    statement = mention.step.node
    is_assigned = isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value is carried
    variables = (
        set(map(last_name, getattr(statement, "targets", [getattr(statement, "target", None)])))
        if is_assigned
        else set()
    )
    trials: list[Trial] = []
    form: Form = "classes"
    for test in _tests_near(mention):
        for run in runs_of(test):
            names = variables - set(test.parameters) | {name for name, value in run.items() if value.node is carried}
            for node in walk(test.node) if names else ():
                if isinstance(node, ast.Call) and last_name(_expected_by(node)) in names:
                    trials += _trials_of(_scope_of(test, node), node, run)
                elif isinstance(node, ast.With) and any(last_name(item.context_expr) in names for item in node.items):
                    trials.append(Trial(_scope_of(test, node), tuple(node.body), tuple(run.items())))
                elif _needs_one_class(node, names):
                    form = "fixed"
    return form, trials


def _scope_of(test: Scope, node: ast.AST) -> Scope:
    return test.module.scope_at(start_of(node)[0])


def _needs_one_class(node: ast.AST, names: set[str]) -> bool:
    """Whether it does anything with one of the names but to ask if it is set."""
    if isinstance(node, ast.Compare):
        operands = [node.left, *node.comparators]
        return any(last_name(each) in names for each in operands) and not any(
            isinstance(each, ast.Constant) for each in operands
        )
    if isinstance(node, ast.Call) and last_name(node.func) != "isinstance":
        return any(last_name(each) in names for each in (node.func, *node.args))
    return (
        isinstance(node, ast.Attribute | ast.Raise)
        and last_name(getattr(node, "value", None) or getattr(node, "exc", None)) in names
    )

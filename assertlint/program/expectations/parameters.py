"""What the parameters of a test, or of its helper, are given: by `parametrize`, by a fixture, or by a caller."""

import ast
from collections.abc import Iterator

from assertlint.program.calls import callees
from assertlint.program.expectations.model import Value
from assertlint.program.expectations.wording import sole_value
from assertlint.program.model import Scope, limits, query
from assertlint.program.resolve import lineage
from assertlint.summary.search import maybe_used
from assertlint.summary.syntax import last_name

Given = dict[str, Value]


@query
def runs_of(function: Scope) -> list[Given]:
    """Its parameters in each way that it is run, as far as they are known."""
    if function.kind != "function" or not function.parameters:
        return [{}]
    if not function.name.startswith("test") and (by_callers := list(_from_callers(function))):
        return by_callers if len(by_callers) <= limits.TEST_RUNS else [{}]
    runs: list[Given] = [{}]
    for rows in _tables(function):
        if len(runs) * len(rows) <= limits.TEST_RUNS:
            runs = [run | row for run in runs for row in rows]
    fixtures = {name: value for name in function.parameters if (value := _from_fixture(function, name))}
    return [fixtures | run for run in runs]


def _tables(function: Scope) -> Iterator[list[Given]]:
    for decorated in filter(None, (function, function.owner)):
        for mark in decorated.decorator_list:
            if isinstance(mark, ast.Call) and last_name(mark.func) == "parametrize" and decorated.parent:
                names = _names(mark.args[0]) if len(mark.args) > 1 else []
                is_indirect = any(each.arg == "indirect" for each in mark.keywords)
                rows = _items(Value(decorated.parent, mark.args[1])) if names and not is_indirect else None
                yield [_row(names, row) for row in rows] if rows else [{}]


def _names(node: ast.expr) -> list[str]:
    texts = [getattr(each, "value", None) for each in getattr(node, "elts", [node])]
    return ",".join(map(str, texts)).replace(",", " ").split() if all(isinstance(each, str) for each in texts) else []


def _items(listed: Value) -> list[Value] | None:
    scope, node = (isinstance(listed.node, ast.Name) and sole_value(listed.scope, listed.node)) or listed
    if not isinstance(node, ast.List | ast.Tuple) or any(isinstance(each, ast.Starred) for each in node.elts):
        return None
    return [Value(scope, each) for each in node.elts]


def _row(names: list[str], row: Value) -> Given:
    if isinstance(row.node, ast.Call) and last_name(row.node.func) == "param":
        values = [Value(row.scope, each) for each in row.node.args]
    else:
        values = [row] if len(names) == 1 else _items(row) or []
    return dict(zip(names, values, strict=True)) if len(values) == len(names) else {}


def _from_callers(helper: Scope) -> Iterator[Given]:
    program = helper.program
    for path in program.modules_holding(helper.name, helper.module, tests=True):
        for mention in program.module_at(path).mentions(helper.name, maybe_used):
            call = mention.parent
            if not isinstance(call, ast.Call) or call.func is not mention.node:
                yield from [{}] * isinstance(mention.node, ast.Name | ast.Attribute)  # to be called elsewhere
                continue
            for callee in callees(mention.scope, call).own:
                if callee.function is helper:
                    plain = [name for name in helper.parameters if not helper.body.signature[name].stars]
                    landing = {name: callee.arguments_for(name, call) for name in plain}
                    yield {
                        name: Value(mention.scope, parts[0][0])
                        for name, parts in landing.items()
                        if len(parts) == 1 and not parts[0][1]
                    }


def _from_fixture(test: Scope, name: str) -> Value | None:
    program, module = test.program, test.module
    shared = [
        path
        for path in program.modules_holding(name, module, tests=True)
        if path.endswith("conftest.py") and module.path.startswith(path.removesuffix("conftest.py"))
    ]
    homes = [*(lineage(test.owner) if test.owner else ()), module.top]
    homes += [program.module_at(path).top for path in sorted(shared, key=len, reverse=True)]
    for fixture in (each for home in homes for each in home.definitions(name) if each is not test):
        if any(decorator.endswith("fixture") for decorator in fixture.decorators):
            results = [*fixture.body.returned, *(each.value for each in fixture.body.yields if each.value)]
            return Value(fixture, results[0]) if len(results) == 1 else None
    return None

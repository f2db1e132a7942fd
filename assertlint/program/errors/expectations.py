"""The project's tests that expect an `AssertionError` from a function."""

import ast

from assertlint.findings import Place
from assertlint.program.errors.caught import descents, escaping_calls
from assertlint.program.meaning import meaning
from assertlint.program.module import Mention, Module
from assertlint.program.queries import query
from assertlint.program.scope import Scope
from assertlint.summary.search import not_raised
from assertlint.summary.steps import holds
from assertlint.summary.syntax import last_name

_EXPECTING = ("raises", "assertRaises", "assert_raises", "assertFailure")
_DEEPEST = 3  # calls between the test and the assert


def tests_expecting_assertion(function: Scope) -> list[Place]:
    return _expectations(function.program.representative(function.module)).get(function, [])


@query
def _expectations(first: Module) -> dict[Scope, list[Place]]:
    program = first.program
    found: dict[Scope, dict[Place, None]] = {}
    for path in program.modules_holding("AssertionError", first, tests=True):
        for mention in program.module_at(path).mentions("AssertionError", not_raised):
            reached = dict.fromkeys(_expected_of(mention), 1)
            pending = list(reached)
            for function in pending:
                found.setdefault(function, {})[mention.scope.module.place(mention.step.node)] = None
                for call in escaping_calls(function) if reached[function] < _DEEPEST else ():
                    if call.callee not in reached:
                        reached[call.callee] = reached[function] + 1
                        pending.append(call.callee)
    return {function: sorted(places) for function, places in found.items()}


def _expected_of(mention: Mention) -> list[Scope]:
    scope, statement = mention.scope, mention.step.node
    call = next((node for node in mention.chain if isinstance(node, ast.Call)), None)
    if call is None or not last_name(call.func).startswith(_EXPECTING):
        return []
    steps = [step for step in scope.body.steps if step is mention.step or holds(statement, step.point)]
    named = [function for argument in call.args[1:] for function in meaning(scope, argument, ()).functions]
    return named + [each.callee for step in steps for each in descents(scope, step)]

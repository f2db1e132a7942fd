"""A made-up third-party compiler. Like those for GPUs, it knows `assert` but neither `raise` nor most calls."""

import ast
import inspect


def strict(function):
    definition = _definition(function)
    for statement in definition.body:
        if not _known(statement):
            raise SyntaxError(f"a kernel cannot hold `{ast.unparse(statement).splitlines()[0]}`")
    return _build(definition)


def lossy(function):
    definition = _definition(function)
    definition.body = list(filter(_known, definition.body))
    return _build(definition)


def jit(**options):
    return strict


def _known(statement):
    calls = {ast.unparse(node.func) for node in ast.walk(statement) if isinstance(node, ast.Call)}
    return isinstance(statement, ast.Assert | ast.Assign | ast.Expr | ast.Return) and calls <= {"print", "isinstance"}


def _definition(function):
    (definition,) = ast.parse(inspect.getsource(function)).body
    definition.decorator_list = []
    return definition


def _build(definition):
    names = {}
    exec(compile(ast.Module([definition], []), "<kernel>", "exec", optimize=0), names)
    return names[definition.name]

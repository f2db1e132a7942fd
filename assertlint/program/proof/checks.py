"""The statements that test a condition, in whichever form they are written."""

import ast

from assertlint.summary.syntax import dotted, last_name, walk

Branch = tuple[ast.expr, list[ast.stmt]]

_ALWAYS = ast.Constant(True)


def required_by(statement: ast.AST) -> ast.expr | None:
    """The condition of an assert or a `throw_unless`."""
    if isinstance(statement, ast.Assert):
        return statement.test
    call = statement.value if isinstance(statement, ast.Expr) else None
    is_helper = isinstance(call, ast.Call) and last_name(call.func).strip("_") == "throw_unless"
    return call.args[0] if isinstance(call, ast.Call) and is_helper and call.args else None


def is_check(statement: ast.AST) -> bool:
    """Whether a statement is an assert, or a part of what a fix turns one into."""
    match statement:
        case ast.Raise() | ast.If(body=[ast.Raise()], orelse=[]):
            return True
    return required_by(statement) is not None


def branches_of(statement: ast.AST) -> list[Branch]:
    """The ways through an `if` or a `match`, of which the first whose test holds is taken. The last always holds.

    There are none for a `match` that takes its subject apart, or whose subject is more than a variable or a field.
    """
    if isinstance(statement, ast.If):
        return [(statement.test, statement.body), (_ALWAYS, statement.orelse)]
    if not isinstance(statement, ast.Match) or not dotted(statement.subject):
        return []
    found: list[Branch] = []
    for case in statement.cases:
        patterns = case.pattern.patterns if isinstance(case.pattern, ast.MatchOr) else [case.pattern]
        tests = [test for pattern in patterns if (test := _test_for(statement.subject, pattern))]
        if len(tests) < len(patterns) or (case.guard and ast.NamedExpr in map(type, walk(case.guard))):
            return []
        fits = ast.BoolOp(ast.Or(), tests) if len(tests) > 1 else tests[0]
        found.append((ast.BoolOp(ast.And(), [fits, case.guard]) if case.guard else fits, case.body))
    return [*found, (_ALWAYS, [])]


def _test_for(subject: ast.expr, pattern: ast.pattern) -> ast.expr | None:
    match pattern:
        case ast.MatchValue(value):
            return ast.Compare(subject, [ast.Eq()], [value])
        case ast.MatchSingleton(single):
            return ast.Compare(subject, [ast.Is()], [ast.Constant(single)])
        case ast.MatchClass(cls, [], _, []):
            return ast.Call(ast.Name("isinstance", ast.Load()), [subject, cls], [])
        case ast.MatchAs(None, None):
            return _ALWAYS
    return None

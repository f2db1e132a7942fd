"""The message for an assert that has none, and when `a and b` deserves two."""

import ast
import re

from assertlint.classify.exception import suited_exception
from assertlint.findings import BuiltinError
from assertlint.fix.plan.compilers import compiler_of
from assertlint.fix.plan.form import why_not_a_lambda
from assertlint.fix.plan.model import Written, always_fails
from assertlint.fix.plan.names import is_rebound
from assertlint.fix.plan.pytorch import may_be_scripted
from assertlint.fix.plan.wording.conditions import clause_for
from assertlint.fix.plan.wording.sentence import sentence
from assertlint.fix.plan.wording.terms import Terms
from assertlint.fix.plan.wording.values import values_to_show
from assertlint.program.model import Scope, Site, query
from assertlint.summary.syntax import dotted, walk

_MOST_PARTS = 4
_MOST_DETAILED_TYPE_CHECKS = 2  # in a function; with its detail, each call spreads from one line to five
_PYTHON_2 = re.compile(r"\nfrom __future__ import (?!annotations\s)|\n(?:import|from) (?:six|future|past)\b")
_F_STRING = re.compile(r"""[\s(=,]f["']""")


def requirements(site: Site[ast.stmt], node: ast.Assert, builtin: BuiltinError) -> list[tuple[ast.expr, BuiltinError]]:
    """The conditions to check one after another: the operands of an `and`, if they fail for different reasons."""
    test = node.test
    if node.msg or not isinstance(test, ast.BoolOp) or isinstance(test.op, ast.Or) or len(test.values) > _MOST_PARTS:
        return [(test, builtin)]
    has_comments = any("#" in line for line in site.module.lines[node.lineno : (node.end_lineno or 0) + 1])
    clauses = [clause_for(Terms(site, operand), operand) for operand in test.values]
    parts = [(operand, _suited(operand, builtin)) for operand in test.values]
    is_one_reason = len({suited for _, suited in parts}) == 1 and clause_for(Terms(site, test), test)
    constant = any(isinstance(operand, ast.Constant) or always_fails(operand) for operand in test.values)
    return [(test, builtin)] if has_comments or constant or None in clauses or is_one_reason else parts


def _suited(operand: ast.expr, builtin: BuiltinError) -> BuiltinError:
    return builtin if builtin == "RuntimeError" else suited_exception([operand])


def write_message(site: Site[ast.stmt], condition: ast.expr, *, lazy: bool) -> Written:
    """`lazy` says that a computed message would stand in a lambda."""
    values = values_to_show(site, condition)
    text, measured = sentence(site, condition)
    if not (values or measured) or compiler_of(site.scope) or may_be_scripted(site.scope) or _is_old(site.module.top):
        return Written(text)
    if shown := {dotted(each) for each in values if not (lazy and why_not_a_lambda(site, each))}:
        text, measured = sentence(site, condition, shown)
    if measured is None:
        return Written(text)
    builtins = {dotted(node.func) for node in walk(measured) if isinstance(node, ast.Call)} & {"len", "type"}
    if any(is_rebound(site, name) for name in builtins) or (lazy and why_not_a_lambda(site, measured)):
        return Written(text)
    if lazy and "type" in builtins and _bare_type_checks(site.scope) > _MOST_DETAILED_TYPE_CHECKS:
        return Written(text)
    return Written(text, ast.unparse(measured))


def _bare_type_checks(scope: Scope) -> int:
    bare = (step.node for step in scope.body.steps if isinstance(step.node, ast.Assert) and not step.node.msg)
    return sum(suited_exception([node.test]) == "TypeError" for node in bare)


@query
def _is_old(top: Scope) -> bool:
    """Whether the module may still run on a Python without f-strings."""
    return bool(_PYTHON_2.search(top.module.text)) and not _F_STRING.search(top.module.text)

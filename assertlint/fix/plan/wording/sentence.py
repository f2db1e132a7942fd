"""The message for a condition: a clause if there is one, else its code, else the parameters that it reads."""

import ast

from assertlint.fix.plan.model import always_fails
from assertlint.fix.plan.wording.comparisons import against_internal
from assertlint.fix.plan.wording.conditions import clause_for
from assertlint.fix.plan.wording.passed import only_binding, passed_as
from assertlint.fix.plan.wording.secrets import holds_secret
from assertlint.fix.plan.wording.terms import UNSAYABLE, Terms
from assertlint.program.model.site import Site
from assertlint.summary.syntax import dotted


def sentence(site: Site[ast.stmt], condition: ast.expr) -> tuple[str, ast.expr | None]:
    """The message, and a measure that is safe to show after it."""
    terms = Terms(site, condition)
    if always_fails(condition):
        return _no_branch_taken(site, condition), None
    if hidden := against_internal(terms, condition):
        return hidden
    if blamed := _refused_flag(terms, condition) or _nothing_found(terms, condition):
        return blamed, None
    if clause := clause_for(terms, condition):
        return str(clause), clause.measured
    if longer := _two_clauses(terms, condition) or _for_every(terms, condition):
        return longer, None
    quoted = "" if holds_secret(condition) else _quoted(terms, condition)
    return quoted or f"invalid {terms.parameters_in(condition)}", None


def _refused_flag(terms: Terms, condition: ast.expr) -> str:
    """For `not flag`, where the flag is a parameter."""
    site, function = terms.site, terms.site.scope.function
    if not function or not isinstance(condition, ast.UnaryOp) or not isinstance(condition.op, ast.Not):
        return ""
    name, arguments = dotted(condition.operand), function.args
    defaults = [
        *zip(reversed(arguments.posonlyargs + arguments.args), reversed(arguments.defaults), strict=False),
        *zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True),
    ]
    is_off = any(each.arg == name and getattr(default, "value", None) is False for each, default in defaults)
    if not is_off and terms.declared_type(condition.operand) != "bool":
        return ""
    return f"{name}=True is not supported" + " in this case" * bool(site.blocks)


def _nothing_found(terms: Terms, condition: ast.expr) -> str:
    """For `match is not None`, where a call made the variable from one parameter."""
    match condition:
        case ast.Compare(variable, [ast.IsNot()], [ast.Constant(None)]) | (ast.Name() as variable):
            binding = only_binding(terms.site.scope, variable)
            passed = binding and isinstance(binding.value, ast.Call) and passed_as(terms.site.scope, variable)
            if passed and not passed.is_same and dotted(variable) not in terms.parameters:
                return f"invalid {passed.parameter}"
    return ""


def _for_every(terms: Terms, condition: ast.expr) -> str:
    """For a demand on a part of each item."""
    match condition:
        case ast.Call(ast.Name("all"), [ast.GeneratorExp(test, [loop]) | ast.ListComp(test, [loop])]):
            clause, items = clause_for(terms, test), terms.name(loop.iter)
            if clause and isinstance(loop.target, ast.Name) and not loop.ifs and UNSAYABLE not in items:
                return "" if holds_secret(condition) else f"{clause} for every {loop.target.id} in {items}"
    return ""


def _two_clauses(terms: Terms, condition: ast.expr) -> str:
    match condition:
        case ast.BoolOp(op=operator, values=[one, other]):
            is_either = isinstance(operator, ast.Or)
        case ast.UnaryOp(op=ast.Not(), operand=ast.BoolOp(op=ast.And(), values=[one, other])):
            is_either, one, other = True, ast.UnaryOp(ast.Not(), one), ast.UnaryOp(ast.Not(), other)
        case _:
            return ""
    first, second = clause_for(terms, one), clause_for(terms, other)
    if not first or not second:
        return ""
    if not is_either or not first.fact:
        return f"{first}{', or' if is_either else ' and'} {second}"
    return f"{second} when {first.negated().fact}" if first.negative else f"{second} unless {first.fact}"


def _quoted(terms: Terms, condition: ast.expr) -> str:
    match condition:
        case ast.UnaryOp(op=ast.Not(), operand=ast.BinOp(op=ast.BitAnd() | ast.Sub()) as rest):
            code, template = terms.code(rest), "{} must be empty or zero"
        case ast.UnaryOp(
            op=ast.Not(), operand=ast.Call(func=ast.Attribute(attr="intersection" | "difference")) as rest
        ):
            code, template = terms.code(rest), "{} must be empty"
        case ast.UnaryOp(op=ast.Not(), operand=ast.Call() as call):
            code, template = terms.code(call), "{} must be false"
        case ast.Call():
            code, template = terms.code(condition), "{} must be true"
        case _:
            code, template = terms.code(condition), "requirement not met: {}"
    return code and template.format(code)


def _no_branch_taken(site: Site[ast.stmt], condition: ast.expr) -> str:
    """For an `assert False`, what the `if` chain above it would have accepted."""
    if isinstance(condition, ast.UnaryOp) and isinstance(text := getattr(condition.operand, "value", 0), str):
        return " ".join(text.split()) if text.isprintable() else "invalid input"
    tests: list[ast.expr] = []
    inner: ast.AST = site.node
    for block in reversed(site.blocks):
        if not isinstance(block, ast.If) or not any(each is inner for each in block.orelse):
            if isinstance(block, ast.If) and not tests:
                return _accepted(site, ast.UnaryOp(ast.Not(), block.test), "invalid")
            break
        tests.insert(0, block.test)
        inner = block
        if len(block.orelse) > 1:  # so the statement is not reached by failing these tests alone
            return f"unsupported {Terms(site, block.test).parameters_in(block.test)}"
    return _accepted(site, ast.BoolOp(ast.Or(), tests), "unsupported") if tests else "unsupported input"


def _accepted(site: Site[ast.stmt], test: ast.expr, adjective: str) -> str:
    terms = Terms(site, test)
    return str(clause_for(terms, test) or f"{adjective} {terms.parameters_in(test)}")

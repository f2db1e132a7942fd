"""The message for a condition: a clause if there is one, else its code, else the parameters that it reads."""

import ast
from collections.abc import Collection
from typing import TypeGuard

from assertlint.fix.plan.model import always_fails
from assertlint.fix.plan.wording.clause import Clause, listed
from assertlint.fix.plan.wording.comparisons import against_internal
from assertlint.fix.plan.wording.conditions import clause_for
from assertlint.fix.plan.wording.internals import names_an_internal
from assertlint.fix.plan.wording.passed import only_binding, passed_as
from assertlint.fix.plan.wording.secrets import holds_secret
from assertlint.fix.plan.wording.terms import UNSAYABLE, Terms, is_membership
from assertlint.program.model import Site
from assertlint.summary.syntax import dotted

_LONGEST_SENTENCE = 150  # characters


def sentence(site: Site[ast.stmt], condition: ast.expr, shown: Collection[str] = ()) -> tuple[str, ast.expr | None]:
    """The message, and a measure that is safe to show after it. `shown` is as in `Terms`."""
    terms = Terms(site, condition, shown)
    if always_fails(condition):
        return _no_branch_taken(site, condition), None
    if hidden := against_internal(terms, condition):
        return hidden
    if blamed := _refused_flag(terms, condition) or _nothing_found(terms, condition) or _piece(terms, condition):
        return blamed, None
    clause = _last_choice(terms, condition) or clause_for(terms, condition)
    text = str(clause or _several_clauses(terms, condition) or _for_every(terms, condition))
    text = text or ("" if holds_secret(condition) else _quoted(terms, condition))
    if text and not names_an_internal(terms, condition, text):
        return text, clause and clause.measured
    if is_membership(condition) and isinstance(condition.ops[0], ast.In) and dotted(condition.left):
        return f"unsupported {terms.name(condition.left)}", None
    whole = clause.subject.partition("[")[0].lstrip("_") if clause else ""
    return f"invalid {whole if whole.isidentifier() else terms.parameters_in(condition)}", None


def _last_choice(terms: Terms, condition: ast.expr) -> Clause | None:
    """For `mode == 'b'` in the `else` of `if mode == 'a'`, where "mode must be 'b'" would be false."""
    tests = [condition]
    inner: ast.AST = terms.site.node
    for block in reversed(terms.site.blocks):
        if not isinstance(block, ast.If) or block.orelse[:1] != [inner] or isinstance(block.body[-1], ast.Raise):
            break
        is_either = isinstance(block.test, ast.BoolOp) and isinstance(block.test.op, ast.Or)
        tests[:0], inner = getattr(block.test, "values", []) if is_either else [block.test], block
    subjects = {dotted(each.left) if _is_choice(each) else "" for each in tests}
    return (
        clause_for(terms, ast.BoolOp(ast.Or(), tests)) if tests[1:] and len(subjects) == 1 and all(subjects) else None
    )


def _is_choice(test: ast.expr) -> TypeGuard[ast.Compare]:
    return isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.Eq | ast.Is | ast.In)


def _piece(terms: Terms, condition: ast.expr) -> str:
    """For a numbered piece of a variable, such as `parts[1]`, which no caller can place. Its text says more."""
    match condition:
        case ast.Compare(
            ast.Subscript(whole, ast.Constant(int())) | ast.Call(ast.Attribute(whole, "group")),
            [ast.Eq() | ast.In()],
            [wanted],
        ) if isinstance(whole, ast.Name) and whole.id not in terms.parameters and not holds_secret(condition):
            passed, choices = passed_as(terms.site.scope, whole), terms.choices(wanted)
            if choices.startswith(("'", "b'")) and UNSAYABLE not in choices and not (passed and passed.is_same):
                return f"invalid {passed.parameter if passed else 'input'}: expected {choices}"
    return ""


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


def _several_clauses(terms: Terms, condition: ast.expr) -> str:
    match condition:
        case ast.BoolOp(op=operator, values=operands):
            is_either = isinstance(operator, ast.Or)
        case ast.UnaryOp(op=ast.Not(), operand=ast.BoolOp(op=ast.And(), values=values)):
            is_either, operands = True, [ast.UnaryOp(ast.Not(), each) for each in values]
        case _:
            return ""
    clauses = [clause_for(terms, each) for each in operands]
    text = _unless(terms, operands, clauses) if is_either else ""
    if not text and all(clauses):
        text = (", or " if is_either else " and ").join(map(str, clauses))
    return text if len(text) <= _LONGEST_SENTENCE else ""


def _unless(terms: Terms, operands: list[ast.expr], clauses: list[Clause | None]) -> str:
    """The last alternative that is one clause is the demand, and the others are its exceptions."""
    demand = next(filter(None, reversed(clauses)), None)
    if demand is None:
        return ""
    others = [(each, clause) for each, clause in zip(operands, clauses, strict=True) if clause is not demand]
    if all(clause and clause.negative and clause.fact for _, clause in others):
        return f"{demand} when {listed([clause.negated().fact for _, clause in others if clause], 'and')}"
    facts = [clause.fact if clause else _facts(terms, each) for each, clause in others]
    return f"{demand} unless {(', or ' if ' and ' in ''.join(facts) else ' or ').join(facts)}" if all(facts) else ""


def _facts(terms: Terms, test: ast.expr) -> str:
    operands = test.values if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) else []
    facts = [clause.fact if (clause := clause_for(terms, each)) else "" for each in operands]
    return " and ".join(facts) if all(facts) else ""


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
            code, template = terms.code(condition), "expected {}"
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
    text = str(clause_for(terms, test) or "")
    return text if text and not names_an_internal(terms, test, text) else f"{adjective} {terms.parameters_in(test)}"

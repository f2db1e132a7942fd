"""A whole condition as one clause, where it can be said as one."""

import ast
import re

from assertlint.fix.plan.wording.calls import predicate_call, quality
from assertlint.fix.plan.wording.clause import Clause, joined, listed
from assertlint.fix.plan.wording.comparisons import comparison, remainder
from assertlint.fix.plan.wording.terms import LONGEST_QUOTE, UNSAYABLE, Terms, is_lookup
from assertlint.summary.syntax import dotted, last_name, walk

_MOST_NODES = 120  # which also bounds the recursion
_FLAG = re.compile(
    r"(?:^|[._])(?:is|has|can|use|allow|should|enable|with|do|no|keep|skip|requires|ok|valid)(?:[_A-Z]|$)"
    r"|(?:(?<!e)ed|able|ing)$"
)
_EVERY = re.compile("^(?:every item|the items) of")
_SIZED = re.compile(r"(?i)(?:\w+\.)*(?:str|bytes|list|tuple|dict|set|sequence|mapping)\b")


def clause_for(terms: Terms, test: ast.expr) -> Clause | None:
    clause = _clause(terms, test) if len(walk(test)) <= _MOST_NODES else None
    fits = clause and clause.subject and UNSAYABLE not in str(clause) and len(str(clause)) <= 2 * LONGEST_QUOTE
    return clause if fits else None


def _clause(terms: Terms, test: ast.expr) -> Clause | None:
    match test:
        case ast.BoolOp(op=operator, values=operands):
            clauses = [clause for operand in operands if (clause := _clause(terms, operand))]
            conjunction = "or" if isinstance(operator, ast.Or) else "and"
            return joined(clauses, conjunction) if len(clauses) == len(operands) else None
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return _negated(terms, operand)
        case ast.BinOp(one, ast.BitXor(), other) | ast.Compare(one, [ast.NotEq() | ast.IsNot()], [other]) if _is_test(
            one
        ) and _is_test(other):
            return _both_or_one(terms, one, other, alike=False)
        case ast.Compare(one, [ast.Eq() | ast.Is()], [other]) if _is_test(one) and _is_test(other):
            return _both_or_one(terms, one, other, alike=True)
        case ast.Compare():
            return comparison(terms, test)
        case ast.BinOp(op=ast.Mod()):
            even = remainder(terms, test, "0")
            return remainder(terms, test, "1") or (even and even.negated())
        case ast.Call(func=ast.Name(id="bool"), args=[inner]):
            return _clause(terms, inner)
        case ast.Call(func=called, args=[items], keywords=[]) if last_name(called) == "all":
            return _for_all(terms, items)
        case ast.Call(func=ast.Attribute(attr="all", value=items), args=[], keywords=[]):
            return _for_all(terms, items)
        case ast.Call(ast.Name("any"), [ast.GeneratorExp() | ast.ListComp() as items], []):
            every = _for_all(terms, items)
            return every and every._replace(subject=_EVERY.sub("at least one item of", every.subject))
        case ast.Call() if not is_lookup(test):
            return predicate_call(terms, test)
    return _truth(terms, test)


def _negated(terms: Terms, test: ast.expr) -> Clause | None:
    if isinstance(test, ast.BoolOp):
        return _not_together(terms, test)
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        return _clause(terms, test.operand)
    match test:
        case ast.Call(ast.Name("any"), [ast.GeneratorExp(demand, loops) | ast.ListComp(demand, loops)], []):
            return _for_all(terms, ast.GeneratorExp(ast.UnaryOp(ast.Not(), demand), loops))
    # Negating a demand on several things would deny it of each.
    is_quantified = isinstance(test, ast.Call) and last_name(test.func) in ("all", "any", "bool")
    is_about_tests = isinstance(test, ast.Compare | ast.BinOp) and _is_test(test.left)
    if is_quantified or is_about_tests or (isinstance(test, ast.Compare) and len(test.ops) > 1):
        return None
    clause = _clause(terms, test)
    if clause and clause.demand == "must be true":
        return Clause(clause.subject, "be false")
    return clause and clause.negated()


def _is_test(node: ast.expr) -> bool:
    return isinstance(node, ast.Compare) or (isinstance(node, ast.Call) and dotted(node.func) == "bool")


def _both_or_one(terms: Terms, one: ast.expr, other: ast.expr, *, alike: bool) -> Clause | None:
    """For two tests that must agree, or must differ, where each asks whether a value is given."""
    match one, other:
        case (
            ast.Compare(first, [ast.Is() | ast.IsNot() as asks], [ast.Constant(None)]),
            ast.Compare(second, [ast.Is() | ast.IsNot() as also_asks], [ast.Constant(None)]),
        ):
            names = f"{terms.name(first)} and {terms.name(second)}"
            if alike == (type(asks) is type(also_asks)):
                return Clause(names, "be given together")
            return Clause(f"exactly one of {names}", "be given")
    return None


def _not_together(terms: Terms, test: ast.BoolOp) -> Clause | None:
    if isinstance(test.op, ast.Or):
        return _clause(terms, ast.BoolOp(ast.And(), [ast.UnaryOp(ast.Not(), each) for each in test.values]))
    if not all(map(dotted, test.values)):
        return None
    subjects = listed([terms.name(each) for each in test.values], "and")
    return Clause(subjects, f"{'both' if len(test.values) == 2 else 'all'} be set", negative=True)


def _truth(terms: Terms, test: ast.expr) -> Clause | None:
    if not dotted(test) and not is_lookup(test):
        return None
    if isinstance(test, ast.Attribute) and test.attr.lstrip("_").startswith("is_") and quality(test.attr):
        return Clause(terms.name(test.value), quality(test.attr))
    name, declared = terms.name(test), terms.declared_type(test)
    if declared.startswith("bool") or (not declared and _FLAG.search(name)):
        return Clause(name, "be true")
    if declared in ("int", "float"):
        return Clause(name, "be 0", negative=True)
    if _SIZED.match(declared) or (name.endswith("s") and not name.endswith(("ss", "us", "is", "as"))):
        return Clause(name, "be empty", negative=True)
    return Clause(name, "be set")


def _for_all(terms: Terms, items: ast.expr) -> Clause | None:
    match items:
        case ast.Compare() | ast.Call() if clause := _clause(terms, items):
            return _every_item(clause.subject, clause)
        case (
            ast.GeneratorExp(elt=test, generators=[ast.comprehension(target=ast.Name(id=item), ifs=[]) as loop])
            | ast.ListComp(elt=test, generators=[ast.comprehension(target=ast.Name(id=item), ifs=[]) as loop])
        ):
            clause = _clause(terms, test)
            if clause and clause.subject == item and not re.search(rf"\b{item}\b", clause.predicate):
                return _every_item(terms.name(loop.iter), clause)
    return None


def _every_item(collection: str, clause: Clause) -> Clause:
    subject = f"the items of {collection}" if clause.negative else f"every item of {collection}"
    return Clause(subject, clause.predicate, clause.negative)

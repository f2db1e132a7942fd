"""Which comparisons have an exact opposite. With NaN, a set or an array, `not a > b` is not `a <= b`."""

import ast
import re

from assertlint.index.index import cached
from assertlint.index.module import Module
from assertlint.index.names import home_of
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import conjuncts, dotted, last_name, start_of

_CONVERSIONS = frozenset({"len", "int", "str", "ord", "chr", "repr", "bool"})
_SELECTIONS = frozenset({"abs", "min", "max"})
_PLAIN_TYPE = re.compile(r"(?:Optional\[)?(?:int|str|bool)(?:\]| \| None)?")
_MOST_STEPS = 50  # through the assignments of locals


def has_opposite(site: Site[ast.AST], test: ast.Compare, *, trusts_equality: bool) -> bool:
    """`trusts_equality` takes `!=` for `not ==` between any values, unless a class of the package says otherwise."""
    if len(test.ops) > 1:
        return False
    if isinstance(test.ops[0], ast.Is | ast.IsNot | ast.In | ast.NotIn):
        return True
    operands = [test.left, *test.comparators]
    if isinstance(test.ops[0], ast.Eq | ast.NotEq):
        if trusts_equality and not _has_own_inequality(site.module):
            return True
        parts = (operand.elts if isinstance(operand, ast.Tuple) else [operand] for operand in operands)
        operands = [part for listed in parts for part in listed if not _is_size(part)]
    return all(_is_checked(site, operand) or _is_plain(site.scope, operand) for operand in operands)


def _is_size(operand: ast.expr) -> bool:
    """An array's shape, or a part of it. That may be unknown, as NaN or None, which `!=` handles and `<=` does not."""
    whole = operand.value if isinstance(operand, ast.Subscript) else operand
    return isinstance(whole, ast.Attribute) and whole.attr == "shape"


def _is_plain(scope: Scope, operand: ast.expr) -> bool:
    """Whether it is an integer or a string."""
    pending, seen = [(scope, operand)], set()
    for scope, node in pending:
        if isinstance(node, ast.Name):
            home = home_of(scope, node.id)
            values = _values_of(home, node.id) if home else None
            if not home or values is None or len(pending) + len(values) > _MOST_STEPS:
                return False
            pending += [] if (home, node.id) in seen else [(home, value) for value in values]
            seen.add((home, node.id))
        elif (parts := _parts_of(scope, node)) is None:
            return False
        else:
            pending += [(scope, part) for part in parts]
    return True


def _parts_of(scope: Scope, node: ast.expr) -> list[ast.expr] | None:
    """Those that must be plain for the whole to be, or None if it is not anyway."""
    match node:
        case ast.Constant(value=int() | str()) | ast.JoinedStr() | ast.Attribute(attr="ndim"):
            return []
        case ast.BinOp(left, ast.Pow(), ast.Constant(value=int())):
            return [left]
        case ast.BinOp(left, operator, right) if not isinstance(operator, ast.Div | ast.Pow):
            return [left, right]
        case ast.UnaryOp(operand=value) | ast.NamedExpr(value=value):
            return [value]
        case ast.IfExp(_, body, orelse):
            return [body, orelse]
        case ast.Call(ast.Name(name), arguments, keywords) if _is_builtin(scope, name):
            return [] if name in _CONVERSIONS else arguments if name in _SELECTIONS and not keywords else None
    return None


@cached
def _values_of(home: Scope, name: str) -> list[ast.expr] | None:
    """All that a local or a constant is given, or None if that is not known. An annotation is believed."""
    if not (home.function or name.isupper()) or _is_shared(home.module, name):
        return None
    if parameter := home.signature.get(name):
        annotation = home.module.segment(parameter.annotation) if parameter.annotation else ""
        if parameter.stars or not _PLAIN_TYPE.fullmatch(annotation):
            return None
    values = []
    for site, how, value, _ in home.bindings.get(name, ()):
        is_counted = how == "augment" and isinstance(getattr(site.node, "op", None), ast.Add | ast.Sub)
        if not value or not (how == "assign" or is_counted):
            return None
        values.append(value)
    return values


@cached
def _is_builtin(scope: Scope, name: str) -> bool:
    return not home_of(scope, name) and "*" not in scope.module.top.bindings and not _is_shared(scope.module, name)


@cached
def _is_shared(module: Module, name: str) -> bool:
    """Whether another function may assign it."""
    return any(re.search(rf"\b{name}\b", module.lines[row]) for row in _sharing_rows(module))


@cached
def _sharing_rows(module: Module) -> list[int]:
    return module.rows_with("global") + module.rows_with("nonlocal")


def _is_checked(site: Site[ast.AST], operand: ast.expr) -> bool:
    """Whether it is a parameter that has passed `isinstance(operand, int)`."""
    found = _type_checks(site.scope).get(dotted(operand))
    return bool(found and start_of(found[1]) < start_of(operand) and (found[0] is site or found[0].precedes(site)))


@cached
def _type_checks(scope: Scope) -> dict[str, tuple[Site[ast.AST], ast.expr]]:
    found: dict[str, tuple[Site[ast.AST], ast.expr]] = {}
    for site in scope.sites:
        for check in conjuncts(site.node.test) if isinstance(site.node, ast.Assert) else ():
            match check:
                case ast.Call(ast.Name("isinstance"), [ast.Name(name), ast.Name("int")]):
                    if name in scope.signature and name not in scope.bindings and not _is_shared(scope.module, name):
                        found.setdefault(name, (site, check))
    return found


@cached
def _has_own_inequality(module: Module) -> bool:
    return any(_defines_inequality(module.index.module_at(path)) for path in module.index.files_with("__ne__", module))


@cached
def _defines_inequality(module: Module) -> bool:
    """Whether a `__ne__` does more than negate `==`, or leave the answer to Python or to another `__ne__`."""
    for row in module.rows_with("__ne__"):
        scope = module.scope_at(row)
        if re.match(r"\s*__ne__\s*=", module.lines[row]):
            return True
        returns = (
            [site.node for site in scope.sites if isinstance(site.node, ast.Return)] if scope.name == "__ne__" else []
        )
        if not all(_negates(statement.value) for statement in returns):
            return True
    return False


def _negates(answer: ast.expr | None) -> bool:
    match answer:
        case ast.UnaryOp(ast.Not()) | ast.Compare(ops=[ast.NotEq()]) | ast.Name("NotImplemented"):
            return True
    return isinstance(answer, ast.Call) and last_name(answer.func) == "__ne__"

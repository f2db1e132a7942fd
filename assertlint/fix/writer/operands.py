"""Which comparisons have an exact opposite. With NaN, a set or an array, `not a > b` is not `a <= b`."""

import ast
import re

from assertlint.index.index import cached
from assertlint.index.module import Module
from assertlint.index.names import home_of
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import conjuncts, walk

_MOST_NODES = 50
_PLAIN_TYPE = re.compile(r"(?:Optional\[)?(?:int|str|bool)(?:\]| \| None)?")
_NEGATES = re.compile(r"return (?:not |[^(\n]*(?:!=|\.__ne__\(|not_equal\())")


def has_opposite(site: Site[ast.AST], test: ast.Compare, *, trusts_equality: bool) -> bool:
    """`trusts_equality` writes `!=` beside a string or a length, and elsewhere unless the package has its own."""
    if len(test.ops) > 1:
        return False
    if isinstance(test.ops[0], ast.Is | ast.IsNot | ast.In | ast.NotIn):
        return True
    operands = [test.left, *test.comparators]
    if isinstance(test.ops[0], ast.Eq | ast.NotEq):
        if trusts_equality and (any(map(_is_text_or_length, operands)) or not _has_own_inequality(site.module)):
            return True
        parts = (part for operand in operands for part in getattr(operand, "elts", [operand]))
        operands = [part for part in parts if not _is_shape(part)]
    return all(_is_plain(site.scope, operand, site) for operand in operands)


def _is_text_or_length(operand: ast.expr) -> bool:
    match operand:
        case ast.Constant(str()) | ast.Call(ast.Name("len")):
            return True
    return False


def _is_shape(operand: ast.expr) -> bool:
    """An array's shape, or a part of it. That may be unknown, as NaN or None, which `!=` handles and `<=` does not."""
    whole = operand.value if isinstance(operand, ast.Subscript) else operand
    return isinstance(whole, ast.Attribute) and whole.attr == "shape"


def _is_plain(scope: Scope, node: ast.expr | None, site: Site[ast.AST] | None = None) -> bool:
    """Whether it is an integer or a string. Names are looked into only at a `site`, and so only one step deep."""
    match node:
        case ast.Constant(value=int() | str()) | ast.Attribute(attr="ndim") | ast.UnaryOp(operand=ast.Constant(int())):
            return True
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() | ast.FloorDiv() | ast.Mod(), right):
            return len(walk(node)) < _MOST_NODES and _is_plain(scope, left, site) and _is_plain(scope, right, site)
        case ast.Call(ast.Name("len" | "int" | "str" as name)):
            return not (home_of(scope, name) or "*" in scope.module.top.bindings or name in _shared_names(scope.module))
        case ast.Name(name) if site and scope.function and name not in _shared_names(scope.module):
            check = _type_checks(scope).get(name)
            return _holds_plain(scope, name) or bool(check and (check is site or check.precedes(site)))
    return False


@cached
def _shared_names(module: Module) -> set[str]:
    """Those that another function may assign."""
    return set(re.findall(r"\w+", " ".join(re.findall(r"(?:global|nonlocal) (.*)", module.masked))))


@cached
def _holds_plain(scope: Scope, name: str) -> bool:
    """Whether it is a local that is only ever given plain values. An annotation is believed."""
    bindings, parameter = scope.bindings.get(name, ()), scope.signature.get(name)
    annotation = scope.module.segment(parameter.annotation) if parameter and parameter.annotation else ""
    is_known = not parameter.stars and _PLAIN_TYPE.fullmatch(annotation) if parameter else bindings
    return bool(is_known) and all(how == "assign" and _is_plain(scope, value) for _, how, value, _ in bindings)


@cached
def _type_checks(scope: Scope) -> dict[str, Site[ast.AST]]:
    """For the parameters that are never assigned, the first assert that starts with `isinstance(parameter, int)`."""
    found: dict[str, Site[ast.AST]] = {}
    for site in scope.sites:
        match conjuncts(site.node.test)[0] if isinstance(site.node, ast.Assert) else None:
            case ast.Call(ast.Name("isinstance"), [ast.Name(name), ast.Name("int")]):
                if name in scope.signature and name not in scope.bindings:
                    found.setdefault(name, site)
    return found


@cached
def _has_own_inequality(module: Module) -> bool:
    """Whether a `__ne__` in the package does more than negate `==`, or hand on to another `__ne__`."""
    others = map(module.index.module_at, module.index.files_with("__ne__", module))
    methods = (other.text[span.start : span.end] for other in others for span in other.spans if span.name == "__ne__")
    return not all(map(_NEGATES.search, methods))

"""The special methods that a piece of syntax may call, and on which operand."""

import ast
from functools import cache

_BINARY: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.MatMult: "matmul",
    ast.Div: "truediv",
    ast.Mod: "mod",
    ast.FloorDiv: "floordiv",
    ast.Pow: "pow",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
    ast.LShift: "lshift",
    ast.RShift: "rshift",
}
_UNARY: dict[type, str] = {ast.USub: "neg", ast.UAdd: "pos", ast.Invert: "invert", ast.Not: "bool"}
_SUBSCRIPTS: dict[type, str] = {ast.Load: "getitem missing", ast.Store: "setitem", ast.Del: "delitem"}
_ATTRIBUTES: dict[type, str] = {
    ast.Load: "getattr getattribute get",
    ast.Store: "setattr set",
    ast.Del: "delattr delete",
}
_LOOPING = "iter next aiter anext getitem"
_ORDERING = "lt le gt ge"
_BY_BUILTINS = {
    **{name: name for name in ("len", "abs", "hash", "round", "reversed", "divmod", "bool", "bytes", "complex")},
    **dict.fromkeys(("str", "repr", "format", "print"), "str repr format"),
    **dict.fromkeys(("list", "tuple", "set", "dict", "iter", "next", "zip", "enumerate", "any", "all"), _LOOPING),
    **dict.fromkeys(("sorted", "min", "max", "sum"), f"{_LOOPING} {_ORDERING} add radd"),
    **dict.fromkeys(("getattr", "hasattr"), _ATTRIBUTES[ast.Load]),
    "setattr": _ATTRIBUTES[ast.Store],
    "delattr": _ATTRIBUTES[ast.Del],
    **dict.fromkeys(("int", "float"), "int float index"),
}


def special_methods(node: ast.AST) -> list[tuple[ast.expr, list[str]]]:
    return [(operand, _spelled(names)) for operand, names in _operands(node) if names]


@cache
def _spelled(names: str) -> list[str]:
    return [f"__{name}__" for name in names.split()]


def _operands(node: ast.AST) -> list[tuple[ast.expr, str]]:
    match node:
        case ast.BinOp(left, op, right) | ast.AugAssign(left, op, right):
            name = _BINARY[type(op)]
            return [(left, f"{name} i{name}"), (right, f"r{name}")]
        case ast.UnaryOp(op, operand):
            return [(operand, _UNARY[type(op)])]
        case ast.Compare(left, [op, *_], comparators):
            names = (
                ""
                if isinstance(op, ast.Is | ast.IsNot)
                else "eq ne"
                if isinstance(op, ast.Eq | ast.NotEq)
                else _ORDERING
            )
            is_search = isinstance(op, ast.In | ast.NotIn)
            return [(each, f"contains eq hash {_LOOPING}" if is_search else names) for each in (left, *comparators)]
        case ast.Subscript(value, _, context) | ast.Attribute(value, _, context):
            return [(value, (_SUBSCRIPTS if isinstance(node, ast.Subscript) else _ATTRIBUTES)[type(context)])]
        case ast.For(iter=value) | ast.AsyncFor(iter=value) | ast.comprehension(iter=value) | ast.Starred(value):
            return [(value, _LOOPING)]
        case ast.Assign([ast.Tuple() | ast.List(), *_], value) | ast.YieldFrom(value):
            return [(value, _LOOPING)]
        case ast.withitem(value):
            return [(value, "enter exit aenter aexit")]
        case ast.If(value) | ast.While(value) | ast.IfExp(value):
            return [(value, "bool len")]
        case ast.FormattedValue(value) | ast.Await(value):
            return [(value, "await" if isinstance(node, ast.Await) else "str repr format")]
        case ast.Call(ast.Name(name), arguments):
            return [(argument, _BY_BUILTINS.get(name, "")) for argument in arguments]
    return []

"""The verifier's own reading of a statement's names: which hold integers or strings, and which are spare."""

import ast
from collections import defaultdict
from functools import cached_property

from assertlint.index.syntax import DEFINITIONS

_UNKNOWN = ast.Constant(None)
_WHOLE_ARITHMETIC = ast.Add | ast.Sub | ast.Mult | ast.FloorDiv | ast.Mod


class Names:
    """Those of one module, class or function."""

    def __init__(self, node: ast.AST, outer: "Names | None") -> None:
        self.node, self.outer = node, outer

    @cached_property
    def _nodes(self) -> list[ast.AST]:
        nodes = list(ast.iter_child_nodes(self.node))
        for node in nodes:
            if isinstance(node, ast.comprehension):
                nodes += [node.iter, *node.ifs]
            elif not isinstance(node, (*DEFINITIONS, ast.Lambda, ast.Name)):
                nodes += ast.iter_child_nodes(node)
        return nodes

    @cached_property
    def _values(self) -> dict[str, list[ast.expr]]:
        """All that each name is given. A parameter that is annotated or tested as plain is given 0."""
        values, given = defaultdict(list), dict[ast.AST, ast.expr]()
        for node in self._nodes:
            match node:
                case ast.Name(name, ast.Store() | ast.Del()):
                    values[name].append(given.get(node, _UNKNOWN))
                case ast.Assign(targets, value):
                    given.update(dict.fromkeys(targets, value))
                case ast.Tuple(targets, ast.Store()) | ast.List(targets, ast.Store()):
                    given.update(zip(targets, getattr(given.get(node), "elts", ()), strict=False))
                case ast.AnnAssign(target, _, value) | ast.NamedExpr(target, value):
                    given[target] = value or ast.Constant(0)
                case ast.arg(name, annotation):
                    types = {part.id for part in ast.walk(annotation or node) if isinstance(part, ast.Name)}
                    is_plain = types and types <= {"Optional", "int", "str", "bool"}
                    values[name].append(ast.Constant(0) if is_plain else _UNKNOWN)
                case ast.Call(ast.Name("isinstance"), [ast.Name(name), ast.Name("int")]) if name in values:
                    values[name][0] = ast.Constant(0)
                case _ if isinstance(bound := getattr(node, "asname", None) or getattr(node, "name", None), str):
                    values[bound].append(_UNKNOWN)
        return dict(values)

    def _is_bound(self, name: str) -> bool:
        outer = self.outer
        while outer and isinstance(outer.node, ast.ClassDef):  # its names are hidden from the definitions in it
            outer = outer.outer
        return name in self._values or "*" in self._values or bool(outer and outer._is_bound(name))

    def is_spare(self, name: str) -> bool:
        """Whether assigning it hides no outer name, and replaces no parameter, import or definition."""
        if name in self._values:
            return _UNKNOWN not in self._values[name]
        return not any(isinstance(node, ast.Name) and node.id == name for node in self._nodes)

    def has_plain_equality(self, operand: ast.expr) -> bool:
        whole = operand.value if isinstance(operand, ast.Subscript) else operand
        if hasattr(operand, "elts"):
            return all(map(self.has_plain_equality, operand.elts))
        return getattr(whole, "attr", "") == "shape" or self.is_plain(operand)

    def is_plain(self, node: ast.expr, *, reads_names: bool = True) -> bool:
        match node:
            case ast.Name(name) if reads_names:
                return all(self.is_plain(value, reads_names=False) for value in self._values.get(name, [_UNKNOWN]))
            case ast.Call(ast.Name(name)):
                return name in ("len", "int", "str") and not self._is_bound(name)
            case ast.BinOp(left, operator, right) if isinstance(operator, _WHOLE_ARITHMETIC):
                return all(self.is_plain(side, reads_names=reads_names) for side in (left, right))
            case ast.Constant(value) | ast.UnaryOp(operand=ast.Constant(value)):
                return isinstance(value, int | str)
        return getattr(node, "attr", "") == "ndim"

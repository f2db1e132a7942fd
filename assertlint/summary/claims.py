"""Conditions in a normal form, so that one can be seen to follow from another."""

import ast
import re
from typing import NamedTuple

from assertlint.summary.syntax import dotted, walk

_OPERATORS: dict[type[ast.cmpop], tuple[str, str]] = {
    ast.Eq: ("==", "!="),
    ast.NotEq: ("!=", "=="),
    ast.Is: ("==", "!="),
    ast.IsNot: ("!=", "=="),
    ast.Lt: ("<", ">="),
    ast.LtE: ("<=", ">"),
    ast.Gt: (">", "<="),
    ast.GtE: (">=", "<"),
    ast.In: ("in", "not in"),
    ast.NotIn: ("not in", "in"),
}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
_NAME = re.compile(r"""(?<![\w.'"])[^\W\d]\w*""")
_MOST_CLAIMS = 24


class Claim(NamedTuple):
    """`subject relation other`, as code without its layout."""

    subject: str
    relation: str
    other: str = ""

    def renamed(self, names: dict[str, str]) -> "Claim":
        subject, other = (_NAME.sub(lambda word: names.get(word[0], word[0]), side) for side in self[::2])
        return Claim(subject, self.relation, other)

    @property
    def aspect(self) -> str:
        """What it pins down about its subject. Two claims with one aspect are about the same thing."""
        if self.relation[0] in "<>":
            return self.relation[0]
        if self.relation in ("==", "in"):
            return "" if self.other == "None" else "value"
        return "type" if self.relation == "isinstance" else ""

    @property
    def names(self) -> list[str]:
        return _NAME.findall(f"{self.subject} {self.other}")


def code_of(node: ast.expr) -> str:
    return dotted(node) or ("".join(ast.unparse(node).split()) if len(walk(node)) < 100 else "?")


def claims(test: ast.expr, holds: bool = True) -> list[Claim]:
    """What is known when `test` is true, or when it is false."""
    found: list[Claim] = []
    pending = [(test, holds)]
    while pending and len(found) < _MOST_CLAIMS:
        node, holds = pending.pop()
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            pending.append((node.operand, not holds))
        elif isinstance(node, ast.BoolOp) and isinstance(node.op, ast.And) == holds:
            pending += [(value, holds) for value in node.values]
        else:
            found += _simple(node, holds)
    return found


def _simple(node: ast.expr, holds: bool) -> list[Claim]:
    if isinstance(node, ast.Compare) and (holds or len(node.ops) == 1):
        sides = [node.left, *node.comparators]
        return [
            _comparison(left, _OPERATORS[type(operator)][not holds], right)
            for left, operator, right in zip(sides, node.ops, sides[1:], strict=False)
        ]
    if isinstance(node, ast.Call) and dotted(node.func) == "isinstance" and len(node.args) == 2:
        kinds = code_of(node.args[1]).strip("()").replace("|", ",")
        return [Claim(code_of(node.args[0]), "isinstance" if holds else "not isinstance", kinds)]
    return [Claim(code_of(node), "true" if holds else "false")]


def _comparison(left: ast.expr, relation: str, right: ast.expr) -> Claim:
    subject, other = code_of(left), code_of(right)
    if relation in _MIRRORED and not _is_literal(right) and (_is_literal(left) or other < subject):
        return Claim(other, _MIRRORED[relation], subject)
    if relation in ("in", "not in") and isinstance(right, ast.Tuple | ast.List | ast.Set):
        other = other[1:-1].rstrip(",")
    if subject.startswith("len(") and (relation, other) in ((">", "0"), ("!=", "0"), (">=", "1")):
        return Claim(subject[4:-1], "true")
    return Claim(subject, relation, other)


def _is_literal(node: ast.expr) -> bool:
    return isinstance(node.operand if isinstance(node, ast.UnaryOp) else node, ast.Constant)


def implies(known: Claim, wanted: Claim) -> bool:
    """For two claims on one subject."""
    if known == wanted:
        return True
    if wanted[1:] == ("!=", "None"):
        return known.relation in ("true", "isinstance", "<", "<=", ">", ">=")
    if (known.relation, wanted.relation) in (("isinstance", "isinstance"), ("in", "in"), ("==", "in")):
        return set(known.other.split(",")) <= set(wanted.other.split(","))
    if known.relation[0] not in "<>" or wanted.relation[0] not in (known.relation[0], "!"):
        return False
    if known.other == wanted.other:
        return len(known.relation) == 1
    try:
        return (float(known.other) > float(wanted.other)) == (known.relation[0] == ">")
    except ValueError:
        return False

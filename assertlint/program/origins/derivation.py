"""How much of a value is left in an expression that is worked out from it."""

import ast

from assertlint.program.origins.route import ARITHMETIC, FIELD, FOREIGN_RESULT, INFLUENCE, PART, SAME
from assertlint.summary.selectors import CALL, Selectors
from assertlint.summary.syntax import words

MEASURES = words("shape ndim dtype size dim ndimension numel rank columns device")
CONVERSIONS = words("""
    int float str bytes bool list tuple set frozenset dict sorted reversed iter next len abs type cast enumerate zip
    min max getattr bytearray memoryview ord Path fspath abspath expanduser copy deepcopy array asarray asanyarray
    ascontiguousarray atleast_1d atleast_2d as_tensor tensor from_numpy DataFrame Series shape ndim squeeze ravel
    broadcast_all urlparse urlsplit parse_qs partial map filter unique
""")
VIEWS = MEASURES | words("""
    get pop popleft items keys values copy lower upper strip lstrip rstrip split rsplit partition rpartition
    splitlines decode encode replace group groups astype to float long contiguous detach cpu numpy tolist item ravel
    flatten squeeze unsqueeze reshape view transpose permute resolve absolute expanduser to_numpy text find findall
""")
MATCHERS = words("match search fullmatch findall finditer parse")


def share_of(selectors: Selectors) -> float:
    """How much of a value a part of it is."""
    share = 1.0
    for each in selectors:
        is_named = isinstance(each, str) and each.isidentifier() and each not in VIEWS
        share *= (
            (INFLUENCE if str(each).startswith("_") else FIELD)
            if is_named
            else SAME
            if each in MEASURES or each == CALL
            else PART
        )
    return share


def operands(node: ast.expr) -> list[tuple[ast.expr, float]]:
    match node:
        case ast.Tuple() | ast.List() | ast.Set():
            factor = 1.0
        case ast.ListComp(elt=element) | ast.SetComp(elt=element) | ast.GeneratorExp(elt=element):
            return [(element, SAME), (node.generators[0].iter, FOREIGN_RESULT)]
        case ast.DictComp():
            return [(node.key, SAME), (node.value, SAME), (node.generators[0].iter, FOREIGN_RESULT)]
        case ast.Lambda() | ast.Constant():
            return []
        case _:
            factor = ARITHMETIC
    return [(child, factor) for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]

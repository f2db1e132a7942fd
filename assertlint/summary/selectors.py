"""A part of a value, as the selectors that lead to it, and what syntax alone says about such a part.

`("items", CALL, ITEM, 1)` is the second half of each pair that `.items()` gives. A number is a position, and any other
string is an attribute.
"""

import ast

from assertlint.summary.syntax import last_name, words

ITEM, CALL, ENTERED = "[]", "()", "with"
Selectors = tuple[str | int, ...]
Part = tuple[ast.expr, Selectors]

_TAKING = words("get pop popleft setdefault get_nowait")
_VIEWING = words("values keys copy")
_REGROUPING = words("list tuple set frozenset sorted reversed iter dict deque OrderedDict")
_DISPLAYS = (ast.Tuple, ast.List, ast.Set, ast.Dict, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def within_item(selectors: Selectors) -> Selectors | None:
    """What is selected inside one item of a container. None if the selectors do not lead to an item."""
    while selectors[1:2] == (CALL,) and selectors[0] in _VIEWING:
        selectors = selectors[2:]
    if not selectors:
        return None
    if selectors[0] == ITEM or isinstance(selectors[0], int):
        return selectors[1:]
    if selectors[1:2] == (CALL,) and selectors[0] in _TAKING:
        return selectors[2:]
    return selectors[4:] if selectors[:3] == ("items", CALL, ITEM) else None


def parts_behind(node: ast.expr, selectors: Selectors) -> list[Part] | None:
    """The parts of other expressions that a part of `node` is. None where that takes more than syntax."""
    if isinstance(node, ast.Subscript):
        return [(node.value, _indexed(node.slice, selectors))]
    if isinstance(node, ast.Call):
        return _of_call(node, selectors)
    if isinstance(node, _DISPLAYS):
        inner = within_item(selectors)
        return None if inner is None else _items(node, selectors[0], inner)
    if isinstance(node, ast.IfExp):
        return [(node.body, selectors), (node.orelse, selectors)]
    if isinstance(node, ast.BoolOp):
        return [(value, selectors) for value in node.values]
    return [(node.value, selectors)] if isinstance(node, ast.Await | ast.NamedExpr | ast.Starred) else None


def _indexed(index: ast.expr, selectors: Selectors) -> Selectors:
    if isinstance(index, ast.Slice):
        return _unordered(selectors)
    is_position = isinstance(index, ast.Constant) and type(index.value) is int
    return (getattr(index, "value", ITEM) if is_position else ITEM, *selectors)


def _unordered(selectors: Selectors) -> Selectors:
    return (ITEM, *selectors[1:]) if selectors and isinstance(selectors[0], int) else selectors


def _items(display: ast.expr, first: str | int, inner: Selectors) -> list[Part]:
    if isinstance(display, ast.Dict):
        pairs = list(zip(display.keys, display.values, strict=True))
        keys = [(key, inner) for key, _ in pairs if key and not isinstance(key, ast.Constant)]
        return [(value, inner if key else (ITEM, *inner)) for key, value in pairs] + keys
    if isinstance(display, ast.DictComp):
        return [(display.value, inner), (display.key, inner)]
    if isinstance(display, ast.ListComp | ast.SetComp | ast.GeneratorExp):
        return [(display.elt, inner)]
    items: list[ast.expr] = getattr(display, "elts", [])
    if isinstance(first, int) and first < len(items) and not any(isinstance(each, ast.Starred) for each in items):
        return [(items[first], inner)]
    return [(each.value, (ITEM, *inner)) if isinstance(each, ast.Starred) else (each, inner) for each in items]


def _of_call(call: ast.Call, selectors: Selectors) -> list[Part] | None:
    name, arguments = last_name(call.func), call.args
    if name in ("deepcopy", "copy") and len(arguments) == 1:
        return [(arguments[0], selectors)]
    if not isinstance(call.func, ast.Name):
        return None
    if name == "next" and arguments:
        return [(arguments[0], (ITEM, *selectors)), *((default, selectors) for default in arguments[1:])]
    inner = within_item(selectors)
    if inner is None:
        return None
    if name in _REGROUPING:
        named = [(each.value, inner if each.arg else selectors) for each in call.keywords if name == "dict"]
        return [*((argument, _unordered(selectors)) for argument in arguments), *named]
    if name in ("zip", "enumerate") and arguments and inner and isinstance(position := inner[0], int):
        sequences = arguments if name == "zip" else [None, arguments[0]]
        if position < len(sequences) and not any(isinstance(each, ast.Starred) for each in arguments):
            return [(sequence, (ITEM, *inner[1:])) for sequence in sequences[position : position + 1] if sequence]
    return None

"""A libcst expression as a document that breaks where black and ruff would, and keeps its spacing and comments."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import libcst as cst

from assertlint.fix.render.printer import SOFT, SPACE, Break, Comment, Document, Group, IfBroken, Indented, group

_Space = cst.BaseParenthesizableWhitespace | cst.MaybeSentinel
_Chain = list[Any]  # operands, with an operator between each two

_RANKS: dict[object, int] = {
    **dict.fromkeys([cst.And, cst.Or], 9),
    cst.BitOr: 7,
    cst.BitXor: 6,
    cst.BitAnd: 5,
    **dict.fromkeys([cst.LeftShift, cst.RightShift], 4),
    **dict.fromkeys([cst.Add, cst.Subtract], 3),
    **dict.fromkeys([cst.Multiply, cst.Divide, cst.FloorDivide, cst.Modulo, cst.MatrixMultiply], 2),
    cst.Power: 1,
}
_COMPARISON = 8
_TRAILERS = (cst.Call, cst.Subscript, cst.Attribute)
_OPERATIONS = (cst.BooleanOperation, cst.BinaryOperation, cst.Comparison)
_COMPREHENSIONS = (cst.GeneratorExp, cst.ListComp, cst.SetComp, cst.DictComp)
_COLLECTIONS = (cst.Tuple, cst.List, cst.Set, cst.Dict)
_BRACKETS: dict[object, str] = {cst.List: "[]", cst.ListComp: "[]", cst.Tuple: "()", cst.GeneratorExp: "()"}

code = cst.Module([]).code_for_node


def comments(*spaces: _Space) -> list[Document]:
    """The comments in some whitespace. One that ended a line does so again, and the others get their own."""
    found: list[Document] = []
    for space in spaces:
        if isinstance(space, cst.ParenthesizedWhitespace):
            if comment := space.first_line.comment:
                found.append([SOFT, Comment(comment.value)] if found else Comment("  " + comment.value))
            found += [[SOFT, Comment(line.comment.value)] for line in space.empty_lines if line.comment]
    return found


def _gap(space: _Space) -> str:
    is_plain = isinstance(space, cst.SimpleWhitespace) and "\\" not in space.value
    return space.value if isinstance(space, cst.SimpleWhitespace) and is_plain else " "


def bracketed(pair: str, content: Document, after: _Space, before: _Space, *, broken: bool = False) -> Group:
    padding = Break(" " * (isinstance(after, cst.SimpleWhitespace) and after.value == " "))
    inside = Indented([*comments(after), padding, content, *comments(before)])
    return group(pair[0], inside, padding, pair[1], broken=broken)


def document(node: cst.BaseExpression, *, bare: bool = False) -> Document:
    """`bare` says that no bracket is open, so that the operators cannot start a line."""
    owned = isinstance(node, cst.Tuple | cst.GeneratorExp) and bool(node.lpar)
    pairs = list(zip(reversed(node.lpar), node.rpar, strict=True))[owned:]
    content = _unbracketed(node, bare and not pairs)
    for left, right in pairs:
        content = bracketed("()", content, left.whitespace_after, right.whitespace_before)
    return content


def _unbracketed(node: cst.BaseExpression, bare: bool) -> Document:
    if isinstance(node, _OPERATIONS):
        return _operation(_chain(node), bare)
    if isinstance(node, _TRAILERS):
        return _trailers(node, bare)
    if isinstance(node, cst.UnaryOperation):
        word = "not " if isinstance(node.operator, cst.Not) else code(node.operator).strip()
        return [word, document(node.expression, bare=bare)]
    if isinstance(node, cst.Await):
        return ["await ", document(node.expression, bare=bare)]
    if isinstance(node, cst.NamedExpr):
        return [code(node.target), " := ", document(node.value, bare=bare)]
    if isinstance(node, cst.IfExp):
        space = " " if bare else SPACE
        body, test, other = (document(each, bare=bare) for each in (node.body, node.test, node.orelse))
        before_if, before_else = comments(node.whitespace_before_if), comments(node.whitespace_before_else)
        return group(body, *before_if, space, "if ", test, *before_else, space, "else ", other)
    if isinstance(node, cst.ConcatenatedString):
        return _strings(node)
    if isinstance(node, _COLLECTIONS + _COMPREHENSIONS):
        return _display(node)
    return code(node.with_changes(lpar=(), rpar=()) if node.lpar else node)


def _strings(node: cst.BaseExpression) -> Document:
    parts: list[Document] = []
    broken = False
    while isinstance(node, cst.ConcatenatedString):
        # Formatters disagree on joining pieces that fit on one line, so pieces on several stay there.
        broken |= "\n" in code(node.whitespace_between)
        parts += [code(node.left), *comments(node.whitespace_between), Break(_gap(node.whitespace_between))]
        node = node.right
    return group(*parts, code(node), broken=broken)


def _chain(node: Any, *, top: bool = True) -> _Chain:
    if not isinstance(node, _OPERATIONS) or (node.lpar and not top):
        return [node]
    if not isinstance(node, cst.Comparison):
        return [*_chain(node.left, top=False), node.operator, *_chain(node.right, top=False)]
    rest = [each for target in node.comparisons for each in (target.operator, *_chain(target.comparator, top=False))]
    return [*_chain(node.left, top=False), *rest]


def _rank(operator: cst.CSTNode) -> int:
    return _RANKS.get(type(operator), _COMPARISON)


def _operation(chain: _Chain, bare: bool) -> Document:
    if len(chain) == 1:
        return document(chain[0], bare=bare)
    loosest = max(_rank(operator) for operator in chain[1::2])
    parts: list[Document] = []
    start = 0
    for index in range(1, len(chain), 2):
        if _rank(operator := chain[index]) == loosest:
            before, after = operator.whitespace_before, operator.whitespace_after
            word = " ".join(word for line in code(operator).split("\n") for word in line.partition("#")[0].split())
            parts += [_operation(chain[start:index], bare), *comments(before, after)]
            parts += [_gap(before) if bare else Break(_gap(before)), word.strip("\\ ") + _gap(after)]
            start = index + 1
    parts.append(_operation(chain[start:], bare))
    if len(chain) == 3 and isinstance(chain[0], cst.ConcatenatedString) and not chain[0].lpar:
        return group(parts[0], group(*parts[1:]))  # `% values` may follow the last piece of a string on its line
    return group(*parts)


def _links(node: cst.BaseExpression) -> list[Any]:
    """`a.b(c)` as `a`, `a.b` and `a.b(c)`."""
    links = [node]
    while isinstance(last := links[-1], _TRAILERS) and (last is node or not last.lpar):
        links.append(last.func if isinstance(last, cst.Call) else last.value)
    return links[::-1]


def _dots_after_brackets(links: list[Any]) -> list[Any]:
    return [
        link
        for before, link in pairwise(links)
        if isinstance(link, cst.Attribute) and (isinstance(before, cst.Call | cst.Subscript) or before.lpar)
    ]


def _trailers(node: cst.BaseExpression, bare: bool) -> Document:
    links = _links(node)
    dots = _dots_after_brackets(links)
    parts = [document(links[0], bare=bare)]
    for link in links[1:]:
        if isinstance(link, cst.Attribute):
            is_fluent = len(dots) > 1 and not bare and link in dots
            parts += [*comments(link.dot.whitespace_before), SOFT] if is_fluent else []
            parts.append("." + link.attr.value)
        elif isinstance(link, cst.Call):
            last = link.args[-1].whitespace_after_arg if link.args else cst.MaybeSentinel.DEFAULT
            parts.append(_listed("()", link.args, link.whitespace_before_args, last, packed=True))
        else:
            after, before = link.lbracket.whitespace_after, link.rbracket.whitespace_before
            parts.append(_listed("[]", link.slice, after, before, packed=True))
    return group(*parts) if len(dots) > 1 and not bare else parts


def _item(item: Any) -> Document:
    if isinstance(item, cst.Arg):
        equal = code(item.equal).replace("\n", "") if isinstance(item.equal, cst.AssignEqual) else ""
        equal = "=" if len(equal) > len(" = ") else equal
        return [item.star, item.keyword.value + equal if item.keyword else "", document(item.value)]
    if isinstance(item, cst.SubscriptElement):
        is_plain = isinstance(item.slice, cst.Index) and not item.slice.star
        return document(item.slice.value) if isinstance(item.slice, cst.Index) and is_plain else code(item.slice)
    if isinstance(item, cst.DictElement | cst.DictComp):
        return group(document(item.key), ":" + _gap(item.whitespace_after_colon), document(item.value))
    stars = "*" if isinstance(item, cst.StarredElement) else "**" * isinstance(item, cst.StarredDictElement)
    return [stars, document(item.value)]


def _listed(pair: str, items: Sequence[Any], after: _Space, before: _Space, *, packed: bool) -> Document:
    """`packed` items may share a line of their own. Those of a collection go one to a line."""
    if not items:
        return pair
    parts: list[Document] = []
    for item in items[:-1]:
        comma = item.comma
        parts += [_item(item), ",", *comments(comma.whitespace_before, comma.whitespace_after)]
        parts.append(Break(_gap(comma.whitespace_after)))
    parts.append(_item(items[-1]))
    comma = items[-1].comma
    has_comma = isinstance(comma, cst.Comma)
    parts.append("," if has_comma else IfBroken("," * (len(items) > 1 or (not packed and pair != "()"))))
    trailing = comments(*((comma.whitespace_before, comma.whitespace_after) if has_comma else ()), before)
    # To formatters a trailing comma asks for one item to a line, unless it makes a tuple of one.
    exploded = has_comma and (len(items) > 1 or pair == "{}" or packed == (pair == "()"))
    content = group(*parts, *trailing, broken=exploded) if packed else [*parts, *trailing]
    return bracketed(pair, content, after, cst.MaybeSentinel.DEFAULT, broken=exploded)


def _display(node: Any) -> Document:
    pair = _BRACKETS.get(type(node), "{}")
    if pair == "()":
        left, right = (node.lpar[-1], node.rpar[0]) if node.lpar else (None, None)
    else:
        left, right = (node.lbracket, node.rbracket) if pair == "[]" else (node.lbrace, node.rbrace)
    if isinstance(node, _COLLECTIONS):
        if left is None or right is None:
            return code(node)
        return _listed(pair, node.elements, left.whitespace_after, right.whitespace_before, packed=False)
    parts = [_item(node) if isinstance(node, cst.DictComp) else document(node.elt)]
    loop = node.for_in
    while loop:
        opening = f"{'async ' * bool(loop.asynchronous)}for {code(loop.target)} in "
        parts += [*comments(loop.whitespace_before), SPACE, opening, document(loop.iter)]
        for test in loop.ifs:
            parts += [*comments(test.whitespace_before), SPACE, "if ", document(test.test)]
        loop = loop.inner_for_in
    if left is None or right is None:
        return group(*parts)
    return bracketed(pair, group(*parts), left.whitespace_after, right.whitespace_before)


def breaks_in_own_brackets(test: cst.BaseExpression) -> bool:
    """Whether formatters try to split the test of an `if` without adding parentheses around it."""
    starts_with_word = isinstance(test, cst.UnaryOperation | cst.Await)
    while isinstance(test, cst.UnaryOperation | cst.Await) and not test.lpar:
        test = test.expression
    if test.lpar or isinstance(test, _COLLECTIONS + _COMPREHENSIONS):
        return True
    if isinstance(test, _TRAILERS):
        links = _links(test)
        has_brackets = any(link.lpar or isinstance(link, cst.Call | cst.Subscript) for link in links)
        return has_brackets and len(_dots_after_brackets(links)) < 2
    chain = _chain(test)
    ranks = [_rank(operator) for operator in chain[1::2]]
    if not ranks or ranks.count(max(ranks)) > 1:
        return False
    last = chain[-1]
    while isinstance(last, cst.UnaryOperation) and not last.lpar:
        last = last.expression
    first = _links(chain[0])[0] if isinstance(chain[0], _TRAILERS) and not chain[0].lpar else chain[0]
    return _has_filled_brackets(last) or (not starts_with_word and _has_filled_brackets(first))


def _has_filled_brackets(node: cst.BaseExpression) -> bool:
    filling = getattr(node, "args", None) or getattr(node, "elements", None)
    return bool(filling or node.lpar or isinstance(node, _COMPREHENSIONS))

"""The types that a condition narrows for a type checker, and whether other code relies on that."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress

from assertlint.fix.plan.annotations import annotation_of, is_annotated
from assertlint.fix.plan.names import bindings_in, nodes_of
from assertlint.program.model import Scope, Site, query
from assertlint.summary.syntax import dotted, last_name, statements

_TYPE_TESTS = frozenset({"isinstance", "issubclass", "callable", "hasattr"})
_ALTERNATIVES = re.compile(r"\||\b(?:None|Optional|Union|Literal)\b")
_PLAIN_TYPE = re.compile(r"(?i)(?:\w+\.)*(?:str|bytes|int|float|bool|list|tuple|dict|set|sequence|mapping|iterable)\b")


def _subject(node: ast.AST) -> str:
    """The text of an expression that type checkers can narrow: a name with attributes and constant indexes."""
    node = node.target if isinstance(node, ast.NamedExpr) else node
    suffix = ""
    while isinstance(node, ast.Attribute | ast.Subscript):
        if isinstance(node, ast.Attribute):
            suffix = f".{node.attr}{suffix}"
        elif isinstance(node.slice, ast.Constant | ast.Name):
            suffix = f"[{node.slice.id if isinstance(node.slice, ast.Name) else repr(node.slice.value)}]{suffix}"
        else:
            return ""
        node = node.value
    return node.id + suffix if isinstance(node, ast.Name) else ""


def _narrowed(scope: Scope, condition: ast.expr) -> Iterator[str]:
    pending = [condition]
    for test in pending:
        if isinstance(test, ast.BoolOp):
            pending += test.values
        elif isinstance(test, ast.UnaryOp):
            pending.append(test.operand)
        elif isinstance(test, ast.Call):
            yield from _narrowed_by_call(scope, test)
        elif isinstance(test, ast.Compare):
            yield from _narrowed_by_comparison(scope, test)
        elif _may_be_none(scope, _subject(test)):
            yield _subject(test)


def _may_be_none(scope: Scope, subject: str) -> bool:
    declared = annotation_of(scope, subject)
    return bool(subject) and not (_PLAIN_TYPE.match(declared) and not _ALTERNATIVES.search(declared))


def _narrowed_by_call(scope: Scope, call: ast.Call) -> Iterator[str]:
    name = last_name(call.func)
    if not call.args or not (name in _TYPE_TESTS or (name.lstrip("_").startswith("is") and len(call.args) == 1)):
        return
    subject = _subject(call.args[0])
    declared = annotation_of(scope, subject)
    if name == "isinstance" and len(call.args) == 2:
        tested = call.args[1].elts if isinstance(call.args[1], ast.Tuple) else call.args[1:]
        alternatives = {part.strip() for part in re.sub(r"\[.*\]", "", declared).split("|")}
        if alternatives <= {dotted(each) for each in tested} and declared:
            return
    elif name not in _TYPE_TESTS and not _may_be_none(scope, subject):
        return
    yield subject


def _narrowed_by_comparison(scope: Scope, test: ast.Compare) -> Iterator[str]:
    left, operator = test.left, test.ops[0]
    for side in (left, *test.comparators):
        if isinstance(side, ast.Call) and dotted(side.func) == "len" and len(side.args) == 1:
            yield from filter(lambda subject: _is_union_with_a_tuple(scope, subject), [_subject(side.args[0])])
    if isinstance(left, ast.Call) and len(left.args) == 1:
        if dotted(left.func) == "type":
            yield _subject(left.args[0])
    elif isinstance(operator, ast.Is) or (isinstance(operator, ast.IsNot) and dotted(test.comparators[0]) != "self"):
        yield from filter(lambda subject: _may_be_none(scope, subject), [_subject(left)])
    elif isinstance(operator, ast.Eq | ast.NotEq | ast.In | ast.NotIn):
        # Comparing a tag narrows the union that holds it.
        subject = _subject(left)
        for each in {subject, re.split(r"[.\[]", subject)[0]}:
            if _ALTERNATIVES.search(annotation_of(scope, each)):
                yield each


def _is_union_with_a_tuple(scope: Scope, subject: str) -> bool:
    members = _members(annotation_of(scope, subject))
    classes = [last_name(each.value if isinstance(each, ast.Subscript) else each) for each in members]
    return len(classes) > 1 and not {"tuple", "Tuple"}.isdisjoint(classes)


def _members(annotation: str) -> list[ast.expr]:
    """The alternatives of a union, however it is written."""
    members: list[ast.expr] = []
    pending: list[ast.expr] = [ast.Constant(annotation)]
    for node in pending:
        match node:
            case ast.Constant(value=str(quoted)):
                # A string in an annotation need not be a type.
                with suppress(SyntaxError, ValueError):
                    pending.append(ast.parse(f"({quoted}\n)", mode="eval").body)
            case ast.BinOp(op=ast.BitOr()):
                pending += [node.left, node.right]
            case ast.Subscript() if (form := last_name(node.value)) in ("Union", "Optional", "Annotated"):
                inside = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
                pending += inside[:1] if form == "Annotated" else inside
                members += [ast.Constant(None)] * (form == "Optional")
            case _:
                members.append(node)
    return members


@query
def _last_reads(scope: Scope) -> dict[str, tuple[int, int]]:
    last: dict[str, tuple[int, int]] = {}
    for node in nodes_of(scope):
        if isinstance(node, ast.Name | ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Load):
            subject = _subject(node)
            last[subject] = max(last.get(subject, (0, 0)), (node.lineno, node.col_offset))
    return last


def narrowing_relied_on(site: Site[ast.stmt], condition: ast.expr) -> str | None:
    if not is_annotated(site.scope):
        return None
    end = condition.end_lineno or 0, condition.end_col_offset or 0
    narrowed = filter(None, _narrowed(site.scope, condition))
    return next((subject for subject in narrowed if _last_reads(site.scope).get(subject, end) > end), None)


def _relied_on(nodes: list[ast.AST]) -> set[str]:
    """What a message uses in a way that depends on its type. Anything can be formatted, or asked for its type."""
    harmless = {node.value for node in nodes if isinstance(node, ast.FormattedValue)}
    for node in nodes:
        if isinstance(node, ast.Call) and dotted(node.func) == "type":
            harmless.update(node.args)
    return {_subject(node) for node in nodes[1:] if node not in harmless} - {""}


@query
def _narrowed_anywhere(scope: Scope) -> set[str]:
    """Attributes and items, and names that change, whose type some statement narrows."""
    subjects: set[str] = set()
    for node, _ in statements(scope.node, nested=False):
        if isinstance(node, ast.If | ast.While | ast.Assert):
            subjects.update(_narrowed(scope, node.test))
        elif isinstance(node, ast.Assign):
            subjects.update(_subject(target) for target in node.targets if not isinstance(target, ast.Name))
    return {subject for subject in subjects if not subject.isidentifier() or bindings_in(scope)[subject] != 1}


def narrowing_lost_in_lambda(site: Site[ast.stmt], message: list[ast.AST]) -> str | None:
    """What the nodes of a message rely on, of the types that a checker forgets inside a lambda."""
    if not is_annotated(site.scope):
        return None
    test = getattr(site.node, "test", None)
    narrowed = _narrowed_anywhere(site.scope) | set(_narrowed(site.scope, test) if test else ())
    return min(_relied_on(message) & narrowed, default=None)

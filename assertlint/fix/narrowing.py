"""The types that a condition narrows for a type checker, and whether other code relies on that."""

import ast
import re
from collections.abc import Iterator

from assertlint.index.index import cached
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import Point, dotted, end_of, last_name, start_of, walk, words

_TYPE_TESTS = words("isinstance issubclass callable hasattr")
_ALTERNATIVES = re.compile(r"\||\b(?:None|Optional|Union|Literal)\b")
_ARGUMENTS = re.compile(r"""(?<!Union)(?<!Optional)(?<!Annotated)\[[^\[\]]*\]|, *["'][^"'\[]*["'](?=\]$)""")
_PLAIN_TYPE = re.compile(r"(?i)(?:\w+\.)*(?:str|bytes|int|float|bool|list|tuple|dict|set|sequence|mapping|iterable)\b")


def narrowing_relied_on(site: Site[ast.AST], condition: ast.expr) -> str:
    """What the condition narrows and later code reads. Empty if there is nothing."""
    narrowed = _narrowed(site.scope, condition) if _is_annotated(site.scope) else ()
    return next(
        (subject for subject in narrowed if _last_reads(site.scope).get(subject, (0, 0)) > end_of(condition)), ""
    )


def narrowing_lost_in_lambda(site: Site[ast.AST], message: list[ast.AST]) -> str:
    """What the nodes of a message rely on, of the types that a checker forgets inside a lambda."""
    if not _is_annotated(site.scope):
        return ""
    # Anything can be formatted, or asked for its type.
    harmless = {node.value for node in message if isinstance(node, ast.FormattedValue)}
    harmless.update(*(node.args for node in message if isinstance(node, ast.Call) and dotted(node.func) == "type"))
    used = {_subject(node) for node in message[1:] if node not in harmless} - {""}
    own = _narrowed(site.scope, site.node.test) if isinstance(site.node, ast.Assert | ast.If) else ()
    return min(used.intersection(own) | (used & _narrowed_anywhere(site.scope)), default="")


@cached
def _is_annotated(scope: Scope) -> bool:
    """Whether a type checker looks into this scope."""
    if not scope.function:
        return "->" in scope.module.masked or scope.module.holds("typing")
    annotations = [scope.function.returns, *(parameter.annotation for parameter in scope.signature.values())]
    return any(annotations) or "# type: (" in scope.text


def _declared(scope: Scope, name: str) -> str:
    parameter = scope.signature.get(name)
    if not parameter or not parameter.annotation or parameter.stars:
        return ""
    text = scope.module.segment(parameter.annotation).strip("\"' ")
    return f"{text} | None" if getattr(parameter.default, "value", "") is None else text


def _subject(node: ast.AST) -> str:
    """The text of an expression that type checkers can narrow: a name with attributes and constant indexes."""
    node = node.target if isinstance(node, ast.NamedExpr) else node
    suffix = ""
    while isinstance(node, ast.Attribute | ast.Subscript):
        if isinstance(node, ast.Attribute):
            suffix = f".{node.attr}{suffix}"
        elif isinstance(node.slice, ast.Constant | ast.Name):
            suffix = f"[{ast.unparse(node.slice)}]{suffix}"
        else:
            return ""
        node = node.value
    return node.id + suffix if isinstance(node, ast.Name) else ""


def _narrowed(scope: Scope, condition: ast.expr) -> Iterator[str]:
    pending = [condition]
    for test in pending:
        if isinstance(test, ast.BoolOp | ast.UnaryOp):
            pending += test.values if isinstance(test, ast.BoolOp) else [test.operand]
        elif isinstance(test, ast.Call):
            yield from filter(None, [_narrowed_by_call(scope, test)])
        elif isinstance(test, ast.Compare):
            yield from filter(None, _narrowed_by_comparison(scope, test))
        elif _may_be_none(scope, _subject(test)):
            yield _subject(test)


def _may_be_none(scope: Scope, subject: str) -> bool:
    declared = _declared(scope, subject)
    return bool(subject) and not (_PLAIN_TYPE.match(declared) and not _ALTERNATIVES.search(declared))


def _narrowed_by_call(scope: Scope, call: ast.Call) -> str:
    name, subject = last_name(call.func), _subject(call.args[0]) if call.args else ""
    if name == "isinstance" and len(call.args) == 2:
        tested = call.args[1].elts if isinstance(call.args[1], ast.Tuple) else call.args[1:]
        declared = re.sub(r"\[.*\]", "", _declared(scope, subject))
        is_known = declared and {part.strip() for part in declared.split("|")} <= set(map(dotted, tested))
        return "" if is_known else subject
    is_type_guard = name.lstrip("_").startswith("is") and len(call.args) == 1 and _may_be_none(scope, subject)
    return subject if name in _TYPE_TESTS or is_type_guard else ""


def _narrowed_by_comparison(scope: Scope, test: ast.Compare) -> Iterator[str]:
    left, operator = test.left, test.ops[0]
    for side in (left, *test.comparators):
        if isinstance(side, ast.Call) and len(side.args) == 1:
            declared = _declared(scope, subject := _subject(side.args[0]))
            members = _outermost(declared)
            is_tuple_union = "tuple" in members.lower() and _ALTERNATIVES.search(members)
            if dotted(side.func) == "type" or (dotted(side.func) == "len" and is_tuple_union):
                yield subject
    subject = _subject(left)
    if isinstance(operator, ast.Is) or (isinstance(operator, ast.IsNot) and dotted(test.comparators[0]) != "self"):
        yield subject if _may_be_none(scope, subject) else ""
    elif isinstance(operator, ast.Eq | ast.NotEq | ast.In | ast.NotIn):
        # Comparing a tag narrows the union that holds it.
        holder = re.split(r"[.\[]", subject)[0]
        yield holder if _ALTERNATIVES.search(_declared(scope, holder)) else ""


def _outermost(annotation: str) -> str:
    """Without the arguments of its classes, and the notes of `Annotated`."""
    while (shorter := _ARGUMENTS.sub("", annotation)) != annotation:
        annotation = shorter
    return annotation


@cached
def _last_reads(scope: Scope) -> dict[str, Point]:
    last: dict[str, Point] = {}
    for node in walk(scope.node):
        if isinstance(node, ast.Name | ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Load):
            subject = _subject(node)
            last[subject] = max(last.get(subject, (0, 0)), start_of(node))
    return last


@cached
def _narrowed_anywhere(scope: Scope) -> set[str]:
    """Attributes and items, and names that change, whose type some statement narrows."""
    subjects: set[str] = set()
    for site in scope.sites:
        if isinstance(site.node, ast.If | ast.While | ast.Assert):
            subjects.update(_narrowed(scope, site.node.test))
        elif isinstance(site.node, ast.Assign):
            subjects.update(_subject(target) for target in site.node.targets if not isinstance(target, ast.Name))
    values = {name: len(scope.bindings.get(name, ())) + (name in scope.signature) for name in subjects}
    return {subject for subject in subjects if not subject.isidentifier() or values[subject] != 1}

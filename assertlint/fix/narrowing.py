"""The types that a condition may narrow for a type checker, and whether other code relies on that.

It errs towards narrowing, since that only costs a plain `raise` in place of a call.
"""

import ast
import re
from collections.abc import Iterator

from assertlint.index.index import cached
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import Point, dotted, end_of, last_name, root_name, start_of, walk

_TYPE_TEST = re.compile(r"_*is|callable$|hasattr$|type$")
_ALTERNATIVES = re.compile(r"\||\b(?:None|Optional|Union|Literal)\b")
_PLAIN_TYPE = re.compile(r"(?i)(?:\w+\.)*(?:str|bytes|int|float|bool|list|tuple|dict|set|sequence|mapping|iterable)\b")


def narrowing_relied_on(site: Site[ast.AST], condition: ast.expr) -> str:
    """What the condition narrows and later code reads. Empty if there is nothing."""
    narrowed = _narrowed(site.scope, condition) if _is_annotated(site.scope) else ()
    return next((name for name in narrowed if _last_reads(site.scope).get(name, (0, 0)) > end_of(condition)), "")


def narrowing_lost_in_lambda(site: Site[ast.AST], message: list[ast.AST]) -> str:
    """What the nodes of a message rely on, of the types that a checker forgets inside a lambda."""
    if not _is_annotated(site.scope):
        return ""
    # Anything can be formatted, or asked for its type.
    harmless = {node.value for node in message if isinstance(node, ast.FormattedValue)}
    harmless.update(*(node.args for node in message if isinstance(node, ast.Call) and dotted(node.func) == "type"))
    used = {dotted(node) for node in message[1:] if node not in harmless}
    return min(used & _narrowed_anywhere(site.scope), default="")


@cached
def _is_annotated(scope: Scope) -> bool:
    """Whether a type checker looks into this scope."""
    if not scope.function:
        return "->" in scope.module.masked or scope.module.holds("typing")
    annotations = [scope.function.returns, *(parameter.annotation for parameter in scope.signature.values())]
    return any(annotations) or "# type: (" in scope.text


def _narrowed(scope: Scope, condition: ast.expr) -> Iterator[str]:
    pending = [condition]
    for test in pending:
        match test:
            case ast.BoolOp(values=operands):
                pending += operands
            case ast.UnaryOp(operand=tested) | ast.NamedExpr(target=tested) | ast.Subscript(value=tested):
                pending.append(tested)
            case ast.Call(func=called, args=[tested, *_]) if _TYPE_TEST.match(last_name(called)):
                pending.append(tested)
            case ast.Compare(ops=[ast.Is() | ast.IsNot()], comparators=[other]) if dotted(other) != "self":
                pending.append(test.left)
            case ast.Compare(ops=[first, *_]) if not isinstance(first, ast.Is | ast.IsNot):
                # A tag or a length narrows only a union.
                for side in (test.left, *test.comparators):
                    name = root_name(side.args[0] if isinstance(side, ast.Call) and side.args else side)
                    is_class = isinstance(side, ast.Call) and dotted(side.func) == "type"
                    is_tagged = (
                        isinstance(first, ast.Eq | ast.NotEq | ast.In) or "tuple" in _declared(scope, name).lower()
                    )
                    if is_class or (is_tagged and _ALTERNATIVES.search(_declared(scope, name))):
                        yield name
            case ast.Name() | ast.Attribute() if name := dotted(test):
                if _ALTERNATIVES.search(_declared(scope, name)) or not _PLAIN_TYPE.match(_declared(scope, name)):
                    yield name


def _declared(scope: Scope, name: str) -> str:
    parameter = scope.signature.get(name)
    if not parameter or not parameter.annotation or parameter.stars:
        return ""
    text = scope.module.segment(parameter.annotation).strip("\"' ")
    return f"{text} | None" if getattr(parameter.default, "value", "") is None else text


@cached
def _last_reads(scope: Scope) -> dict[str, Point]:
    reads = (node for node in walk(scope.node) if isinstance(getattr(node, "ctx", None), ast.Load) and dotted(node))
    return {dotted(node): start_of(node) for node in sorted(reads, key=start_of)}


@cached
def _narrowed_anywhere(scope: Scope) -> set[str]:
    tests = (site.node.test for site in scope.sites if isinstance(site.node, ast.If | ast.While | ast.Assert))
    return {name for test in tests for name in _narrowed(scope, test)} | {
        name for name in scope.bindings if "." in name
    }

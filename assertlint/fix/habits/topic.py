"""What a check is about, and what sort of code it stands in."""

import ast
import re
from typing import Literal, NamedTuple

from assertlint.classify.exception import suited_exception
from assertlint.program.model import Scope, query
from assertlint.program.resolve import foreign_bases, full_name
from assertlint.program.surface import entry_points, package_top
from assertlint.summary.syntax import dotted, last_name, walk, words

Kind = Literal["type", "presence", "value", "state"]
# It answers a web request, is a command, is the `type=` of a command's option, or is none of these.
Role = Literal["request", "command", "option", "library"]

_WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
_FILLER = words("self cls the an of to be is in for and or with it this that but got error exception")
_ROUTES = words("route api_route api_view action get post put patch delete websocket before_request view_config")
_VIEW = re.compile(r"(?:View|ViewSet|Resource|RequestHandler|Endpoint|Controller)$")
_COMMANDS = words("command group")


class Topic(NamedTuple):
    kind: Kind
    words: frozenset[str]
    is_of_argument: bool


def topic_of(scope: Scope, test: ast.expr, message: ast.expr | None) -> Topic:
    """It is the same for a condition and for its negation."""
    nodes = walk(test)
    said = [*nodes, *(walk(message) if message else ())]
    texts = [each.value if isinstance(each, ast.Constant) else last_name(each) for each in said]
    prose = " ".join(text for text in texts if isinstance(text, str))
    is_of_argument = any(isinstance(node, ast.Name) and node.id in scope.parameters for node in nodes)
    return Topic(_kind(scope, test, nodes), words_of(prose), is_of_argument)


def words_of(text: str) -> frozenset[str]:
    return frozenset(word.removesuffix("s") for word in {each.lower() for each in _WORD.findall(text)} - _FILLER)


def _kind(scope: Scope, test: ast.expr, nodes: list[ast.AST]) -> Kind:
    if suited_exception([test]) == "TypeError":
        return "type"
    if {node.id for node in nodes if isinstance(node, ast.Name)} == {scope.receiver} and "init" not in scope.name:
        return "state"
    while isinstance(test, ast.UnaryOp):
        test = test.operand
    is_none_test = isinstance(test, ast.Compare) and getattr(test.comparators[0], "value", ...) is None
    return "presence" if is_none_test or dotted(test) else "value"


@query
def role_of(scope: Scope) -> Role:
    if scope.kind == "function" and "add_argument" in scope.module.text and f"type={scope.name}" in scope.module.text:
        return "option"
    for outer in scope.outwards():
        if outer.kind == "function" and _takes_requests(outer):
            return "request"
        if outer.kind == "function" and _is_command(outer):
            return "command"
    return "command" if scope.kind == "module" and scope.module.has_word("__main__") else "library"


def _takes_requests(function: Scope) -> bool:
    defaults = (getattr(each.default, "func", None) for each in function.body.signature.values())
    return (
        any(name.rpartition(".")[2] in _ROUTES for name in function.decorators)
        or function.parameters[:1] == ["request"]
        or "Depends" in map(last_name, defaults)
        or bool(function.owner and any(_VIEW.search(base.last_name) for base in foreign_bases(function.owner)))
    )


def _is_command(function: Scope) -> bool:
    return (
        function.name.strip("_") == "main"
        or any(name.rpartition(".")[2] in _COMMANDS for name in function.decorators)
        or full_name(function) in entry_points(package_top(function.module))
    )

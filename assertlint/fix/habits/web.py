"""Which statements answer a web client, and what they may tell it: only what it has sent."""

import ast
import re
from http import HTTPStatus

from assertlint.fix.habits.arguments import arguments_of
from assertlint.fix.habits.spelling import names_in
from assertlint.fix.habits.ways import Callee, foreign_bases, is_builtin
from assertlint.fix.messages import introduced, message_for
from assertlint.fix.messages.secrets import names_a_secret
from assertlint.fix.model import Field, Message
from assertlint.index.index import cached
from assertlint.index.names import ancestry, home_of, lineage, lineage_of
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import dotted, last_name, walk, words

_ROUTES = words("route api_route api_view action get post put patch delete websocket view_config expose")
_WEB_CLASS = re.compile(
    r"^(?:fastapi|starlette|flask|werkzeug|quart|bottle|falcon|sanic|litestar|pyramid|rest_framework|ninja|cherrypy)\b"
    r"|\.web\.|\b(?:HTTP(?!Error)[A-Z]|Http\w|BadRequest|SuspiciousOperation|PermissionDenied)\w*$"
)
_STATUS = re.compile(r"(?:HTTP_)?([2-5]\d\d)(?:_\w+)?")
_STATED_STATUS = re.compile(r"(?:status|code)\w*(?::[^=\n]*)? ?= ?(?:\w+\.)*(\w+)")
_SENT = re.compile(
    r"(?:self\.)?req(?:uest)?\.(?:args|form|forms|files|values|json|get_json|json_body|data|body|text|media|post|params"
    r"|query\w*|match_info|matchdict|path\w*|view_args|method|content_\w+|GET|POST|FILES)\b|self\.get_\w*arguments?$"
)
_PURE = words("int float str bool bytes list tuple set dict len type repr abs min max sorted isinstance json.loads _")
_FROM_CLIENT = _PURE | words("Optional Annotated Literal List UUID date datetime UploadFile Query Path Body Form File")
_OF_THE_SERVER = re.compile(r"(?i)req|context|ctx|db|conn|session|user$|setting|conf|app|client|service|store|cache")


def status_of(name: str) -> int | None:
    """The HTTP status that a number or a constant's name stands for."""
    found = _STATUS.fullmatch(name)
    return int(found[1]) if found else HTTPStatus.__members__.get(name.removeprefix("HTTP_"))


def status_passed(node: ast.expr) -> int | None:
    return status_of(repr(node.value) if isinstance(node, ast.Constant) else last_name(node))


def reply_status(error: Callee, call: ast.Call) -> int | None:
    """None unless the statement is made for a web client, and 0 if its status is not known."""
    classes = [cls for cls in ancestry(error) if isinstance(cls, Scope)] if isinstance(error, Scope) else []
    stated = [status_of(name) for cls in classes for name in _STATED_STATUS.findall(cls.text)]
    if status := next(filter(None, [*map(status_passed, arguments_of(call)), *stated]), None):
        return status
    names = [] if is_builtin(error) else [*foreign_bases(error), *lineage(error)]
    if not any(map(_WEB_CLASS.search, names)):
        return None
    return 400 if any(re.search(r"\.\w*(?:BadRequest|Unprocessable|ValidationError)", name) for name in names) else 0


def is_in_view(scope: Scope) -> bool:
    return any(_is_view(outer) for outer in scope.outwards() if outer.kind == "function")


def _is_view(function: Scope) -> bool:
    """Whether a web framework calls it, so that its plain parameters come from the client."""
    if any(decorator.rpartition(".")[2] in _ROUTES for decorator in function.decorators):
        return True
    if function.owner and function.name in _ROUTES:
        return any(re.search("View|Resource|Handler|Endpoint", base) for base in foreign_bases(function.owner))
    return "views" in function.module.name.split(".") and list(function.signature)[:1] == ["request"]


def tells_too_much(site: Site[ast.Assert], condition: ast.expr, message: ast.expr | Message | None) -> bool:
    """Whether a message shows what the client has not sent, or the very value that the check asks for."""
    message = (introduced(site) if message is site.node.msg else None) or message
    message = message or message_for(site, condition, lazy=False)
    if isinstance(message, Message):
        shown = [ast.parse(part.code, mode="eval").body for part in message.parts if isinstance(part, Field)]
        texts = [part for part in message.parts if isinstance(part, str)]
    else:
        shown, texts = [message], [str(node.value) for node in walk(message) if isinstance(node, ast.Constant)]
    if any(names_a_secret(node) or not is_from_client(site.scope, node) for node in shown):
        return True
    for test in walk(condition):
        match test:
            case ast.Compare(ast.Call(ast.Name("len"))):
                continue
            case ast.Compare(ast.Constant(code), [ast.Eq()]) | ast.Compare(_, [ast.Eq()], [ast.Constant(code)]):
                if len(str(code)) > 1 and str(code) in " ".join(texts):
                    return True
    return False


def is_from_client(scope: Scope, code: ast.expr) -> bool:
    return all(holds_what_was_sent(scope, name) for name in read_in(code))


def read_in(code: ast.AST) -> list[str]:
    """Its whole dotted names, without those of functions that only convert."""
    return [name for name in map(dotted, names_in(code)) if name not in _PURE]


@cached
def holds_what_was_sent(scope: Scope, first: str) -> bool:
    """Whether a value is made of nothing else, through all of the function's variables."""
    pending, seen = [first], set()
    for name in pending:
        root = name.partition(".")[0]
        if _SENT.match(name) or root in seen:
            continue
        values = [binding.value for binding in scope.bindings.get(root, ())]
        is_derived = all(value and read_in(value) for value in values)  # an empty list may be filled with anything
        if not (scope.function and home_of(scope, root) is scope and is_derived):
            return False
        if root in scope.signature and not _is_sent(scope, root):
            return False
        seen.add(root)
        pending += [read for value in values if value for read in read_in(value)]
    return True


def _is_sent(function: Scope, name: str) -> bool:
    """Whether a parameter holds a part of the request, and not something that the framework injects."""
    annotation, default, _, stars = function.signature[name]
    if name == function.receiver or stars or not _is_view(function):
        return False
    if not annotation and _OF_THE_SERVER.search(name) and not name.endswith(("_id", "name")):
        return False
    named = (node for code in (annotation, default) if code for node in names_in(code))
    return all(last_name(node) in _FROM_CLIENT or lineage_of(function, node) & {"BaseModel", "Enum"} for node in named)

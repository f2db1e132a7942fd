"""What sort of code a check stands in, and which sort an error is for."""

import ast
import re
from http import HTTPStatus
from typing import Literal

from assertlint.fix.habits.arguments import arguments_of
from assertlint.fix.habits.callees import Callee, foreign_bases, function_of
from assertlint.index.index import cached
from assertlint.index.names import ancestry, lineage
from assertlint.index.scope import Scope
from assertlint.index.syntax import last_name, words

# It answers a web request, is a command, is the `type=` of a command's option, or is none of these.
Role = Literal["request", "command", "option", "library"]

_ROUTES = words("route api_route api_view action get post put patch delete websocket view_config expose")
_VIEW = re.compile(r"(?:View|ViewSet|Resource|RequestHandler|Endpoint|Controller)$")
_COMMAND_LIBRARIES = words("click typer argparse rich_click")
_WEB_LIBRARIES = words(
    "fastapi starlette flask werkzeug quart bottle falcon sanic litestar pyramid rest_framework ninja cherrypy webob"
)
_WEB_WORDS = _WEB_LIBRARIES | words("django aiohttp tornado")
_REPLY = re.compile(r"HTTP(?!Error)[A-Z]\w+|Http\w+|BadRequest\w*|SuspiciousOperation|PermissionDenied")
_SUCCESSES = [status for status in HTTPStatus if HTTPStatus.OK <= status < HTTPStatus.BAD_REQUEST]
_NO_REFUSAL = words("StopIteration StopAsyncIteration KeyboardInterrupt Warning HTTPSuccessful HTTPRedirection").union(
    "HTTP" + status.name.title().replace("_", "") for status in _SUCCESSES
)
_STATUS_NAMES = words("status status_code http_status http_code")
_STATUS = re.compile(r"(?:HTTP_)?([45]\d\d)(?:_\w+)?")


@cached
def role_of(scope: Scope) -> Role:
    text = scope.module.text
    if scope.kind == "function" and "add_argument" in text and f"type={scope.name}" in text:
        return "option"
    for function in (outer for outer in scope.outwards() if outer.kind == "function"):
        if is_view(function) or ("request" in function.text and _is_web_code(scope.module.top)):
            return "request"
        if function.name.strip("_") == "main" or _is_decorated(function, words("command group")):
            return "command"
    return "command" if scope.kind == "module" and scope.module.holds("__main__") else "library"


def is_in_view(scope: Scope) -> bool:
    return any(is_view(outer) for outer in scope.outwards() if outer.kind == "function")


def is_view(function: Scope) -> bool:
    """Whether a web framework calls it, so that its plain parameters come from the client."""
    if _is_decorated(function, _ROUTES):
        return True
    if function.owner:
        return function.name in _ROUTES and any(map(_VIEW.search, foreign_bases(function.owner)))
    is_among_views = "views" in function.module.name.split(".") and not function.name.startswith("_")
    return is_among_views and list(function.parameters)[:1] == ["request"]


@cached
def _is_web_code(top: Scope) -> bool:
    origins = (binding.origin for bindings in top.bindings.values() for binding in bindings)
    return any(origin.partition(".")[0] in _WEB_WORDS - {top.module.package.name} for origin in origins)


def _is_decorated(function: Scope, names: frozenset[str]) -> bool:
    return any(decorator.rpartition(".")[2] in names for decorator in function.decorators)


def role_of_statement(scope: Scope, error: Callee, call: ast.Call) -> Role:
    """The code that may fail so: an exit is for commands, and a status for what answers requests."""
    return "request" if status_in(call) else _role_of_error(scope.module.top, error)


@cached
def _role_of_error(top: Scope, error: Callee) -> Role:
    names, bases = lineage(error), foreign_bases(error)
    libraries = {base.partition(".")[0] for base in bases}
    if "ArgumentTypeError" in names:
        return "option"
    if "SystemExit" in names or "CommandError" in names or libraries & _COMMAND_LIBRARIES:
        return "command"
    is_web = libraries & _WEB_LIBRARIES or any(".web." in base for base in bases) or any(map(_REPLY.fullmatch, names))
    constructor = function_of(error)
    takes_status = constructor and not _STATUS_NAMES.isdisjoint(constructor.parameters) and "HTTP" in constructor.text
    return "request" if is_web or takes_status or status_of_class(error) else "library"


def is_no_refusal(names: frozenset[str], scope: Scope) -> bool:
    """Whether a class of that lineage is taken for something else, as a property's AttributeError is by `hasattr`."""
    return bool(names & _NO_REFUSAL) or ("AttributeError" in names and scope.is_property and not scope.is_setter)


def tells_of_success(call: ast.Call) -> bool:
    return any(isinstance(node, ast.Constant) and node.value in _SUCCESSES for node in arguments_of(call))


def status_in(call: ast.Call) -> int | None:
    return next(filter(None, map(status_of, arguments_of(call))), None)


def status_of(node: ast.expr | None) -> int | None:
    """The HTTP status of failure that a number or a constant's name stands for."""
    name = str(node.value) if isinstance(node, ast.Constant) and type(node.value) is int else last_name(node)
    if found := _STATUS.fullmatch(name):
        return int(found[1])
    status = HTTPStatus.__members__.get(name.removeprefix("HTTP_"))
    return status.value if status and status >= HTTPStatus.BAD_REQUEST else None


def status_of_class(error: Callee) -> int | None:
    """As the project's class states it, in an attribute or in its constructor's default."""
    for cls in ancestry(error) if isinstance(error, Scope) else ():
        if isinstance(cls, Scope):
            stated = [binding.value for name in (*_STATUS_NAMES, "code") for binding in cls.bindings.get(name, ())]
            for constructor in cls.definitions("__init__"):
                stated += [parameter.default for parameter in constructor.parameters.values()]
            if status := max(filter(None, map(status_of, stated)), default=None):
                return status
    return None

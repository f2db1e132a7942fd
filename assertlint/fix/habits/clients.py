"""What a reply may tell a web client: only what the client has sent."""

import ast
import re

from assertlint.fix.habits.arguments import arguments_of
from assertlint.fix.habits.callees import foreign_bases, is_builtin
from assertlint.fix.habits.precedents import Precedent
from assertlint.fix.habits.roles import is_in_view, is_view, status_in, status_of, status_of_class
from assertlint.fix.habits.spelling import names_in
from assertlint.fix.habits.topic import topic_of, words_of
from assertlint.fix.messages import introduced, message_for
from assertlint.fix.messages.secrets import names_a_secret
from assertlint.fix.model import Field, Message
from assertlint.index.index import cached
from assertlint.index.names import home_of, lineage_of
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import dotted, last_name, walk, words

_SENT = re.compile(
    r"(?:self\.)?req(?:uest)?\.(?:args|form|forms|files|values|json|get_json|json_body|data|body|text|media|post|params"
    r"|query\w*|match_info|matchdict|path\w*|view_args|method|content_\w+|GET|POST|FILES)\b|self\.get_\w*arguments?$"
)
_PURE = words(
    "int float str bool bytes list tuple set dict len type repr abs round min max sum sorted any all isinstance"
    " json.loads re.match re.fullmatch _ gettext"
)
_PLAIN_TYPES = _PURE | words("Optional Annotated Union Literal List Dict Set UUID date datetime Decimal UploadFile")
_FILLED_BY_CLIENT = words("Query Path Body Form File")
_OF_THE_SERVER = re.compile(r"(?i)req|context|ctx|db|conn|session|user$|setting|conf|app|client|service|store|cache")
_BAD_REQUEST = re.compile(r"BadRequest$|Unprocessable|^rest_framework.*\.(?:Validation|Parse)Error$")
# These call for another status than 400.
_OTHER_CASES = words_of(
    "logged login unauthorized authenticated allowed permission forbidden denied admin owner your role"
    " code answer invite captcha found exist such already duplicate"
)


def is_sent_on(scope: Scope, precedent: Precedent) -> bool:
    """Whether a client may get its message. The handlers of an application may send that of any class of its own."""
    return precedent.role == "request" or (is_in_view(scope) and not is_builtin(precedent.way.error))


def is_plain_refusal(precedent: Precedent) -> bool:
    """Whether it sends status 400 or 422 and a message, and nothing else."""
    call, error = precedent.call, precedent.way.error
    others = [node for node in arguments_of(call) if node is not precedent.message]
    if not all(map(status_of, others)):
        return False
    status = status_in(call) or status_of_class(error)
    return status in (400, 422) if status else any(map(_BAD_REQUEST.search, foreign_bases(error)))


def tests_the_request(site: Site[ast.Assert], condition: ast.expr) -> bool:
    """Whether it is about the form of what was sent, and not about who sent it or what the server has."""
    if names_a_secret(condition) or topic_of(site.scope, condition, site.node.msg).words & _OTHER_CASES:
        return False
    # A constant may be a limit or a list of choices. One that must be equalled is a gate.
    has_equality = any(isinstance(getattr(node, "ops", [None])[0], ast.Eq) for node in walk(condition))
    constants = {name for name in _read_in(condition) if name.rpartition(".")[2].isupper() and not _SENT.match(name)}
    variables = set(_read_in(condition)) - (set() if has_equality else constants)
    return bool(variables) and all(_holds_what_was_sent(site.scope, name) for name in variables)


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
    return any(re.search(rf"(?<!\w){re.escape(code)}(?!\w)", text) for code in _codes_in(condition) for text in texts)


def _codes_in(condition: ast.expr) -> list[str]:
    """The literals that something other than a length must equal."""
    tests = (node for node in walk(condition) if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq))
    pairs = ((test.left, test.comparators[0]) for test in tests)
    sides = (side for pair in pairs if "len" not in map(_called, pair) for side in pair)
    return [str(side.value) for side in sides if isinstance(side, ast.Constant) and len(str(side.value)) > 1]


def _called(node: ast.expr) -> str:
    return dotted(node.func) if isinstance(node, ast.Call) else ""


def is_from_client(scope: Scope, code: ast.expr) -> bool:
    return all(_holds_what_was_sent(scope, name) for name in _read_in(code))


def _read_in(code: ast.AST) -> list[str]:
    """Its whole dotted names, without those of functions that only convert."""
    return [name for name in map(dotted, names_in(code)) if name not in _PURE]


@cached
def _holds_what_was_sent(scope: Scope, first: str) -> bool:
    """Whether a value is made of nothing else, through all of the function's variables."""
    pending, seen = [first], set()
    for name in pending:
        root = name.partition(".")[0]
        if _SENT.match(name) or root in seen:
            continue
        values = [binding.value for binding in scope.bindings.get(root, ())]
        if not (scope.function and home_of(scope, root) is scope and all(values)):
            return False
        if root in scope.signature and not _is_sent(scope, root):
            return False
        seen.add(root)
        pending += [read for value in values if value for read in _read_in(value)]
    return True


def _is_sent(function: Scope, name: str) -> bool:
    """Whether a parameter holds a part of the request, and not something that the framework injects."""
    if name == function.receiver or not is_view(function):
        return False
    annotation, default, _, stars = function.signature[name]
    nodes = [node for code in (annotation, default) if code for node in walk(code)]
    if (
        dotted(default)
        or stars
        or not {last_name(node.func) for node in nodes if isinstance(node, ast.Call)} <= _FILLED_BY_CLIENT
    ):
        return False
    if not annotation:
        return not _OF_THE_SERVER.search(name) or name.endswith(("_id", "name"))
    types = (node for node in names_in(annotation) if last_name(node) not in _PLAIN_TYPES | _FILLED_BY_CLIENT)
    return all(lineage_of(function, node) & {"BaseModel", "Schema", "Enum"} for node in types)

"""Where data from outside the program comes in. Each answer completes "The value comes from ..."."""

import ast
from fnmatch import fnmatchcase

from assertlint.program.model import Scope, query
from assertlint.program.resolve import Foreign, foreign_bases, full_name, lookup, lookup_absolute, meaning
from assertlint.summary.bindings import Binding
from assertlint.summary.syntax import dotted, last_name, walk, words

ENVIRONMENT, COMMAND_LINE, STREAM = "the environment", "the command line", "a file or stream"
PARSED, REMOTE, DISK = "parsed data", "another program", "the state of the disk"
INSTALLED, REQUEST, CONFIGURED = "what is installed", "a request", "a call listed in `sources`"


def _each(kind: str, names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), kind)


_VALUES = (
    _each(ENVIRONMENT, "os.environ os.environb django.conf.settings")
    | _each(COMMAND_LINE, "sys.argv absl.flags.FLAGS")
    | _each(REQUEST, "flask.request bottle.request quart.request cherrypy.request")
    | {"sys.stdin": STREAM}
)
_VALUE_NAMES = frozenset(name.rpartition(".")[2] for name in _VALUES)
_FUNCTIONS = (
    _each(ENVIRONMENT, "os.getenv")
    | _each(DISK, "os.listdir os.scandir os.walk os.stat os.access glob.glob glob.iglob")
    | _each(DISK, "os.path.exists os.path.lexists os.path.isfile os.path.isdir os.path.islink os.path.getsize")
    | _each(INSTALLED, "shutil.which importlib.util.find_spec importlib.metadata.version ctypes.util.find_library")
    | _each(COMMAND_LINE, "input getpass.getpass getopt.getopt docopt.docopt click.prompt")
    | _each(STREAM, "open io.open gzip.open codecs.open h5py.File zipfile.ZipFile tarfile.open PIL.Image.open")
    | _each(PARSED, "struct.unpack struct.unpack_from struct.iter_unpack ast.literal_eval bs4.BeautifulSoup")
    | _each(PARSED, "csv.reader csv.DictReader configparser.ConfigParser configparser.RawConfigParser")
    | _each(REMOTE, "subprocess.run subprocess.call subprocess.check_output subprocess.getoutput os.system os.popen")
    | _each(REMOTE, "urllib.request.urlopen")
)
_HTTP_CLIENTS = words("requests httpx aiohttp")
_PROTOCOL_CLIENTS = words("ftplib imaplib nntplib poplib smtplib telnetlib xmlrpc")
_HTTP_VERBS = words("get post put patch delete request")
_METHODS = (
    _each(STREAM, "read read1 readline readlines readexactly readuntil readany read_text read_bytes at_eof peek")
    | _each(COMMAND_LINE, "parse_args parse_known_args")
    | _each(DISK, "exists is_file is_dir is_symlink iterdir glob rglob")
    | _each(REMOTE, "recv recvfrom recv_bytes receive communicate urlopen getresponse")
    | _each(PARSED, "json unpack unpack_from")
)
_PARTS_OF_REPLIES = words("status_code returncode text content headers status stdout stderr body")
_PARTS_OF_REQUESTS = words("headers cookies args form files GET POST META params query_params match_info body")
_REPLY_NAMES = ("response", "resp", "reply", "proc", "process")
_LOADERS = words("load loads safe_load full_load load_all loadtxt loadmat genfromtxt fromfile imread")
_XML_LIBRARIES = words("xml lxml defusedxml")
_HANDLER_DECORATORS = (
    _each(COMMAND_LINE, "command group option argument")
    | _each(
        REQUEST, "route get post put patch delete websocket api_view view_config endpoint expose rpc task api_method"
    )
    | _each(PARSED, "validator validates field_validator")
)
_RECEIVING_METHODS = words("data_received dataReceived datagram_received datagramReceived lineReceived on_message")
_REQUEST_CLASSES = words("Request HttpRequest Namespace WebSocket")


def outside_value(scope: Scope, node: ast.expr) -> str | None:
    """For `os.environ` and its like."""
    if isinstance(node, ast.Attribute) and node.attr in _PARTS_OF_REQUESTS and dotted(node.value) == "self.request":
        return REQUEST
    if isinstance(node, ast.Attribute) and node.attr in _PARTS_OF_REPLIES:
        holder = last_name(node.value).lower()
        return REMOTE if node.attr in ("status_code", "returncode") or holder.endswith(_REPLY_NAMES) else None
    if last_name(node) not in _VALUE_NAMES:
        return None
    return next((_VALUES.get(each.name) for each in meaning(scope, node, ()).foreign), None)


def outside_call(call: ast.Call, foreign: tuple[Foreign, ...], *, is_own: bool) -> str | None:
    """`foreign` is what the callee may be, and `is_own` says that it may be the project's."""
    name = last_name(call.func)
    for each in foreign:
        is_function = "()" not in each.name and each.library != "builtins"
        if each.name in _FUNCTIONS:
            return _FUNCTIONS[each.name]
        if whole := next((value for value in _VALUES if each.name.startswith(f"{value}.")), None):
            return _VALUES[whole]
        if is_function and (name in _LOADERS or name.startswith(("read_", "open_"))):
            return PARSED
        if each.library in _XML_LIBRARIES and name in ("parse", "fromstring", "XML", "iterparse", "parseString"):
            return PARSED
        is_command = each.library in _PROTOCOL_CLIENTS and "()" in each.name
        if is_command or (each.library in _HTTP_CLIENTS and name in _HTTP_VERBS):
            return REMOTE
    if not isinstance(call.func, ast.Attribute):
        return None
    if name in _HTTP_VERBS and last_name(call.func.value).lower().endswith(("session", "http_client")):
        return REMOTE
    return None if is_own and _METHODS.get(name) == DISK else _METHODS.get(name)


def is_configured_source(scope: Scope, call: ast.Call, sources: tuple[str, ...]) -> bool:
    """A source may be listed where it is defined, or under a name that the package re-exports."""
    meant = [each for each in meaning(scope, call.func, ()).referents if isinstance(each, Scope | Foreign)]
    names = [full_name(each).replace("()", "") for each in meant] + [dotted(call.func) or last_name(call.func)]
    patterns = list(map(scope.module.package.without_namespace, sources))
    is_named = any(fnmatchcase(name, pattern) for name in names for pattern in patterns)
    return is_named or any(each in meant for pattern in patterns for each in lookup_absolute(scope.module, pattern))


def is_optional_import(binding: Binding) -> bool:
    """Whether a name is bound in a `try` that waits for an import to fail."""
    tries = (block for block in binding.step.blocks if isinstance(block, ast.Try))
    caught = (last_name(node) for block in tries for each in block.handlers if each.type for node in walk(each.type))
    return (
        binding.value is not None
        and isinstance(binding.value, ast.Constant)
        and any(name in ("ImportError", "ModuleNotFoundError") for name in caught)
    )


@query
def _handled_by(function: Scope) -> str | None:
    """What all of a function's arguments come from, if it is a handler of requests or commands."""
    for name in function.decorators:
        last = name.rpartition(".")[2]
        if last in _HANDLER_DECORATORS and ("." in name or last not in _HTTP_VERBS) and "mock" not in name:
            return _HANDLER_DECORATORS[last]
    is_protocol = function.name in _RECEIVING_METHODS
    is_view = (
        function.name in _HTTP_VERBS
        and function.owner
        and any(each.last_name.endswith(("View", "Handler", "Resource")) for each in foreign_bases(function.owner))
    )
    return REMOTE if is_protocol else REQUEST if is_view else None


def outside_parameter(function: Scope, name: str) -> str | None:
    annotation = function.body.signature[name].node.annotation
    if (
        annotation
        and last_name(annotation) in _REQUEST_CLASSES
        and any(isinstance(each, Foreign) for each in lookup(function, annotation))
    ):
        return COMMAND_LINE if last_name(annotation) == "Namespace" else REQUEST
    if name == "argv" and function.name.endswith("main"):
        return COMMAND_LINE
    is_web_application = function.parameters[:2] in (["environ", "start_response"], ["scope", "receive"])
    return REQUEST if is_web_application and name == function.parameters[0] else _handled_by(function)

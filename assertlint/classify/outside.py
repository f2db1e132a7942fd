"""Where data from outside the program comes in. Each answer completes "The value comes from ..."."""

import ast
from fnmatch import fnmatchcase

from assertlint.index.bindings import Binding
from assertlint.index.handlers import handlers_of
from assertlint.index.index import cached
from assertlint.index.module import Module
from assertlint.index.names import full_name, is_foreign, lookup, qualified, resolve
from assertlint.index.scope import Scope
from assertlint.index.syntax import dotted, last_name, words

ENVIRONMENT, COMMAND_LINE, STREAM = "the environment", "the command line", "a file or stream"
PARSED, REMOTE, DISK = "parsed data", "another program", "the state of the disk"
INSTALLED, REQUEST, CONFIGURED = "what is installed", "a request", "a call listed in `sources`"


def _table(source: str, names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), source)


_VALUES = (
    _table(ENVIRONMENT, "os.environ os.environb django.conf.settings")
    | _table(COMMAND_LINE, "sys.argv absl.flags.FLAGS")
    | _table(REQUEST, "flask.request bottle.request quart.request cherrypy.request")
    | {"sys.stdin": STREAM}
)
_VALUE_NAMES = {name.rpartition(".")[2] for name in _VALUES}
_FUNCTIONS = (
    _table(ENVIRONMENT, "os.getenv")
    | _table(DISK, "os.listdir os.scandir os.walk os.stat os.access glob.glob glob.iglob")
    | _table(DISK, "os.path.exists os.path.lexists os.path.isfile os.path.isdir os.path.islink os.path.getsize")
    | _table(INSTALLED, "shutil.which importlib.util.find_spec importlib.metadata.version ctypes.util.find_library")
    | _table(COMMAND_LINE, "input getpass.getpass getopt.getopt docopt.docopt click.prompt")
    | _table(STREAM, "open io.open gzip.open codecs.open h5py.File zipfile.ZipFile tarfile.open PIL.Image.open")
    | _table(PARSED, "struct.unpack struct.unpack_from struct.iter_unpack ast.literal_eval bs4.BeautifulSoup")
    | _table(PARSED, "csv.reader csv.DictReader configparser.ConfigParser configparser.RawConfigParser")
    | _table(REMOTE, "subprocess.run subprocess.call subprocess.check_output subprocess.getoutput os.system os.popen")
    | _table(REMOTE, "urllib.request.urlopen")
)
_HTTP_CLIENTS = words("requests httpx aiohttp")
_PROTOCOL_CLIENTS = words("ftplib imaplib nntplib poplib smtplib telnetlib xmlrpc")
_HTTP_VERBS = words("get post put patch delete request")
_METHODS = (
    _table(STREAM, "read read1 readline readlines readexactly readuntil readany read_text read_bytes at_eof peek")
    | _table(COMMAND_LINE, "parse_args parse_known_args")
    | _table(DISK, "exists is_file is_dir is_symlink iterdir glob rglob")
    | _table(REMOTE, "recv recvfrom recv_bytes receive communicate urlopen getresponse")
    | _table(PARSED, "json unpack unpack_from")
)
_PARTS_OF_REPLIES = words("status_code returncode text content headers status stdout stderr body")
_PARTS_OF_REQUESTS = words("cookies args form files GET POST META params query_params match_info json json_body")
_REPLY_NAMES = ("response", "resp", "reply", "proc", "process")
_LOADERS = words("load loads safe_load full_load load_all loadtxt loadmat genfromtxt fromfile imread")
_XML_LIBRARIES = words("xml lxml defusedxml")
_HANDLER_DECORATORS = (
    _table(COMMAND_LINE, "command group option argument")
    | _table(
        REQUEST, "route get post put patch delete websocket api_view view_config endpoint expose rpc task api_method"
    )
    | _table(PARSED, "validator validates field_validator")
)
_RECEIVING_METHODS = words("data_received dataReceived datagram_received datagramReceived lineReceived on_message")
_PARTS_OF_XML = words("attrib tag text tagName getAttribute getElementsByTagName findall findtext")
_REQUEST_CLASSES = words("Request HttpRequest WebSocket")
_IMPORT_ERRORS = words("ImportError ModuleNotFoundError")
_WEB_SIGNATURES = (["environ", "start_response"], ["scope", "receive"])


def outside_value(scope: Scope, node: ast.Name | ast.Attribute) -> str | None:
    """For `os.environ` and its like."""
    name = last_name(node)
    if isinstance(node, ast.Attribute):
        holder = last_name(node.value).lower()
        if dotted(node.value) == "self.request" or (holder == "request" and name in _PARTS_OF_REQUESTS):
            return REQUEST
        if name in ("status_code", "returncode") or (name in _PARTS_OF_REPLIES and holder.endswith(_REPLY_NAMES)):
            return REMOTE
        if name in _PARTS_OF_XML and imports_any(scope.module, _XML_LIBRARIES):
            return PARSED
    return _VALUES.get(qualified(scope, node)) if name in _VALUE_NAMES else None


def outside_call(scope: Scope, call: ast.Call, sources: tuple[str, ...]) -> str | None:
    name, whole = last_name(call.func), qualified(scope, call.func)
    library = whole.partition(".")[0]
    if sources and _is_configured(scope, call, sources):
        return CONFIGURED
    if whole in _FUNCTIONS:
        return _FUNCTIONS[whole]
    is_loader = name in _LOADERS or name.startswith(("read_", "open_")) or library in _XML_LIBRARIES
    if is_loader and is_foreign(scope, call.func) and not name.endswith("Element"):
        return PARSED
    if library in _PROTOCOL_CLIENTS or (library in _HTTP_CLIENTS and name in _HTTP_VERBS):
        return REMOTE
    if not isinstance(call.func, ast.Attribute):
        return None
    if name in _HTTP_VERBS and last_name(call.func.value).lower().endswith(("session", "http_client")):
        return REMOTE
    return _VALUES.get(whole.rpartition(".")[0]) or _METHODS.get(name) or outside_value(scope, call.func)


def _is_configured(scope: Scope, call: ast.Call, sources: tuple[str, ...]) -> bool:
    """A source may be listed where it is defined, or under a name that the package re-exports."""
    meant, written = resolve(scope, call.func), dotted(call.func) or last_name(call.func)
    names = [written, qualified(scope, call.func), full_name(meant) if meant else ""]
    for pattern in map(scope.module.package.without_namespace, sources):
        listed = lookup(scope.module, pattern)
        # The class of an object is seldom known, so the name of a listed method has to do.
        is_namesake = not meant and isinstance(listed, Scope) and listed.owner and listed.name == last_name(call.func)
        if is_namesake or (meant and meant is listed) or any(fnmatchcase(name, pattern) for name in names if name):
            return True
    return False


def is_optional_import(binding: Binding) -> bool:
    """Whether a name gets a constant in a `try` that waits for an import to fail."""
    handlers = (handler for site in binding.site.outwards() for handler in handlers_of(site))
    return isinstance(binding.value, ast.Constant) and any(handler.caught & _IMPORT_ERRORS for handler in handlers)


def outside_parameter(function: Scope, name: str) -> str | None:
    declared, first = last_name(function.parameters[name].annotation), list(function.parameters)[:2]
    if declared == "Namespace" or (name == "argv" and function.name.endswith("main")):
        return COMMAND_LINE
    if declared in _REQUEST_CLASSES or (first in _WEB_SIGNATURES and name == first[0]):
        return REQUEST
    for decorator in function.decorators:
        last = decorator.rpartition(".")[2]
        if last in _HANDLER_DECORATORS and ("." in decorator or last not in _HTTP_VERBS) and "mock" not in decorator:
            return _HANDLER_DECORATORS[last]
    bases = map(last_name, getattr(function.owner and function.owner.node, "bases", ()))
    if function.name in _HTTP_VERBS and any(base.endswith(("View", "Handler", "Resource")) for base in bases):
        return REQUEST
    return REMOTE if function.name in _RECEIVING_METHODS else None


def imports_any(module: Module, libraries: frozenset[str]) -> bool:
    return not _libraries(module).isdisjoint(libraries)


@cached
def _libraries(module: Module) -> set[str]:
    return {binding.origin.partition(".")[0] for bindings in module.top.bindings.values() for binding in bindings}

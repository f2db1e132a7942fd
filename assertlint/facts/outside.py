"""Expressions that give data from outside the program."""

import ast
from fnmatch import fnmatchcase

from assertlint.program.module import Module
from assertlint.summary.syntax import dotted, last_name

_ENVIRONMENT, _COMMAND_LINE, _STREAM = "the environment", "the command line", "a file or stream"
_PARSED, _REMOTE = "parsed data", "another program"


def _each(kind: str, names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), kind)


_VALUES = _each(_ENVIRONMENT, "os.environ os.environb") | _each(_COMMAND_LINE, "sys.argv") | {"sys.stdin": _STREAM}
_FUNCTIONS = (
    _each(_ENVIRONMENT, "os.getenv os.listdir os.scandir os.walk glob.glob glob.iglob")
    | _each(_COMMAND_LINE, "input getpass.getpass getopt.getopt docopt.docopt")
    | _each(_STREAM, "open io.open gzip.open codecs.open h5py.File zipfile.ZipFile tarfile.open PIL.Image.open")
    | _each(_PARSED, "struct.unpack struct.unpack_from csv.reader csv.DictReader ast.literal_eval")
    | _each(_PARSED, "xml.etree.ElementTree.parse lxml.etree.parse")
    | _each(_REMOTE, "subprocess.run subprocess.check_output urllib.request.urlopen")
)
_HTTP_CLIENTS = ("requests.", "httpx.")
_HTTP_VERBS = frozenset({"get", "post", "put", "patch", "delete", "request"})
_METHODS = (
    _each(_STREAM, "read read1 readline readlines readexactly readuntil readany read_text read_bytes at_eof peek")
    | _each(_COMMAND_LINE, "parse_args parse_known_args")
    | _each(_REMOTE, "recv recvfrom recv_bytes receive communicate urlopen getresponse")
    | _each(_PARSED, "json unpack unpack_from")
)
_LOADERS = frozenset(
    {"load", "loads", "safe_load", "full_load", "load_all", "loadtxt", "loadmat", "genfromtxt", "fromfile", "imread"}
)


def outside_value(module: Module, node: ast.expr) -> str | None:
    """Where `os.environ` and its like come from."""
    if last_name(node) in ("environ", "environb", "argv", "stdin"):
        return _VALUES.get(module.qualify(dotted(node)))
    return None


def outside_call(module: Module, call: ast.Call, sources: tuple[str, ...]) -> str | None:
    """Where a call's result comes from, if from outside. `sources` are the project's own further calls."""
    written, name = dotted(call.func), last_name(call.func)
    qualified = module.qualify(written)
    if sources and is_configured_source(module, qualified or name, sources):
        return "a call listed in `sources`"
    if qualified in _FUNCTIONS:
        return _FUNCTIONS[qualified]
    is_foreign = written.partition(".")[0] in module.imports and not qualified.startswith(module.package.name + ".")
    if is_foreign and (name in _LOADERS or name.startswith(("read_", "open_"))):
        return _PARSED
    if not isinstance(call.func, ast.Attribute):
        return None
    through = last_name(call.func.value).lower()
    if name in _HTTP_VERBS and (qualified.startswith(_HTTP_CLIENTS) or through.endswith(("session", "http_client"))):
        return _REMOTE
    return _METHODS.get(name)


def is_configured_source(module: Module, name: str, sources: tuple[str, ...]) -> bool:
    """A source may be listed where it is defined, or under a name that the package re-exports."""
    package = module.package
    target = package.lookup(name)
    defined = f"{target.module.name}.{target.qualname}" if target else name
    return any(
        fnmatchcase(name, pattern) or fnmatchcase(defined, pattern) or (target and package.lookup(pattern) is target)
        for pattern in map(package.without_namespace, sources)
    )

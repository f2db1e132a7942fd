"""Evidence that the checked values come from a file, a reply, an option or the environment."""

import ast
import re
from collections.abc import Iterator

from assertlint.classify.case import Case, traced
from assertlint.classify.origins import Origin, is_text
from assertlint.classify.outside import DISK, PARSED, REMOTE, STREAM, imports_any
from assertlint.classify.weights import Cue
from assertlint.index.index import cached
from assertlint.index.scope import Scope
from assertlint.index.syntax import last_name, words

_FORMAT_LIBRARIES = words("struct io socket xml lxml zlib binascii json yaml csv toml tomllib requests subprocess")
_READING = re.compile(
    r"(?:^|_)(?:i?read|pars|load|decod|decompil|deserial|unpack|receiv|recv|fetch|download|request|query|exchange"
    r"|send|transmit|from_?(?:bytes|string|buffer|dict|json|file|xml|der|pem|wire|text))"
)
_DATA_NAME = re.compile(
    r"(?:^|_)(?:resp(?:onse)?|reply|packet|pkt|header|hdr|payload|magic|json|msg|message|request|req|line|buf(?:fer)?"
    r"|raw|body|xml|tag|version|signature|content|status|untrusted|url|key)s?\d*(?:_|$)",
    re.IGNORECASE,
)
_CREDENTIAL = re.compile(r"passw(?:or)?d|passphrase", re.IGNORECASE)


def cues(case: Case) -> Iterator[Cue]:
    origin = case.nearest("outside")
    if origin and origin.name == DISK:
        yield traced("disk-state", origin)
    elif origin and _is_as_it_came(case, origin):
        yield traced("outside-data", origin)._replace(amount=1.0)
    elif not case.narrows and (reading := case.nearest("result", _READING)):
        yield traced("read-result", reading)
    if keyed := case.nearest("key"):
        yield traced("document", keyed)
    elif any(map(_asks_for_key, case.nodes)):
        yield Cue("document")
    if named := case.nearest("name", _DATA_NAME):
        yield traced("data-name", named)
    if case.narrows:
        return
    if piece := case.nearest("piece"):
        yield traced("text-piece", piece)
    if credential := case.nearest("parameter", _CREDENTIAL):
        yield traced("credential", credential)._replace(amount=1.0)
    if imports_any(case.module, _FORMAT_LIBRARIES):
        yield Cue("format-module")
    if case.scope.parent and _READING.search(case.scope.name):
        yield Cue("reader-code", case.scope.qualname, case.scope.place, 1.0 if case.inspects_content else 0.5)


def _is_as_it_came(case: Case, origin: Origin) -> bool:
    """Whether the outside decides what is asked, as against something that was worked out from its data."""
    value, is_stream = origin.value, origin.name in (STREAM, PARSED, REMOTE)
    if not value.leads or value.closeness < 0.5:
        return False
    if case.narrows and not (case.message or case.origins("key")):
        # A handler's parameters are declared, so a type checker may well ask about them.
        return value.closeness > 0.7 and not (is_stream or value.hops or isinstance(value.node, ast.Name))
    return case.inspects_content or (value.closeness > 0.6 and not (is_stream and value.hops))


def _asks_for_key(node: ast.AST) -> bool:
    return isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.In) and is_text(node.left)


@cached
def reads_data(scope: Scope) -> bool:
    values = (binding.value for bindings in scope.bindings.values() for binding in bindings)
    calls = (value.value if isinstance(value, ast.Await) else value for value in values)
    return any(isinstance(call, ast.Call) and _READING.search(last_name(call.func)) for call in calls)

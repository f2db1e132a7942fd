"""Evidence that the checked values come from a file, a reply, an option or the environment."""

import ast
import re
from collections.abc import Iterator

from assertlint.classify.case import Case, share
from assertlint.classify.origins import Origin, is_text
from assertlint.classify.outside import COMMAND_LINE, CONFIGURED, DISK, ENVIRONMENT, INSTALLED, REQUEST, imports_any
from assertlint.classify.weights import Cue
from assertlint.index.index import cached
from assertlint.index.scope import Scope
from assertlint.index.syntax import last_name, words

_FORMAT_LIBRARIES = words("struct io socket xml lxml zlib binascii")
_DOCUMENT_LIBRARIES = words("json yaml xml lxml requests csv toml tomllib subprocess")
_READING = re.compile(
    r"(?:^|_)(?:i?read|pars|load|decod|decompil|deserial|unpack|receiv|recv|fetch|download|request|query|exchange"
    r"|transmit|from_?(?:bytes|string|buffer|dict|json|file|xml|der|pem|wire|text))"
)
_DATA_NAME = re.compile(
    r"(?:^|_)(?:resp(?:onse)?|reply|packet|pkt|header|hdr|payload|magic|json|msg|message|request|req|line|buf(?:fer)?"
    r"|raw|body|xml|tag|version|signature|content|status|untrusted)s?\d*(?:_|$)",
    re.IGNORECASE,
)
_SETTINGS_NAME = re.compile(r"(?:^|_)(?:config|cfg|conf|settings?|options?|opts?|args|params|hparams|kwargs)(?:_|$)")
_CREDENTIAL = re.compile(r"passw(?:or)?d|passphrase", re.IGNORECASE)


def cues(case: Case) -> Iterator[Cue]:
    if origin := case.nearest("outside"):
        yield traced("outside-data" if _is_as_it_came(case, origin) else "derived-data", origin)._replace(amount=1.0)
    elif reading := _named(case.origins("result"), _READING):
        yield traced("read-result" if not case.narrows else "read-narrow", reading)
    if (awaited := case.nearest("await")) and not awaited.value.hops:
        yield traced("awaited", awaited)
    if keyed := case.nearest("key"):
        yield traced("document", keyed)
    elif any(
        isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.In) and is_text(node.left) for node in case.nodes
    ):
        yield Cue("document")
    if named := _named(case.origins("name"), _DATA_NAME):
        yield traced("data-name" if not case.narrows else "data-narrow", named)
    if named := _named(case.origins("name"), _SETTINGS_NAME):
        yield traced("settings-name", named)
    if not case.narrows and (named := _named(case.origins("parameter"), _CREDENTIAL)):
        yield traced("credential", named)._replace(amount=1.0)
    if not case.narrows and imports_any(case.module, _FORMAT_LIBRARIES):
        yield Cue("format-module")
    if not case.narrows and imports_any(case.module, _DOCUMENT_LIBRARIES):
        yield Cue("document-module")
    if not case.narrows and _is_reader(case.scope):
        yield Cue("reader-code", case.scope.qualname, case.scope.place, 1.0 if case.inspects_content else 0.5)


def traced(name: str, origin: Origin) -> Cue:
    """A cue that shows the route from an origin to the assert."""
    route = tuple((hop.sentence, hop.place) for hop in origin.value.hops)
    return Cue(name, origin.name, origin.value.site.module.place(origin.value.node), share(origin), route)


def _named(origins: list[Origin], pattern: re.Pattern[str]) -> Origin | None:
    return max((origin for origin in origins if pattern.search(origin.name)), key=share, default=None)


def _is_as_it_came(case: Case, origin: Origin) -> bool:
    """Whether the outside decides what is asked, as against something that was worked out from its data."""
    value = origin.value
    if not value.leads or value.closeness < 0.5:
        return False
    if origin.name in (COMMAND_LINE, ENVIRONMENT, INSTALLED, REQUEST, CONFIGURED, DISK) and value.closeness > 0.6:
        return True
    is_fresh = value.closeness > 0.7 and not value.hops
    return case.inspects_content or (is_fresh and (not case.narrows or bool(case.origins("key"))))


@cached
def _is_reader(scope: Scope) -> bool:
    values = (getattr(binding.value, "func", None) for bindings in scope.bindings.values() for binding in bindings)
    reads = sum(bool(_READING.search(last_name(function))) for function in values)
    return scope.kind == "function" and (reads > 1 or bool(_READING.search(scope.name)))

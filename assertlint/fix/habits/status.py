"""Whether the HTTP status of one check fits another."""

import ast
import re
from http import HTTPStatus

from assertlint.fix.habits.precedents import Precedent
from assertlint.summary.syntax import dotted, last_name, words

_STATUS = re.compile(r"(?:HTTP_)?([45]\d\d)(?:_\w+)?")
_GENERAL = (400, 422)
# The words that call for a particular status. The first that matches counts.
_CALLED_FOR = {
    409: words("already duplicate"),
    403: words("your owner permission forbidden denied admin"),
    401: words("unauthorized authenticated logged credential"),
    404: words("found exist such"),
}


def status_of(node: ast.expr) -> int | None:
    name = str(node.value) if isinstance(node, ast.Constant) and type(node.value) is int else last_name(node)
    if found := _STATUS.fullmatch(name):
        return int(found[1])
    return HTTPStatus.__members__.get(name) if "HTTPStatus." in dotted(node) else None


def status_fit(precedent: Precedent, said: frozenset[str]) -> int:
    """1 if the words call for its status, -1 if it is for some other case, and 0 if it is general or there is none."""
    statuses = set(map(status_of, (*precedent.call.args, *(each.value for each in precedent.call.keywords))))
    if statuses <= {None, *_GENERAL}:
        return 0
    return 1 if next((status for status, signs in _CALLED_FOR.items() if signs & said), 0) in statuses else -1


def bad_request_like(code: str) -> str:
    """400, spelled as `code` spells its status."""
    return re.sub(r"\w+$", "HTTP_400_BAD_REQUEST" if "HTTP_" in code else "BAD_REQUEST" if "." in code else "400", code)

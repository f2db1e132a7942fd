"""Whether Python itself runs a function, or something that compiles it from its source."""

import ast
import string
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from assertlint.fix.plan.compiling_libraries import CYTHON, Compiler, compiler_named, is_ordinary
from assertlint.program.calls import (
    Batch,
    Edge,
    Walk,
    callees,
    parts_of,
    sure_edges,
    through_decorators,
    through_use,
    uses_where,
)
from assertlint.program.model import Mention, Scope, lasting, query
from assertlint.program.resolve import Foreign, meaning
from assertlint.summary.steps import own_nodes
from assertlint.summary.syntax import DEFINITIONS, dotted, is_special, last_name, words

_READING_SOURCE = words("getsource getsourcelines findsource")
_NO_COMPILERS = ("partial(", "isinstance(", "issubclass(", "super(", "import (")
_DOTTED_NAME = string.ascii_letters + string.digits + "_."
# In characters.
_HEADER = 1000
_LONGEST_PREFIX = 200


class Suspect(NamedTuple):
    """A decorator that may be a compiler."""

    written: str
    resolved: str  # empty if it could not be


class Treatment(NamedTuple):
    compiler: Compiler | None = None
    suspects: tuple[Suspect, ...] = ()


def compiler_of(scope: Scope) -> Compiler | None:
    """A known one. What stands in a compiled function or class is compiled with it."""
    return next(filter(None, (_treatment_of(outer).compiler for outer in scope.outwards())), None)


def unknown_decorator(scope: Scope, plain: tuple[str, ...]) -> str:
    """The name of one that is shown neither to be ordinary nor to be a known compiler. `plain` holds patterns."""
    for suspect in (each for outer in scope.outwards() for each in _treatment_of(outer).suspects):
        if not any(fnmatchcase(name, pattern) for name in suspect for pattern in plain):
            return suspect.resolved or suspect.written
    return ""


def _revived(fields: Any) -> Treatment:
    compiler, suspects = fields
    return Treatment(compiler and Compiler(*compiler), tuple(map(Suspect._make, suspects)))


@lasting(_revived)
def _treatment_of(definition: Scope) -> Treatment:
    if not definition.parent:
        return Treatment(_of_whole_module(definition))
    compilers: list[Compiler] = []
    suspects: list[Suspect] = []
    for written, library in (*_decorators(definition), *_applications(definition)):
        if library and (compiler := compiler_named(library)):
            compilers.append(compiler)
        elif written and not (library and is_ordinary(library)):
            suspects.append(Suspect(written, library.name.replace("()", "") if library else ""))
    return Treatment(min(compilers, key=lambda each: each.takes_raise, default=None), tuple(dict.fromkeys(suspects)))


def _of_whole_module(top: Scope) -> Compiler | None:
    header = top.module.text_if_it_has("cython")[:_HEADER]
    comments = (line[1:].replace(" ", "") for line in header.split("\n") if line.startswith("#"))
    if any(comment.startswith("cython:") for comment in comments):
        return CYTHON
    named = (each.node for each in top.module.mentions("jit_module") if isinstance(each.node, ast.expr))
    return next((compiler_named(each) for node in named for each in meaning(top, node, ()).foreign), None)


_Giving = tuple[str, Foreign | None]  # the decorator as written, which is empty for other uses, and what gets it


def _decorators(definition: Scope) -> Iterator[_Giving]:
    scope = definition.parent
    for decorator in definition.decorator_list if scope else ():
        assert scope
        if _is_opaque(scope, decorator):
            yield _written(decorator), None
    for edge in through_decorators(definition):
        if edge.library:
            own = [each for each in definition.decorator_list if each is edge.mention.node]
            is_decorating = own or _is_applied(edge.mention)
            yield _written((own or definition.decorator_list)[0]) if is_decorating else "", edge.library


def _written(decorator: ast.expr) -> str:
    while isinstance(decorator, ast.Call | ast.Subscript):
        decorator = decorator.func if isinstance(decorator, ast.Call) else decorator.value
    return dotted(decorator) or last_name(decorator) or "a computed decorator"


def _is_opaque(scope: Scope, decorator: ast.expr) -> bool:
    """Whether it cannot be resolved, or is a function of the project that reads the source of what it is given."""
    meant = meaning(scope, decorator, ())
    made_by = callees(scope, decorator) if isinstance(decorator, ast.Call) else None
    makers = [each.function for each in made_by.own] if made_by else []
    if not (meant.referents or makers):
        return last_name(decorator) not in ("setter", "getter", "deleter")
    return any(map(_reads_source, (*meant.scopes, *makers)))


@query
def _reads_source(scope: Scope) -> bool:
    """It takes a parser too: many decorators read the source only to show it."""
    module = scope.module
    if not any(map(module.has_word, sorted(_READING_SOURCE))):
        return False
    walk: Walk[None] = Walk(_calls_in)
    walk.follow(scope, None)
    for each, _ in walk:
        for inner in (*each.children, *(edge.function for edge in walk.edges(each))):
            if inner and inner.module is module:
                walk.follow(inner, None)
    names = {last_name(node) for each in walk.reached for step in each.body.steps for node in own_nodes(step.node)}
    return not names.isdisjoint(_READING_SOURCE) and not names.isdisjoint(("parse", "compile", "exec"))


def _calls_in(scope: Scope) -> Iterator[Batch]:
    return ((0, list(sure_edges(part))) for step in scope.body.steps for part in parts_of(scope, step) if part.call)


def _applications(definition: Scope) -> Iterator[_Giving]:
    """As in `fast = library.kernel(function)`."""
    if definition.is_property or is_special(definition.name) or not _may_be_compiled_later(definition):
        return
    for use in uses_where(definition, _maybe_given):
        for edge in through_use(definition, use):
            if edge.library:
                yield _applied_name(edge), edge.library


def _may_be_compiled_later(definition: Scope) -> bool:
    return definition.kind == "function" or definition.module.has_word("numba")


def _maybe_given(text: str, start: int, end: int) -> bool:
    """As the first argument of a call. Where numba is at hand, any value may get to it."""
    if text[end : end + 1] in "(.\"'`":
        return False
    before = text[max(start - _LONGEST_PREFIX, 0) : start].rstrip(_DOTTED_NAME).rstrip()
    return (before.endswith(("(", "func=", "fn=")) and not before.endswith(_NO_COMPILERS)) or "numba" in text


def _applied_name(edge: Edge) -> str:
    call = next(
        (node for node in edge.mention.chain if isinstance(node, ast.Call) and node is not edge.mention.node), None
    )
    return _written(call) if call and _is_applied(edge.mention) else ""


def _is_applied(mention: Mention) -> bool:
    """Whether a call takes the function alone, as a decorator does, and its result is used."""
    call = mention.parent
    if isinstance(call, DEFINITIONS) or not isinstance(call, ast.Call) or call.args[:1] != [mention.node]:
        return False
    is_alone = all(isinstance(each, ast.Constant) for each in call.args[1:])
    return (
        is_alone and isinstance(mention.node, ast.Name | ast.Attribute) and not isinstance(mention.chain[2], ast.Expr)
    )

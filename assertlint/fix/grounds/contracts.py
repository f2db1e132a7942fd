"""Where Python, a framework or a user's tests may depend on the class of an error."""

import ast
import re
import sys

from assertlint.findings import Evidence, Place
from assertlint.fix.grounds.clauses import NewError
from assertlint.fix.grounds.compilers import compiler_of
from assertlint.fix.grounds.libraries import handings, outside_names, written
from assertlint.index.callers import named_by
from assertlint.index.index import Index, cached, cached_fact
from assertlint.index.mentions import Mention
from assertlint.index.names import ancestry
from assertlint.index.scope import Scope
from assertlint.index.syntax import words

# Python and libraries try these methods, and take such an error to mean that the object lacks the ability.
_PROBED = words("""
    __iter__ __next__ __len__ __length_hint__ __getitem__ __missing__ __reversed__ __hash__ __getattr__
    __getattribute__ __aiter__ __anext__
""")
_PROBING_ERRORS = words("TypeError LookupError AttributeError StopIteration StopAsyncIteration")
_CONVERTING = words("__int__ __float__ __complex__ __index__ __array__")
_PYDANTIC_HOOKS = words("model_post_init __post_init__ __post_init_post_parse__ validate")
_IMPORT = re.compile(rb"\n *(?:from|import(?: \w+,)*) (\w+)")
_HELPER_NAME = re.compile(r"assert(?:_|[A-Z]|$)")
_OTHER_ERROR = re.compile(r"raise (?:Value|Type)Error\(")
_HELPER_MODULE = re.compile(r"(?:^|\.)_?(?:testing|test_?utils?|utils_test|assertions)(?:\.|$)")


def _ground(clause: str, place: Place) -> Evidence:
    return Evidence("handler", clause, place)


def helper_for_tests(scope: Scope) -> Evidence | None:
    for outer in scope.outwards():
        # One that raises other errors too is a tool that checks its arguments, and makes no assertion.
        is_placed_so = _HELPER_MODULE.search(scope.module.name) and not _OTHER_ERROR.search(outer.text)
        is_named_so = _HELPER_NAME.match(outer.name) or is_placed_so
        if outer.kind == "function" and (is_named_so or "__tracebackhide__" in outer.text):
            return _ground(f"`{outer.name}` ({outer.place.brief}) is a helper for tests", outer.place)
    return None


def probed(scope: Scope, new: NewError) -> Evidence | None:
    name, place = scope.name, scope.place
    probing = _PROBING_ERRORS if name in _PROBED else {"AttributeError"} if scope.is_property else set()
    if new.lineage & ({"TypeError", "ValueError"} if name in _CONVERTING else probing):
        return _ground(f"code that probes `{name}` ({place.brief}) would swallow the new error", place)
    return None


def framework_in_the_way(scope: Scope, new: NewError) -> Evidence | None:
    name, place = scope.name, scope.place
    if (
        name in ("to_python", "to_url")
        and "ValueError" in new.lineage
        and scope.owner
        and "regex" in scope.owner.bindings
    ):
        return _ground(f"a ValueError in `{name}` ({place.brief}) would only make the route not match", place)
    if new.lineage.isdisjoint({"ValueError", "AssertionError"}) and _is_run_by_pydantic(scope):
        return _ground(f"pydantic runs `{name}` ({place.brief}), and would let the new error escape", place)
    return None


@cached
def _is_run_by_pydantic(scope: Scope) -> bool:
    target = named_by(scope)
    holders = scope.index.holders(scope.module.package.root, "pydantic")
    if not holders or scope.kind != "function":
        return False
    libraries = [name for node in scope.decorator_list for name in outside_names(scope.parent or scope, node)]
    if scope.owner and scope.name in _PYDANTIC_HOOKS:
        libraries += [base for base in ancestry(scope.owner) if isinstance(base, str)]
        if scope.name == "__post_init__":  # of a dataclass, which a model may have as a field
            return not set(holders).isdisjoint(scope.index.files_with(target.name, scope.module))
    libraries += [name for use, call in handings(scope, holders) for name in outside_names(use.site.scope, call)]
    return any(name.startswith("pydantic") for name in libraries)


@cached
def handed_outside(scope: Scope) -> Evidence | None:
    """The function itself, or its class, is given to code whose handlers cannot be read."""
    is_named = scope.kind == "function" and named_by(scope) is scope
    definitions = filter(None, [scope if is_named else None, scope.owner]) if not compiler_of(scope) else ()
    return next(filter(None, map(_handed_outside, definitions)), None)


@cached
def _handed_outside(definition: Scope) -> Evidence | None:
    index = definition.index
    paths = index.holders(definition.module.package.root, definition.name)
    for use, call in handings(definition, (path for path in paths if _calls_outside(index, path))):
        is_field_type = definition.kind == use.site.scope.kind == "class" and use.node in call.args
        if not is_field_type and (taker := _outside_taker(use, call)):
            clause = f"{use.place.brief} gives `{definition.name}` to `{taker}`, which may catch errors"
            return _ground(clause, use.place)
    return None


@cached_fact
def _calls_outside(index: Index, path: str) -> bool:
    data = b"\n" + index.texts.of(path)
    imported = {name.decode() for name in _IMPORT.findall(data)} - sys.stdlib_module_names - {"typing_extensions"}
    return b".add_" in data or not all(map(index.project.packages_holding, imported))


def _outside_taker(use: Mention, call: ast.Call) -> str:
    """Of the standard library, only the parsers of options catch the errors of what they are given."""
    scope, callee = use.site.scope, written(call)
    if callee.endswith(("add_argument", "add_option")):
        return callee if any(given.arg == "type" and given.value in use.chain for given in call.keywords) else ""
    if scope.kind == "class" and callee == "staticmethod":
        return next((base for base in ancestry(scope) if isinstance(base, str) and _is_library(base)), "")
    return next(filter(_is_library, outside_names(scope, call)), "")


def _is_library(name: str) -> bool:
    return "." in name and name.partition(".")[0] not in (*sys.stdlib_module_names, "typing_extensions")

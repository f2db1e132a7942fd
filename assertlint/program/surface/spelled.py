"""Which of the project's files or modules an expression stands for, as patterns with `*` for what is not known."""

import ast
import os
import re
from collections.abc import Iterator, Sequence
from itertools import islice, product, zip_longest

from assertlint.program.calls import callers, uses_where
from assertlint.program.model import Scope, limits
from assertlint.program.resolve import Foreign, home_of, import_lead, imported, lookup, subclasses
from assertlint.summary.search import line_before
from assertlint.summary.steps import start_of
from assertlint.summary.syntax import dotted, last_name, words

LISTING = words("listdir scandir iterdir iter_modules walk_packages walk contents resource_listdir")
GLOBBING = words("glob iglob rglob")
# These take a package, and then names in its folder.
_RESOURCES = words("files contents get_data open_text resource_filename resource_listdir resource_string")
_JOINING = words("join joinpath Path PurePath")
_KEEPING = words("""
    abspath realpath normpath resolve absolute fspath as_file as_posix str list sorted tuple items values unwrap type
    import_module __import__ getmodule find_spec open read read_text read_bytes compile
""")
_FOLLOWED = _KEEPING | _JOINING | LISTING | GLOBBING | _RESOURCES | words("dirname split with_name getfile")
_PLACEHOLDER = re.compile(r"%s|\{\w*\}")
_ENTRY = re.compile(r".+[/\\]\*[^/\\]*$")
_UNKNOWN = ["*"]


class Speller:
    """A module is spelled as its dotted name, and a definition as that and a colon. The rest are paths or texts."""

    def __init__(self, *, asks_callers: bool = True, finds_decorated: bool = False) -> None:
        self._finds_decorated = finds_decorated
        self._asks_callers = asks_callers
        self._left = limits.NODES

    def of(self, scope: Scope, node: ast.AST | None) -> list[str]:
        self._left -= 1
        match node if self._left > 0 else None:
            case ast.Constant(value=str(text)):
                return [text]
            case ast.Name() | ast.Attribute() | ast.Subscript() as named:
                return self._named(scope, named)
            case ast.BinOp(left=left, op=ast.Div() | ast.Add() as operator, right=right):
                return _joined([self.of(scope, left), self.of(scope, right)], as_path=isinstance(operator, ast.Div))
            case ast.BinOp(left=template, op=ast.Mod(), right=given):
                return self._filled(scope, template, getattr(given, "elts", [given]))
            case ast.FormattedValue(value=value) | ast.Starred(value=value):
                return self.of(scope, value)
            case ast.JoinedStr(values=values) if values:
                return _joined([self.of(scope, each) for each in values], as_path=False)
            case ast.List(elts=items) | ast.Tuple(elts=items) | ast.BoolOp(values=items) | ast.Dict(values=items):
                return [text for item in items[: limits.CALLS] for text in self.of(scope, item)] or _UNKNOWN
            case ast.IfExp(body=one, orelse=other):
                return self.of(scope, one) + self.of(scope, other)
            case ast.Call() as call:
                return self._call(scope, call)
        return _UNKNOWN

    def _named(self, scope: Scope, node: ast.expr) -> list[str]:
        match node:
            case ast.Name(id="__file__" | "__path__" | "__name__" | "__package__" | "__spec__" as name):
                return _attribute(scope, [scope.module.name], name)
            case ast.Attribute(value=value, attr=name) if name in ("parent", "origin") or name.startswith("__"):
                return _attribute(scope, self.of(scope, value), name)
            case ast.Attribute(value=value, attr="submodule_search_locations"):
                return _attribute(scope, self.of(scope, value), "__path__")
            case ast.Attribute(value=value, attr="name" | "path" | "stem") if dotted(value) != "self":
                return self.of(scope, value)  # of an entry in a folder
            case ast.Subscript(value=ast.Attribute(value=value, attr="parents"), slice=ast.Constant(value=int(up))):
                return [each.rsplit(os.sep, up + 1)[0] for each in self.of(scope, value)]
            case ast.Subscript(value=value, slice=key):
                return self.of(scope, key if dotted(value) == "sys.modules" else value)
        return list(map(_spelled, _defined(scope, node))) or list(self._variable(scope, node)) or _UNKNOWN

    def operands(self, scope: Scope, call: ast.Call) -> list[list[str]]:
        """What a method is called on, and then the arguments. A package stands for its folder where it does."""
        function, is_method = call.func, _is_a_method(scope, call)
        found = [self.of(scope, each) for each in (*[getattr(function, "value", None)] * is_method, *given_to(call))]
        is_read = last_name(function) in ("read_text", "read_binary") and not is_method
        if found and (last_name(function) in _RESOURCES or is_read):
            return [_joined([_attribute(scope, found[0], "__path__"), *found[1:2]], as_path=True)]
        return found or [_UNKNOWN]

    def _call(self, scope: Scope, call: ast.Call) -> list[str]:
        name = verb_of(scope, call.func)
        if name == "format" and isinstance(call.func, ast.Attribute):
            return self._filled(scope, call.func.value, call.args)
        if name not in _FOLLOWED:
            functions = (each for each in _defined(scope, call.func) if each.kind == "function")
            return [
                text for each in functions for node in each.body.returned for text in self.of(each, node)
            ] or _UNKNOWN
        first, *rest = self.operands(scope, call)
        if name in LISTING:
            return _joined([first, _UNKNOWN], as_path=True)
        if name in ("dirname", "split", "with_name"):
            return _joined([_attribute(scope, first, "parent"), *rest[: name == "with_name"]], as_path=True)
        if name in _JOINING or (name in GLOBBING and _is_a_method(scope, call)):
            return _joined([first, *rest], as_path=True)
        if folder := next((each.value for each in call.keywords if each.arg == "root_dir"), None):
            return _joined([self.of(scope, folder), first], as_path=True)
        if name == "import_module" and rest and first[0].startswith("."):
            return _joined([rest[0], first], as_path=False)
        return _attribute(scope, first, "__file__") if name == "getfile" else first

    def _filled(self, scope: Scope, template: ast.expr, given: Sequence[ast.expr]) -> list[str]:
        first, *later = _PLACEHOLDER.split(self.of(scope, template)[0])
        pairs = zip_longest(given[: len(later)], later)
        return _joined(
            [[first], *(each for gap, text in pairs for each in (self.of(scope, gap), [text]))], as_path=False
        )

    def _variable(self, scope: Scope, node: ast.expr) -> Iterator[str]:
        name = dotted(node)
        home = home_of(scope, name)
        if scope.owner and name == scope.receiver:
            yield from map(_spelled, (scope.owner, *subclasses(scope.owner)))
        elif scope.owner and name.startswith(f"{scope.receiver}."):
            home = next(iter(scope.owner.definitions("__init__")), scope)
            for binding in scope.owner.bindings(last_name(node)):
                yield from self.of(scope.owner, binding.value)
        outer = home.bindings(name) if home is not scope else []
        for binding in (scope.reaching(name, start_of(node)).bindings or outer)[: limits.CALLS]:
            if not isinstance(binding.node, ast.alias):
                yield from self.of(scope if binding in scope.bindings(name) else home, binding.value)
            elif isinstance((lead := import_lead(home.module, binding, ()))[0], Scope) and lead[1]:
                yield from self.of(lead[0], ast.Name(lead[1][0], ast.Load(), lineno=0, col_offset=0))
        if home.parent and home.kind == "function" and name in home.parameters and name != home.receiver:
            yield from self.of(home.parent, default) if (default := home.body.signature[name].default) else ()
            yield from self._arguments(home, name) if self._asks_callers else ()

    def _arguments(self, function: Scope, name: str) -> Iterator[str]:
        """A decorator, or the function that makes one, is given what it stands on."""
        outer = function.parent if function.parent and function.parent.kind == "function" else function
        if self._finds_decorated:
            yield from (use.mention.scope.module.name + ":" for use in uses_where(outer, _maybe_a_decorator))
        for call in callers(function).calls:
            for argument, _ in call.arguments_for(name) if call.certain else ():
                yield from self.of(call.scope, argument)


def given_to(call: ast.AST) -> list[ast.AST]:
    return [*call.args, *(each.value for each in call.keywords)] if isinstance(call, ast.Call) else []


def verb_of(scope: Scope, function: ast.AST) -> str:
    """The name that a library gives it, whatever it is imported as."""
    found = lookup(scope, function) if isinstance(function, ast.Name) else ()
    return next((each.last_name for each in found if isinstance(each, Foreign)), last_name(function))


def _defined(scope: Scope, node: ast.expr) -> list[Scope]:
    return [each for each in lookup(scope, node) if isinstance(each, Scope)]


def _maybe_a_decorator(text: str, start: int, end: int) -> bool:
    return line_before(text, start).lstrip().startswith("@")


def _is_a_method(scope: Scope, call: ast.Call) -> bool:
    return isinstance(call.func, ast.Attribute) and not lookup(scope, call.func)


def _spelled(scope: Scope) -> str:
    return scope.module.name + ":" * bool(scope.parent)


def _attribute(scope: Scope, owners: list[str], name: str) -> list[str]:
    if name == "parent":
        return [os.path.dirname(each) or "*" for each in owners]
    owners = [each.rstrip(":") for each in owners]
    if name in ("__name__", "__module__", "__code__", "__spec__", "__class__"):
        return owners
    modules = [module for each in owners if (module := imported(scope.module, each))]
    if name == "__package__":
        return [each.anchor for each in modules] or _UNKNOWN
    paths = [each.path for each in modules if name in ("__file__", "__path__", "origin")]
    return [os.path.dirname(each) if name == "__path__" else each for each in paths] or _UNKNOWN


def _joined(parts: Sequence[list[str]], as_path: bool) -> list[str]:
    choices = islice(product(*parts), limits.CALLS)
    if as_path:
        return [os.path.normpath(os.path.join(*each)) for each in choices]
    # An entry of a folder is spelled with that folder, which its name does not hold.
    return [start + "".join(_ENTRY.sub("*", each) for each in rest) for start, *rest in choices]

"""Code that goes through a package's modules or a module's names, and so would meet one that a fix adds."""

import ast
import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

from assertlint.findings import Place
from assertlint.program.model.module import Mention, Module
from assertlint.program.model.program import Program
from assertlint.program.model.queries import lasting, query
from assertlint.program.model.scope import Scope
from assertlint.program.resolve.names import dunder_all, imported, star_imports
from assertlint.program.surface.spelled import GLOBBING, LISTING, Speller
from assertlint.settings.model import COPY_NAME
from assertlint.summary.syntax import last_name, walk, words

Found = list[tuple[str, Place]]  # a pattern for what the code at a place goes through

_SIGNS_OF_A_WALK = ("__file__", "__path__", "resources", "pkgutil", "listdir(", "glob(", "iterdir(", "scandir(")
_SIGNS_OF_NAMES = (" dir(", "(dir(", " vars(", "(vars(", "globals()", "locals()", "getmembers", ".__dict__.")
_OF_AN_OBJECT = re.compile(r"\((?:self|cls|args|obj)\b|[^(]")
_VIEWS = words("items keys values copy list sorted tuple set dict filter enumerate")
_NEW_NAMES = ("throw_unless", "InvalidValueError")
_WIDE_CLASSES = ("type", "object", "Callable", "FunctionType", "Error", "Exception")


def revived(found: Any) -> Found:
    return [(pattern, Place(*place)) for pattern, place in found]


def where(place: Place) -> str:
    """As a reason names it."""
    return f"{os.path.basename(place.path)}:{place.row}"


def calls_of(module: Module, names: frozenset[str]) -> Iterator[tuple[Mention, ast.Call]]:
    for name in sorted(names):
        for mention in module.mentions(name, lambda text, _, end: text.startswith("(", end)):
            if isinstance(mention.parent, ast.Call) and mention.parent.func is mention.node:
                yield mention.up(), mention.parent


def walker_of(program: Program, folder: str) -> Place | None:
    """Where the project would take a copy of the runtime in a folder for one of its own modules."""
    for pattern, place in _walks(program):
        walked = os.path.dirname(pattern).removesuffix(f"{os.sep}**").removeprefix(f"*{os.sep}")
        if walked == folder or folder.endswith(os.sep + walked):
            return place
    return None


@query
def _walks(program: Program) -> Found:
    paths = (path for path in program.files_with(*_SIGNS_OF_A_WALK) if not program.project.is_test(path))
    return [each for path in paths for each in _walks_in(program.module_at(path).top)]


@lasting(revived)
def _walks_in(top: Scope) -> Found:
    found = []
    for mention, call in calls_of(top.module, LISTING | GLOBBING):
        is_of_modules = last_name(call.func) in ("iter_modules", "walk_packages")
        for pattern in Speller(asks_callers=is_of_modules).of(mention.scope, call):
            is_met = "*" in pattern and fnmatchcase(f"{COPY_NAME}.py", os.path.basename(pattern))
            if is_met and pattern.strip(f"*{os.sep}") and not _skips(mention, f"{COPY_NAME}.py"):
                found.append((pattern, mention.place))
    return found


def lister_of(module: Module) -> Place | None:
    """Where the project would meet a name that the module imports."""
    name = module.name
    return next((place for pattern, place in _listings(module.program) if fnmatchcase(name, pattern)), None)


@query
def _listings(program: Program) -> Found:
    return [each for path in program.files_with(*_SIGNS_OF_NAMES) for each in _listings_in(program.module_at(path).top)]


@lasting(revived)
def _listings_in(top: Scope) -> Found:
    module, found = top.module, []
    for mention, owner in _namespaces_in(module):
        if mention.scope.name == "__dir__" or not _is_gone_through(mention):
            continue
        asks_callers = bool(re.search("mod|pkg|package", last_name(owner)))
        names = Speller(asks_callers=asks_callers).of(mention.scope, owner) if owner else [module.name]
        if not all(_skips(mention, name) for name in _NEW_NAMES):
            found += [(each, mention.place) for name in names for each in _with_starred(module, name)]
    return found


def _namespaces_in(module: Module) -> Iterator[tuple[Mention, ast.expr | None]]:
    """Each with what it is taken from, which is None for the module's own."""
    for word in ("dir", "vars", "getmembers", "globals", "locals"):
        for mention in module.mentions(word, lambda text, _, end: not _OF_AN_OBJECT.match(text, end)):
            call = mention.parent
            if isinstance(call, ast.Call) and (call.args or word == "globals" or not mention.scope.parent):
                yield mention.up(), next(iter(call.args), None)
    for mention in module.mentions("__dict__", lambda text, start, _: not text.endswith(("self.", "cls."), 0, start)):
        if isinstance(mention.node, ast.Attribute):
            yield mention, mention.node.value


def _with_starred(importer: Module, name: str) -> list[str]:
    """A star import passes on what a module without `__all__` imports."""
    if "*" in name:
        return [name] * (name[0] != "*" and "." in name)
    pending = [module] if (module := imported(importer, name)) else []
    for each in pending:
        pending += [new for _, new in star_imports(each) if new and new not in pending and not dunder_all(new)]
    return [each.name for each in pending]


def _is_gone_through(mention: Mention) -> bool:
    """As opposed to being asked for one name."""
    user = mention.parent
    if last_name(getattr(mention.node, "func", None)) in ("dir", "getmembers"):
        return not isinstance(user, ast.Compare)
    name = last_name(user.func if isinstance(user, ast.Call) else user)
    return isinstance(user, ast.For | ast.comprehension) or name in _VIEWS - {"copy", "dict"}


def _skips(mention: Mention, name: str) -> bool:
    """Whether the loop over what is listed leaves out an entry of that name."""
    tests: list[tuple[ast.expr, bool]] = []  # each with the result that an entry needs
    for node in mention.chain:
        if isinstance(node, ast.comprehension):
            tests += [(test, True) for test in node.ifs]
        elif isinstance(node, ast.Lambda | ast.Call):
            tests += [(each.body, True) for each in getattr(node, "args", ()) if isinstance(each, ast.Lambda)]
    body = mention.step.node.body if isinstance(mention.step.node, ast.For) else []
    while body:
        *earlier, last = body
        guards = (each for each in earlier if isinstance(each, ast.If) and isinstance(each.body[-1], ast.Continue))
        tests += [(each.test, False) for each in guards]
        tests += [(last.test, True)] if isinstance(last, ast.If) and not last.orelse else []
        body = last.body if isinstance(last, ast.If | ast.For) and not last.orelse else []
    for test, needed in tests:
        if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            tests.append((test.operand, not needed))
        elif isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) == needed:
            tests += [(each, needed) for each in test.values]
        elif _result(test, name) is (not needed):
            return True
    return False


def _result(test: ast.expr, name: str) -> bool | None:
    """Of a test on a new entry, or on its value. None if that is not known."""
    texts = tuple(each.value for each in walk(test) if isinstance(each, ast.Constant) and isinstance(each.value, str))
    match test:
        case ast.Call(func=ast.Attribute(attr="startswith" | "endswith" as method)) if texts:
            return name.startswith(texts) if method == "startswith" else name.endswith(texts)
        case ast.Call(func=ast.Name(id="isinstance" | "issubclass"), args=[_, classes]):
            return None if any(last_name(each).endswith(_WIDE_CLASSES) for each in walk(classes)) else False
        case ast.Call(func=ast.Name(id="hasattr")) if texts and not texts[0].startswith("__"):
            return False
        case ast.Compare(left=left, ops=[ast.Eq() | ast.NotEq() | ast.Is() | ast.IsNot() as operator]):
            is_equal = isinstance(operator, ast.Eq | ast.Is)
            if "__module__" in (last_name(left), *texts) or last_name(getattr(left, "func", None)) == "getmodule":
                return not is_equal
            return name.startswith("_") == is_equal if texts == ("_",) else None
        case ast.Name() | ast.Attribute() | ast.Call():
            asked = last_name(getattr(test, "func", test)).replace("_", "")
            return False if asked in ("ispkg", "ispackage", "isdir", "isupper", "ismodule") else None
    return None

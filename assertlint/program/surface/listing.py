"""Code that goes through a package's modules or a module's names, and so would meet one that a fix adds."""

import ast
import os
import re
from fnmatch import fnmatchcase

from assertlint.findings import Place
from assertlint.program.model import Mention, Module, Program
from assertlint.program.resolve import dunder_all, imported, star_imports
from assertlint.program.surface.search import Search, found_by
from assertlint.program.surface.spelled import GLOBBING, LISTING, Speller
from assertlint.settings.model import COPY_NAME
from assertlint.summary.syntax import last_name, walk, words

_IMPORTING = ("import_module", "__import__", "spec_from_file_location", "run_path", "run_module")
_NAMING_MODULES = (*_IMPORTING, "stem", "splitext")
_NEW_FILE = f"{COPY_NAME}.py"
_NEW_NAMES = ("throw_unless", "InvalidValueError")
_VIEWS = words("items keys values list sorted tuple set filter enumerate dict copy update")
_WIDE_CLASSES = ("type", "object", "Callable", "FunctionType", "Error", "Exception")


def walker_of(program: Program, folder: str) -> Place | None:
    """Where the project would take a copy of the runtime in a folder for one of its own modules."""
    found = found_by(program, _WALKS)
    return next((place for walked, place in found if walked == folder or folder.endswith(os.sep + walked)), None)


def _folders_walked(mention: Mention) -> list[str]:
    verb, module, found = last_name(mention.node), mention.scope.module, []
    if verb == "ismodule":  # importing a module makes it a member of its package
        owner = next((each.args[0] for each in mention.chain[1:3] if isinstance(each, ast.Call) and each.args), None)
        packages = (imported(module, name) for name in Speller().of(mention.scope, owner))
        return [os.path.dirname(each.path) for each in packages if each and each.is_init]
    for pattern in Speller().of(mention.scope, mention.parent):
        folder, name = os.path.split(pattern.replace(f"**{os.sep}", ""))
        # A whole tree may be any source to it, and a folder in an unknown place, such as a cache, only a namesake.
        is_vague = verb in ("walk", "rglob") or "**" in pattern or pattern.startswith("*")
        if is_vague and not any(map(module.has_word, _NAMING_MODULES)):
            continue
        if folder.strip(f"*{os.sep}") and "*" in name and fnmatchcase(_NEW_FILE, name):
            found.append(folder.removeprefix(f"*{os.sep}"))
    return found if found and not (_skips(mention, _NEW_FILE) or _takes_any_module(mention.step.node)) else []


_WALKS = Search(
    signs=("__file__", "__path__", "resources", "pkgutil", "listdir(", "glob(", "iterdir(", "scandir(", "ismodule"),
    words=LISTING | GLOBBING | {"ismodule"},
    sieve=lambda text, start, end: text.startswith("(", end) or text.startswith("ismodule)", start),
    patterns_at=_folders_walked,
    in_tests=True,
)


def _takes_any_module(statement: ast.AST) -> bool:
    """Whether it only imports each one, or is ready for one that lacks what it looks for."""
    match statement:
        case ast.For(body=[ast.Expr(value=ast.Call(func=function))]):
            return last_name(function) in _IMPORTING
    handlers = (each for each in walk(statement) if isinstance(each, ast.ExceptHandler))
    return "AttributeError" in (last_name(each.type) for each in handlers if not isinstance(each.body[-1], ast.Raise))


def lister_of(module: Module) -> Place | None:
    """Where the project would meet a name that the module imports."""
    found = found_by(module.program, _LISTINGS)
    names = (module.name, module.path)
    return next((place for pattern, place in found if any(fnmatchcase(name, pattern) for name in names)), None)


def _modules_listed(mention: Mention) -> list[str]:
    scope, word = mention.scope, last_name(mention.node)
    listed = mention if word == "__dict__" else mention.up()
    owner = getattr(listed.node, "value", None) or next(iter(getattr(listed.node, "args", ())), None)
    if scope.name == "__dir__" or (scope.parent and not owner and word != "globals"):
        return []
    if not any(map(_is_gone_through, (listed, *_uses_of_its_variable(listed)))):
        return []
    names = Speller().of(scope, owner) if owner else [scope.module.name]
    found = [each for name in names if not name.endswith(":") for each in _with_starred(scope.module, name)]
    return found if found and not all(_skips(listed, name) for name in _NEW_NAMES) else []


_MAYBE_LISTED = re.compile(
    r"(?:dir|vars|getmembers)\((?!self\b|cls\b|args\b)|(?:globals|locals)\(\)(?![\[,]|\.(?:get|update|pop))"
    r"|(?<!self\.)(?<!cls\.)__dict__(?:\.(?:items|keys|values)|[)\]:\n]| if)"
)
_LISTINGS = Search(
    signs=(" dir(", "(dir(", " vars(", "(vars(", "globals()", "locals()", "getmembers", "__dict__"),
    words=words("dir vars getmembers globals locals __dict__"),
    patterns_at=_modules_listed,
    sieve=lambda text, start, _: bool(_MAYBE_LISTED.match(text, start)),
    in_tests=True,
)


def _with_starred(importer: Module, name: str) -> list[str]:
    """A star import passes on what a module without `__all__` imports."""
    if "*" in name:
        return [name.removesuffix(".py")] * (name[0] != "*" and not {".", os.sep}.isdisjoint(name))
    pending = [module] if (module := imported(importer, name)) else []
    for each in pending:
        pending += [new for _, new in star_imports(each) if new and new not in pending and not dunder_all(new)]
    return [each.name for each in pending]


def _is_gone_through(mention: Mention) -> bool:
    """As opposed to being asked for one name."""
    own, outer = (last_name(getattr(node, "func", node)) for node in mention.chain[:2])
    return own in ("dir", "getmembers") or outer in _VIEWS or isinstance(mention.parent, ast.For | ast.comprehension)


def _skips(mention: Mention, name: str) -> bool:
    """Whether an entry of that name is left out of what is listed: at once, or wherever its variable is used."""
    uses = _uses_of_its_variable(mention)
    return _is_filtered(mention, name) or (bool(uses) and all(_is_filtered(each, name) for each in uses))


def _uses_of_its_variable(mention: Mention) -> list[Mention]:
    match mention.step.node:
        case ast.Assign(targets=[ast.Name(id=variable) as target]):
            named = mention.scope.module.mentions(variable, within=mention.scope)
            return [each for each in named if each.node is not target]
    return []


def _is_filtered(mention: Mention, name: str) -> bool:
    if any(isinstance(node, ast.Compare) for node in mention.chain):
        return True  # it is only asked for one entry
    # Each test, with the result that an entry needs.
    tests = [(test, True) for node in mention.chain if isinstance(node, ast.comprehension) for test in node.ifs]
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
        case ast.Compare(left=left, ops=[ast.Eq() | ast.NotEq() as operator]):
            if "__module__" in (last_name(left), *texts):
                return isinstance(operator, ast.NotEq)
            if texts and isinstance(left, ast.Subscript) and not any(isinstance(e, ast.UnaryOp) for e in walk(left)):
                return name.startswith(texts) == isinstance(operator, ast.Eq)
    asked = last_name(getattr(test, "func", test)).replace("_", "")
    return False if asked in ("ispkg", "isdir", "isupper") else None

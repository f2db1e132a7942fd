"""Builds that list their files, and code that goes through a folder's modules or a module's names."""

import ast
import os
import re
from collections.abc import Iterator
from fnmatch import fnmatch

from assertlint.findings import Evidence, Place
from assertlint.index.index import Index, cached
from assertlint.index.mentions import Mention
from assertlint.index.module import Module
from assertlint.index.names import home_of, resolve
from assertlint.index.syntax import dotted, end_of, last_name, walk

_TOML_LIST = re.compile(r"(?m)^[\w.]*\b(?:includes?|py-modules|packages) *= *\[[^\]]*\]")
_TOML_TABLE = re.compile(r"(?m)^\[+([\w.-]+)")
_BUILD_TABLE = re.compile(r"build|tool\.(?:hatch\.build|setuptools|pdm\.build)")
_FOLDER_LISTERS = ("iter_modules", "walk_packages", "listdir", "scandir", "iterdir", "glob", "rglob", "walk")
_NAME_LISTERS = {
    **{word: re.compile(rf"{word}\((?<!\w{word}\()(?!self|\)\[)") for word in ("dir", "vars", "getmembers", "globals")},
    "__dict__": re.compile(r"\.__dict__(?<!self\.__dict__)(?!\[|\.get)"),
}
_SKIPS_PRIVATE = re.compile(r"""startswith\(\(?["'](?:_["']|[a-z])|\[0\] *[!=]= *["']_["']|\.ispkg\b""")
_PICKS = re.compile(r"""__module__|issubclass|startswith\(["'][a-zA-Z]|hasattr\(.*, ["'][a-zA-Z]""")
_MOST_NODES = 200


def build_listing(module: Module, origin: str) -> Evidence | None:
    """A build that names this file, and not that of `origin`."""
    package = module.package
    inside = os.path.relpath(module.path, os.path.dirname(package.root)).replace(os.sep, "/")
    wanted = re.compile(rf"\b{re.escape(origin.rpartition('.')[2])}\b")
    for path, text, start, end in _file_lists(module.index):
        beside = os.path.relpath(module.path, os.path.dirname(path)).replace(os.sep, "/")
        spellings = [inside, module.name if "." in module.name else "", beside if "/" in inside else ""]
        if not any(name and text.find(name, start, end) >= 0 for name in spellings):
            continue
        named = re.compile(rf"(?<![\w.-])(?:{'|'.join(map(re.escape, filter(None, spellings)))})(?![\w.:])")
        if (found := named.search(text, start, end)) and not wanted.search(text, start, end):
            place = Place(path, text.count("\n", 0, found.start()) + 1, 1)
            return Evidence("import", f"{place.brief} lists the files to ship one by one", place)
    return None


@cached
def _file_lists(index: Index) -> list[tuple[str, str, int, int]]:
    """The stretches of build files that may say what is shipped, each with its path and text."""
    found = []
    for path in index.project.packaging:
        name, text = os.path.basename(path), index.text_of(path)
        if name.endswith(".toml"):
            for listed in _TOML_LIST.finditer(text):
                tables = _TOML_TABLE.findall(text, 0, listed.start())
                if tables and _BUILD_TABLE.match(tables[-1]):
                    found.append((path, text, *listed.span()))
        elif "py_modules" in text or name not in ("setup.py", "setup.cfg", "MANIFEST.in", "Dockerfile"):
            found.append((path, text, 0, len(text)))
    return found


@cached
def renaming(near: Module) -> Evidence | None:
    """A build that ships the package's top folder under another name, or only what is in it."""
    name = re.escape(near.package.name)
    renames = re.compile(
        rf"""package[-_]dir\W[^\n]*\n?[^\n]*?(?<!{name})(?<!{name}["' ])(?<!\w)[=:] *["']?{name}["'\n]"""
        rf"""|\b(?:from|where|pythonpath) *= *\[?["']{name}["']|packages *= *\[["']{name}/"""
    )
    for path in near.index.project.packaging:
        if found := renames.search(text := near.index.text_of(path)):
            place = Place(path, text.count("\n", 0, found.start()) + 1, 1)
            return Evidence("import", f"{place.brief} ships it under a name that its imports do not show", place)
    return None


def folder_listing(near: Module, folder: str) -> Evidence | None:
    """Code that goes through the modules of this very folder, and would meet a new private one."""
    index, name = near.index, os.path.basename(folder)
    inside = index.project.modules.get(folder, [])
    for path in dict.fromkeys([*inside, *index.files_with("__path__", near), *index.tests_with("__path__")]):
        text = index.text_of(path)
        is_near = f"{name}.__path__" in text or (path in inside and re.search("__(?:file|path|package)__", text))
        for word in _FOLDER_LISTERS if is_near else ():
            for mention in index.module_at(path).mentions(word) if f"{word}(" in text else ():
                if _lists_folder(mention, name, is_inside=path in inside):
                    clause = f"{mention.place.brief} goes through the package's modules, and would meet a new one"
                    return Evidence("import", clause, mention.place)
    return None


def _lists_folder(mention: Mention, name: str, *, is_inside: bool) -> bool:
    if not mention.call or _SKIPS_PRIVATE.search(_text_around(mention)) or _only_imports(mention.site.node):
        return False
    is_module_walk = "_" in last_name(mention.node)
    nodes = list(_made_from(mention, mention.call.args[:1] if is_module_walk else [mention.call]))
    texts = (node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
    # Any other text leads to another folder, or leaves modules out.
    if not all(text == name or fnmatch("_checks.py", text.rpartition("/")[2]) for text in texts):
        return False
    anchors = [f"{name}.__path__", f"{name}.__file__"]
    if is_inside:
        anchors += ["__file__", "__path__", "__package__"]
    return any(dotted(node) in anchors for node in nodes)


def _only_imports(loop: ast.AST) -> bool:
    """Importing the runtime along with the other modules does no harm."""
    match loop:
        case ast.For(body=[ast.Expr(value=ast.Call(func=called))]):
            return last_name(called) in ("import_module", "__import__")
    return False


def _made_from(mention: Mention, values: list[ast.expr]) -> Iterator[ast.AST]:
    """The nodes of some values, and of those that their variables were given."""
    pending = [node for value in values for node in walk(value)]
    for node in pending:
        yield node
        home = isinstance(node, ast.Name) and len(pending) < _MOST_NODES and home_of(mention.site.scope, node.id)
        if home:
            default = getattr(home.signature.get(last_name(node)), "default", None)
            given = [default, *(binding.value for binding in home.bindings.get(last_name(node), ()))]
            pending += [inner for value in given if value for inner in walk(value)]


def _text_around(mention: Mention) -> str:
    """Of its statement, and in a function also of what follows."""
    site = mention.site
    last_row = site.scope.last_row if site.scope.kind == "function" else end_of(site.node)[0]
    return site.module.text_between(site.place.row, last_row)


@cached
def name_listing(module: Module) -> Evidence | None:
    """Code that goes through the names of this very module."""
    index = module.index
    for path in dict.fromkeys([module.path, *index.files_with(module.stem, module)]):
        if place := _listed_by(index.module_at(path)).get(module):
            return Evidence("import", f"{place.brief} goes through its names, and would meet a new one", place)
    return None


@cached
def _listed_by(module: Module) -> dict[Module, Place]:
    found: dict[Module, Place] = {}
    for word, pattern in _NAME_LISTERS.items():
        rows = module.rows_with(word) if pattern.search(module.text) else []
        for mention in module.mentions(word, [row for row in rows if pattern.search(module.lines[row])]):
            if _is_gone_through(mention):
                found.update(dict.fromkeys(_modules_listed(mention), mention.place))
    return found


def _is_gone_through(mention: Mention) -> bool:
    """A lookup of one name is no listing, nor is one that picks by a prefix, a base or a mark."""
    user = mention.chain[2] if mention.call else mention.parent
    if isinstance(user, ast.Attribute):
        is_listing = user.attr in ("items", "keys", "values", "copy")
    elif isinstance(user, ast.Call):
        is_listing = last_name(user.func) not in ("eval", "exec", "__import__", "get_type_hints", "len")
    else:
        is_listing = isinstance(user, ast.For | ast.comprehension | ast.Assign | ast.Return | ast.Starred)
    return is_listing and not _PICKS.search(_text_around(mention))


def _modules_listed(mention: Mention) -> list[Module]:
    scope, node = mention.site.scope, mention.node
    given = mention.call.args[:1] if mention.call else [node.value] if isinstance(node, ast.Attribute) else []
    if given and ast.unparse(given[0]) != "sys.modules[__name__]":
        listed = resolve(scope, given[0])
    else:
        is_own = given or last_name(node) == "globals" or (mention.call and not scope.parent)
        listed = scope.module if is_own else None
    if not isinstance(listed, Module):
        return []
    starred = (scope.index.module_named(star.origin, listed) for star in listed.top.bindings.get("*", ()))
    return [listed, *(source for source in starred if source and "__all__" not in source.text)]

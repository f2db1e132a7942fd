"""Code that takes a module's file, or the source of a function, to where the module's imports are not."""

import ast
import os
from fnmatch import fnmatchcase

from assertlint.paths.relative import relative
from assertlint.program.model import Mention, Module
from assertlint.program.surface.search import Search, found_by
from assertlint.program.surface.spelled import Speller, given_to, verb_of
from assertlint.settings.globs import is_within
from assertlint.summary.syntax import last_name, words

_TAKING_SOURCE = words("""
    getsource getsourcelines findsource getimportable register_pickle_by_value remote_exec
    PythonVirtualenvOperator ExternalPythonOperator
""")
_TAKING_CODE = ("marshal", "FunctionType")
_COPYING_FOLDERS = words("copytree copy_tree create_archive")
_COPYING = words("copy copy2 copyfile copy_file link symlink put write") | _COPYING_FOLDERS
_READING = words("open open_text read_text read_bytes get_data resource_string")
_WRITING = ("write", "write_text", "write_bytes", "exec")
_READING_VERSIONS = ("setup.py", "conf.py")  # what they run is for `loader_of` to find


def why_source_is_taken(module: Module) -> str:
    """Why one of its functions may run without the module's names. Empty if none is seen to."""
    place = next((place for name, place in found_by(module.program, _SOURCES) if name == module.name), None)
    return f"{place.brief} takes some of its code, which may then run without its imports" if place else ""


def _modules_taken_from(mention: Mention) -> list[str]:
    scope, taken = mention.scope, given_to(mention.parent)
    if last_name(mention.node) == "__code__":
        taken = [mention.node] * any(any(scope.module.mentions(word, within=scope)) for word in _TAKING_CODE)
    return [name.rstrip(":") for each in taken for name in Speller(finds_decorated=True).of(scope, each)]


_SOURCES = Search(
    signs=(*sorted(_TAKING_SOURCE), "__code__"),
    words=_TAKING_SOURCE | {"__code__"},
    patterns_at=_modules_taken_from,
    sieve=lambda text, _, end: text[end : end + 1] != ".",
)


def why_copied(module: Module) -> str:
    """Why the file may have a second home. Empty if it is not seen to."""
    project, root = module.program.project, module.package.root
    for link, target in project.links.items():
        if link == module.path:
            return f"it is a link to {relative(target, project.root)}"
        is_whole = is_within(target, root) and (target != root or os.path.basename(link) == module.package.name)
        if is_within(target, module.path) and not is_whole:
            return f"{relative(link, project.root)} is a link that leads to it"
    for pattern, place in found_by(module.program, _COPIES):
        # Where the whole package is taken, the runtime goes with it.
        if fnmatchcase(module.path, pattern) and not fnmatchcase(os.path.join(root, "any module.py"), pattern):
            return f"{place.brief} copies or reads its file, which may then run outside its package"
    return ""


def _files_taken(mention: Mention) -> list[str]:
    scope, verb, speller = mention.scope, verb_of(mention.scope, mention.node), Speller(asks_callers=False)
    own_folder, own_name = os.path.split(scope.module.path)
    if not isinstance(call := mention.parent, ast.Call) or (verb in _READING and own_name in _READING_VERSIONS):
        return []
    taken, *rest = (
        speller.operands(scope, call) if verb in _READING else [speller.of(scope, (*given_to(call), None)[0])]
    )
    found = []
    for path in () if verb == "open" and rest and rest[0][0].startswith(("w", "a")) else taken:
        pattern = file_pattern(os.path.join(path, "*.py") if verb in _COPYING_FOLDERS else path)
        folder, name = os.path.split(pattern)
        if name == "*" and (verb in _READING or folder == own_folder):
            continue  # it may as well be data
        # What reads any file of a folder, and writes nothing, only searches them.
        writing = (each for word in _WRITING for each in scope.module.mentions(word, within=scope))
        found += [pattern] * bool(pattern and (verb in _COPYING or "*" not in name or any(writing)))
    return found


def file_pattern(path: str) -> str:
    """For the absolute paths of the modules that are meant. Empty if too little is known, or none is."""
    folder, name = os.path.split(os.path.normpath(path))
    is_known = "*" not in (os.path.basename(folder) or "*") or not ("*" in name or name.startswith("__"))
    folder = folder.replace(os.pardir, "*")
    return os.path.join("*", folder, name) if is_known and name.endswith((".py", "*")) else ""


def _maybe_taking(text: str, start: int, end: int) -> bool:
    """An archive's `write` takes a path."""
    line = text[end : text.find("\n", end)]
    return line.startswith("(") and (text[start:end] != "write" or "__file__" in line or ".py" in line)


_COPIES = Search(
    signs=("__file__", "__path__", '.py"', ".py'", "copytree(", "copy_tree("),
    words=_COPYING | _READING,
    patterns_at=_files_taken,
    sieve=_maybe_taking,
)

"""Code that takes a module's file, or the source of a function, to where the module's imports are not."""

import ast
import os
from fnmatch import fnmatchcase

from assertlint.program.model.module import Module
from assertlint.program.model.program import Program
from assertlint.program.model.queries import lasting, query
from assertlint.program.model.scope import Scope
from assertlint.program.surface.listing import Found, calls_of, revived, where
from assertlint.program.surface.spelled import Speller
from assertlint.settings.globs import is_within
from assertlint.summary.syntax import last_name, words

_TAKING_SOURCE = words("getsource getsourcelines findsource getimportable register_pickle_by_value remote_exec")
_TAKING_CODE = words("FunctionType dumps dump")  # when given `__code__`
_COPYING_FOLDERS = words("copytree copy_tree create_archive")
_COPYING = words("copy copy2 copyfile copy_file link symlink put") | _COPYING_FOLDERS
_READING = words("open open_text read_text read_bytes get_data resource_string")
_SIGNS_OF_A_PATH = ("__file__", "__path__", '.py"', ".py'", "copytree(", "copy_tree(")
_READING_VERSIONS = ("setup.py", "conf.py")  # what they run is for `loader_of` to find


def why_source_is_taken(module: Module) -> str:
    """Why one of its functions may run without the module's names. Empty if none is seen to."""
    place = next((place for name, place in _sources(module.program) if name == module.name), None)
    return f"{where(place)} takes the source of its code, which may then run elsewhere" if place else ""


@query
def _sources(program: Program) -> Found:
    paths = program.files_with(*sorted(_TAKING_SOURCE), "__code__)", "__code__,")
    return [each for path in paths if not program.project.is_test(path) for each in _sources_in(program.module_at(path).top)]


@lasting(revived)
def _sources_in(top: Scope) -> Found:
    return [
        (name, mention.place)
        for mention, call in calls_of(top.module, _TAKING_SOURCE | _TAKING_CODE)
        if call.args and (last_name(call.func) in _TAKING_SOURCE or last_name(call.args[0]) == "__code__")
        for name in Speller(asks_callers=True).of(mention.scope, call.args[0])
    ]


def why_copied(module: Module) -> str:
    """Why the file may have a second home. Empty if it is not seen to."""
    program, root = module.program, module.package.root
    for link, target in program.project.links.items():
        if link == module.path:
            return f"it is a link to {os.path.relpath(target, os.path.dirname(link))}"
        is_whole = is_within(target, root) and (target != root or os.path.basename(link) == module.package.name)
        if is_within(target, module.path) and not is_whole:
            return f"{os.path.relpath(link, program.project.root)} is a link that leads to it"
    for pattern, place in _copies(program):
        # Where the whole package is taken, the runtime goes with it.
        if _matches(module.path, pattern) and not _matches(os.path.join(root, "any module.py"), pattern):
            return f"{where(place)} copies or reads its file, which may then run outside its package"
    return ""


def _matches(path: str, pattern: str) -> bool:
    """A relative pattern may start in any folder."""
    return fnmatchcase(path, pattern if os.path.isabs(pattern) else os.path.join("*", pattern))


@query
def _copies(program: Program) -> Found:
    paths = (path for path in program.files_with(*_SIGNS_OF_A_PATH) if not program.project.is_test(path))
    return [each for path in paths for each in _copies_in(program.module_at(path).top)]


@lasting(revived)
def _copies_in(top: Scope) -> Found:
    found = []
    verbs = _COPYING if os.path.basename(top.module.path) in _READING_VERSIONS else _COPYING | _READING
    for mention, call in calls_of(top.module, verbs):
        verb = last_name(call.func)
        if verb in _COPYING and not call.args:
            continue
        speller = Speller(asks_callers=False)
        taken, *rest = [speller.of(mention.scope, call.args[0])] if verb in _COPYING else speller.operands(mention.scope, call)
        if verb == "open" and rest and rest[0][0].startswith(("w", "a")):
            continue
        for path in taken:
            pattern = os.path.normpath(os.path.join(path, "*") if verb in _COPYING_FOLDERS else path)
            folder, name = os.path.split(pattern)
            is_placed = "*" not in (os.path.basename(folder) or "*")
            if name.endswith((".py", "*")) and (is_placed or not ("*" in name or name.startswith("__"))):
                found.append((pattern, mention.place))
    return found

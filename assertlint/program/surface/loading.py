"""Whether a file is only ever loaded as a module of its package, and which packages it is sure to have at hand."""

import ast
import os
import sys
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from assertlint.findings import Place
from assertlint.program.model.module import Module
from assertlint.program.model.program import Program
from assertlint.program.model.queries import lasting, query
from assertlint.program.model.scope import Scope
from assertlint.program.resolve.names import imported
from assertlint.program.surface.copying import why_copied
from assertlint.program.surface.search import maybe_called, where
from assertlint.settings.model import COPY_NAME
from assertlint.summary.steps import LOOPS, own_nodes
from assertlint.summary.syntax import DEFINITIONS, dotted, last_name, root_name, words

_RUNNING_A_FILE = ("run_path", "spec_from_file_location", "SourceFileLoader", "load_source", "execfile")
_READING = words("open read read_text read_bytes")
_PLACEHOLDERS = ("%s", "{}")
_SCAFFOLDS = ("template", "templates", "skeleton", "scaffold", "boilerplate")


class _Loader(NamedTuple):
    """A file that runs others by their paths, or changes where imports look."""

    place: Place
    files: list[str]  # patterns for their names
    folders: list[str]  # the words that may name their folders
    imports: list[str]


def is_runtime_copy(module: Module) -> bool:
    is_named = module.name.rpartition(".")[2] == COPY_NAME
    return is_named and all(map(module.top.definitions, ("throw_unless", "InvalidValueError")))


def imports_at_top(module: Module) -> list[str]:
    """The absolute names of what it imports before it does anything else."""
    names: list[str] = []
    for step in module.top.body.steps:
        node = step.node
        if isinstance(node, ast.Import | ast.ImportFrom):
            names += [] if step.blocks else _names_in(module, node)
        elif isinstance(node, DEFINITIONS) or not _is_inert(node):
            break
    return names


def _names_in(module: Module, statement: ast.Import | ast.ImportFrom) -> list[str]:
    if isinstance(statement, ast.Import):
        return [alias.name for alias in statement.names]
    return [f"{module.absolute(statement)}.{alias.name}" for alias in statement.names]


def _is_inert(statement: ast.AST) -> bool:
    """Whether an import may move above it."""
    stores = (getattr(node, "ctx", None) for node in own_nodes(statement) if not isinstance(node, ast.Name))
    is_call = (isinstance(node, ast.Call) for node in own_nodes(statement))
    return not any(is_call) and not any(isinstance(context, ast.Store) for context in stores)


@query
def needs_its_package(module: Module) -> bool:
    """Whether it has a relative import that cannot be skipped, and so fails if it is loaded any other way."""
    steps = module.top.local_body.steps
    module.note_word("import")
    step = next(
        (each for each in steps if isinstance(each.node, ast.ImportFrom) and each.node.level and not each.blocks), None
    )
    if step:
        module.note_row(step.point[0])
    return step is not None


@lasting(str)
def why_loaded_alone(top: Scope) -> str:
    """Why the module may run where its package cannot be imported. Empty if it is shown not to."""
    module = top.module
    if module.package.standalone:
        return "it lies in no package"
    if reason := why_copied(module):
        return reason
    if needs_its_package(module):
        return ""
    parts = module.name.split(".")
    if odd := next((part for part in parts if not part.isidentifier()), ""):
        return f"no import can spell `{odd}` in its path"
    if parts[-1] == "__main__":
        return "Python runs a __main__.py without its package when it is given the folder"
    if start := next((step.node for step in top.body.steps if _starts_a_program(step.node)), None):
        return f"{where(module.place(start))} starts a program, so it may be run as a script"
    if bare := _bare_import_of_a_sibling(module):
        return f"{where(bare)} imports a module beside it without their package's name"
    action = None if module.is_init else next((step.node for step in top.body.steps if _acts(top, step.node)), None)
    scaffold = next((part for part in parts[1:-1] if part.endswith(_SCAFFOLDS)), "")
    if (action or scaffold) and not _is_imported(module):
        sign = f"{where(module.place(action))} does work when it is run" if action else f"it lies in `{scaffold}`"
        return f"no import names it and {sign}, so it may run outside its package"
    loader = loader_of(module)
    return f"{where(loader)} may load it without its package" if loader else ""


def _bare_import_of_a_sibling(module: Module) -> Place | None:
    """It works only where their own folder is on the path."""
    folder = module.name if module.is_init else module.name.rpartition(".")[0]
    statements = (step.node for step in module.top.body.steps if not step.blocks)
    for node in (each for each in statements if isinstance(each, ast.ImportFrom) and not each.level):
        sibling = module.program.module_in(module.package, f"{folder}.{node.module}")
        is_there = sibling and sibling is not module and sibling.top.definitions(node.names[0].name)
        if sibling and is_there and _is_short_for(str(node.module), sibling, module.path):
            return module.place(node)
    return None


def _starts_a_program(statement: ast.AST) -> bool:
    nodes = own_nodes(statement)
    return any(dotted(node) == "sys.argv" or getattr(node, "value", None) == "__main__" for node in nodes)


def _acts(top: Scope, statement: ast.AST) -> bool:
    """Whether it does more than define something, so that there is a point in running the file."""
    if isinstance(statement, DEFINITIONS):
        return False
    if isinstance(statement, (*LOOPS, ast.With, ast.Assert)):
        return True
    calls = [node for node in own_nodes(statement) if isinstance(node, ast.Call)]
    return any(isinstance(statement, ast.Expr) or top.definitions(root_name(call)) for call in calls)


def _is_imported(module: Module) -> bool:
    program, stem = module.program, module.name.rpartition(".")[2]
    others = (program.module_at(path) for path in program.modules_holding(stem, module)[1:])
    return any(
        f"{module.package.without_namespace(name)}.".startswith(f"{module.name}.")
        for other in others
        for _, step, _ in other.steps_with(stem, _maybe_imported)
        if isinstance(step.node, ast.Import | ast.ImportFrom)
        for name in _names_in(other, step.node)
    )


def _maybe_imported(text: str, start: int, end: int) -> bool:
    line = text[text.rfind("\n", 0, start) + 1 : start].lstrip()
    return line.startswith(("from ", "import ")) or (not line and text[end : end + 1] in ", ")


@query
def loader_of(module: Module) -> Place | None:
    """Where the project may load it by its path, or by another name than its own."""
    folder, name = os.path.split(module.path)
    if not name.endswith(".py"):
        return None
    if needs_its_package(module):
        return None
    for loader in _loaders(module):
        is_near = os.path.basename(folder) in loader.folders
        is_named = name in loader.files and not module.is_init
        is_meant = is_named or (is_near and any(fnmatchcase(name, pattern) for pattern in loader.files))
        is_meant = is_meant or any(_is_short_for(each, module, loader.place.path) for each in loader.imports)
        if is_meant and loader.place.path != module.path:
            return loader.place
    return _imported_by_a_sibling(module)


def _is_short_for(name: str, module: Module, importer: str) -> bool:
    """Whether an import means the module only if a folder inside its package is on `sys.path`."""
    stem = module.name.rpartition(".")[2]
    start = name[: f".{name}.".find(f".{stem}.") + len(stem)] if f".{stem}." in f".{name}." else ""
    if not start or not module.name.endswith(f".{start}") or name.partition(".")[0] in sys.stdlib_module_names:
        return False
    meant = imported(module.program.module_at(importer), start)
    return meant is None or meant is module


def _imported_by_a_sibling(module: Module) -> Place | None:
    """A script's own folder is on its path."""
    program, stem, folder = module.program, module.name.rpartition(".")[2], os.path.dirname(module.path)
    for path in program.modules_holding(stem, module)[1:] if stem != module.name else ():
        sibling = program.module_at(path) if os.path.dirname(path) == folder else None
        for _, step, _ in sibling.steps_with(stem, _maybe_imported_bare) if sibling else ():
            if sibling and any(_is_short_for(name, module, path) for name in _absolute_imports(step.node)):
                return sibling.place(step.node)
    return None


def _maybe_imported_bare(text: str, start: int, end: int) -> bool:
    line = text[text.rfind("\n", 0, start) + 1 : start].lstrip()
    return line == "from " or (line.startswith("import ") and line.endswith(" "))


def _absolute_imports(statement: ast.AST) -> list[str]:
    if isinstance(statement, ast.ImportFrom) and not statement.level:
        return [f"{statement.module}.{alias.name}" for alias in statement.names]
    return [alias.name for alias in statement.names] if isinstance(statement, ast.Import) else []


def _loaders(module: Module) -> list[_Loader]:
    """Those that spell its name, or that of its folder."""
    program, folder = module.program, os.path.basename(os.path.dirname(module.path))
    stem, found = module.name.rpartition(".")[2], []
    for other in _possible_loaders(program):
        text = other.text
        if stem in text or any(f"{mark}{folder}" in text for mark in "\"'/") or "__file__" in text:
            found += _loaders_in(other.top)
    return found


@query
def _possible_loaders(program: Program) -> list[Module]:
    return list(map(program.module_at, sorted(program.files_with(*_RUNNING_A_FILE, "exec(", "sys.path"))))


def _revived(loaders: Any) -> list[_Loader]:
    return list(map(_Loader._make, loaders))


@lasting(_revived)
def _loaders_in(top: Scope) -> list[_Loader]:
    module, found = top.module, []
    if change := next(module.steps_with("sys", _maybe_changes_the_path), None):
        names = [name for _, step, _ in module.steps_with("import") for name in _absolute_imports(step.node)]
        found.append(_Loader(module.place(change[1].node), [], [], names))
    # Most uses of `exec` run generated code.
    may_read = any(spelled in module.text for spelled in ("open(", ".read", '.py"', ".py'"))
    running = [
        each for word in (*_RUNNING_A_FILE, *["exec"] * may_read) for each in module.mentions(word, maybe_called)
    ]
    named = [step.node for _, step, _ in module.steps_with("py", _maybe_a_suffix)] if running else []
    for mention in running:
        nodes = [node for each in (*named, *_statements_near(mention.scope)) for node in own_nodes(each)]
        spelled, parts = set(map(last_name, nodes)), _path_parts(nodes)
        if last_name(mention.node) == "exec" and not named and spelled.isdisjoint(_READING):
            continue
        files = [_as_pattern(part) for part in parts if part.endswith(".py")]
        own_folder = os.path.basename(os.path.dirname(module.path))
        # A loader that takes any path is given users' files, and says its package's name for other reasons.
        folders = [part for part in parts if files or part != module.package.name]
        found.append(
            _Loader(mention.place, files or ["*"], folders + [own_folder] * bool(files and "__file__" in spelled), [])
        )
    return found


def _statements_near(scope: Scope) -> list[ast.AST]:
    """Those of a function, and the constants of its module."""
    constants = (step.node for step in scope.module.top.body.steps if isinstance(step.node, ast.Assign | ast.AnnAssign))
    return [*(step.node for step in scope.body.steps), *constants]


def _path_parts(nodes: list[ast.AST]) -> list[str]:
    texts = (node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
    return sorted({part for text in texts if "\n" not in text for part in text.replace("\\", "/").split("/")})


def _as_pattern(name: str) -> str:
    for placeholder in _PLACEHOLDERS:
        name = name.replace(placeholder, "*")
    return "*.py" if name == ".py" else name


def _maybe_a_suffix(text: str, start: int, end: int) -> bool:
    return text[start - 1] == "." and text[end : end + 1] in "\"'"


def _maybe_changes_the_path(text: str, start: int, end: int) -> bool:
    return text.startswith((".path.insert", ".path.append", ".path.extend", ".path[", ".path =", ".path +="), end)

"""Whether a file is only ever loaded as a module of its package, and which packages it is sure to have at hand."""

import ast
import os
import sys
from fnmatch import fnmatchcase
from itertools import chain

from assertlint.findings import Place
from assertlint.program.model import Mention, Module, Scope, lasting, query
from assertlint.program.resolve import imported
from assertlint.program.surface.copying import file_pattern, why_copied
from assertlint.program.surface.search import Search, found_by
from assertlint.program.surface.spelled import Speller
from assertlint.summary.search import anywhere, line_before
from assertlint.summary.steps import LOOPS, own_nodes
from assertlint.summary.syntax import DEFINITIONS, dotted, root_name

_RUNNING_A_FILE = ("run_path", "spec_from_file_location", "SourceFileLoader", "load_source", "execfile")
_SCAFFOLDS = ("template", "templates", "skeleton", "scaffold", "boilerplate")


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


def why_it_may_have_another_name(module: Module) -> str:
    """Why even a relative import may not get to the top of its package."""
    for folder, place in found_by(module.program, _PATH_ENTRIES):
        if folder.startswith(module.package.root + os.sep) and module.path.startswith(folder + os.sep):
            return f"{place.brief} puts a folder around it on `sys.path`, so it may be imported by a shorter name"
    return why_copied(module)


@lasting(str)
def why_loaded_alone(top: Scope) -> str:
    """Why the module may run where its package cannot be imported. Empty if it is shown not to."""
    module = top.module
    if module.package.standalone:
        return "it lies in no package"
    if reason := why_it_may_have_another_name(module):
        return reason
    if needs_its_package(module):
        return ""
    parts = module.name.split(".")
    if odd := next((part for part in parts if not part.isidentifier()), ""):
        return f"no import can spell `{odd}` in its path"
    if parts[-1] == "__main__":
        return "Python runs a __main__.py without its package when it is given the folder"
    if start := next((step.node for step in top.body.steps if _starts_a_program(step.node)), None):
        return f"{module.place(start).brief} starts a program, so it may be run as a script"
    if bare := _bare_import_of_a_sibling(module):
        return f"{bare.brief} imports a module beside it without their package's name"
    action = None if module.is_init else next((step.node for step in top.body.steps if _acts(top, step.node)), None)
    scaffold = next((part for part in parts[1:-1] if part.endswith(_SCAFFOLDS)), "")
    if (action or scaffold) and not _is_imported(module):
        sign = f"{module.place(action).brief} does work when it is run" if action else f"it lies in `{scaffold}`"
        return f"no import names it and {sign}, so it may run outside its package"
    loader = loader_of(module)
    return f"{loader.brief} may load it without its package" if loader else ""


def _bare_import_of_a_sibling(module: Module) -> Place | None:
    """It works only where their own folder is on the path."""
    statements = (step.node for step in module.top.body.steps if not step.blocks)
    for node in (each for each in statements if isinstance(each, ast.ImportFrom) and not each.level):
        sibling = module.program.module_in(module.package, f"{module.anchor}.{node.module}")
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
    program, stem = module.program, module.stem
    others = (program.module_at(path) for path in program.modules_holding(stem, module)[1:])
    return any(
        f"{module.package.without_namespace(name)}.".startswith(f"{module.name}.")
        for other in others
        for _, step, _ in other.steps_with(stem, _maybe_imported)
        if isinstance(step.node, ast.Import | ast.ImportFrom)
        for name in _names_in(other, step.node)
    )


def _maybe_imported(text: str, start: int, end: int) -> bool:
    line = line_before(text, start).lstrip()
    return line.startswith(("from ", "import ")) or (not line and text[end : end + 1] in ", ")


@query
def loader_of(module: Module) -> Place | None:
    """Where the project may load it by its path, or by another name than its own."""
    if not module.path.endswith(".py") or needs_its_package(module):
        return None
    runs = chain(found_by(module.program, _RUNS), found_by(module.program, _STARTS))
    running = (place for pattern, place in runs if fnmatchcase(module.path, pattern))
    importing = (
        place for name, place in found_by(module.program, _PATH_CHANGES) if _is_short_for(name, module, place.path)
    )
    return next(
        (each for each in chain(running, importing) if each.path != module.path), None
    ) or _imported_by_a_sibling(module)


def _is_short_for(name: str, module: Module, importer: str) -> bool:
    """Whether an import means the module only if a folder inside its package is on `sys.path`."""
    stem = module.stem
    start = name[: f".{name}.".find(f".{stem}.") + len(stem)] if f".{stem}." in f".{name}." else ""
    if not start or not module.name.endswith(f".{start}") or name.partition(".")[0] in sys.stdlib_module_names:
        return False
    meant = imported(module.program.module_at(importer), start)
    return meant is None or meant is module


def _imported_by_a_sibling(module: Module) -> Place | None:
    """A script's own folder is on its path."""
    program, stem, folder = module.program, module.stem, os.path.dirname(module.path)
    for path in program.modules_holding(stem, module)[1:] if stem != module.name else ():
        sibling = program.module_at(path) if os.path.dirname(path) == folder else None
        for _, step, _ in sibling.steps_with(stem, _maybe_imported_bare) if sibling else ():
            if sibling and any(_is_short_for(name, module, path) for name in _absolute_imports(step.node)):
                return sibling.place(step.node)
    return None


def _maybe_imported_bare(text: str, start: int, end: int) -> bool:
    line = line_before(text, start).lstrip()
    return line == "from " or (line.startswith("import ") and line.endswith(" "))


def _absolute_imports(statement: ast.AST) -> list[str]:
    if isinstance(statement, ast.ImportFrom) and not statement.level:
        return [f"{statement.module}.{alias.name}" for alias in statement.names]
    return [alias.name for alias in statement.names] if isinstance(statement, ast.Import) else []


def _files_run(mention: Mention) -> list[str]:
    """A path may take any way there, so each that the file spells counts too."""
    scope, call = mention.scope, mention.parent
    spelled = [path for each in Speller().operands(scope, call) for path in each] if isinstance(call, ast.Call) else []
    for inner, step, _ in scope.module.steps_with("py", _maybe_a_suffix):
        for node in own_nodes(step.node):
            parts = node.args if isinstance(node, ast.Call) else [node]
            if parts and isinstance(parts[-1], ast.Constant) and str(parts[-1].value).endswith(".py"):
                spelled.append(os.path.join(*(Speller(asks_callers=False).of(inner, each)[0] for each in parts)))
    return list(filter(None, map(file_pattern, spelled)))


def _files_started(mention: Mention) -> list[str]:
    """By a command line that starts with `sys.executable`."""
    given = Speller(asks_callers=False).of(mention.scope, mention.parent)
    return [file_pattern(each) for each in given if each.endswith(".py") and "*" not in os.path.basename(each)]


def _maybe_a_suffix(text: str, start: int, end: int) -> bool:
    return text[start - 1] == "." and text[end : end + 1] in "\"'"


def _imports_near(mention: Mention) -> list[str]:
    return [name for _, step, _ in mention.scope.module.steps_with("import") for name in _absolute_imports(step.node)]


def _folders_added(mention: Mention) -> list[str]:
    """Other than a script's own."""
    given = [each.args[-1] for each in mention.chain[3:4] if isinstance(each, ast.Call) and each.args]
    folders = (os.path.normpath(each) for node in given for each in Speller().of(mention.scope, node))
    return [each for each in folders if each != os.path.dirname(mention.scope.module.path)]


def _maybe_changes_the_path(text: str, start: int, end: int) -> bool:
    return text.startswith((".path.insert", ".path.append", ".path.extend", ".path[", ".path =", ".path +="), end)


_RUNS = Search((*_RUNNING_A_FILE, "exec("), frozenset({*_RUNNING_A_FILE, "exec"}), _files_run, in_tests=True)
_STARTS = Search(("sys.executable,",), frozenset({"executable"}), _files_started, anywhere, in_tests=True)
_PATH_CHANGES = Search(("sys.path",), frozenset({"sys"}), _imports_near, _maybe_changes_the_path, in_tests=True)
_PATH_ENTRIES = _PATH_CHANGES._replace(patterns_at=_folders_added, in_tests=False)

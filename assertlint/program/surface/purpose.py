"""What a package is as a whole: an application or a library, and its entry points."""

import ast
import os
import re

from assertlint.paths.layout import project_folder
from assertlint.paths.strays import PACKAGING_FILES
from assertlint.program.model import Module, Scope, query
from assertlint.program.resolve import dunder_all, full_name, lookup_absolute

_ENTRY_POINT = re.compile(r"""=\s*["']?([\w.]+):([\w.]+)""")
_COMMAND_MODULES = ("__main__", "main", "cli", "_cli", "commands", "cmdline", "server")
_NO_API = ("main", "version", "VERSION", "run", "cli", "logger", "log")
# A fix imports these, and must not turn an application into a library.
_RUNTIME = ("throw_unless", "Failure", "InvalidValueError", "InvalidTypeError", "InvalidStateError")


def package_top(module: Module) -> Module:
    """The `__init__.py` at the top of its package, or the module itself."""
    return module.program.module_in(module.package, module.package.name) or module


def packaging_text(module: Module) -> str:
    folder = project_folder(module.path)
    return "\n".join(module.program.text_of(os.path.join(folder, name)) for name in PACKAGING_FILES) if folder else ""


@query
def entry_points(top: Module) -> frozenset[str]:
    """The full names of what the packaging files give as `module:object`. They spell it alike."""
    found = _ENTRY_POINT.findall(packaging_text(top))
    named = (f"{module}.{name}" for module, name in found if top.package.holds(module))
    return frozenset(
        full_name(each)
        for name in named
        for each in lookup_absolute(top, name)
        if isinstance(each, Scope) and each.kind == "function"
    )


@query
def is_application(top: Module) -> bool:
    """It is there to be run, and its top module offers nothing to import."""
    is_run = bool(top.program.module_in(top.package, f"{top.package.name}.__main__") or entry_points(top))
    return is_run and not top.package.standalone and not _offers_names(top)


@query
def is_runnable(top: Module) -> bool:
    """Whether it has a command, or is a script."""
    package = top.package
    if package.standalone or not top.is_init:
        return top.has_word("__main__")
    commands = (top.program.module_in(package, f"{package.name}.{name}") for name in _COMMAND_MODULES)
    return bool(entry_points(top)) or any(commands)


def _offers_names(top: Module) -> bool:
    offered = list(dunder_all(top))
    for name, bindings in top.top.body.bindings.items() if top.is_init else ():
        statement = bindings[0].step.node
        is_own = isinstance(statement, ast.ImportFrom) and top.package.holds(top.absolute(statement))
        offered += [name] * (is_own or statement is bindings[0].node)
    return any(not name.startswith("_") and name not in (*_NO_API, *_RUNTIME) for name in offered)

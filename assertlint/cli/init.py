"""`assertlint init`."""

import argparse
import ast
import os
import sys
from contextlib import suppress
from importlib.resources import files

from assertlint.cli.console import display, say, warn
from assertlint.findings import FileError
from assertlint.paths.layout import package_files
from assertlint.paths.read import read_bytes
from assertlint.paths.write import write_file
from assertlint.settings.edit import with_setting
from assertlint.settings.files import LARGEST_CONFIGURATION, PYPROJECT, lookup, parse_toml
from assertlint.settings.load import settings_for
from assertlint.settings.model import BUNDLED_RUNTIME, Settings
from assertlint.sources.importname import import_name

_MODULE = "_checks"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("package", metavar="PACKAGE_DIR", help="your package's folder, such as src/mypkg")


def run(arguments: argparse.Namespace) -> int:
    folder, pyproject = os.path.abspath(arguments.package), os.path.abspath(PYPROJECT)
    copy = os.path.join(folder, f"{_MODULE}.py")
    before = settings_for(pyproject)
    old = read_bytes(pyproject, LARGEST_CONFIGURATION) if os.path.lexists(pyproject) else None
    module = _module_name(folder, str(lookup(parse_toml(pyproject, old or b""), "project", "name") or ""))
    new = with_setting(pyproject, old or b"", "runtime-module", module)
    # All that can be refused has been by now, and the setting never names a file that is not there.
    _copy_runtime(copy, before.max_file_size)
    if new != old:
        write_file(pyproject, new, replacing=old)
    say(sys.stdout, f'{"Kept" if new == old else "Set"} runtime-module = "{module}" in {PYPROJECT}.')
    _warn_of_other_settings(before, settings_for(copy), module)
    _warn_of_earlier_fixes(folder, module, before.max_file_size)
    return 0


def _module_name(folder: str, distribution: str) -> str:
    if not os.path.isdir(folder):
        raise FileError(folder, "is not a folder; name your package's folder, such as src/mypkg")
    parts = import_name(folder, distribution)
    if not parts:
        if os.path.isfile(os.path.join(folder, "__init__.py")):
            raise FileError(folder, "cannot be imported: its name is not a Python identifier")
        inside = [os.path.dirname(path) for path in package_files(folder) if os.path.basename(path) == "__init__.py"]
        if inside:
            raise FileError(folder, f"is not a package; did you mean `assertlint init {display(min(inside))}`?")
    return ".".join([*parts, _MODULE])


def _copy_runtime(copy: str, max_size: int) -> None:
    runtime = files("assertlint").joinpath("runtime.py").read_bytes()
    if os.path.isdir(copy.removesuffix(".py")):
        raise FileError(copy.removesuffix(".py"), f"has the name that {_MODULE}.py needs; nothing was changed")
    if not os.path.lexists(copy):
        write_file(copy, runtime)
        say(sys.stdout, f"Wrote {display(copy)}.")
    elif _is_same_code(read_bytes(copy, max_size), runtime):
        say(sys.stdout, f"Kept {display(copy)}, which is up to date.")
    else:
        raise FileError(copy, "differs from the runtime, so nothing was changed; to replace it, delete it first")


def _is_same_code(theirs: bytes, ours: bytes) -> bool:
    """Their formatter and their licence header make no difference."""
    try:
        return ast.dump(ast.parse(theirs)) == ast.dump(ast.parse(ours))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False


def _warn_of_other_settings(before: Settings, after: Settings, module: str) -> None:
    if after.runtime_module != module:
        warn(f"{display(after.config_path or after.root)} decides for this package, so run `init` beside that file")
    elif before.config_path and before.config_path != after.config_path:
        warn(f"the settings in {display(before.config_path)} no longer apply in this folder")
    elif before.runtime_is_chosen and before.runtime_module != module:
        warn(f'runtime-module was "{before.runtime_module}"')


def _warn_of_earlier_fixes(folder: str, module: str, max_size: int) -> None:
    for path in package_files(folder):
        with suppress(FileError):
            if f"from {BUNDLED_RUNTIME} import".encode() in read_bytes(path, max_size):
                warn(f"{display(path)} still imports from {BUNDLED_RUNTIME}; change that to {module}")

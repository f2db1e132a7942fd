"""`assertlint init`."""

import argparse
import os
import sys
from contextlib import suppress

from assertlint.cli.console import display, say, warn
from assertlint.engine.workspace import Workspace
from assertlint.findings import FileError
from assertlint.fix.grounds.listings import folder_listing
from assertlint.fix.runtime_copy import plan_runtime_copy
from assertlint.fix.runtime_module import name_clash
from assertlint.paths.gitignore import git_would_ignore
from assertlint.paths.layout import package_files, package_root
from assertlint.paths.read import read_bytes
from assertlint.paths.write import write_file
from assertlint.settings.files import PYPROJECT
from assertlint.settings.load import settings_for
from assertlint.settings.model import BUNDLED_RUNTIME, Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("package", metavar="PACKAGE_DIR", help="your package's folder, such as src/mypkg")


def run(arguments: argparse.Namespace) -> int:
    folder, pyproject = os.path.abspath(arguments.package), os.path.abspath(PYPROJECT)
    before = settings_for(pyproject)
    module, copy, configuration = plan_runtime_copy(folder, pyproject)
    near = Workspace().module(copy.path)
    if clash := name_clash(near, folder):
        raise clash
    if copy.old is None and (listing := folder_listing(near, folder)):
        cause = f"was not changed: {listing.sentence}; fixes there need no runtime, as they import nothing"
        raise FileError(folder, cause)
    # The copy comes first, so that the setting never names a file that is not there.
    if copy.changes:
        write_file(copy.path, copy.new, replacing=copy.old)
        say(sys.stdout, f"{'Wrote' if copy.old is None else 'Upgraded'} {display(copy.path)}.")
    else:
        say(sys.stdout, f"Kept {display(copy.path)}, which is up to date.")
    if configuration is None:
        kept = f'Kept runtime-module = "{before.runtime_module}", which is another package\'s'
        say(sys.stdout, f"{kept}; fixes in {display(folder)} use {module}.")
    else:
        if configuration.changes:
            write_file(pyproject, configuration.new, replacing=configuration.old)
        say(sys.stdout, f'{"Set" if configuration.changes else "Kept"} runtime-module = "{module}" in {PYPROJECT}.')
        _warn_of_other_settings(before, settings_for(copy.path), module)
    if not package_root(folder):
        warn(f"nothing imports {display(folder)} as a package, so fixes there will not use the copy")
    if git_would_ignore(copy.path):
        warn(f"git ignores {display(copy.path)}, so it would be missing from a commit; add it with `git add --force`")
    _warn_of_earlier_fixes(folder, module, before.max_file_size)
    return 0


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

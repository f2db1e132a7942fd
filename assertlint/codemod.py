"""The fix as a libcst command: `python -m libcst.tool codemod -x assertlint.codemod.ThrowUnlessCommand PATH`."""

import argparse
import os
import sys
from functools import cache
from typing import get_args

import libcst as cst
from libcst.codemod import CodemodCommand, CodemodContext, SkipFile

from assertlint.engine.run import Options, Run
from assertlint.engine.workspace import Workspace
from assertlint.paths.write import write_file
from assertlint.settings.load import Resolver
from assertlint.settings.model import Exceptions, Style
from assertlint.settings.schema import read_table
from assertlint.sources.discovery import stand_in
from assertlint.sources.read import encode, encoding_of


class ThrowUnlessCommand(CodemodCommand):
    """`adds_files` lets it write a package's `_checks.py`. Without that or a copy, its fixes import no runtime."""

    DESCRIPTION = "Rewrites the asserts that guard user input, so that they survive python -O."

    def __init__(
        self,
        context: CodemodContext,
        unsafe_fixes: bool = False,
        style: str | None = None,
        exceptions: str | None = None,
        adds_files: bool = False,
        shares_index: bool = False,
    ) -> None:
        super().__init__(context)
        self.unsafe_fixes = unsafe_fixes
        self.settings = {key: value for key, value in (("style", style), ("exceptions", exceptions)) if value}
        self.adds_files = adds_files
        self._workspace = _shared_workspace() if shares_index else None

    @staticmethod
    def add_args(arg_parser: argparse.ArgumentParser) -> None:
        arg_parser.add_argument("--unsafe-fixes", action="store_true", help="also apply fixes that change behaviour")
        arg_parser.add_argument("--style", choices=get_args(Style), help="the form of a fix")
        arg_parser.add_argument("--exceptions", choices=get_args(Exceptions), help="the errors that a fix raises")
        arg_parser.set_defaults(adds_files=_tool_writes_files(), shares_index=True)

    def transform_module(self, tree: cst.Module) -> cst.Module:
        """Without libcst's copy of the tree for metadata, which would cost as much as the whole analysis."""
        return self.transform_module_impl(tree)

    def transform_module_impl(self, tree: cst.Module) -> cst.Module:
        before, filename = tree.code, self.context.filename
        path, adds_files = os.path.abspath(filename or "-"), self.adds_files and bool(filename)
        resolver = Resolver(read_table("", self.settings) | {"baseline": None, "adds_files": adds_files})
        options = Options("all" if self.unsafe_fixes else "safe", write=True, workers=1)
        found = stand_in(path, resolver, force_exclude=False)
        run = Run(found, resolver, options, encode(path, before), self._workspace)
        run.execute()
        run.workspace.set_buffer(path, None)
        if run.errors:
            raise run.errors[0]
        if not run.changes:
            # Otherwise libcst would write back its own reading of the file, which is not always the same.
            raise SkipFile("nothing to convert")
        after = cst.parse_module(run.changes[-1].new.decode(encoding_of(before)))
        for planned in run.created:
            write_file(planned.path, planned.new)  # another of libcst's workers may have written the same
        return after.with_changes(encoding=tree.encoding)


@cache
def _shared_workspace() -> Workspace:
    """libcst's runner makes a new command for each file, and each would read the whole package again."""
    return Workspace()


def _tool_writes_files() -> bool:
    """libcst does not tell a command that it will only print a diff."""
    parser = argparse.ArgumentParser(add_help=False, fromfile_prefix_chars="@")
    parser.add_argument("-u", "--unified-diff", nargs="?", const="5")
    return "codemod" in sys.argv and parser.parse_known_args()[0].unified_diff is None

"""The fix as a libcst command: `python -m libcst.tool codemod -x assertlint.codemod.ThrowUnlessCommand PATH`."""

import argparse

import libcst as cst
from libcst.codemod import CodemodCommand, CodemodContext, SkipFile

from assertlint.api import fix_source


class ThrowUnlessCommand(CodemodCommand):
    DESCRIPTION = "Rewrites the asserts that guard user input, so that they survive python -O."

    def __init__(self, context: CodemodContext, unsafe_fixes: bool = False) -> None:
        super().__init__(context)
        self.unsafe_fixes = unsafe_fixes

    @staticmethod
    def add_args(arg_parser: argparse.ArgumentParser) -> None:
        arg_parser.add_argument("--unsafe-fixes", action="store_true", help="also apply fixes that change behaviour")

    def transform_module_impl(self, tree: cst.Module) -> cst.Module:
        before = tree.code
        after = fix_source(before, self.context.filename or "-", unsafe=self.unsafe_fixes)
        if after == before:
            # Otherwise libcst would write back its own reading of the file, which is not always the same.
            raise SkipFile("nothing to convert")
        return cst.parse_module(after).with_changes(encoding=tree.encoding)

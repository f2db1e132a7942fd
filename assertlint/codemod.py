"""The fix as a libcst command: `python -m libcst.tool codemod -x assertlint.codemod.ThrowUnlessCommand PATH`."""

import argparse
from typing import get_args

import libcst as cst
from libcst.codemod import CodemodCommand, CodemodContext, SkipFile

from assertlint.api import fix_source
from assertlint.settings.model import Exceptions, Style


class ThrowUnlessCommand(CodemodCommand):
    DESCRIPTION = "Rewrites the asserts that guard user input, so that they survive python -O."

    def __init__(
        self,
        context: CodemodContext,
        unsafe_fixes: bool = False,
        style: str | None = None,
        exceptions: str | None = None,
    ) -> None:
        super().__init__(context)
        self.unsafe_fixes = unsafe_fixes
        self.settings = {key: value for key, value in (("style", style), ("exceptions", exceptions)) if value}

    @staticmethod
    def add_args(arg_parser: argparse.ArgumentParser) -> None:
        arg_parser.add_argument("--unsafe-fixes", action="store_true", help="also apply fixes that change behaviour")
        arg_parser.add_argument("--style", choices=get_args(Style), help="the form of a fix")
        arg_parser.add_argument("--exceptions", choices=get_args(Exceptions), help="the errors that a fix raises")

    def transform_module_impl(self, tree: cst.Module) -> cst.Module:
        before = tree.code
        after = fix_source(before, self.context.filename or "-", settings=self.settings, unsafe=self.unsafe_fixes)
        if after == before:
            # Otherwise libcst would write back its own reading of the file, which is not always the same.
            raise SkipFile("nothing to convert")
        return cst.parse_module(after).with_changes(encoding=tree.encoding)

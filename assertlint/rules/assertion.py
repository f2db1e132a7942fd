"""One assert, as the rules see it."""

import ast
from functools import cached_property

from assertlint.classify.judge import Verdicts
from assertlint.classify.verdict import Verdict
from assertlint.findings import Evidence
from assertlint.index.site import Site
from assertlint.index.syntax import dotted, walk
from assertlint.settings.model import Settings

_LONGEST_QUOTE = 48


class Assertion:
    def __init__(self, site: Site[ast.Assert], verdicts: Verdicts, settings: Settings) -> None:
        self.site = site
        self.node = site.node
        self.remarks = verdicts.comments.on(site.node)
        self.settings = settings
        self.verdicts = verdicts  # of its file

    @cached_property
    def verdict(self) -> Verdict:
        return self.verdicts.verdict(self.site)

    @cached_property
    def parts(self) -> list[ast.AST]:
        """Every node of the condition."""
        return walk(self.node.test)

    @property
    def is_debug_only(self) -> bool:
        """Whether it stands under `if __debug__:`, so that its author meant `-O` to remove it."""
        return any(is_true and dotted(test) == "__debug__" for test, is_true in self.site.branches())

    @property
    def where(self) -> str:
        """The function, class or module that holds it, for a sentence."""
        scope = self.site.scope
        if scope.kind == "function":
            return f"`{scope.owner.name if scope.owner and scope.name == '__init__' else scope.name}()`"
        return f"class `{scope.name}`" if scope.kind == "class" else "the module"

    def quote(self, node: ast.expr) -> str:
        """A short piece of the user's code, for a sentence."""
        text = " ".join(self.site.module.segment(node).split())
        return f"`{text}`" if len(text) <= _LONGEST_QUOTE else f"`{text[: _LONGEST_QUOTE - 3]}...`"

    def evidence(self, name: str, sentence: str, node: ast.AST) -> Evidence:
        return Evidence(name, sentence, self.site.module.place(node))

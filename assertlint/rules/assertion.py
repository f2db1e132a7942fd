"""One assert, as the rules see it."""

import ast
from functools import cached_property

from assertlint.classify.judge import Candidate, Jury
from assertlint.classify.verdict import Verdict
from assertlint.findings import Evidence
from assertlint.settings.model import Settings
from assertlint.summary.steps import end_of
from assertlint.summary.syntax import dotted, walk

_LONGEST_QUOTE = 48


class Assertion:
    def __init__(self, candidate: Candidate, settings: Settings, jury: Jury, number: int) -> None:
        self.site = candidate.site
        self.node = candidate.site.node
        self.remarks = candidate.remarks
        self.settings = settings
        self.jury = jury
        self.number = number  # among the asserts of its file

    @cached_property
    def verdict(self) -> Verdict:
        return self.jury.verdict(self.number)

    @cached_property
    def parts(self) -> list[ast.AST]:
        """Every node of the condition."""
        return walk(self.node.test)

    @property
    def is_debug_only(self) -> bool:
        """Whether it stands under `if __debug__:`, so that its author meant `-O` to remove it."""
        branches = (block for block in self.site.ancestors if isinstance(block, ast.If))
        row = self.node.lineno
        return any(dotted(branch.test) == "__debug__" and row <= end_of(branch.body[-1])[0] for branch in branches)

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

"""One assert under judgement, with the facts that several kinds of evidence share."""

import ast
import re

from assertlint.classify.access import Access, access
from assertlint.classify.comments import Remarks
from assertlint.classify.origins import Origin, OriginKind, Trace, is_fixed, is_text
from assertlint.classify.weights import Cue
from assertlint.index.scope import CONSTRUCTORS, Scope
from assertlint.index.site import Site
from assertlint.index.syntax import always_fails, conjuncts, last_name, walk, words
from assertlint.settings.model import Settings

_CONTENT_TESTS = words("""
    startswith endswith isalnum isalpha isdigit isdecimal isnumeric isascii isidentifier islower isupper isprintable
    match fullmatch search exists lexists isfile isdir is_file is_dir access which find_spec
""")


class Case:
    def __init__(self, site: Site[ast.Assert], settings: Settings, remarks: Remarks) -> None:
        self.site, self.node, self.scope, self.module = site, site.node, site.scope, site.module
        self.settings = settings
        self.remarks = remarks
        self.always_fails = always_fails(site.node.test)
        self.tested = tested_by(site)
        self.nodes = [node for test in self.tested for node in walk(test)]
        parts = walk(site.node.msg) if site.node.msg else []
        self.message = " ".join(getattr(part, "value", "") for part in parts if is_text(part))  # its literal text
        self.inspects_content = any(map(_inspects_content, self.nodes))
        self.narrows = not self.always_fails and all(map(_only_narrows, conjuncts(self.tested[0])))
        is_validator = any(name.endswith("validator") for name in self.scope.decorators)
        self.is_in_constructor = self.scope.name in CONSTRUCTORS or is_validator
        self._origins = Trace(site, self.tested, settings).origins

    def origins(self, kind: OriginKind) -> list[Origin]:
        return self._origins.get(kind, [])

    def nearest(self, kind: OriginKind, named: re.Pattern[str] | None = None) -> Origin | None:
        fitting = (origin for origin in self.origins(kind) if not named or named.search(origin.name))
        return max(fitting, key=share, default=None)

    def access(self, scope: Scope) -> Access:
        return access(scope, self.settings.public_api)


def share(origin: Origin) -> float:
    """How much of a weight it earns. The square keeps a distant origin from deciding a verdict."""
    return origin.value.closeness**2 * (1.0 if origin.value.leads else 0.6) * 0.9 ** len(origin.value.hops)


def traced(name: str, origin: Origin) -> Cue:
    """A cue that shows the route from an origin to the assert."""
    value = origin.value
    return Cue(name, origin.name, value.site.module.place(value.node), share(origin), value.hops)


def is_only_for_type_checkers(site: Site[ast.Assert]) -> bool:
    """Whether it stands under `if TYPE_CHECKING`, and so never runs."""
    for test, truth in site.branches():
        if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            test, truth = test.operand, not truth
        if truth and "TYPE_CHECKING" in map(last_name, conjuncts(test)):
            return True
    return False


def tested_by(site: Site[ast.Assert]) -> list[ast.expr]:
    """The condition, or for `assert False` the test that leads to it."""
    if not always_fails(site.node.test):
        return [site.node.test]
    around, before = site.parent, site.block[site.position - 1] if site.position else None
    if around and isinstance(around.node, ast.If):
        return [around.node.test]
    if around and around.parent and isinstance(around.parent.node, ast.Match):
        return [around.parent.node.subject]
    return [before.test] if isinstance(before, ast.If) and isinstance(before.body[-1], ast.Return) else []


def _inspects_content(node: ast.AST) -> bool:
    """As against whether a value is there, or agrees with another."""
    if isinstance(node, ast.Compare):
        return not isinstance(node.ops[0], ast.Is | ast.IsNot) and any(map(is_fixed, (node.left, *node.comparators)))
    return isinstance(node, ast.Call) and last_name(node.func) in _CONTENT_TESTS


def _only_narrows(test: ast.expr) -> bool:
    match test:
        case ast.Call(ast.Name("isinstance" | "hasattr")) | ast.UnaryOp(ast.Not(), ast.Call(ast.Name("isinstance"))):
            return True
        case ast.Compare(_, [ast.IsNot()], [ast.Constant(None)]) | ast.Name() | ast.Attribute():
            return True
    return False

"""How a message speaks of the values in a condition: by the caller's names, or by showing them."""

import ast
import re

from assertlint.fix.messages.requirement import NoTemplateError
from assertlint.fix.messages.secrets import names_a_secret
from assertlint.index.bindings import Binding
from assertlint.index.index import cached
from assertlint.index.module import Module
from assertlint.index.names import home_of
from assertlint.index.site import Site
from assertlint.index.syntax import dotted, last_name, root_name, walk, words

FIELD = "\0"  # stands on both sides of a field's code, and `ast.unparse` never writes it
_MOST_BINDINGS = 8
_MOST_FILES = 10
_CONVERSIONS = words("list tuple int float array asarray as_tensor tensor Path")
_READABLE = r"(len\()?[^\W\d]\w*(?:\[(?:-?\w+|'[\w .-]+'|-?\d*:-?\d*)\]|\.(?:size|dim)\(-?\d*\)|\.\w+)*(?(1)\))"
_OWN_MESSAGE = r"""(?:raise [\w.]+\(|assert [^\n]*, \(?|msg = \(?)\s*(f?["'].*(?:\n\s*(?:f?["'%]|\.format).*)*)"""


class Terms:
    """With `plain`, no value is shown."""

    def __init__(self, site: Site[ast.AST], condition: ast.expr, *, plain: bool) -> None:
        self.site = site
        self.scope = site.scope
        self.plain = plain
        self._mentioned = set(map(dotted, walk(condition)))

    def bindings(self, name: str) -> list[Binding]:
        """The function's first few that come before the check."""
        found = self.scope.bindings.get(name, []) if self.scope.function else []
        earlier = (binding for binding in found[:_MOST_BINDINGS] if binding.site.number < self.site.number)
        return [binding for binding in earlier if binding.how not in ("import", "define", "global")]

    def is_local(self, name: str) -> bool:
        """A parameter counts once it has been cut or computed with: what holds of it need not hold of the argument."""
        if name not in self.scope.parameters:
            return bool(self.bindings(name))
        return any(
            bound.how != "assign" or isinstance(bound.value, ast.BinOp | ast.Subscript) for bound in self.bindings(name)
        )

    def is_given(self, code: ast.expr) -> bool:
        return any(dotted(node) in self.scope.parameters for node in walk(code))

    def name(self, node: ast.expr) -> str:
        if parameter := self._parameter_behind(dotted(node)):
            return parameter
        is_local = any(isinstance(inner, ast.Name) and self.is_local(inner.id) for inner in walk(node))
        if is_local or isinstance(node, ast.Compare | ast.BoolOp | ast.IfExp):
            raise NoTemplateError
        return ast.unparse(node)

    def _parameter_behind(self, name: str) -> str:
        """The `rate` of `self._rate = rate` or `rates = np.asarray(rate)`."""
        match self.bindings(name):
            case [Binding(site, "assign", value)] if site.precedes(self.site):
                if isinstance(value, ast.Call) and value.args and last_name(value.func) in _CONVERSIONS:
                    value = value.args[0]
                given = dotted(value)
                # Two values that went by one name would make the message a tautology.
                if given in self.scope.parameters and given not in self._mentioned and not self.bindings(given):
                    return given
        return ""

    def constant(self, node: ast.expr) -> ast.expr | None:
        """What the module binds to a name, if it does so once."""
        home = home_of(self.scope, node.id) if isinstance(node, ast.Name) else None
        bindings = home.bindings.get(dotted(node), []) if home and not home.parent else []
        return bindings[0].value if len(bindings) == 1 and bindings[0].how == "assign" else None

    def field(self, node: ast.expr, template: str = "{}") -> str:
        """For a value that the condition has read. Empty if it may be a secret, or if reading it again may run code."""
        code = ast.unparse(node)
        if self.plain or code == self.scope.receiver or not re.fullmatch(_READABLE, code):
            return ""
        made = [node, *(binding.value for binding in self.bindings(root_name(node)) if binding.value)]
        is_secret = not template.startswith("type(") and any(map(names_a_secret, made))
        is_shadowed = any(home_of(self.scope, name) for name in re.findall(r"(len|type)\(", template.format(code)))
        methods = set(re.findall(r"\.(\w+)", code.replace("[", ".__missing__["))) - {"shape", "ndim", "size", "dim"}
        if is_secret or is_shadowed or not methods.isdisjoint(_functions_in(self.site.module)):
            return ""
        return f"{FIELD}{template.format(code)}{FIELD}"


@cached
def _functions_in(module: Module) -> set[str]:
    return set(re.findall(r"def (\w+)", module.text))


@cached
def shows_values(module: Module) -> bool:
    """Whether a third of the file's own messages do, or of its package's if it has too few."""
    messages = re.findall(_OWN_MESSAGE, module.text)
    for path in module.index.files_with("raise", module)[:_MOST_FILES] if len(messages) < 5 else ():
        if path != module.path and len(messages) < 30:
            messages += re.findall(_OWN_MESSAGE, module.index.text_of(path))
    showing = [text for text in messages if re.search(r"""f["'].*\{|["']\s*(?:%|\.format\(|\+ (?:str|repr))""", text)]
    return bool(messages) and 3 * len(showing) >= len(messages)

"""How a message speaks of the values in a condition: by the caller's names, or by showing them."""

import ast
import copy
import re

from assertlint.fix.messages.origins import earlier_bindings, meaning, unconverted
from assertlint.fix.messages.secrets import names_a_secret
from assertlint.index.index import cached
from assertlint.index.module import Module
from assertlint.index.names import home_of
from assertlint.index.site import Site
from assertlint.index.syntax import dotted, last_name, root_name, walk

FIELD = "\0"  # stands on both sides of a field's code, and `ast.unparse` never writes it
_MOST_FILES = 30
_ACCESS = r"""\[(?:-?\w+|'[\w .-]+'|-?\d*:-?\d*)\]|\.(?:size|dim)\(-?\d*\)|\.\w+"""
_READABLE = re.compile(rf"(?:(len|type)\()?(?!None\b)[^\W\d]\w*(?:{_ACCESS})*(?(1)\))")
_MAY_BE_PRIVATE = re.compile(r"(?i)environ|key\b|url|uri\b|header|seed|hash|digest|salt|nonce|code\b")
_OWN_MESSAGE = re.compile(
    r"""(?:raise [\w.]+\(|assert [^\n]*, \(?|msg = \(?)\s*(f?["'].*(?:\n\s*(?:f?["'%]|\.format).*)*)"""
)
_INTERPOLATES = re.compile(r"""f["'].*\{|["']\s*(?:%|\.format\(|\+ (?:str|repr))""")


class Terms:
    """`condition` is a copy in the caller's terms. With `plain`, no value is shown."""

    def __init__(self, site: Site[ast.AST], condition: ast.expr, *, plain: bool, lazy: bool = False) -> None:
        self.site = site
        self.scope = site.scope
        self.plain = plain
        self.lazy = lazy
        self._written: dict[ast.AST, ast.expr] = {}  # the node that each copy stands for
        self._is_read = _read_before_failing(condition)
        self._meanings = self._meanings_in(condition)
        self.condition = self._translated(condition)

    def _meanings_in(self, condition: ast.expr) -> dict[str, ast.expr]:
        if any(isinstance(node, ast.comprehension | ast.Lambda) for node in walk(condition)):
            return {}  # their variables may hide the function's
        codes = {dotted(node) for node in walk(condition)}
        found = {name: meaning(self.site, name) for name in codes if name not in self.scope.parameters}
        meanings = {name: value for name, value in found.items() if value and not self.has_locals(value)}
        # Two values that went by one name would make the message a tautology.
        said = [ast.unparse(value) for value in meanings.values()]
        sides = {
            ast.unparse(side)
            for node in walk(condition)
            if isinstance(node, ast.Compare)
            for side in (node.left, *node.comparators)
        }
        return meanings if self.scope.function and len(set(said) - sides) == len(said) else {}

    def _translated(self, node: ast.expr) -> ast.expr:
        result = copy.copy(self._meanings.get(dotted(node), node))
        for field, value in ast.iter_fields(node) if dotted(node) not in self._meanings else ():
            if isinstance(value, ast.expr):
                setattr(result, field, self._translated(value))
            elif isinstance(value, list) and all(isinstance(item, ast.expr) for item in value):
                setattr(result, field, list(map(self._translated, value)))
        self._written[result] = node
        return result

    def is_local(self, name: str) -> bool:
        bindings = self.scope.bindings.get(name) if self.scope.function and name not in self.scope.signature else None
        return bool(bindings and bindings[0].how not in ("import", "define", "global"))

    def has_locals(self, code: ast.expr) -> bool:
        return any(isinstance(node, ast.Name) and self.is_local(node.id) for node in walk(code))

    def is_given(self, code: ast.expr) -> bool:
        """Whether it reads a parameter."""
        return any(isinstance(node, ast.Name) and node.id in self.scope.parameters for node in walk(code))

    def name(self, node: ast.expr) -> str:
        match node:
            case ast.Name(self.scope.receiver) if self.scope.owner:
                return f"this {self.scope.owner.name}"
            case ast.Name(name) if self.is_local(name):
                return self._item(name) or name
            case ast.Subscript(ast.Name(name), ast.Constant(str(key))) | ast.Call(
                ast.Attribute(ast.Name(name), "get" | "pop"), [ast.Constant(str(key)), *_]
            ) if self.is_keywords(name) and key.isidentifier():
                return key
            case ast.Compare() | ast.BoolOp() | ast.IfExp():
                return f"({ast.unparse(node)})"
        code = ast.unparse(node)
        field = re.fullmatch(rf"{self.scope.receiver}\._*([^\W_][\w.]*(?<!__))", code)
        return field[1] if field and not self.is_given(self.condition) else code

    def _item(self, name: str) -> str:
        match earlier_bindings(self.site, name):
            case [binding] if binding.value and isinstance(loop := binding.site.node, ast.For) and self.site.parent:
                items = dotted(unconverted(binding.value))
                is_for_all = self.site.parent is binding.site and dotted(loop.target) == name
                return f"each item of {items}" if is_for_all and items in self.scope.parameters else ""
        return ""

    def is_keywords(self, name: str) -> bool:
        return name in self.scope.parameters and self.scope.parameters[name].stars == 2

    def constant(self, node: ast.expr) -> ast.expr | None:
        """What the module or the class binds to a name, if it does so once."""
        first, _, attribute = dotted(node).partition(".")
        home, name = home_of(self.scope, first), first
        if attribute and self.scope.owner and first in (self.scope.receiver, self.scope.owner.name):
            home, name = self.scope.owner, attribute
        elif attribute or home is None or home.parent:
            return None
        bindings = home.bindings.get(name, [])
        return bindings[0].value if len(bindings) == 1 and bindings[0].how == "assign" else None

    def field(self, node: ast.expr, template: str = "{}") -> str:
        """A field for a value that can be read again without failing or doing anything. Empty for any other."""
        written = self._written.get(node, node)
        code = ast.unparse(written)
        is_bound = written in self._is_read or code in self.scope.parameters or self.constant(written) is not None
        if (
            self.plain
            or not is_bound
            or code == self.scope.receiver
            or not _READABLE.fullmatch(code)
            or self._may_be_secret(node, template)
        ):
            return ""
        if any(home_of(self.scope, name) for name in re.findall(r"^(len|type|list)\(", template.format(code))):
            return ""
        computed = set(re.findall(r"\.(\w+)", code)) - {"shape", "ndim", "size", "dim", "dtype"}
        if any(_defines(self.site.module, name) for name in computed) or (
            "[" in code and _defines(self.site.module, "__missing__")
        ):
            return ""
        return f"{FIELD}{template.format(code)}{FIELD}"

    def value(self, node: ast.expr, template: str = "{}") -> str:
        """A field for a refused value, if the project's own messages show such values."""
        is_private = template != "{}" and _MAY_BE_PRIVATE.search(ast.unparse(node))
        return self.field(node, template) if not (self.plain or is_private) and shows_values(self.site.module) else ""

    def _may_be_secret(self, node: ast.expr, template: str) -> bool:
        made = (binding.value for binding in earlier_bindings(self.site, root_name(self._written.get(node, node))))
        return not template.startswith("type(") and any(value and names_a_secret(value) for value in (node, *made))


def _read_before_failing(condition: ast.expr) -> set[ast.AST]:
    """The nodes that have surely been evaluated once the condition has failed."""
    is_either = isinstance(condition, ast.BoolOp) and isinstance(condition.op, ast.Or)
    nodes: list[ast.AST] = list(getattr(condition, "values", ())) if is_either else [condition]
    for node in nodes:
        if isinstance(node, ast.BoolOp):
            nodes.append(node.values[0])
        elif isinstance(node, ast.Compare):
            nodes += node.left, node.comparators[0]
        elif isinstance(node, ast.Call | ast.UnaryOp | ast.BinOp | ast.Tuple | ast.List | ast.Attribute):
            nodes += ast.iter_child_nodes(node)
    # A later part of the condition may have changed what an earlier one read.
    changes = any(isinstance(node, ast.NamedExpr) or last_name(node) in ("pop", "next") for node in walk(condition))
    return set() if changes else set(nodes)


@cached
def _defines(module: Module, name: str) -> bool:
    return f"def {name}(" in module.text


@cached
def shows_values(module: Module) -> bool:
    """The file's own messages decide, or its package's if it has too few."""
    messages = _OWN_MESSAGE.findall(module.text)
    for path in module.index.files_with("raise", module)[:_MOST_FILES] if len(messages) < 5 else ():
        if path != module.path and len(messages) < 30:
            messages += _OWN_MESSAGE.findall(module.index.text_of(path))
    return bool(messages) and 3 * sum(bool(_INTERPOLATES.search(message)) for message in messages) >= len(messages)

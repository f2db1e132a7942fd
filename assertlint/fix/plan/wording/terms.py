"""What a message calls the things in a condition."""

import ast
import re
from collections.abc import Collection
from functools import cached_property
from typing import TypeGuard

from assertlint.fix.plan.annotations import annotation_of
from assertlint.fix.plan.wording.clause import listed
from assertlint.fix.plan.wording.passed import looped_over, measure_behind, passed_as
from assertlint.program.expectations import HOLE
from assertlint.program.model import Site
from assertlint.summary.syntax import dotted, last_name, walk

LONGEST_QUOTE = 90  # characters of code in a message
UNSAYABLE = "\1"  # stands for code that does not suit a message, and spoils the clause that holds it

_CLASS_NAME = re.compile(
    r"[A-Z]\w*[a-z]\w*|[A-Z]{2,5}|str|bytes|bytearray|memoryview|int|float|complex|bool|list|tuple|dict|set|frozenset"
    r"|slice|range|ndarray|type|date|datetime|timedelta"
)
_OWN_ATTRIBUTE = re.compile(r"(?<![\w.'\0])(?:self|cls)\.(?!__\w+__)_*(\w+)")
_DOTTED = re.compile(r"[\w.]+")
_PADDING = re.compile(r"(?<=[(\[{])\s+|,\s*\n\s*(?=[)\]}])|\s+(?=[)\]}])")
_LINE_BREAK = re.compile(r"\s*\\?\n\s*")
_STRING = re.compile(r"""('[^'\n]*'|"[^"\n]*")""")


class Terms:
    def __init__(self, site: Site[ast.stmt], condition: ast.expr, shown: Collection[str] = ()) -> None:
        """`shown` has the names that give way to their values, which is marked by a hole on either side."""
        self.site = site
        self.shown = shown
        self._condition = condition
        self._others = {
            last_name(node).lstrip("_")
            for node in walk(condition)
            if dotted(getattr(node, "value", None)) not in ("self", "cls")
        }

    def name(self, node: ast.expr) -> str:
        """A user knows `size`, and not `self._size`, so long as nothing else here is called `size`."""
        match node:
            case _ if dotted(node) in self.shown:
                return HOLE + dotted(node) + HOLE
            case ast.Compare() | ast.BoolOp() | ast.IfExp() | ast.UnaryOp(ast.Not()):
                return f"({self.code(node) or UNSAYABLE})"
            case ast.Constant(float()) if self.code(node).endswith("."):
                return self.code(node) + "0"  # or it would read as a full stop
            case ast.Name(id="self" | "cls" as own) if own not in self.site.scope.parameters:
                return f"this {self.site.scope.owner.name}" if self.site.scope.owner else "this object"
            case ast.Attribute(ast.Name("self"), "__class__") | ast.Call(ast.Name("type"), [ast.Name("self")]):
                return f"the class of {self.name(ast.Name('self'))}"
            case ast.Subscript(value=whole, slice=ast.Slice(lower=None, upper=None, step=None)):
                return self.name(whole)
            case ast.Subscript(whole, ast.Name(index)) if index not in self.shown and _is_subject(
                self._condition, node
            ):
                if local_indexes(self.site, self._condition) == [node.slice]:
                    return f"every item of {self.name(whole)}"
            case ast.NamedExpr(target=target):
                return target.id
            case (
                ast.Call(
                    func=ast.Attribute(value=ast.Name(id="kwargs"), attr="get" | "pop"),
                    args=[ast.Constant(value=str(key)), *_],
                )
                | ast.Subscript(value=ast.Name(id="kwargs"), slice=ast.Constant(value=str(key)))
            ) if key.isidentifier():
                return key
        if passed := self.measure_behind(node) or self._parameter_behind(node):
            return passed
        shortened = _OWN_ATTRIBUTE.sub(lambda own: own[own[1] not in self._others], self.code(node))
        return shortened or UNSAYABLE

    def measure_behind(self, node: ast.expr) -> str:
        """Nothing where the condition also spells that measure out, since it would then be compared with itself."""
        measure = measure_behind(self.site.scope, node) if hasattr(node, "lineno") else ""
        return "" if measure and measure in ast.unparse(self._condition) else measure

    def _parameter_behind(self, node: ast.expr) -> str:
        """Of a value that was worked out from a parameter, only being empty can be blamed on the parameter."""
        scope, name = self.site.scope, dotted(node)
        is_own = name.count(".") == name.startswith(f"{scope.receiver}.") and name not in ("", *self.parameters)
        if not is_own or scope.kind != "function" or not hasattr(node, "lineno"):
            return ""
        is_alone = [dotted(each) for each in walk(self._condition)].count(name) == 1
        if is_alone and _is_subject(self._condition, node) and (whole := looped_over(scope, node)):
            return f"every item of {whole}"
        passed = passed_as(scope, node)
        if not passed or not (passed.is_same or _asks_for_items(self._condition, node)):
            return ""
        others = {last_name(each).lstrip("_") for each in walk(self._condition) if dotted(each) != name}
        is_from_constructor = "." in name and not scope.bindings(name)
        is_taken = passed.parameter in others or (is_from_constructor and passed.parameter in self.parameters)
        return "" if is_taken else passed.parameter

    def code(self, node: ast.expr) -> str:
        """The node's text on one line, or nothing if it does not suit a message."""
        text = self.site.module.segment(node)
        if len(text) > 4 * LONGEST_QUOTE or ("#" in text and "\n" in text):
            return ""
        pieces = _STRING.split(text)
        pieces[::2] = [_LINE_BREAK.sub(" ", _PADDING.sub("", piece)) for piece in pieces[::2]]
        if len(text := "".join(pieces)) > LONGEST_QUOTE or not text.isprintable():
            return ""
        pieces[::2] = [_DOTTED.sub(self._marked, piece) for piece in pieces[::2]]
        return "".join(pieces) if "'" in text else "".join(pieces).replace('"', "'")

    def _marked(self, name: re.Match[str]) -> str:
        return HOLE + name[0] + HOLE if name[0] in self.shown else name[0]

    def choices(self, node: ast.expr) -> str:
        if isinstance(node, ast.Tuple | ast.List | ast.Set) and node.elts:
            return listed([self.name(each) for each in node.elts], "or")
        return self.name(node)

    def instance_of(self, classes: ast.expr) -> str:
        """As in `a list or tuple`."""
        members = _members(classes)
        names = ["None" if self.code(each) in ("type(None)", "None") else last_name(each) for each in members]
        if not names or not all(_CLASS_NAME.fullmatch(name) for name in names):
            return f"an instance of {self.classes(classes)}"
        return listed([names[0] if names[0] in ("None", "bytes") else with_article(names[0]), *names[1:]], "or")

    def classes(self, classes: ast.expr) -> str:
        return listed([self.name(each) for each in _members(classes)], "or") or UNSAYABLE

    def declared_type(self, node: ast.expr) -> str:
        return annotation_of(self.site.scope, dotted(node))

    @cached_property
    def parameters(self) -> list[str]:
        function = self.site.scope.function
        names = [node.arg for node in walk(function.args) if isinstance(node, ast.arg)] if function else []
        return [name for name in names if name not in ("self", "cls")]

    @property
    def keywords(self) -> str | None:
        """The name of the function's `**` parameter."""
        function = self.site.scope.function
        return function.args.kwarg.arg if function and function.args.kwarg else None

    def parameters_in(self, condition: ast.expr) -> str:
        read = {last_name(node) for node in walk(condition)}
        return listed([name for name in self.parameters if name in read][:3], "or") or "input"


def _is_subject(condition: ast.expr, node: ast.expr) -> bool:
    """Whether the condition demands one thing of it. Of a denial, "every item must not" would be unclear."""
    match condition:
        case ast.Call(args=[first, *_]) | ast.Compare(first, [ast.Gt() | ast.Lt() | ast.LtE()], [ast.Constant()]):
            return first is node
    return False


def _asks_for_items(condition: ast.expr, node: ast.expr) -> bool:
    match condition:
        case (
            ast.Compare(ast.Call(ast.Name("len"), [sized]), [ast.Gt() | ast.NotEq()], [ast.Constant(0)])
            | ast.Compare(ast.Call(ast.Name("len"), [sized]), [ast.GtE()], [ast.Constant(1)])
            | ast.Call(ast.Name("len"), [sized])
        ):
            return sized is node
    return False


def loop_counters(site: Site[ast.stmt]) -> set[str]:
    counters = set()
    for loop in site.blocks:
        match loop:
            case ast.For(ast.Name(name), ast.Call(ast.Name("range"))):
                counters.add(name)
            case ast.For(ast.Tuple([ast.Name(name), _]), ast.Call(ast.Name("enumerate"))):
                counters.add(name)
            case ast.While(ast.Compare(ast.Name(name), [ast.Lt() | ast.LtE()])):
                counters.add(name)
    return counters


def local_indexes(site: Site[ast.stmt], condition: ast.expr) -> list[ast.expr]:
    """The variables of the loops around it, where they pick an item."""
    targets = (each for loop in site.blocks if isinstance(loop, ast.For) for each in walk(loop.target))
    counters = loop_counters(site).union(map(dotted, targets))
    counters -= {dotted(node.target) for node in walk(condition) if isinstance(node, ast.comprehension)}
    picks = (each for node in walk(condition) if isinstance(node, ast.Subscript) for each in walk(node.slice))
    return [each for each in picks if isinstance(each, ast.Name) and each.id in counters]


def is_membership(node: ast.AST) -> TypeGuard[ast.Compare]:
    return isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.In | ast.NotIn)


def is_lookup(node: ast.expr) -> bool:
    is_get = isinstance(node, ast.Call) and bool(node.args) and last_name(node.func) in ("get", "pop")
    return is_get or isinstance(node, ast.Subscript)


def type_name(thing: ast.expr) -> ast.expr | None:
    """`type(thing).__name__`, unless that would index or call a second time."""
    return ast.Attribute(ast.Call(ast.Name("type", ast.Load()), [thing], []), "__name__") if dotted(thing) else None


def with_article(noun: str) -> str:
    return ("an " if re.match(r"[AEIOaeio]|[Uu]n(?!i)|nd|[FHLMNRSX][A-Z]", noun) else "a ") + noun


def _members(classes: ast.expr) -> list[ast.expr]:
    members = classes.elts if isinstance(classes, ast.Tuple | ast.List | ast.Set) else [classes]
    while members and isinstance(first := members[0], ast.BinOp) and isinstance(first.op, ast.BitOr):
        members = [first.left, first.right, *members[1:]]
    return members

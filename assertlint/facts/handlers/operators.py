"""Where an operator or a built-in call may run a class's special method, found in the text."""

import re
from collections.abc import Iterator

from assertlint.facts.hierarchy import lineage
from assertlint.program.module import Module
from assertlint.program.scope import Scope

_SYMBOLS = {
    "add": "+",
    "sub": "-",
    "mul": "*",
    "matmul": "@",
    "truediv": "/",
    "floordiv": "//",
    "mod": "%",
    "pow": "**",
    "and": "&",
    "or": "|",
    "xor": "^",
    "lshift": "<<",
    "rshift": ">>",
}
_BUILTINS = ("len", "abs", "int", "float", "complex", "bytes", "hash", "round", "reversed")
# `$` stands for the operand.
_PATTERNS = {
    **{
        f"__{side}{name}__": rf"\$ ?{re.escape(symbol)}|{re.escape(symbol)}=? ?\$(?![.\[])"
        for name, symbol in _SYMBOLS.items()
        for side in ("", "r", "i")
    },
    **{f"__{name}__": rf"\b{name}\(\$[,)]" for name in _BUILTINS},
    **dict.fromkeys(("__lt__", "__le__", "__gt__", "__ge__"), r"[<>]=? ?\$(?![.\[])|\$ ?[<>]|(?:sorted|min|max)\(\$"),
    **dict.fromkeys(("__eq__", "__ne__"), r"[=!]= ?\$(?![.\[])|\$ ?[=!]=|\$ (?:not )?in\b"),
    **dict.fromkeys(
        ("__iter__", "__next__", "__aiter__", "__anext__"),
        r"(?:\bin |\b(?:iter|next|list|tuple|set|sorted|sum|zip|enumerate)\(|\*)\$(?![.\[])",
    ),
    **dict.fromkeys(("__str__", "__repr__", "__format__"), r"\b(?:str|repr|format|print)\(\$[,)]"),
    **dict.fromkeys(("__enter__", "__exit__", "__aenter__", "__aexit__"), r"\bwith \$(?!\.)"),
    **dict.fromkeys(("__call__", "forward"), r"\$\("),
    "__getitem__": r"\$\[|\$\.get\(",
    "__setitem__": r"\$\[.*\] ?[-+*/|]?=(?!=)|\$\.(?:update|setdefault)\(",
    "__delitem__": r"\bdel \$\[|\$\.pop\(",
    "__getattr__": r"\$\.|\b(?:get|has)attr\(\$",
    "__setattr__": r"\$\.\w+ ?=(?!=)|\bsetattr\(\$",
    "__contains__": r"\bin \$(?![.\[])",
    "__bool__": r"\b(?:if|while|not|and|or) \$(?::| and| or| else)|\bbool\(\$\)",
    "__neg__": r"-\$(?![.\[])",
    "__invert__": r"~\$(?![.\[])",
}
_CONTEXT = 80  # characters on each side of an operand
_HOLDER = re.compile(r"(\w+)(?: ?= ?(?:\w+\.)*|: (?:Optional\[)?)$")
_ARGUMENTS = re.compile(r"\((?:[^()]|\([^()]*\))*\)")
_PARAMETER = re.compile(r"[(,]\s*([^\W\d]\w*)\s*(?=[,)=])")


def has_operator(method: str) -> bool:
    return method in _PATTERNS


def operator_offsets(module: Module, cls: Scope, method: str) -> Iterator[tuple[int, bool]]:
    """Each offset, with whether the operand is known to be of the class. The others are untyped parameters."""
    pattern, masked = re.compile(_PATTERNS[method]), module.masked
    for start, end, is_typed in _operands(module, cls):
        before = masked[max(start - _CONTEXT, 0) : start].rpartition("\n")[2].removesuffix("self.")
        after = masked[end : end + _CONTEXT].partition("\n")[0]
        if pattern.search(f"{before}${after}"):
            yield start, is_typed


def _operands(module: Module, cls: Scope) -> Iterator[tuple[int, int, bool]]:
    masked = module.masked
    holders: dict[tuple[str, Scope], None] = {}
    for offset in module.mentions(cls.name):
        scope = module.scope_at(offset)
        if made := _ARGUMENTS.match(masked, offset + len(cls.name), offset + 5 * _CONTEXT):
            yield offset, made.end(), True
        line = masked[max(offset - _CONTEXT, 0) : offset].rpartition("\n")[2]
        if scope.header == offset + len(cls.name) or (scope.kind == "class" and cls in lineage(scope)):
            holders["self", scope] = None
        elif holder := _HOLDER.search(line):
            is_attribute = line[: holder.start()].endswith("self.")
            holders[holder[1], (is_attribute and scope.owner) or scope] = None
    for name, scope in holders:
        yield from ((at, at + len(name), True) for at in module.mentions(name, scope.header, scope.end))
    guarded = (module.scope_at(offset) for word in ("try", "suppress") for offset in module.mentions(word))
    for scope in dict.fromkeys(scope for scope in guarded if scope.kind == "function"):
        body = masked.find(":\n", scope.header, scope.end)
        for name in _PARAMETER.findall(masked, scope.header, body) if body > 0 else ():
            if name not in ("self", "cls"):
                yield from ((at, at + len(name), False) for at in module.mentions(name, body, scope.end))

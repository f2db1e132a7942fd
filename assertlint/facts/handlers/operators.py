"""Where an operator or a built-in call may run a class's special method, found in the text."""

import re
from collections.abc import Iterator

from assertlint.facts.hierarchy import enclosing_class, related
from assertlint.facts.module import Module
from assertlint.facts.scope import Scope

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
_ORDER = r"[<>]=?\s*X|X\s*[<>]|\b(?:sorted|min|max)\(X|X\.sort\("
_EQUALITY = r"[=!]=\s*X|X\s*[=!]=|X\s+(?:not\s+)?in\b"
_ITERATION = r"\bin\s+X|\b(?:iter|next|list|tuple|set|sorted|sum|zip|enumerate)\(X|\*X"
_TEXT = r"\b(?:str|repr|format|print)\(X"
_WITH = r"\bwith\s+X"
# X stands for the instance.
_PATTERNS = {
    **{
        f"__{side}{name}__": rf"X\s*{re.escape(s)}|{re.escape(s)}=?\s*X"
        for name, s in _SYMBOLS.items()
        for side in "ri"
    },
    **{f"__{name}__": rf"X\s*{re.escape(symbol)}|{re.escape(symbol)}=?\s*X" for name, symbol in _SYMBOLS.items()},
    **{f"__{name}__": rf"\b{name}\(X" for name in ("len", "abs", "int", "float", "complex", "bytes", "hash", "round")},
    **dict.fromkeys(("__lt__", "__le__", "__gt__", "__ge__"), _ORDER),
    **dict.fromkeys(("__eq__", "__ne__"), _EQUALITY),
    **dict.fromkeys(("__iter__", "__next__", "__aiter__", "__anext__"), _ITERATION),
    **dict.fromkeys(("__str__", "__repr__", "__format__"), _TEXT),
    **dict.fromkeys(("__enter__", "__exit__", "__aenter__", "__aexit__"), _WITH),
    **dict.fromkeys(("__call__", "forward"), r"X\("),
    "__getitem__": r"X\[|X\.get\(",
    "__setitem__": r"X\[[^\n]*\]\s*[-+*/|]?=(?!=)|X\.(?:update|setdefault)\(",
    "__delitem__": r"\bdel\s+X\[|X\.pop\(",
    "__getattr__": r"X\.|\b(?:get|has)attr\(X",
    "__setattr__": r"X\.\w+\s*=(?!=)|\bsetattr\(X",
    "__contains__": r"\bin\s+X",
    "__bool__": r"\b(?:if|while|not|and|or)\s+X(?![.\[(])|\bbool\(X",
    "__neg__": r"-X",
    "__invert__": r"~X",
}
_SIGNATURE_NAME = re.compile(r"[(,]\s*([^\W\d]\w*)\s*(?=[,)=])")


def operator_offsets(module: Module, cls: Scope, method: str) -> Iterator[tuple[int, bool]]:
    """Each offset, with whether the operand is known to be of the class. Other operands are untyped parameters."""
    if method not in _PATTERNS:
        return
    masked, name = module.masked, cls.name
    holders = {found for pair in re.findall(_holder_pattern(name), masked) for found in pair if found}
    typed = "|".join([rf"{name}\([^\n]*?\)", *(rf"{holder}\b" for holder in sorted(holders))])
    for found in _matches(method, typed, masked, module.top):
        yield found, True
    for scope in module.scopes:
        owner = scope.owner and enclosing_class(scope)
        if owner and related(owner, cls):
            yield from ((found, True) for found in _matches(method, r"self\b", masked, scope))
        if scope.kind == "function" and (masked.find("except", scope.header, scope.end) > 0 or "with" in scope.masked):
            signature = masked[scope.header : masked.find(":\n", scope.header, scope.end)]
            names = "|".join(sorted(set(_SIGNATURE_NAME.findall(signature)) - {"self", "cls"}))
            if names:
                yield from ((found, False) for found in _matches(method, rf"(?:{names})\b", masked, scope))


def _holder_pattern(name: str) -> str:
    """Names that are assigned an instance, or annotated as one."""
    return rf"\b(\w+) ?= ?(?:\w+\.)*{name}[(.]|\b(\w+): (?:Optional\[)?{name}\b"


def _matches(method: str, operand: str, masked: str, scope: Scope) -> Iterator[int]:
    pattern = re.compile(_PATTERNS[method].replace("X", rf"\b(?:\w+\.)?(?:{operand})"))
    return (found.start() for found in pattern.finditer(masked, scope.header - 1, scope.end))

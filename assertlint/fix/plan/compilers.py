"""Code that a compiler other than Python's reads, and that can therefore hold only a plain `raise`."""

import ast
import re
from typing import Literal

from assertlint.facts.package import Package, per_package
from assertlint.fix.plan.names import nodes_of
from assertlint.program.scope import Scope, per_scope
from assertlint.summary.syntax import Function, dotted

Compiler = Literal["numba", "TorchScript", "Cython", "Triton", "torch.compile"]

_COMPILERS: tuple[tuple[re.Pattern[str], Compiler], ...] = (
    (re.compile(r"\btriton\.(jit|autotune|heuristics)"), "Triton"),
    (re.compile(r"\btorch\.(compile|_dynamo\.optimize)$"), "torch.compile"),
    (re.compile(r"\bnumba\.|(^|\.)(njit|cuda\.jit)$"), "numba"),
    (re.compile(r"\bjit\.(_?script\w*|export)$"), "TorchScript"),
    (re.compile(r"^cython\."), "Cython"),
)
_WRAPPING_CALL = re.compile(r"([\w.]*(?:jit|script|compile|vectorize))(?:\([^()]*\))?\(\s*(\w+)\s*[,)]")
_COMPILING_WORD = re.compile(r"(?:jit|script|compile|vectorize)\(")
_LONGEST_CALL = 500  # characters
_LEFT_TO_PYTHON = ("jit.ignore", "jit.unused")
_NOT_IN_TORCHSCRIPT = (ast.Try, ast.Lambda, ast.Yield, ast.YieldFrom, ast.Import, ast.ImportFrom, ast.Global, ast.Set)
_FOREIGN_TO_TORCHSCRIPT = frozenset({"numpy", "os", "re", "json", "logging", "functools", "PIL"})


@per_scope
def _wrapped(top: Scope) -> dict[str, str]:
    """The functions that are compiled by a call, as in `fast = njit(slow)`."""
    if not any(word in top.module.text for word in ("numba", "torch", "triton")):
        return {}
    masked = top.module.masked
    # The whole pattern is slow, so it is tried only from the lines that hold its last word.
    starts = (masked.rfind("\n", 0, found.start()) for found in _COMPILING_WORD.finditer(masked))
    calls = (_WRAPPING_CALL.search(masked, start, start + _LONGEST_CALL) for start in starts)
    return {call[2]: call[1] for call in calls if call}


@per_scope
def compiler_of(scope: Scope) -> Compiler | None:
    module = scope.module
    for outer in scope.outwards():
        for decorator in filter(None, (*outer.decorators, _wrapped(module.top).get(outer.name))):
            qualified = module.qualify(decorator)
            if compiler := next((name for pattern, name in _COMPILERS if pattern.search(qualified)), None):
                return compiler
    return "Cython" if re.search(r"\n#\s*cython\s*:", module.text[:1000]) else None


@per_package
def _uses_torchscript(package: Package) -> bool:
    return any("torch" in package.module_at(path).text for path in package.paths_mentioning("jit"))


@per_scope
def may_be_scripted(scope: Scope) -> bool:
    """Whether `torch.jit.script` may reach this function. It compiles a `forward` and all that it calls, unmarked."""
    module = scope.module
    if scope.name == "__init__" or "torch" not in module.imported_packages or not (function := scope.function):
        return False
    if any(module.qualify(decorator).endswith(_LEFT_TO_PYTHON) for decorator in scope.decorators):
        return False
    if scope.name.lstrip("_").startswith("forward"):
        return True
    in_reach = scope.parent is module.top or (scope.owner is not None and _may_serve_forward(scope, scope.owner))
    return in_reach and _uses_torchscript(module.package) and not _torchscript_refuses(scope, function)


def _may_serve_forward(method: Scope, owner: Scope) -> bool:
    if "forward" not in owner.members:
        return False
    users = (method.module.scope_at(offset) for offset in method.module.mentions(method.name))
    return "Tensor" in method.masked or any(user is not method and user.name != "__init__" for user in users)


def _torchscript_refuses(scope: Scope, function: Function) -> bool:
    """Whether the function is beyond TorchScript as it stands, so that nobody can be compiling it."""
    signature, nodes = function.args, nodes_of(scope)
    if signature.vararg or signature.kwarg or any(isinstance(node, _NOT_IN_TORCHSCRIPT) for node in nodes):
        return True
    text = scope.module.text[scope.start : scope.end]
    if "# type:" in text or "is_scripting" in text:
        return False
    # A parameter without an annotation is taken for a tensor, which no constant but None can stand for.
    defaults = zip(reversed(signature.args), reversed(signature.defaults), strict=False)
    untyped = (value for parameter, value in defaults if not parameter.annotation)
    if any(isinstance(value, ast.Constant) and value.value is not None for value in untyped):
        return True
    called = {scope.module.qualify(dotted(node.func)).partition(".")[0] for node in nodes if isinstance(node, ast.Call)}
    return not called.isdisjoint(_FOREIGN_TO_TORCHSCRIPT)

"""Code that a compiler other than Python's reads, and that can therefore hold only a plain `raise`."""

import ast
import re
from itertools import islice
from typing import Literal

from assertlint.fix.plan.names import nodes_of
from assertlint.program.callers import calls_from_elsewhere
from assertlint.program.lookup import qualified
from assertlint.program.module import Module
from assertlint.program.names import imported_packages
from assertlint.program.queries import query
from assertlint.program.runs import runs, through_decorators
from assertlint.program.scope import Scope
from assertlint.summary.syntax import Function, last_name

Compiler = Literal["numba", "TorchScript", "Cython", "Triton", "torch.compile"]

_COMPILERS: tuple[tuple[re.Pattern[str], Compiler], ...] = (
    (re.compile(r"\btriton\.(jit|autotune|heuristics)"), "Triton"),
    (re.compile(r"\btorch\.(compile|_dynamo\.optimize)$"), "torch.compile"),
    (re.compile(r"\bnumba\.|(^|\.)(njit|cuda\.jit)$"), "numba"),
    (re.compile(r"\bjit\.(_?script\w*|export)$"), "TorchScript"),
    (re.compile(r"^cython\."), "Cython"),
)
_LEFT_TO_PYTHON = ("jit.ignore", "jit.unused")
_NOT_IN_TORCHSCRIPT = (ast.Try, ast.Lambda, ast.Yield, ast.YieldFrom, ast.Import, ast.ImportFrom, ast.Global, ast.Set)
_FOREIGN_TO_TORCHSCRIPT = frozenset({"numpy", "os", "re", "json", "logging", "functools", "PIL"})


@query
def compiler_of(scope: Scope) -> Compiler | None:
    module = scope.module
    is_near_one = not imported_packages(module).isdisjoint(("numba", "torch", "triton"))
    for outer in (each for each in scope.outwards() if each.parent):
        given = (
            [run for _, found in islice(runs(outer), 3) for run in found]
            if is_near_one and not outer.owner
            else through_decorators(outer)
        )
        for name in (*outer.decorators, *(run.library.name.replace("()", "") for run in given if run.library)):
            if compiler := next((known for pattern, known in _COMPILERS if pattern.search(name)), None):
                return compiler
    return "Cython" if re.search(r"\n#\s*cython\s*:", module.text[:1000]) else None


@query
def _uses_torchscript(first: Module) -> bool:
    modules = map(first.program.module_at, first.program.modules_holding("jit", first))
    return any(module.has_word("jit") and module.has_word("torch") for module in modules)


@query
def may_be_scripted(scope: Scope) -> bool:
    """Whether `torch.jit.script` may reach this function. It compiles a `forward` and all that it calls, unmarked."""
    module = scope.module
    if scope.name == "__init__" or "torch" not in imported_packages(module) or not (function := scope.function):
        return False
    if any(decorator.endswith(_LEFT_TO_PYTHON) for decorator in scope.decorators):
        return False
    if scope.name.lstrip("_").startswith("forward"):
        return True
    in_reach = scope.parent is module.top or (scope.owner is not None and _may_serve_forward(scope, scope.owner))
    return (
        in_reach
        and _uses_torchscript(scope.program.representative(module))
        and not _torchscript_refuses(scope, function)
    )


def _may_serve_forward(method: Scope, owner: Scope) -> bool:
    if not owner.bindings("forward"):
        return False
    takes_tensor = any(last_name(node) == "Tensor" for node in nodes_of(method))
    return takes_tensor or any(call.scope.name != "__init__" for call in calls_from_elsewhere(method))


def _torchscript_refuses(scope: Scope, function: Function) -> bool:
    """Whether the function is beyond TorchScript as it stands, so that nobody can be compiling it."""
    signature, nodes = function.args, nodes_of(scope)
    if signature.vararg or signature.kwarg or any(isinstance(node, _NOT_IN_TORCHSCRIPT) for node in nodes):
        return True
    text = "\n".join(scope.module.lines[scope.row : scope.last_row + 1])
    if "# type:" in text or "is_scripting" in text:
        return False
    # A parameter without an annotation is taken for a tensor, which no constant but None can stand for.
    defaults = zip(reversed(signature.args), reversed(signature.defaults), strict=False)
    untyped = (value for parameter, value in defaults if not parameter.annotation)
    if any(isinstance(value, ast.Constant) and value.value is not None for value in untyped):
        return True
    called = {qualified(scope, node.func).partition(".")[0] for node in nodes if isinstance(node, ast.Call)}
    return not called.isdisjoint(_FOREIGN_TO_TORCHSCRIPT)

"""What PyTorch may compile with no mark on it: a `forward`, and all that it or a compiled function calls."""

import ast
from collections.abc import Iterator
from typing import Any, NamedTuple

from assertlint.fix.plan.compilers import compiler_of
from assertlint.fix.plan.compiling_libraries import TORCH_COMPILE, TORCHSCRIPT
from assertlint.fix.plan.names import nodes_of
from assertlint.program.calls import Walk, edges_into
from assertlint.program.model import CONSTRUCTORS, Module, Scope, Site, lasting, limits, query
from assertlint.program.resolve import imported_packages, qualified
from assertlint.summary.syntax import last_name, walk, words

_LEFT_TO_PYTHON = ("jit.ignore", "jit.unused")
_NOT_IN_TORCHSCRIPT = (ast.Try, ast.Lambda, ast.Yield, ast.YieldFrom, ast.Import, ast.ImportFrom, ast.Global, ast.Set)
_FOREIGN_TO_TORCHSCRIPT = words("numpy os re json logging functools PIL")
# What a tensor tells without its values.
_METADATA = words("""
    shape size dim ndim ndimension numel nelement dtype device layout stride requires_grad is_cuda is_sparse names
    is_contiguous is_floating_point is_complex is_tensor len isinstance type hasattr callable Size
""")
_REDUCING = words("""
    all any min max amin amax sum mean prod norm item count_nonzero equal allclose isfinite isnan isinf is_nonzero
""")


class _Reach(NamedTuple):
    by_torchscript: bool = False
    by_dynamo: bool = False


def may_be_scripted(scope: Scope) -> bool:
    """Whether `torch.jit.script` may reach this function, in the project's hands or in a user's."""
    return _uses_torch(scope.module) and _reach(scope).by_torchscript


def may_break_the_graph(site: Site[ast.stmt], condition: ast.expr) -> bool:
    """`torch.compile` keeps an assert on a tensor's values in its graph, but cannot branch on them."""
    return _uses_torch(site.module) and _reads_values(site.scope, condition) and _reach(site.scope).by_dynamo


@query
def _uses_torch(module: Module) -> bool:
    return module.has_word("torch") or len(module.program.modules_holding("torch", module)) > 1


def _revived(fields: Any) -> _Reach:
    return _Reach(*fields)


@lasting(_revived)
def _reach(first: Scope) -> _Reach:
    if not _may_run_in_a_graph(first):
        return _Reach()
    walk: Walk[bool] = Walk(edges_into, rows=2 * limits.ROWS, functions=limits.CALLS)  # with whether it can be scripted
    walk.follow(first, _suits_torchscript(first))
    by_torchscript, by_dynamo = walk.reached[first] and _is_offered_to_scripts(first), False
    for function, is_scriptable in walk:
        compiler = compiler_of(function)
        is_forward = function.name.lstrip("_").startswith("forward") and _uses_torch(function.module)
        by_torchscript |= is_scriptable and (is_forward or compiler == TORCHSCRIPT)
        by_dynamo |= is_forward or compiler == TORCH_COMPILE
        if by_dynamo and (by_torchscript or not walk.reached[first]):
            break
        for edge in () if is_forward else walk.edges(function):
            if edge.call and _may_run_in_a_graph(edge.scope):
                walk.follow(edge.scope, is_scriptable and _suits_torchscript(edge.scope))
    # A search that gave up takes the worst case.
    return _Reach(by_torchscript, by_dynamo) if walk.complete else _Reach(walk.reached[first], True)


def _may_run_in_a_graph(scope: Scope) -> bool:
    return scope.kind == "function" and scope.name not in CONSTRUCTORS


def _is_offered_to_scripts(function: Scope) -> bool:
    """A package that cares for TorchScript has users who call its functions from their own scripted code."""
    module = function.module
    is_near_torch = function.parent is module.top and "torch" in imported_packages(module)
    return is_near_torch and _uses_torchscript(module.program.representative(module))


@query
def _uses_torchscript(first: Module) -> bool:
    modules = map(first.program.module_at, first.program.modules_holding("jit", first))
    return any(module.has_word("jit") and module.has_word("torch") for module in modules)


@query
def _suits_torchscript(scope: Scope) -> bool:
    """False if the function is beyond TorchScript as it stands, so that nobody can be compiling it."""
    function = scope.function
    if not function or any(decorator.endswith(_LEFT_TO_PYTHON) for decorator in scope.decorators):
        return False
    signature, nodes = function.args, nodes_of(scope)
    if signature.vararg or signature.kwarg or any(isinstance(node, _NOT_IN_TORCHSCRIPT) for node in nodes):
        return False
    text = "\n".join(scope.module.lines[scope.row : scope.last_row + 1])
    if "# type:" in text or "is_scripting" in text or scope.name == "forward":
        return True
    # A parameter without an annotation is taken for a tensor, which no constant but None can stand for.
    defaults = zip(reversed(signature.args), reversed(signature.defaults), strict=False)
    untyped = (value for parameter, value in defaults if not parameter.annotation)
    if any(isinstance(value, ast.Constant) and value.value is not None for value in untyped):
        return False
    called = {qualified(scope, node.func).partition(".")[0] for node in nodes if isinstance(node, ast.Call)}
    return called.isdisjoint(_FOREIGN_TO_TORCHSCRIPT)


def _reads_values(scope: Scope, condition: ast.expr) -> bool:
    """Whether the condition rests on what a tensor holds, and not only on its shape or type."""
    pending, seen = [condition], set[str]()
    for expression in pending:
        for node in _outside_metadata(expression):
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
                library = qualified(scope, node.func).partition(".")[0]
                if node.func.attr in _REDUCING and library in ("", "torch"):
                    return True
            elif isinstance(node, ast.Name) and node.id not in seen:
                seen.add(node.id)
                if _is_tensor_parameter(scope, node.id):
                    return True
                pending += [each.value for each in scope.bindings(node.id) if each.value and scope.parent]
    return False


def _outside_metadata(expression: ast.expr) -> Iterator[ast.AST]:
    pending: list[ast.AST] = [expression]
    for node in pending:
        is_identity = isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Is | ast.IsNot)
        named = node.func if isinstance(node, ast.Call) else node if isinstance(node, ast.Attribute) else None
        if not is_identity and last_name(named) not in _METADATA:
            yield node
            pending += ast.iter_child_nodes(node)


def _is_tensor_parameter(scope: Scope, name: str) -> bool:
    parameter = scope.body.signature.get(name)
    if parameter and (annotation := parameter.node.annotation):
        return not isinstance(annotation, ast.Subscript) and any(
            last_name(each) == "Tensor" for each in walk(annotation)
        )
    return scope.name == "forward" and scope.parameters[:1] == [name]

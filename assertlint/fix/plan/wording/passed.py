"""The parameter that an attribute or a variable was made from, which is the name that a caller knows."""

import ast
import re
from typing import NamedTuple

from assertlint.program.model import CONSTRUCTORS, Scope
from assertlint.program.resolve import stores
from assertlint.summary.bindings import Binding
from assertlint.summary.selectors import ITEM
from assertlint.summary.steps import start_of
from assertlint.summary.syntax import dotted, last_name, walk, words

_MOST_VALUES = 40
_AXIS = re.compile(r"-?\d+")
_KEEPING = words(
    "list tuple sorted float array asarray asanyarray ascontiguousarray as_tensor Path fspath copy deepcopy"
)


class Passed(NamedTuple):
    parameter: str
    is_same: bool  # and not only worked out from it


def passed_as(scope: Scope, first: ast.expr) -> Passed | None:
    """None unless one parameter, of the function or of its class's constructor, is all that it comes from."""
    found: set[str] = set()
    is_same = True
    pending = [(scope, first)]
    for home, node in pending:
        if isinstance(node, ast.Constant):
            continue
        if len(pending) > _MOST_VALUES:
            return None
        values: list[tuple[Scope, ast.expr]] = []
        if _is_variable(home, node):
            name = dotted(node)
            bindings, from_entry, _ = home.reaching(name, start_of(node))
            given = [(home, each) for each in bindings]
            if from_entry and isinstance(node, ast.Attribute) and home.owner:
                given += stores(home.owner, node.attr)
                if not given or any(each is not home and each.name not in CONSTRUCTORS for each, _ in given):
                    return None
            if from_entry and name in home.parameters:
                if home.body.signature[name].stars:
                    return None  # a name that no caller writes
                found.add(name)
            is_same &= all(each.how == "set" and not each.selectors for _, each in given)
            values = [(each, binding.value) for each, binding in given if binding.value]
        elif isinstance(node, ast.List | ast.Tuple) and not node.elts:
            continue  # a default for None
        elif kept := _kept(node):
            values = [(home, each) for each in kept]
        else:
            is_same = False
            values = [(home, each) for each in walk(node) if isinstance(each, ast.expr) and _is_variable(home, each)]
        pending += [each for each in values if each not in pending]
    return Passed(found.pop(), is_same) if len(found) == 1 else None


def looped_over(scope: Scope, node: ast.expr) -> str:
    """The parameter whose items a loop's variable takes, or nothing."""
    match scope.reaching(node.id, start_of(node)).bindings if isinstance(node, ast.Name) else ():
        case [binding] if isinstance(binding.step.node, ast.For) and binding.selectors == (ITEM,):
            passed = passed_as(scope, binding.step.node.iter)
            return passed.parameter if passed and passed.is_same else ""
    return ""


def measure_behind(scope: Scope, node: ast.expr) -> str:
    """`image.shape[2]` for a variable that took a parameter's length or one of its sizes, or nothing."""
    binding = only_binding(scope, node)
    match binding and (binding.value, binding.selectors):
        case ast.Call(ast.Name("len"), [thing]), ():
            template = "len({})"
        case ast.Attribute(thing, "ndim"), ():
            template = "{}.ndim"
        case ast.Attribute(thing, "shape"), [int(axis)]:
            template = f"{{}}.shape[{axis}]"
        case ast.Subscript(ast.Attribute(thing, "shape"), index), () if _AXIS.fullmatch(ast.unparse(index)):
            template = f"{{}}.shape[{ast.unparse(index)}]"
        case _:
            return ""
    passed = passed_as(scope, thing) if isinstance(thing, ast.Name) else None
    return template.format(passed.parameter) if passed and passed.is_same else ""


def only_binding(scope: Scope, node: ast.expr) -> Binding | None:
    """The one plain assignment that gives a function's variable its value here."""
    if scope.kind != "function" or not isinstance(node, ast.Name) or not _is_variable(scope, node):
        return None
    found, from_entry, complete = scope.reaching(node.id, start_of(node))
    is_given = from_entry and node.id in scope.parameters
    return found[0] if len(found) == 1 and found[0].how == "set" and complete and not is_given else None


def _is_variable(scope: Scope, node: ast.expr) -> bool:
    if isinstance(node, ast.Attribute):
        return dotted(node.value) == scope.receiver
    if not isinstance(node, ast.Name) or scope.body.inner_variable(node):
        return False
    return node.id in scope.parameters or bool(scope.bindings(node.id))


def _kept(node: ast.expr) -> list[ast.expr]:
    """The operands that it gives as they are, or in another container."""
    if isinstance(node, ast.IfExp):
        return [node.body, node.orelse]
    if isinstance(node, ast.BoolOp):
        return node.values
    return node.args[:1] if isinstance(node, ast.Call) and last_name(node.func) in _KEEPING else []

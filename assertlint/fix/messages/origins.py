"""What a local variable stands for in the caller's terms."""

import ast
from bisect import bisect_left

from assertlint.index.bindings import Binding
from assertlint.index.site import Site
from assertlint.index.syntax import dotted, last_name, root_name, walk, words

_MOST_BINDINGS = 8  # of one name, and to follow from one condition
_MOST_NODES = 12  # of an expression that is said in a variable's place
_CONVERSIONS = words("list tuple sorted int float array asarray as_tensor tensor Path fspath copy deepcopy lower strip")
_ACCESSORS = words("len type size dim get getenv")


def earlier_bindings(site: Site[ast.AST], name: str) -> list[Binding]:
    """Those that may give a variable its value at a statement, last first."""
    bindings = site.scope.bindings.get(name, [])
    end = bisect_left(bindings, site.number, key=lambda binding: binding.site.number)
    found = []
    for binding in reversed(bindings[max(end - _MOST_BINDINGS, 0) : end]):
        found.append(binding)
        if binding.how != "augment" and (binding.site.precedes(site) or binding.site in site.outwards()):
            break
    return found


def unconverted(value: ast.expr) -> ast.expr:
    """The `x` of `np.asarray(x)`, `x.lower()` or `x or []`."""
    match value:
        case ast.Call(called, [inner, *_]) | ast.Call(ast.Attribute(inner) as called, []):
            return inner if last_name(called) in _CONVERSIONS and not isinstance(inner, ast.Call) else value
        case ast.BoolOp(ast.Or(), [inner, ast.Constant() | ast.List() | ast.Tuple() | ast.Dict()]):
            return inner
    return value


def meaning(site: Site[ast.AST], name: str) -> ast.expr | None:
    """The small expression that a variable surely took, such as `len(rows)` or `image.shape[2]`."""
    bindings = earlier_bindings(site, name)
    if len(bindings) != 1 or not bindings[0].site.precedes(site) or not (value := bindings[0].value):
        return None
    nodes = walk(value := unconverted(value))
    match bindings[0].how, bindings[0].site.node:
        case "unpack", ast.Assign([ast.Tuple(targets)]) if name in (names := list(map(dotted, targets))) and all(names):
            value = ast.Subscript(value, ast.Constant(names.index(name)))
        case "assign", _ if all(last_name(node.func) in _ACCESSORS for node in nodes if isinstance(node, ast.Call)):
            pass
        case _:
            return None
    later = (earlier_bindings(site, node.id)[:1] for node in nodes if isinstance(node, ast.Name))
    is_current = all(found[0].site.number < bindings[0].site.number for found in later if found)
    return value if is_current and root_name(value) and len(nodes) <= _MOST_NODES else None


def is_changed(site: Site[ast.AST], name: str) -> bool:
    """Whether a parameter has been cut or computed with, so that what holds of it need not hold of the argument."""
    bindings = earlier_bindings(site, name) if name in site.scope.parameters else []
    changes = (
        found for found in bindings if found.how != "assign" or isinstance(found.value, ast.BinOp | ast.Subscript)
    )
    return any(binding.site.precedes(site) for binding in changes)


def parameters_behind(site: Site[ast.AST], code: ast.expr) -> list[str]:
    """The parameters that alone decide a value. There are none if the object's state or a reply has a part in it."""
    found, pending = set(), [(site, code)]
    for place, value in pending:
        for node in walk(value):
            is_outside = isinstance(node, ast.Await) or last_name(node) in (site.scope.receiver, "post", "requests")
            if (is_outside and place is not site) or len(pending) > _MOST_BINDINGS:
                return []
            if isinstance(node, ast.Name):
                found.add(node.id)
                made = [(binding.site, binding.value) for binding in earlier_bindings(place, node.id) if binding.value]
                pending += [step for step in made if step not in pending and node.id not in site.scope.parameters]
    return [name for name, parameter in site.scope.parameters.items() if name in found and not parameter.stars]

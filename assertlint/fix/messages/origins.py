"""What a local variable stands for in the caller's terms."""

import ast
from bisect import bisect_left

from assertlint.index.bindings import Binding
from assertlint.index.site import Site
from assertlint.index.syntax import dotted, last_name, walk, words

_MOST_BINDINGS = 8  # of one name, and names to follow from one condition
_MOST_NODES = 12  # of an expression that is said in a variable's place
_CONVERSIONS = words(
    "list tuple sorted int float array asarray asanyarray ascontiguousarray as_tensor tensor Path fspath copy deepcopy"
    " abspath expanduser resolve lower upper strip"
)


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
    while True:
        match value:
            case ast.Call(called, [inner, *_]) | ast.Call(ast.Attribute(inner) as called, []) if (
                last_name(called) in _CONVERSIONS
            ):
                value = inner
            case ast.BoolOp(ast.Or(), [inner, ast.Constant() | ast.List() | ast.Tuple() | ast.Dict()]):
                value = inner
            case _:
                return value


def meaning(site: Site[ast.AST], name: str) -> tuple[ast.expr, Site[ast.AST]] | None:
    """The small expression that a variable surely took, and where."""
    bindings = earlier_bindings(site, name)
    if len(bindings) != 1 or not bindings[0].site.precedes(site) or not (value := bindings[0].value):
        return None
    statement, value = bindings[0].site, unconverted(value)
    match bindings[0].how, statement.node:
        case "unpack", ast.Assign([ast.Tuple(targets) | ast.List(targets)]):
            if name not in map(dotted, targets) or any(isinstance(target, ast.Starred) for target in targets):
                return None
            value = ast.Subscript(value, ast.Constant(list(map(dotted, targets)).index(name)))
        case how, _ if how != "assign":
            return None
    nodes = walk(value)
    calls = {last_name(node.func) for node in nodes if isinstance(node, ast.Call)}
    # A name such as `header` says more than the call that made it, but `n` does not.
    is_plain = calls <= {"len", "type", "size", "dim", "get", "getenv"} or len(name) <= 2
    is_small = isinstance(value, ast.Name | ast.Attribute | ast.Subscript | ast.Call) and len(nodes) <= _MOST_NODES
    return (value, statement) if is_plain and is_small else None


def parameters_behind(site: Site[ast.AST], code: ast.expr) -> list[str]:
    """The parameters that an expression's value is worked out from, in the order of the signature."""
    found, pending = set(), [(site, code)]
    for place, value in pending:
        for name in dict.fromkeys(map(dotted, walk(value))):
            bindings = earlier_bindings(place, name)
            if not (bindings and bindings[-1].site.precedes(place)):
                found.add(name)
            if len(pending) <= _MOST_BINDINGS:
                pending += [(binding.site, binding.value) for binding in bindings if binding.value]
    return [name for name, parameter in site.scope.parameters.items() if name in found and not parameter.stars]

"""What a variable or an attribute holds at a spot."""

import ast
from functools import partial

from assertlint.program.model.queries import query
from assertlint.program.model.scope import Scope
from assertlint.program.proof import constants, elsewhere, expressions, fields, knowledge
from assertlint.program.proof.checks import names_in, stops
from assertlint.program.proof.facts import Option
from assertlint.program.proof.formulas import all_of, at_most, contained, less
from assertlint.program.proof.frames import Frame
from assertlint.program.proof.mutations import Mutation, mutations_of, prefixes
from assertlint.program.proof.terms import (
    NONE,
    ONE,
    ZERO,
    Term,
    bare,
    changed,
    constant,
    count,
    kind_of,
    length,
    made,
    operation,
    unknown,
    unpacked,
)
from assertlint.program.proof.writes import Anchor, Spot, Writes, any_at, any_in, between, last_write
from assertlint.program.resolve.classes import definer
from assertlint.program.resolve.names import home_of, shared_bindings
from assertlint.summary.bindings import Binding
from assertlint.summary.search import anywhere
from assertlint.summary.selectors import ITEM
from assertlint.summary.steps import LOOPS, end_of, start_of
from assertlint.summary.syntax import DEFINITIONS, dotted, statements

_ENTRY = (0, 0)
_MOST_ASSIGNMENTS = 6  # in a loop or a `try`


@query
def _written(scope: Scope, name: str) -> tuple[list[Binding], list[Binding]]:
    """What gives a name another value, and what fills its value."""
    every = sorted(scope.bindings(name), key=lambda binding: binding.point)
    return [each for each in every if rebinds(each)], [each for each in every if not rebinds(each)]


def rebinds(binding: Binding) -> bool:
    return binding.how == "set" or (binding.how == "merge" and isinstance(binding.step.node, ast.AugAssign))


def read(frame: Frame, spot: Spot, name: str) -> Term:
    """`name` may be dotted."""
    frame.attempt.read.append((frame, name))
    value = _value(frame, spot, name)
    changes = _changes(frame, name)
    anchor = last_write([_written(frame.scope, name)[0], *changes], spot) if any(changes) else None
    if anchor is None or not any_at(changes, anchor):
        return value
    if value[0] == "global" and constants.stays_the_same(frame.attempt, value):
        return value
    identity = frame.symbol(anchor.point, (name, anchor, "contents"))
    size = _size_after(frame, name, anchor, changes) if kind_of(value) == "list" else None
    return changed(value, made(None, size, identity) if size else identity)


def _changes(frame: Frame, name: str) -> Writes:
    scope = frame.scope
    if not frame.attempt.is_strict:
        return [_written(scope, name)[1]]
    mutations = mutations_of(scope)
    found = mutations.to_contents(name)
    return [*found, mutations.calls] if _is_shared(scope, name.partition(".")[0]) else found


@query
def _is_shared(scope: Scope, name: str) -> bool:
    """Whether other functions can get at a variable, so that any call may change what it holds."""
    if scope.kind != "function" or home_of(scope, name) is not scope:
        return True
    inner = scope.module.steps_with(name, anywhere, scope) if scope.body.definitions else ()
    return any(each is not scope and any(mutations_of(each).to_contents(name)) for each, _, _ in inner)


def _size_after(frame: Frame, name: str, anchor: Anchor, changes: Writes) -> Term | None:
    """After `name.append(...)`, or a `for` that appends once in every turn."""
    node = anchor.node
    appends = [each for each in (node.body if isinstance(node, ast.For) else [node]) if _appends_to(each, name)]
    if anchor.how != "after" or len(appends) != 1 or any_in([_written(frame.scope, name)[0]], node):
        return None
    if sum(len(each[between(each, start_of(node), end_of(node))]) for each in changes) != 1:
        return None
    before, added = Spot.before(frame.scope.step_at(start_of(node))), ONE
    if isinstance(node, ast.For):
        if any(isinstance(each, ast.Break | ast.Continue) for each, _ in statements(node, nested=False)):
            return None
        if any(any_in(_changes(frame, each), node) for each in names_in(node.iter)):
            return None
        added = length(expressions.term(frame, before, node.iter))
        frame.note("This loop appends to {} once for each item.", node, name)
    frame.attempt.budget.spend(20)
    return operation("+", length(read(frame, before, name)), added)


def _appends_to(statement: ast.AST, name: str) -> bool:
    call = statement.value if isinstance(statement, ast.Expr) else None
    return isinstance(call, ast.Call) and dotted(call.func) == f"{name}.append"


def _value(frame: Frame, spot: Spot, name: str) -> Term:
    if "." in name:
        return _attribute(frame, spot, name)
    scope = frame.scope
    assignments = _written(scope, name)[0]
    if frame.attempt.is_strict and _is_rebound_elsewhere(scope, name):
        anchor = last_write([assignments, mutations_of(scope).calls, mutations_of(scope).pauses], spot)
        return frame.symbol(anchor.point if anchor else _ENTRY, (name, anchor, "shared"))
    if anchor := last_write([assignments], spot):
        return _assigned(frame, spot, name, anchor)
    if name in scope.body.signature:
        return elsewhere.parameter(frame, name)
    return frame.symbol(_ENTRY, (name,)) if assignments or home_of(scope, name).parent else elsewhere.named(frame, name)


@query
def _is_rebound_elsewhere(scope: Scope, name: str) -> bool:
    return any(rebinds(binding) for _, binding in shared_bindings(home_of(scope, name), name))


def last_store(frame: Frame, spot: Spot, attribute: str, *others: Writes) -> Term:
    """Tells the values of an attribute apart, of whatever object."""
    stores = mutations_of(frame.scope).stores.get(attribute, ()) if frame.attempt.is_strict else ()
    anchor = last_write([stores, *(each for more in others for each in more)], spot)
    return frame.symbol(anchor.point, (attribute, anchor, "stored")) if anchor else NONE


def _attribute(frame: Frame, spot: Spot, name: str) -> Term:
    scope, is_strict = frame.scope, frame.attempt.is_strict
    holder, _, attribute = name.rpartition(".")
    root = name.partition(".")[0]
    assignments = _written(scope, name)[0]
    cls = scope.owner if holder == scope.receiver and not _written(scope, holder)[0] else None
    # Any other attribute may be a property, which need not give back what it was given.
    is_field = cls is not None and not (is_strict and (home := definer(cls, attribute)) and home.definitions(attribute))
    changes: Writes = [assignments]
    if cls and is_field and is_strict and not fields.is_settled(scope, cls, attribute):
        changes += mutations_of(scope).to_attributes(holder)
    stamp = last_store(frame, spot, attribute, changes)
    if is_field and assignments and stamp != NONE:
        others = [*changes[1:], *([_stores_on_others(scope, name)] if is_strict else [])]
        anchor = last_write([assignments, *others], spot)
        if anchor and (isinstance(anchor.node, ast.If) or not any_at(others, anchor)):
            return _assigned(frame, spot, name, anchor)
    if stamp == NONE and frame.caller and (given := elsewhere.argument_name(frame, root)):
        is_untouched = not last_write([_written(scope, each)[0] for each in prefixes(name)], spot)
        if is_untouched and not last_write(_changes(frame, holder), spot):
            caller, call = frame.caller
            return read(caller, call.spot, given + name[len(root) :])
    if cls and is_field:
        return fields.field(frame, cls, attribute, stamp)
    owner = read(frame, spot, holder)
    if bare(owner)[0] == "global" and stamp == NONE and (owner == bare(owner) or attribute[:1].isupper()):
        return "global", bare(owner)[1], f"{bare(owner)[2]}.{attribute}"
    return "attribute", owner, attribute, stamp


@query
def _stores_on_others(scope: Scope, name: str) -> list[Mutation]:
    own = {each.step.node for each in _written(scope, name)[0]}
    return [each for each in mutations_of(scope).stores.get(name.rpartition(".")[2], ()) if each.step.node not in own]


def _assigned(frame: Frame, spot: Spot, name: str, anchor: Anchor) -> Term:
    node, attempt = anchor.node, frame.attempt
    assignments = _written(frame.scope, name)[0]
    inside = assignments[between(assignments, start_of(node), end_of(node))]
    symbol = partial(frame.symbol, anchor.point, (name, anchor))
    if anchor.how == "head":
        binding = next((each for each in inside if each.point == anchor.point), None)
        if binding and isinstance(node, ast.For) and spot.point <= end_of(node.body[-1]):
            return symbol(None, partial(_turns, frame, binding, node))
        is_first = binding and binding.value and _is_run_first(binding)
        return _given(frame, name, binding) if binding and is_first else symbol()
    if anchor.how == "after" and isinstance(node, ast.If):
        return symbol(None, partial(_branches, frame, name, node))
    if anchor.how == "after" and isinstance(node, ast.With | ast.Try):
        return symbol(None, partial(_endings, frame, name, node, inside))
    if anchor.how == "within" or isinstance(node, (*LOOPS, ast.Match)):
        return symbol(None, partial(_any_assignment, frame, name, node, inside))
    if len(inside) != 1 or attempt.nesting > 12:
        return symbol()
    return _given(frame, name, inside[0])


def _is_run_first(walrus: Binding) -> bool:
    """Whether its statement cannot pass it by."""
    node = getattr(walrus.step.node, "test", None) or getattr(walrus.step.node, "value", None)
    while isinstance(node, ast.Compare | ast.BoolOp | ast.UnaryOp):
        node = (
            node.left
            if isinstance(node, ast.Compare)
            else node.values[0]
            if isinstance(node, ast.BoolOp)
            else node.operand
        )
    return isinstance(node, ast.NamedExpr) and node.target is walrus.node


def _given(frame: Frame, name: str, binding: Binding) -> Term:
    """The value that one binding gives."""
    statement, spot = binding.step.node, Spot.inside(binding.step)
    if isinstance(binding.node, (*DEFINITIONS, ast.alias)) and not frame.scope.parent:
        return elsewhere.named(frame, name) if len(frame.scope.bindings(name)) == 1 else unknown()
    is_plain = isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign) and binding.point == end_of(statement)
    if not binding.value or not (is_plain or _is_run_first(binding)) or _is_starred(statement):
        return frame.symbol(binding.point, (name,))
    value = expressions.term(frame, spot, binding.value)
    if isinstance(statement, ast.AugAssign) and is_plain:
        frame.attempt.nesting += 2
        value = expressions.combined(read(frame, spot, name), statement.op, value)
        frame.attempt.nesting -= 2
    for position in binding.selectors:
        value = unpacked(value, constant(position))
    frame.note("{} gets its value here.", statement, name)
    return value


def _is_starred(statement: ast.AST) -> bool:
    pending = list(getattr(statement, "targets", ()))
    for target in pending:
        pending += getattr(target, "elts", ())
    return any(isinstance(target, ast.Starred) for target in pending)


def _at_end(frame: Frame, name: str, block: list[ast.stmt]) -> Option:
    view = frame.back_at(Spot.after(frame.scope.step_at(start_of(block[-1]))))
    return knowledge.option(view, partial(read, view, view.spot, name))


def _branches(frame: Frame, name: str, node: ast.If) -> list[Option]:
    step, found = frame.scope.step_at(start_of(node)), []
    for block in (node.body, node.orelse):
        if not stops(block):
            last = Spot.after(frame.scope.step_at(start_of(block[-1]))) if block else None
            view = frame.back_at(last or Spot.inside(step)._replace(point=end_of(node.test)))
            way = partial(knowledge.branch, view, step, block is node.body)
            found.append(knowledge.option(view, partial(read, view, view.spot, name), way))
    return found


def _endings(frame: Frame, name: str, node: ast.With | ast.Try, inside: list[Binding]) -> list[Option] | None:
    if isinstance(node, ast.With):
        is_left_early = knowledge.may_swallow(frame, node)
        return _any_assignment(frame, name, node, inside) if is_left_early else [_at_end(frame, name, node.body)]
    if node.finalbody and inside and inside[-1].point > start_of(node.finalbody[0]):
        return [_at_end(frame, name, node.finalbody)]
    if any(handler.name == name for handler in node.handlers) or (node.finalbody and frame.attempt.is_strict):
        return _any_assignment(frame, name, node, inside)
    blocks = [node.body + node.orelse, *(handler.body for handler in node.handlers)]
    return [_at_end(frame, name, block) for block in blocks if not stops(block)]


def _any_assignment(frame: Frame, name: str, node: ast.AST, inside: list[Binding]) -> list[Option] | None:
    """The value from before a statement, or one that some part of it gave."""
    if frame.since or len(inside) > _MOST_ASSIGNMENTS:
        return None
    view = frame.back_at(Spot.before(frame.scope.step_at(start_of(node))))
    found = [knowledge.option(view, partial(read, view, view.spot, name))]
    for binding in (each for each in inside if not counts_up(each)):
        view = frame.in_earlier_turn(start_of(node), Spot.before(binding.step), object())
        found.append(knowledge.option(view, partial(_given, view, name, binding)))
    return counted_up(found) if any(map(counts_up, inside)) else found


def counts_up(binding: Binding) -> bool:
    match binding.step.node:
        case ast.AugAssign(op=ast.Add(), value=ast.Constant(int()) | ast.Call(ast.Name("len"))):
            return True
    return False


def counted_up(options: list[Option]) -> list[Option]:
    """Only for an integer is adding zero the same as never adding."""
    raised = [each._replace(value=operation("+", each.value, count(unknown()))) for each in options]
    return raised + [each for each in options if kind_of(each.value) != "int"]


def _turns(frame: Frame, binding: Binding, loop: ast.For) -> list[Option] | None:
    """What a `for` gives its variable, if it runs over numbers or over a display."""
    view = frame.back_at(Spot.before(binding.step))
    source, selectors = loop.iter, binding.selectors
    called = expressions.builtin_called(frame, source)
    arguments = source.args if isinstance(source, ast.Call) else []
    is_counter = (called, selectors, len(arguments)) == ("enumerate", (ITEM, 0), 1)
    is_range = (called, selectors) == ("range", (ITEM,)) and len(arguments) in (1, 2)
    is_listed = selectors == (ITEM,) and isinstance(source, ast.Tuple | ast.List | ast.Set)
    if not (is_counter or is_range or is_listed) or _is_starred(ast.Delete([loop.target])):
        return None
    value = unknown(None if is_listed else "int")

    def bounds() -> Term:
        view.note("The loop gives {} these values.", loop, dotted(binding.node))
        if is_listed:
            return contained(value, expressions.term(view, view.spot, source))
        *start, stop = (expressions.term(view, view.spot, each) for each in arguments)
        if is_counter and any_in(_changes(frame, dotted(arguments[0])), loop):
            return at_most(ZERO, value)
        return all_of(at_most(start[0] if start else ZERO, value), less(value, length(stop) if is_counter else stop))

    return [knowledge.option(view, lambda: value, bounds)]

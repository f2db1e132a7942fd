"""What each name in a scope is given, and which of those values can reach a point."""

import ast
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from assertlint.summary.selectors import ENTERED, ITEM, Selectors
from assertlint.summary.steps import LOOPS, Point, Step, block_around, end_of, holds, leaves, own_nodes, start_of
from assertlint.summary.syntax import DEFINITIONS, dotted, words

How = Literal["set", "item", "merge"]  # the name gets the value, gets it as an item, or is changed by it

ADDING_METHODS = words("append appendleft add insert setdefault put put_nowait")
MERGING_METHODS = words("extend update feed")
_MOST_REACHING = 50


class Binding(NamedTuple):
    node: ast.AST  # the target, the import's alias, the definition, the handler or the pattern
    value: ast.expr | None  # None for an import, a definition, a caught error or `del`
    selectors: Selectors  # the part of the value that is bound
    how: How
    step: Step
    point: Point  # from where on it holds
    reach: Point  # up to where it replaces earlier values


class Reaching(NamedTuple):
    bindings: Sequence[Binding]  # latest first
    from_entry: bool  # whether the value that the name had at the scope's entry can get here too
    complete: bool = True


class Target(NamedTuple):
    name: str  # dotted, so `self.size` is one too
    node: ast.AST
    value: ast.expr | None = None
    selectors: Selectors = ()
    how: How = "set"


def bindings_of(steps: Sequence[Step], *, has_walrus: bool) -> dict[str, list[Binding]]:
    found: dict[str, list[Binding]] = {}
    for step in steps:
        node = step.node
        for inner in own_nodes(node) if has_walrus else ():
            if isinstance(inner, ast.NamedExpr):
                binding = Binding(inner.target, inner.value, (), "set", step, end_of(inner), step.reach)
                found.setdefault(inner.target.id, []).append(binding)
        for name, target, value, selectors, how in _bound(step):
            if isinstance(node, ast.ExceptHandler | ast.match_case):
                point = step.point
            else:
                point = end_of(value if value and hasattr(node, "body") else node)
            reach = end_of(node.body[-1]) if isinstance(node, ast.For | ast.AsyncFor) else step.reach
            found.setdefault(name, []).append(Binding(target, value, selectors, how, step, point, reach))
    return found


def _bound(step: Step) -> list[Target]:
    match node := step.node:
        case ast.Assign():
            return [each for target in node.targets for each in targets(target, node.value)]
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=receiver, attr=method), args=[*_, value])):
            is_filled = method in ADDING_METHODS or method in MERGING_METHODS
            return targets(receiver, value, (), "item" if method in ADDING_METHODS else "merge") if is_filled else []
        case ast.AnnAssign(value=ast.expr()):
            return targets(node.target, node.value)
        case ast.AugAssign():
            return targets(node.target, node.value, (), "merge")
        case ast.For() | ast.AsyncFor():
            return targets(node.target, node.iter, (ITEM,))
        case ast.With() | ast.AsyncWith():
            return [each for item in node.items for each in targets(item.optional_vars, item.context_expr, (ENTERED,))]
        case ast.Import() | ast.ImportFrom():
            return [Target(alias.asname or alias.name.partition(".")[0], alias) for alias in node.names]
        case ast.Delete():
            return [Target(target.id, target) for target in node.targets if isinstance(target, ast.Name)]
        case ast.match_case():
            return list(_captured(node, getattr(step.ancestors[-1], "subject", None)))
    return [Target(node.name, node)] if isinstance(node, (*DEFINITIONS, ast.ExceptHandler)) and node.name else []


def targets(first: ast.expr | None, given: ast.expr | None, within: Selectors = (), kind: How = "set") -> list[Target]:
    found = []
    pending: list[tuple[ast.expr | None, Selectors, How]] = [(first, within, kind)]
    for target, selectors, how in pending:
        if isinstance(target, ast.Tuple | ast.List):
            is_counted = not any(isinstance(element, ast.Starred) for element in target.elts)
            for position, element in enumerate(target.elts):
                if isinstance(element, ast.Starred):
                    pending.append((element.value, selectors, how))
                else:
                    pending.append((element, (*selectors, position if is_counted else ITEM), how))
        elif isinstance(target, ast.Subscript):
            pending.append((target.value, selectors, "item"))
        elif target and (name := dotted(target)):
            found.append(Target(name, target, given, selectors, how))
    return found


def _captured(case: ast.match_case, subject: ast.expr | None) -> Iterator[Target]:
    for pattern in own_nodes(case):
        name = getattr(pattern, "name", None) or getattr(pattern, "rest", None)
        if isinstance(pattern, ast.pattern) and name:
            yield Target(name, pattern, subject, () if pattern is case.pattern else (ITEM,))


def reaching(every: Sequence[Binding], at: Step, point: Point) -> Reaching:
    """Of all the bindings of one name, those that can reach a point of a step."""
    before = bisect_left(every, (point[0], point[1] + 1), key=lambda binding: binding.point)
    found: list[Binding] = []
    settled: Point | None = None  # where the name is surely bound
    for index in range(before - 1, -1, -1):
        binding = every[index]
        if settled and binding.point < settled:
            break
        if before - index > _MOST_REACHING:
            return Reaching(found, True, False)
        if binding.how == "set" and point < binding.reach:
            found.append(binding)
            settled = binding.point
        elif not _is_cut_off(binding, at, point):
            found.append(binding)
            settled = settled or _every_branch_binds(binding, every, point)
    loop = next((each for each in (*at.blocks, at.node) if _repeats(each, point, settled)), None)
    later = [each for each in every[before : before + _MOST_REACHING + 1] if loop and each.point <= end_of(loop)]
    return Reaching(found + later, settled is None, len(later) <= _MOST_REACHING)


def _repeats(block: ast.AST, point: Point, settled: Point | None) -> bool:
    """Whether a loop can bring later values round to the point."""
    if not isinstance(block, LOOPS) or (settled and settled >= start_of(block)):
        return False
    return isinstance(block, ast.While) or not holds(block.iter, point)


def _is_cut_off(binding: Binding, at: Step, point: Point) -> bool:
    """Whether a binding is in another branch than the point, or in one that returns or raises first."""
    for block in binding.step.blocks:
        if isinstance(block, (*LOOPS, ast.Try)):
            return False
        if isinstance(block, ast.If):
            own = block_around(block, start_of(binding.step.node))
            if point > end_of(own[-1]) and (block in at.blocks or leaves(own)):
                return True
    return False


def _every_branch_binds(binding: Binding, every: Sequence[Binding], point: Point) -> Point | None:
    """The start of an `if` or `try` around the binding, before the point, that sets the name on each way through."""
    ancestors = binding.step.ancestors
    for depth, block in enumerate(ancestors[1:], 1):
        if end_of(block) < point:
            around = block_around(ancestors[depth - 1], start_of(block))  # none for a case of a `match`
            is_on_the_way = depth == 1 or (bool(around) and point < end_of(around[-1]))
            setting = {each.step.node for each in every if each.how == "set" and not isinstance(each.step.node, LOOPS)}
            return start_of(block) if is_on_the_way and _always_sets(block, setting) else None
    return None


def _always_sets(first: ast.AST, setting: set[ast.AST]) -> bool:
    pending = [first]
    for statement in pending:
        if isinstance(statement, ast.If):
            branches = [statement.body, statement.orelse]
        elif isinstance(statement, ast.Try):
            branches = [statement.body + statement.orelse, *(handler.body for handler in statement.handlers)]
        else:
            return False
        for branch in branches:
            if not branch:
                return False
            if setting.isdisjoint(branch) and not leaves(branch):
                pending.append(branch[-1])
    return True

"""Proves a change before it is written. It reads the new text afresh, and shares no code with what wrote it."""

import ast
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from assertlint.findings import Edit, FileError, Position
from assertlint.fix.verify_operands import Operands
from assertlint.settings.template import CONDITION, MESSAGE
from assertlint.sources.newer_strings import strings_and_comments
from assertlint.sources.source import Source
from assertlint.sources.syntax import compile_error, parse

_OPPOSITES = ({ast.Is, ast.IsNot}, {ast.In, ast.NotIn})
_OPPOSITES_IF_PLAIN = ({ast.Eq, ast.NotEq}, {ast.Lt, ast.GtE}, {ast.Gt, ast.LtE})
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)

_IsPlain = Callable[[ast.expr], bool]


class Intent(NamedTuple):
    """How a guard is meant to differ from an ordinary one."""

    message: str | None = None  # in place of the assert's own
    failures: tuple[str, ...] = ()  # the statements that it may fail with, each with its gaps
    is_eager: bool = False  # a name as its message needs no lambda
    flips_equality: bool = False  # `!=` may negate `==`, whatever the operands are


def fault(
    source: Source,
    tree: ast.Module,
    edits: Sequence[Edit],
    changed: Mapping[ast.stmt, Intent],
    imported: Collection[str],
) -> str | None:
    """What is wrong with the edits, or None. They may replace `changed` by guards and bind `imported`, and no more."""
    ordered = sorted(edits)
    if any(one.end > other.start for one, other in pairwise(ordered)):
        return "two edits overlap"
    # Parsing is the cost, so definitions that no edit touches are read as `pass`.
    elided = dict(_untouched(source, tree, ordered))
    text = source.edited_text([*edits, *elided.values()]).replace("\r\n", "\n").replace("\r", "\n")
    try:
        new_tree = parse(text, source.path)
    except FileError as error:
        return f"the result would not parse ({error.cause})"
    if error_text := compile_error(text):
        return f"the result would not compile ({error_text})"
    new_tree.body = list(_without_imports(new_tree.body, imported))
    operands = Operands(tree)
    meant = {node: _Change(node, intent, partial(operands.is_plain, node)) for node, intent in changed.items()}
    return _Comparison(meant, set(elided)).difference(tree, new_tree)


def lost_comment(old: str, new: str) -> str | None:
    if "#" not in old:
        return None
    # Two comments may now share a line, so each is looked for inside the new ones.
    comments, kept = _comments(old), "\n".join(_comments(new))
    return next((comment for comment in comments if kept.count(comment) < comments.count(comment)), None)


def _comments(code: str) -> list[str]:
    return [code[start:end].rstrip() for start, end in strings_and_comments(code) if code[start] == "#"]


def _untouched(source: Source, tree: ast.Module, edits: Sequence[Edit]) -> Iterator[tuple[ast.stmt, Edit]]:
    ends = [edit.end.row for edit in edits]
    pending = list(tree.body)
    for node in pending:
        if not isinstance(node, _DEFINITIONS):
            continue
        first, last = min(each.lineno for each in (node, *node.decorator_list)), node.end_lineno or 0
        index = bisect_left(ends, first)
        line = source.lines[first - 1]
        if index < len(edits) and edits[index].start.row <= last:
            pending += node.body if isinstance(node, ast.ClassDef) else ()
        elif line.lstrip().startswith(("@", "def", "async", "class")):
            start = Position(first, len(line) - len(line.lstrip()) + 1)
            yield node, Edit(start, source.position(last, node.end_col_offset or 0), "pass")


def _without_imports(body: list[ast.stmt], imported: Collection[str]) -> Iterator[ast.stmt]:
    for node in body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            node.names = [each for each in node.names if (each.asname or each.name.split(".")[0]) not in imported]
        if getattr(node, "names", True):
            yield node


class _Comparison:
    def __init__(
        self,
        changed: Mapping[ast.stmt, "_Change"],
        elided: set[ast.stmt],
        gaps: Mapping[str, Callable[[Any], bool]] = {},
    ) -> None:
        """`gaps` has a test for whatever stands in the place of a name."""
        self.changed, self.elided, self.gaps = changed, elided, gaps

    def difference(self, old: ast.AST, new: ast.AST) -> str | None:
        pending = [(old, new)]
        for one, other in pending:
            if isinstance(one, ast.Name) and one.id in self.gaps:
                if self.gaps[one.id](other):
                    continue
                return _differs(one)
            if type(one) is not type(other):
                return _differs(one)
            for field in one._fields:
                mine, theirs = getattr(one, field, None), getattr(other, field, None)
                if type(mine) is list and mine and isinstance(mine[0], ast.stmt):
                    if problem := self._pair_statements(mine, theirs, pending):
                        return problem
                elif not _pair(mine, theirs, pending):
                    return _differs(one)
        return None

    def _pair_statements(self, old: list[ast.stmt], new: Any, pending: list[tuple[ast.AST, ast.AST]]) -> str | None:
        remaining = iter(new)
        for node in old:
            if node in self.changed:
                if not self.changed[node].is_made_by(remaining):
                    return f"the new check at line {node.lineno} would not mean the same"
                continue
            partner = next(remaining, None)
            if partner is None or (node in self.elided and not isinstance(partner, ast.Pass)):
                return _differs(node)
            pending += [] if node in self.elided else [(node, partner)]
        return _differs(old[-1]) if next(remaining, None) else None


def _differs(node: ast.AST) -> str:
    return f"other code would change, near line {getattr(node, 'lineno', 1)}"


def _pair(mine: Any, theirs: Any, pending: list[tuple[ast.AST, ast.AST]]) -> bool:
    if isinstance(mine, ast.AST):
        pending.append((mine, theirs))
        return True
    if type(mine) is list:
        return len(mine) == len(theirs) and all(_pair(a, b, pending) for a, b in zip(mine, theirs, strict=True))
    return type(mine) is type(theirs) and bool(mine == theirs)


def _same(one: ast.AST | None, other: ast.AST | None) -> bool:
    return one is not None and other is not None and _Comparison({}, set()).difference(one, other) is None


def _opposite(one: ast.expr, other: ast.expr, is_plain: _IsPlain, equality: bool = False) -> bool:
    for negation, plain in ((one, other), (other, one)):
        if isinstance(negation, ast.UnaryOp) and isinstance(negation.op, ast.Not) and _same(negation.operand, plain):
            return True
    if isinstance(one, ast.BoolOp) and isinstance(other, ast.BoolOp):
        is_dual = type(one.op) is not type(other.op) and len(one.values) == len(other.values)
        pairs = zip(one.values, other.values, strict=True)
        return is_dual and all(_opposite(a, b, is_plain, equality) for a, b in pairs)
    if not (isinstance(one, ast.Compare) and isinstance(other, ast.Compare) and len(one.ops) == len(other.ops) == 1):
        return False
    operators = {type(one.ops[0]), type(other.ops[0])}
    is_exact = (equality and ast.Eq in operators) or (is_plain(one.left) and is_plain(one.comparators[0]))
    is_flipped = operators in _OPPOSITES or (operators in _OPPOSITES_IF_PLAIN and is_exact)
    match one, other.ops:
        case ast.Compare(ast.Call(ast.Name("len")), [ast.Gt()], [ast.Constant(0)]), [ast.Eq()]:
            is_flipped = is_plain(one.left)
    return is_flipped and _same(one.left, other.left) and _same(one.comparators[0], other.comparators[0])


class _Change:
    """One statement, and what may replace it."""

    def __init__(self, old: ast.stmt, intent: Intent, is_plain: _IsPlain) -> None:
        self.old, self.intent, self.is_plain = old, intent, is_plain

    def is_made_by(self, following: Iterator[ast.stmt]) -> bool:
        old, first = self.old, next(following, None)
        if first is None or not isinstance(old, ast.Assert):
            return isinstance(old, ast.If) and _is_shortened(old, first, self.is_plain)
        message = old.msg if self.intent.message is None else ast.Constant(self.intent.message)
        if _is_false(old.test):
            block = [first]
            while isinstance(block[-1], ast.ImportFrom | ast.Assign):
                block.append(next(following, ast.Pass()))
            return self._fails(block, message)
        if self._guards(first, old.test, message):
            return True
        if message or not isinstance(old.test, ast.BoolOp) or not isinstance(old.test.op, ast.And):
            return False
        head, *tail = old.test.values
        return self._guards(first, head, None) and all(
            self._guards(next(following, ast.Pass()), operand, None) for operand in tail
        )

    def _guards(self, new: ast.stmt, condition: ast.expr, message: ast.expr | None) -> bool:
        if isinstance(new, ast.If):
            is_opposite = _opposite(condition, new.test, self.is_plain, self.intent.flips_equality)
            return is_opposite and not new.orelse and self._fails(new.body, message)
        if any(self._follows(each, [new], condition, message) for each in self.intent.failures if CONDITION in each):
            return True
        if not (isinstance(new, ast.Expr) and isinstance(call := new.value, ast.Call) and len(call.args) in (2, 3)):
            return False
        is_the_name = self.intent.is_eager and isinstance(message, ast.Name) and _same(call.args[1], message)
        return _same(call.args[0], condition) and (is_the_name or _is_lazily(call.args[1], message))

    def _fails(self, block: list[ast.stmt], message: ast.expr | None) -> bool:
        if any(self._follows(each, block, None, message) for each in self.intent.failures):
            return True
        *imports, failure = block
        return all(isinstance(each, ast.ImportFrom) for each in imports) and _fails_with(failure, message)

    def _follows(self, failure: str, new: list[ast.stmt], condition: ast.expr | None, message: ast.expr | None) -> bool:
        gaps = {MESSAGE: partial(_is_message, old=message), CONDITION: partial(_same, condition)}
        return _Comparison({}, set(), gaps).difference(ast.parse(failure), ast.Module(new, [])) is None


def _is_shortened(old: ast.If, new: ast.stmt | None, is_plain: _IsPlain) -> bool:
    raised, call = getattr(old.body[0], "exc", None), getattr(new, "value", None)
    if not isinstance(raised, ast.Call) or not isinstance(new, ast.Expr) or not isinstance(call, ast.Call):
        return False
    is_alone = len(old.body) == 1 and not old.orelse and not raised.keywords and not getattr(old.body[0], "cause", None)
    if not is_alone or len(call.args) != 3:
        return False
    condition, message, error = call.args
    return (
        _opposite(old.test, condition, is_plain) and _is_lazily(message, raised.args[0]) and _same(error, raised.func)
    )


def _is_false(condition: ast.expr) -> bool:
    negated = isinstance(condition, ast.UnaryOp) and isinstance(condition.op, ast.Not)
    constant = getattr(condition, "operand", None) if negated else condition
    return isinstance(constant, ast.Constant) and bool(constant.value) == negated


def _fails_with(new: ast.stmt | None, message: ast.expr | None) -> bool:
    error = new.exc if isinstance(new, ast.Raise) else new.value if isinstance(new, ast.Return) else None
    if isinstance(error, ast.Call) and len(error.args) == 1 and _is_message(error.args[0], message):
        return True
    return isinstance(new, ast.Raise) and _same(error, message)


def _is_lazily(argument: ast.expr, message: ast.expr | None) -> bool:
    if isinstance(argument, ast.Lambda):
        suspends = any(isinstance(node, ast.Yield | ast.YieldFrom | ast.NamedExpr) for node in ast.walk(argument))
        return not suspends and _is_message(argument.body, message)
    pieces = argument.values if isinstance(argument, ast.JoinedStr) else [argument]
    return all(isinstance(piece, ast.Constant) for piece in pieces) and _is_message(argument, message)


def _is_message(new: ast.expr, old: ast.expr | None) -> bool:
    return _same(new, old) if old else isinstance(new, ast.Constant | ast.JoinedStr)

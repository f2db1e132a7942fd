"""The libcst transformer that turns one statement into its guards. It works on hidden code."""

import ast
import re
from collections.abc import Iterator
from typing import Any

import libcst as cst

from assertlint.fix.model import UnfixableError
from assertlint.fix.writer.draft import GAP, Draft, Drafts
from assertlint.fix.writer.literals import Literals

_DEEPEST = 100  # libcst recurses, and its parser takes the process down with it
_MOST_ADJACENT_STRINGS = 200  # which it nests too
_ADJACENT = re.compile(r"""["'](?:[\s\\]|#.*)*["']""")
_PRINTER = cst.Module([])


class GuardTransformer(cst.CSTTransformer):
    """Moves the expressions of an `assert`, or of an `if ...: raise`, into the gaps of the drafts."""

    def __init__(self, hidden: str, drafts: Drafts, literals: Literals) -> None:
        tree = drafts.site.node
        if _depth(tree) > _DEEPEST or len(_ADJACENT.findall(hidden)) > _MOST_ADJACENT_STRINGS:
            raise UnfixableError("it nests too deep to rewrite")
        written = dict(_counterparts(tree, cst.parse_statement(hidden)))
        self._expressions = {gap: _unbracketed(written[node]) for gap, node in drafts.gaps.items()}
        self._literals = literals

    def filled(self, draft: Draft) -> Draft:
        """The draft without gaps, as hidden code. Its message and condition are spelled as its statements hold them."""
        message = self._literals.hide(draft.message)

        def hidden(code: str) -> str:
            return message.join(map(self._literals.hide, code.split(draft.message)))

        statements = [self._transformed(hidden(statement)) for statement in draft.statements]
        condition = self._transformed(draft.condition)
        return Draft(condition if draft.test else "", statements, condition, self._transformed(message))

    def _transformed(self, code: str) -> str:
        if not GAP.search(code):
            return code
        node = self._expressions.get(code) or cst.parse_statement(code).visit(self)
        assert isinstance(node, cst.CSTNode)
        return _PRINTER.code_for_node(node).removesuffix("\n")

    def leave_Name(self, original_node: cst.Name, updated_node: cst.Name) -> cst.BaseExpression:
        expression = self._expressions.get(updated_node.value)
        if expression is None:
            return updated_node
        return expression.with_changes(
            lpar=[*updated_node.lpar, *expression.lpar], rpar=[*expression.rpar, *updated_node.rpar]
        )


def _counterparts(tree: Any, statement: Any) -> Iterator[tuple[ast.expr | None, cst.BaseExpression]]:
    """Each node of `ast` that a gap may stand for, with libcst's node for it."""
    if isinstance(tree, ast.Assert):
        pending = [(tree.test, statement.body[0].test), (tree.msg, statement.body[0].msg)]
    else:
        inner = statement.body.body[0]
        raised = (inner if isinstance(statement.body, cst.SimpleStatementSuite) else inner.body[0]).exc
        pending = [(tree.test, statement.test), (tree.body[0].exc.args[0], raised.args[0].value)]
    for node, written in pending:
        yield node, written
        if isinstance(node, ast.UnaryOp):
            pending.append((node.operand, written.expression))
        elif isinstance(node, ast.Compare):
            pending += [(node.left, written.left), (node.comparators[0], written.comparisons[0].comparator)]
        elif isinstance(node, ast.BoolOp):
            for operand in reversed(node.values[1:]):
                pending.append((operand, written.right))
                written = written.left
            pending.append((node.values[0], written))


def _unbracketed(node: cst.BaseExpression) -> cst.BaseExpression:
    """A tuple and a generator keep the pair that makes them what they are."""
    if isinstance(node, cst.Tuple | cst.GeneratorExp):
        return node.with_changes(lpar=node.lpar[-1:], rpar=node.rpar[:1])
    return node.with_changes(lpar=(), rpar=()) if node.lpar else node


def _depth(statement: ast.AST) -> int:
    """As libcst nests it, where each further `and` is a level."""
    pending = [(statement, 0)]
    for node, depth in pending:
        step = len(node.values) if isinstance(node, ast.BoolOp) else 1
        pending += [(child, depth + step) for child in ast.iter_child_nodes(node)]
    return max(depth for _, depth in pending)

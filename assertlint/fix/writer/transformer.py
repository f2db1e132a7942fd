"""The libcst transformer that turns one statement into its guards. It works on hidden code."""

import ast
from collections.abc import Iterator
from typing import Any

import libcst as cst

from assertlint.fix.model import Plan, UnfixableError
from assertlint.fix.writer.draft import GAP, Draft, Drafts
from assertlint.fix.writer.literals import Literals


def transformed(plan: Plan, hidden: str, literals: Literals) -> list[Draft]:
    """The drafts for the statement `hidden`, with its expressions in their gaps."""
    try:
        drafts = Drafts(plan)
        written = dict(_counterparts(drafts.site.node, cst.parse_statement(hidden)))
        transformer = _GapFiller({gap: _unbracketed(written[node]) for gap, node in drafts.gaps.items()})
        return [transformer.filled(draft, literals) for draft in drafts.guards]
    except (cst.ParserSyntaxError, cst.CSTValidationError, RecursionError):
        raise UnfixableError("libcst cannot read this statement") from None


class _GapFiller(cst.CSTTransformer):
    def __init__(self, expressions: dict[str, cst.BaseExpression]) -> None:
        self._expressions = expressions

    def filled(self, draft: Draft, literals: Literals) -> Draft:
        """The message is hidden once, so that it can be found in the statements."""
        message = literals.hide(draft.message)
        statements = [message.join(map(literals.hide, code.split(draft.message))) for code in draft.statements]
        condition, message, *statements = map(self._code, [draft.condition, message, *statements])
        return Draft(condition if draft.test else "", statements, condition, message)

    def _code(self, code: str) -> str:
        if not GAP.search(code):
            return code
        node: Any = self._expressions.get(code) or cst.parse_statement(code).visit(self)
        return cst.Module([]).code_for_node(node).removesuffix("\n")

    def leave_Name(self, original_node: cst.Name, updated_node: cst.Name) -> cst.BaseExpression:
        if not (node := self._expressions.get(updated_node.value)):
            return updated_node
        return node.with_changes(lpar=[*updated_node.lpar, *node.lpar], rpar=[*node.rpar, *updated_node.rpar])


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

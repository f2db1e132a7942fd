"""The text that replaces one statement, laid out for its place in the file."""

import ast
import re
from collections import Counter

import libcst as cst

from assertlint.fix.plan.model import Plan, Replacement, Written
from assertlint.fix.render.excerpt import Excerpt, Piece
from assertlint.fix.render.layout import breaks_in_own_brackets, code, document
from assertlint.fix.render.parts import parsed, refuse_if_too_deep, wrap_string
from assertlint.fix.render.printer import (
    SOFT,
    SPACE,
    Comment,
    Document,
    IfBroken,
    Indented,
    Page,
    group,
    must_break,
    width,
)
from assertlint.fix.render.quotes import usual_quote
from assertlint.fix.render.shape import Branch, Call, shapes

_PRAGMA = re.compile(
    r"(?i)#\s*(?:noqa|nosec|pragma|(?:type|pyright|pylint|pyre\w*|ty|mypy|ruff|flake8|fmt|assertlint):)"
)
_ABOUT_THE_CODE = re.compile(r"(?i)#\s*(?:noqa(?!:\s*(?:S101|ASL\d+)\s*(?:#|$))|(?:type|pyright|pylint|pyre\w*|ty):)")
_ABOUT_LENGTH = re.compile(r"E501|line-too-long")


def replacement(plan: Plan, text: str, comment: str, page: Page) -> tuple[list[str], str]:
    """The comments to put above, and the new statements. `comment` follows `text`, with the blanks before it."""
    assert plan.statement and plan.module
    refuse_if_too_deep(text, plan.statement)
    excerpt = Excerpt(text, plan.statement)
    above: list[str] = []
    statements = []
    for guard, shape in zip(plan.guards, shapes(plan, excerpt), strict=True):
        writer = _Writer(plan, guard, shape.message, page, text)
        statements.append(writer.call(shape, comment) if isinstance(shape, Call) else writer.branch(shape, comment))
        above += writer.displaced
        comment = comment if _ABOUT_THE_CODE.search(comment) else ""
    new = f"\n{page.indent}".join(statements)
    # A comment in a place that the layout has no counterpart for goes above the statement.
    above += [each for each, count in Counter(excerpt.comments()).items() for _ in range(count - new.count(each))]
    return above, new


def _beside(*comments: str) -> list[Document]:
    return [Comment("  " + comment.strip()) for comment in comments if comment]


def _remarked(part: Piece, *comments: str) -> Piece:
    return part._replace(beside=part.beside + comments)


def _with_comments(part: Piece, content: Document, comma: Document = "") -> list[Document]:
    above: list[Document] = [[Comment(comment), SOFT] for comment in part.above]
    below: list[Document] = [[SOFT, Comment(comment)] for comment in part.below]
    return [*above, content, comma, *_beside(*part.beside), *below]


def _laid_out(statement: str, page: Page) -> str:
    keyword = statement.partition(" ")[0] + " " if statement.startswith(("raise ", "return ")) else ""
    value = parsed(Piece(statement.removeprefix(keyword)))
    if isinstance(value, cst.Tuple) and not value.lpar:
        content = Indented([SOFT, code(value)])
        return page.print(group(keyword, IfBroken("("), content, SOFT, IfBroken(")")))
    return page.print([keyword, document(value, bare=True)])


class _Writer:
    def __init__(self, plan: Plan, guard: Replacement, message: Piece, page: Page, text: str) -> None:
        assert plan.module
        self.plan, self.module, self.guard, self.page = plan, plan.module, guard, page
        self.message = parsed(message)
        self.displaced: list[str] = []
        self.was_one_line = "\n" not in text

    def branch(self, branch: Branch, comment: str) -> str:
        if branch.test is None:
            return self._failure(branch, self.page, comment)
        on_test, on_failure = self._share(comment)
        inner = self.page.deeper()
        # What follows `assert x, (` is on the condition's line.
        header = self._if(_remarked(branch.test, *branch.message.opening), on_test)
        return f"{header}\n{inner.indent}{self._failure(branch, inner, on_failure)}"

    def _share(self, comment: str) -> tuple[str, str]:
        """A trailing comment as it goes to the condition and to the message, which may now be on different lines."""
        own = self.guard.message
        if isinstance(own, Written) or not _ABOUT_THE_CODE.search(comment):
            return comment, ""
        on_last_line = self.plan.statement and self.guard.condition.end_lineno == self.plan.statement.end_lineno
        if not on_last_line or (_ABOUT_LENGTH.search(comment) and len(code(self.message)) > self.page.limit / 2):
            return "", comment
        is_plain = not any(
            isinstance(node, ast.Attribute | ast.Call | ast.Subscript | ast.BinOp) for node in ast.walk(own)
        )
        return comment, "" if is_plain else comment

    def _ended(self, text: str, comment: str, page: Page) -> str:
        """Formatters would split the code to make room for an ordinary comment, so a long one moves above."""
        last = (" " * page.column + text).rpartition("\n")[2]
        if comment and not _PRAGMA.search(comment) and width(last + comment) > page.limit:
            self.displaced.append(comment.strip())
            return text
        return text + comment

    def _message(self, room: int) -> Document:
        if len(pieces := self._pieces(room)) > 1:
            rest: list[Document] = [[SPACE, piece] for piece in pieces[1:]]
            return group(pieces[0], *rest, broken=True)
        return document(self.message)

    def _pieces(self, room: int) -> list[str]:
        """Cuts a message of ours that would make a line too long. The author's stays whole, for a search to find."""
        if isinstance(self.guard.message, Written) and width(code(self.message)) > room:
            return wrap_string(self.message, room, usual_quote(self.module, self.plan.quote))
        return []

    def call(self, call: Call, comment: str) -> str:
        condition, message = _remarked(call.condition, *call.message.opening), call.message
        text = self.page.print(self._call_document(call, condition, message))
        if "\n" not in text or not _ABOUT_THE_CODE.search(comment):
            is_header = "\n" in text and _PRAGMA.search(comment) and not condition.opening
            if is_header:
                return self.page.print(self._call_document(call, condition._replace(opening=(comment,)), message))
            return self._ended(text, comment, self.page)
        on_test, on_message = self._share(comment)
        return self.page.print(self._call_document(call, _remarked(condition, on_test), _remarked(message, on_message)))

    def _call_document(self, call: Call, condition: Piece, message: Piece) -> Document:
        inner = self.page.deeper()
        room = self.page.limit - inner.column - len(",")
        content = self._lambda(room) if call.is_lazy else self._message(room)
        is_about_code = any(map(_ABOUT_THE_CODE.search, message.beside))
        if call.is_lazy and is_about_code and inner.print([content, ","]).startswith("lambda: (\n"):
            body = [SOFT, self._lambda_body(room), *_beside(*message.beside)]
            content, message = group("lambda: (", Indented(body), SOFT, ")"), message._replace(beside=())
        last: Document = "," if call.error else IfBroken(",")
        arguments = [*_with_comments(condition, document(parsed(condition)), ","), SPACE]
        arguments += _with_comments(message, content, last)
        arguments += [SPACE, call.error, IfBroken(",")] if call.error else []
        opening = _beside(*condition.opening)
        return group(call.helper, "(", Indented([*opening, SOFT, group(*arguments)]), SOFT, ")")

    def _lambda(self, room: int) -> Document:
        node = self.message
        if isinstance(node, cst.Call | cst.Subscript | cst.List | cst.Dict | cst.Tuple) and breaks_in_own_brackets(
            node
        ):
            hugged: Document = ["lambda: ", document(node, bare=True)]
            inner = self.page.deeper()
            if inner.column + width(inner.print([hugged, ","]).partition("\n")[0]) <= inner.limit:
                return hugged
        body = self._lambda_body(room)
        if isinstance(body, str) and "\n" in body:
            return ["lambda: ", body]
        return group("lambda: ", IfBroken("("), Indented([SOFT, body]), SOFT, IfBroken(")"))

    def _lambda_body(self, room: int) -> Document:
        return self._message(room + len(",") - width(self.page.unit))

    def _if(self, condition: Piece, comment: str) -> str:
        test, page = parsed(condition), self.page
        if not condition.has_comments and breaks_in_own_brackets(test):
            text = page.print(["if ", document(test, bare=True), ":"])
            lines = (" " * page.column + text).split("\n")
            outer = [line for line in lines if not line.startswith(page.indent + page.unit)]
            breaks_outside = "#" in text and must_break(document(test)) and not isinstance(test, cst.UnaryOperation)
            if not breaks_outside and (
                getattr(test, "expression", test).lpar or all(width(line) <= page.limit for line in outer)
            ):
                return self._header(text, comment)
        content = [*_beside(*condition.opening), SOFT, *_with_comments(condition, document(test))]
        return self._header(
            page.print(group("if ", IfBroken("("), Indented(content), SOFT, IfBroken(")"), ":")), comment
        )

    def _header(self, text: str, comment: str) -> str:
        lines = text.split("\n")
        if len(lines) == 3 and self.was_one_line and _ABOUT_THE_CODE.search(comment):
            return "\n".join([lines[0], lines[1] + comment, lines[2]])
        return self._ended(text, comment, self.page)

    def _failure(self, branch: Branch, page: Page, comment: str) -> str:
        late = f"{branch.late_import}\n\n{page.indent}" if branch.late_import else ""
        room = page.limit - page.deeper().column
        argument = Indented([SOFT, *_with_comments(branch.message, self._message(room))])
        if branch.variable:
            assigned = self._commented(self._assignment(branch.variable, argument, page), comment, page)
            return f"{late}{assigned}\n{page.indent}{_laid_out(branch.before + branch.variable + branch.after, page)}"
        if branch.before == "raise ":
            content = document(self.message, bare=True) if isinstance(self.message, cst.Call) else code(self.message)
            return late + self._ended(page.print([branch.before, content]), comment, page)
        if branch.before.count("(") == 1 and (branch.before[-1], branch.after) == ("(", ")"):
            text = page.print(group(branch.before, argument, SOFT, ")"))
        else:
            label = branch.before.rpartition("(")[2].rpartition(" ")[2]  # as in `detail=`
            message = "\n".join(self._pieces(room - len(label) - len(","))) or code(self.message)
            is_bracketed = label and "\n" in message and isinstance(self.guard.message, Written)
            text = _laid_out(branch.before + (f"({message})" if is_bracketed else message) + branch.after, page)
        return late + self._commented(text, comment, page)

    def _assignment(self, variable: str, argument: Document, page: Page) -> str:
        """As formatters do, it leaves out brackets that would not make a lone string fit."""
        text = page.print(group(f"{variable} = ", IfBroken("("), argument, SOFT, IfBroken(")")))
        lines = text.split("\n")
        is_in_vain = len(lines) == 3 and width(lines[1]) > page.limit and "#" not in lines[1]
        if breaks_in_own_brackets(self.message) or (is_in_vain and isinstance(self.message, cst.BaseString)):
            return page.print([f"{variable} = ", document(self.message, bare=True)])
        return text

    def _commented(self, text: str, comment: str, page: Page) -> str:
        lines = text.split("\n")
        if len(lines) > 2 and _ABOUT_THE_CODE.search(comment):
            return "\n".join([*lines[:-2], lines[-2] + comment, lines[-1]])
        return self._ended(text, comment, page)

"""Reads an expression with libcst, which fails on adjacent t-strings, so each t-string passes as a plain string."""

import re
from typing import cast

import libcst as cst

from assertlint.sources.newer_strings import strings_and_comments

_TEMPLATE_PREFIX = re.compile(r"(?i)\b(?:r?t|tr)(?=['\"])")
_PREFIX = re.compile(r"(?i)\b(?:r?[ft]|[ft]r)$")
_MARK = "\N{OBJECT REPLACEMENT CHARACTER}"


class _Verbatim(cst.SimpleString):
    def _validate(self) -> None:
        """Its prefix is not that of a plain string."""


class _Restorer(cst.CSTTransformer):
    def __init__(self, texts: dict[str, str]) -> None:
        self._texts = texts

    def leave_SimpleString(self, original_node: cst.SimpleString, updated_node: cst.SimpleString) -> cst.SimpleString:
        text = self._texts.get(updated_node.value)
        return _Verbatim(text, updated_node.lpar, updated_node.rpar) if text else updated_node


def parse_expression(code: str) -> cst.BaseExpression:
    texts: dict[str, str] = {}
    for quote, end in reversed(list(strings_and_comments(code))):
        prefix = code[quote] != "#" and _PREFIX.search(code, max(quote - 2, 0), quote)
        # The field of an f-string may hold t-strings too.
        if prefix and _TEMPLATE_PREFIX.search(text := code[prefix.start() : end]):
            stand_in = f'"{_MARK}{len(texts)}"'
            texts[stand_in], code = text, code[: prefix.start()] + stand_in + code[end:]
    node = cst.parse_expression(code)
    return cast(cst.BaseExpression, node.visit(_Restorer(texts))) if texts else node

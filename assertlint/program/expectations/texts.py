"""The class's name as text, which a subclass does not match: in the strings of tests, and in stored output."""

import ast
import re
from collections.abc import Iterator

from assertlint.program.expectations.model import NAME, Expectation, Trial, Wording
from assertlint.program.expectations.trials import trials_around
from assertlint.program.expectations.written import expectation_at
from assertlint.program.model import Mention, Module, Scope
from assertlint.summary.steps import Step, own_children
from assertlint.summary.syntax import last_name, words

SPELLINGS = (NAME, f"n{NAME}", f"b{NAME}")  # a search for words takes `\n` and `\b` for the start of one

_MESSAGE = re.compile(r"""(?::\s+|\\?\(\\?["'])([\w ]+)""")
_NO_MESSAGE = re.compile(r"\(\)|\$|[ \t]*(?:\n|\Z)")
_AS_CODE = re.compile(rf"\b(?:raise|except|import|[rR]aises\w*(?=\())\b[^\n:]*{NAME}")  # in a sample of source
_REMARKING = words("fail skip xfail skipTest print assertNotIn msg reason id ids")


def quoted_after(scope: Scope, rest: str, *, may_end: bool = True) -> list[Trial]:
    """A trial of no code, for the message that follows the name. It leads to the asserts that have that message."""
    if found := _MESSAGE.match(rest):
        return [Trial(scope, (), (), Wording(re.escape(text := found[1].strip()), text))]
    return [Trial(scope, (), (), Wording("^$", ""))] if _NO_MESSAGE.match(rest) and (rest or may_end) else []


def in_strings(module: Module) -> Iterator[Expectation]:
    for scope, step in _steps_with_strings(module):
        pending: list[tuple[ast.AST, ...]] = [(child, step.node) for child in own_children(step.node)]
        for chain in pending:
            node, mention = chain[0], Mention(scope, step, chain)
            if _is_remark(mention):
                continue
            pending += [(child, *chain) for child in ast.iter_child_nodes(node)]
            value = node.value if isinstance(node, ast.Constant) else None
            text = value.decode("latin-1") if isinstance(value, bytes) else value
            if isinstance(text, str) and NAME in (text := _AS_CODE.sub("", text)):
                quoted = quoted_after(scope, text.partition(NAME)[2], may_end=_is_whole_output(mention))
                yield expectation_at(mention, "opaque", trials_around(mention) + quoted)


def _steps_with_strings(module: Module) -> Iterator[tuple[Scope, Step]]:
    """Those of each scope in which the name stands outside code. A search for words skips long strings."""
    offsets = (found.start() for found in re.finditer(NAME, module.text))
    rows = [module.summary.row_at(offset) for offset in offsets if not module.summary.masked.startswith(NAME, offset)]
    for scope in dict.fromkeys(each for row in rows for each in module.scope_at(row).outwards()):
        yield from ((scope, step) for step in scope.body.steps)


def _is_remark(mention: Mention) -> bool:
    """Whether it is only said to whoever runs the test, or must be absent."""
    node, parent = mention.node, mention.parent
    if isinstance(node, ast.Compare):
        return isinstance(node.ops[0], ast.NotIn | ast.NotEq)
    if isinstance(parent, ast.Expr) and isinstance(node, ast.Constant):
        return True
    name = last_name(node.func) if isinstance(node, ast.Call) else getattr(node, "arg", "")
    return name in _REMARKING or isinstance(parent, ast.Raise) or node is getattr(parent, "msg", None)


def _is_whole_output(mention: Mention) -> bool:
    """Whether it may be held against a whole traceback's last line, and not a part of one or a class's name."""
    parent = mention.parent
    if not isinstance(parent, ast.Compare | ast.Call):
        return False
    code = mention.scope.module.segment(parent).replace(NAME, "")
    return bool(re.search("==|Equal|endswith", code)) and not re.search("name|type|class", code)

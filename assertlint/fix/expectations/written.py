"""The places where test code names the class. What is not understood cannot be edited."""

import ast
import re
from collections.abc import Iterator

from assertlint.fix.expectations.model import ASSERTION, Expectation, Wording
from assertlint.fix.expectations.wording import asked_by, asked_in, quoted_after
from assertlint.fix.records import Form
from assertlint.index.mentions import Mention
from assertlint.index.module import Module
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import Function, dotted, end_of, last_name, own_nodes, start_of, walk

SYNONYM = "failureException"  # of unittest

_READS_THE_CLASS = re.compile(r"typename|exconly|__class__|\.type\b|\b(?:type|repr)\(")
_AS_OUTPUT = re.compile(rf"(?<!raise )(?<!except )(?<!raises\(){ASSERTION}(?! \w)")


def written_in(module: Module) -> Iterator[Expectation]:
    for mention in (*module.mentions(ASSERTION), *module.mentions(SYNONYM)):
        if isinstance(mention.node, ast.Name | ast.Attribute) and not _expects_nothing(mention):
            yield _expectation(mention)
    rows = (row for row, line in enumerate(module.lines) if ASSERTION in line)
    for site in dict.fromkeys(site for row in rows for site in module.sites_at(row)):
        yield from _in_strings(site)


def _expects_nothing(mention: Mention) -> bool:
    """Whether it makes an error, is a base class, or is caught only to be raised again."""
    holder = next(node for node in mention.chain[1:] if not isinstance(node, ast.List | ast.Tuple))
    if isinstance(holder, ast.ExceptHandler):
        return isinstance(last := holder.body[-1], ast.Raise) and not last.exc
    is_planted = getattr(holder, "arg", "") == "side_effect"
    return is_planted or bool(mention.call) or isinstance(holder, ast.Raise | ast.ClassDef | ast.arg)


def _expectation(mention: Mention) -> Expectation:
    site = mention.site
    form, code, wording = _understood(mention) or _not_understood(mention)
    if form == "editable" and dotted(mention.node) != ASSERTION:
        form = "fixed"
    scope = site.scope.child_at(site) if isinstance(site.node, Function) else site.scope
    rows = range(start_of(site.node)[0], end_of(site.node)[0] + 1)
    return Expectation(mention.place, form, scope, tuple(code), wording, _test_name(scope), rows)


def _understood(mention: Mention) -> tuple[Form, list[ast.AST], Wording | None] | None:
    site = mention.site
    classes, holder, *outer = mention.chain[1:] if isinstance(mention.parent, ast.Tuple) else mention.chain
    if isinstance(holder, ast.ExceptHandler) and site.parent:
        # Another handler may be meant for the new class.
        form: Form = "editable" if len(site.block) == 1 else "fixed"
        return _with_looks(form, getattr(site.parent.node, "body", []), site.scope, holder.name or "", holder.body)
    if getattr(holder, "arg", "") == "raises":  # of `xfail`
        return "editable", [test.node for test in _tests_around(site)], None
    if isinstance(site.node, Function):
        return _in_parametrize(site.scope.child_at(site))
    call = outer[0] if isinstance(holder, ast.keyword) else holder
    if not isinstance(call, ast.Call) or not re.search("raises|suppress", name := last_name(call.func).lower()):
        return None
    form = "fixed" if "group" in name or "suppress" in name else "editable"  # those take no tuple
    wording, rest = asked_by(site, call, [node for node in call.args if node is not classes])
    if rest and form == "editable":
        return form, [ast.Call(rest[0], rest[1:], call.keywords)], wording
    for item in getattr(site.node, "items", ()):
        if item.context_expr is call:
            later = site.block[site.position + 1 :]
            bound = dotted(item.optional_vars)
            form, code, asked = _with_looks(form, getattr(site.node, "body", []), site.scope, bound, later)
            return form, code, wording or asked
    return None


def _in_parametrize(test: Scope) -> tuple[Form, list[ast.AST], None] | None:
    """For a class, or a `raises(...)`, that the test takes to a `with` statement."""
    if _READS_THE_CLASS.search(test.text) or re.search(r"side_effect|\bis (?!None|not None)", test.text):
        return None
    blocks = [site.node.body for site in test.sites if isinstance(site.node, ast.With)]
    return ("editable", [node for block in blocks for node in block], None) if blocks else None


def _with_looks(
    form: Form, code: list[ast.AST], scope: Scope, bound: str, later: list[ast.stmt]
) -> tuple[Form, list[ast.AST], Wording | None]:
    """By what the statements after a block do with the variable that holds its error."""
    wording = None
    for statement in later if bound else ():
        if isinstance(statement, ast.With | ast.AsyncWith):
            break
        look = statement.test if isinstance(statement, ast.Assert) else statement
        if any(dotted(node) == bound for node in walk(look)):
            if re.search(rf"\b(?:type|repr)\({bound}\b|\b{bound}[\w.]*\.(?:type|exconly|__class__)", scope.module.segment(look)):
                return "exact", code, None
            wording = wording or asked_in(scope, look)
    return form, code, wording


def _not_understood(mention: Mention) -> tuple[Form, list[ast.AST], None]:
    tests = _tests_around(mention.site)
    is_compared = any(isinstance(node, ast.Compare | ast.Dict) for node in mention.chain[1:3])
    is_exact = is_compared or any(_READS_THE_CLASS.search(test.text) for test in tests)
    return "exact" if is_exact else "fixed", [test.node for test in tests], None


def _in_strings(site: Site[ast.AST]) -> Iterator[Expectation]:
    """The name as text, which a subclass does not match."""
    statement = site.scope.child_at(site).node if isinstance(site.node, Function) else site.node
    remarks = (
        getattr(statement, "msg", None),
        getattr(statement, "value", None) if type(statement) is ast.Expr else None,
    )
    for node in own_nodes(statement):
        if isinstance(node, ast.Constant) and node not in remarks and isinstance(node.value, str | bytes):
            text = node.value.decode("latin-1") if isinstance(node.value, bytes) else node.value
            if found := _AS_OUTPUT.search(text):
                code = tuple(test.node for test in _tests_around(site))
                wording = quoted_after(text[found.end() :])
                yield Expectation(site.module.place(node), "exact", site.scope, code, wording, _test_name(site.scope))


def _tests_around(site: Site[ast.AST]) -> list[Scope]:
    """The function that it stands in, and for a helper or a variable those of its file that use it."""
    home = _outermost_function(site.scope.child_at(site) if isinstance(site.node, Function) else site.scope)
    if home and home.name.startswith("test"):
        return [home]
    names = [home.name] if home else list(map(last_name, getattr(site.node, "targets", ())))
    rows = (row for name in names for row in site.module.rows_with(name))
    spans = (site.module.span_at(row) or site.module.span_at(row + 1) for row in rows)  # a decorator is above
    return list(dict.fromkeys(site.module.scope_at(span.row) for span in spans if span))


def _outermost_function(scope: Scope) -> Scope | None:
    return next((outer for outer in reversed(list(scope.outwards())) if outer.kind == "function"), None)


def _test_name(scope: Scope) -> str:
    test = _outermost_function(scope)
    return test.qualname.replace(".", "::") if test else ""

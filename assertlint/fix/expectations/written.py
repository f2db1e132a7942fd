"""The places where test code names the class. Only `raises(...)` and a lone `except` can be edited."""

import ast
import re
from collections.abc import Iterator

from assertlint.fix.expectations.model import ASSERTION, Expectation
from assertlint.fix.expectations.wording import NO_MESSAGE, Wording, asked_by
from assertlint.index.mentions import Mention
from assertlint.index.module import Module
from assertlint.index.names import resolve
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import Function, dotted, end_of, last_name, own_nodes, start_of, walk

SYNONYM = "failureException"  # of unittest

_RAISES = re.compile(r"(?i)(?:assert_?)?raises(?:_?(?P<regex>regexp?)|\w*(?P<message>message))?")
_READS_THE_CLASS = re.compile(r"typename|exconly|__class__|\.type\b|\b(?:type|repr)\(")
_AS_OUTPUT = re.compile(rf"(?<!raise )(?<!except )(?<!raises\(){ASSERTION}(?! \w)(?P<empty>\(\))?(?:: ([\w ]+))?")


def written_in(module: Module) -> Iterator[Expectation]:
    for mention in (*module.mentions(ASSERTION), *module.mentions(SYNONYM)):
        if not isinstance(mention.node, ast.Name | ast.Attribute) or _expects_nothing(mention):
            continue
        if editable := _editable(mention):
            yield editable
            continue
        is_compared = any(isinstance(node, ast.Compare | ast.Dict) for node in mention.chain[1:3])
        is_for_a_helper = resolve(mention.site.scope, getattr(mention.parent, "func", None))
        for test in _users(mention.site):
            is_exact = is_compared or is_for_a_helper or _READS_THE_CLASS.search(test.text)
            yield Expectation(mention.place, "exact" if is_exact else "fixed", test, (test.node,))
    rows = (row for row, line in enumerate(module.lines) if ASSERTION in line)
    for site in dict.fromkeys(site for row in rows for site in module.sites_at(row)):
        yield from _in_strings(site)


def _expects_nothing(mention: Mention) -> bool:
    holder = next(node for node in mention.chain[1:] if not isinstance(node, ast.List | ast.Tuple))
    if isinstance(holder, ast.ExceptHandler):
        return isinstance(last := holder.body[-1], ast.Raise) and not last.exc
    if getattr(holder, "arg", "") == "raises":  # `xfail` is nearly always about an assertion of the test's own
        return all("assert" in test.text for test in _users(mention.site))
    is_planted = getattr(holder, "arg", "") == "side_effect"
    return is_planted or bool(mention.call) or isinstance(holder, ast.Raise | ast.ClassDef | ast.arg)


def _editable(mention: Mention) -> Expectation | None:
    site, wording, bound, later = mention.site, None, "", []
    holder = mention.chain[2] if isinstance(mention.parent, ast.Tuple) else mention.parent
    if dotted(mention.node) != ASSERTION:
        return None
    if isinstance(holder, ast.ExceptHandler) and site.parent and len(site.block) == 1:
        code, bound, later = getattr(site.parent.node, "body", []), holder.name or "", holder.body
    elif isinstance(holder, ast.Call) and (name := _RAISES.fullmatch(last_name(holder.func))):
        rest = holder.args[1:]
        asked = rest.pop(0) if rest and name.lastgroup else None
        asked = next((keyword.value for keyword in holder.keywords if keyword.arg == "match"), asked)
        wording = asked_by(site.scope, asked, is_pattern=not name["message"]) if asked else None
        if rest:
            code = [ast.Call(rest[0], rest[1:], holder.keywords)]
        elif isinstance(item := mention.chain[-2], ast.withitem) and item.context_expr is holder:
            code, bound, later = (
                getattr(site.node, "body", []),
                dotted(item.optional_vars),
                site.block[site.position + 1 :],
            )
        else:
            return None
    else:
        return None
    for look in _looks_at(bound, later):
        if re.search(
            rf"\b(?:type|repr)\({bound}\b|\b{bound}[\w.]*\.(?:type|exconly|__class__)", site.module.segment(look)
        ):
            is_silent = site.module.segment(look).replace('"', "'").endswith(f"exconly() == '{ASSERTION}'")
            return Expectation(mention.place, "exact", site.scope, tuple(code), NO_MESSAGE if is_silent else None)
        wording = wording or _asked_in(site.scope, look)
    rows = range(start_of(site.node)[0], end_of(site.node)[0] + 1)
    return Expectation(mention.place, "editable", site.scope, tuple(code), wording, rows)


def _looks_at(bound: str, later: list[ast.stmt]) -> Iterator[ast.expr | ast.stmt]:
    """What reads the variable that holds a caught error, up to the next block that may catch one."""
    for statement in later if bound else ():
        if isinstance(statement, ast.With | ast.AsyncWith):
            return
        look = statement.test if isinstance(statement, ast.Assert) else statement
        if any(dotted(node) == bound for node in walk(look)):
            yield look


def _asked_in(scope: Scope, look: ast.AST) -> Wording:
    match getattr(look, "value", look):
        case ast.Compare(asked, [ast.In()]) | ast.Call(ast.Attribute(attr="assertIn"), [asked, *_]):
            return asked_by(scope, asked, is_pattern=False)
        case ast.Compare(one, [ast.Eq()], [other]) | ast.Call(ast.Attribute(attr="assertEqual"), [one, other]):
            asked = one if last_name(getattr(other, "func", None)) == "str" else other
            return asked_by(scope, asked, is_pattern=False)._replace(is_whole=True)
    return Wording("", is_whole=True)


def _in_strings(site: Site[ast.AST]) -> Iterator[Expectation]:
    """The name as text, which a subclass does not match."""
    remarks = [site.node.value] if isinstance(site.node, ast.Expr) else [getattr(site.node, "msg", None)]
    if isinstance(site.node, ast.Assign) and not isinstance(site.node.targets[0], ast.Name):
        return  # it makes a report, and reads none
    for node in own_nodes(site.node):
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.NotIn):
            remarks.append(node.left)
        elif isinstance(node, ast.Constant) and node not in remarks and (found := _AS_OUTPUT.search(str(node.value))):
            wording = NO_MESSAGE if found["empty"] else Wording(found[2].strip()) if found[2] else None
            for test in _users(site):
                yield Expectation(site.module.place(node), "exact", test, (test.node,), wording)


def _users(site: Site[ast.AST]) -> list[Scope]:
    """The test that a statement stands in or decorates. For a helper or a variable, the functions that use it."""
    scope = site.scope.child_at(site) if isinstance(site.node, Function) else site.scope
    functions, own, found = [outer for outer in scope.outwards() if outer.kind == "function"], site.module, []
    if functions and functions[-1].name.startswith("test"):
        return functions[-1:]
    for name in [functions[-1].name] if functions else map(last_name, getattr(site.node, "targets", ())):
        for module in map(site.index.module_at, site.index.tests_with(name)):
            if module is own or own.stem == "conftest" or module.holds(own.stem):
                # A decorator stands above its function.
                spans = (module.span_at(row) or module.span_at(row + 1) for row in module.rows_with(name))
                found += [module.scope_at(span.row) for span in spans if span]
    return list(dict.fromkeys(found))

"""The places where test code names the class. What is not understood cannot be edited."""

import ast
import re
from collections.abc import Iterator, Sequence

from assertlint.fix.expectations.model import ASSERTION, NO_MESSAGE, Expectation, Wording
from assertlint.fix.expectations.wording import asked_by, asked_in, quoted_after
from assertlint.fix.records import Form
from assertlint.index.mentions import Mention
from assertlint.index.module import Module
from assertlint.index.names import resolve
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import Function, dotted, end_of, last_name, own_nodes, start_of, walk

SYNONYM = "failureException"  # of unittest

_READS_THE_CLASS = re.compile(r"typename|exconly|__class__|\.type\b|\b(?:type|repr)\(")
_AS_OUTPUT = re.compile(rf"(?<!raise )(?<!except )(?<!raises\(){ASSERTION}(?! \w)")


def written_in(module: Module) -> Iterator[Expectation]:
    for mention in (*module.mentions(ASSERTION), *module.mentions(SYNONYM)):
        if isinstance(mention.node, ast.Name | ast.Attribute) and not _expects_nothing(mention):
            yield from _expectations(mention)
    rows = (row for row, line in enumerate(module.lines) if ASSERTION in line)
    for site in dict.fromkeys(site for row in rows for site in module.sites_at(row)):
        yield from _in_strings(site)


def _tests_around(scope: Scope, variables: Sequence[str] = ()) -> list[Scope]:
    """The function that a scope stands in. For a helper, or for variables outside any, the functions that use it."""
    home, own = _outermost_function(scope), scope.module
    if home and home.name.startswith("test"):
        return [home]
    found = []
    for name in [home.name] if home else variables:
        for module in map(scope.index.module_at, scope.index.tests_with(name)):
            if module is own or own.stem == "conftest" or module.holds(own.stem):
                # A decorator stands above its function.
                spans = (module.span_at(row) or module.span_at(row + 1) for row in module.rows_with(name))
                found += [module.scope_at(span.row) for span in spans if span]
    return list(dict.fromkeys(found))


def setting_up(test: Scope) -> list[Scope]:
    """A test itself, or the tests that use a helper, and their fixtures."""
    index, names = test.index, [*test.parameters, "setUp", "setup_method"]
    shared = {path for name in test.parameters for path in index.tests_with(name) if path.endswith("conftest.py")}
    homes = [*test.outwards(), *(index.module_at(path).top for path in sorted(shared))]
    return [*_tests_around(test), *(fixture for home in homes for name in names for fixture in home.definitions(name))]


def _expects_nothing(mention: Mention) -> bool:
    """Whether it makes an error, is a base class, or is caught only to be raised again."""
    holder = next(node for node in mention.chain[1:] if not isinstance(node, ast.List | ast.Tuple))
    if isinstance(holder, ast.ExceptHandler):
        return isinstance(last := holder.body[-1], ast.Raise) and not last.exc
    is_planted = getattr(holder, "arg", "") == "side_effect"
    return is_planted or bool(mention.call) or isinstance(holder, ast.Raise | ast.ClassDef | ast.arg)


def _expectations(mention: Mention) -> Iterator[Expectation]:
    site, scope = mention.site, _scope_of(mention.site)
    if understood := _understood(mention):
        form, code, wording = understood
        form = "fixed" if form == "editable" and dotted(mention.node) != ASSERTION else form
        rows = range(start_of(site.node)[0], (scope.last_row if scope is not site.scope else end_of(site.node)[0]) + 1)
        yield Expectation(mention.place, form, scope, tuple(code), wording, _test_name(scope), rows)
        return
    is_compared = any(isinstance(node, ast.Compare | ast.Dict) for node in mention.chain[1:3])
    for test in _users(site):
        is_exact = is_compared or _READS_THE_CLASS.search(test.text) or _goes_to_a_closer_look(mention)
        yield Expectation(mention.place, "exact" if is_exact else "fixed", test, (test.node,), None, _test_name(test))


def _understood(mention: Mention) -> tuple[Form, list[ast.AST], Wording | None] | None:
    site = mention.site
    classes, holder, *outer = mention.chain[1:] if isinstance(mention.parent, ast.Tuple) else mention.chain
    if isinstance(holder, ast.ExceptHandler) and site.parent:
        # Another handler may be meant for the new class.
        form: Form = "editable" if len(site.block) == 1 else "fixed"
        return _with_looks(form, getattr(site.parent.node, "body", []), site.scope, holder.name or "", holder.body)
    if getattr(holder, "arg", "") == "raises":
        return "editable", _expected_to_fail(site), None
    is_in_table = site.scope.kind != "function" and isinstance(site.node, ast.Assign) and len(outer) > 0
    if isinstance(site.node, Function) or is_in_table:
        return _in_parametrize(site)
    if _goes_to_a_closer_look(mention):
        return None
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


def _expected_to_fail(site: Site[ast.AST]) -> list[ast.AST]:
    """For `xfail(raises=...)`, which is nearly always about an assertion of the test's own, or of its helper."""
    code: list[ast.AST] = []
    for test in _users(site):
        nodes = walk(test.node) if test.module is site.module else []
        helpers = (helper for node in nodes for helper in test.module.top.definitions(dotted(node)))
        if not any("assert" in function.text for function in (test, *helpers)):
            code += nodes[:1]
        code += [node for node in nodes if isinstance(node, ast.Assert)]
    return code


def _in_parametrize(site: Site[ast.AST]) -> tuple[Form, list[ast.AST], None] | None:
    """For a class, or a `raises(...)`, in a table whose one test takes it to a `with` statement."""
    tests = _users(site)
    if len(tests) != 1 or tests[0].module is not site.module:
        return None
    if _READS_THE_CLASS.search(text := tests[0].text) or re.search(r"side_effect|\bis (?!None|not None)", text):
        return None
    blocks = [inner.node.body for inner in tests[0].sites if isinstance(inner.node, ast.With)]
    return ("editable", [node for block in blocks for node in block], None) if blocks else None


def _goes_to_a_closer_look(mention: Mention) -> bool:
    """Whether it is given to a helper of the project's that asks for the very class."""
    helper = resolve(mention.site.scope, mention.parent.func) if isinstance(mention.parent, ast.Call) else None
    return isinstance(helper, Scope) and bool(re.search(r"(?:\.type|type\(\w+\)) (?:is|==|!=) ", helper.text))


def _with_looks(
    form: Form, code: list[ast.AST], scope: Scope, bound: str, later: list[ast.stmt]
) -> tuple[Form, list[ast.AST], Wording | None]:
    """By what the statements after a block do with the variable that holds its error."""
    wording = None
    reads_the_class = rf"\b(?:type|repr)\({bound}\b|\b{bound}[\w.]*\.(?:type|exconly|__class__)"
    for statement in later if bound else ():
        if isinstance(statement, ast.With | ast.AsyncWith):
            break
        look = statement.test if isinstance(statement, ast.Assert) else statement
        if any(dotted(node) == bound for node in walk(look)):
            if re.search(reads_the_class, scope.module.segment(look)):
                return "exact", code, None
            wording = wording or asked_in(scope, look)
    return form, code, wording


def _in_strings(site: Site[ast.AST]) -> Iterator[Expectation]:
    """The name as text, which a subclass does not match."""
    statement = _scope_of(site).node if isinstance(site.node, Function) else site.node
    if isinstance(statement, ast.Assign) and not isinstance(statement.targets[0], ast.Name):
        return  # it makes a report, and reads none
    remarks = [statement.value] if isinstance(statement, ast.Expr) else [getattr(statement, "msg", None)]
    for node in own_nodes(statement):
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.NotIn):
            remarks.append(node.left)
        elif isinstance(node, ast.Constant) and node not in remarks and isinstance(node.value, str | bytes):
            text = node.value.decode("latin-1") if isinstance(node.value, bytes) else node.value
            if found := _AS_OUTPUT.search(text):
                is_whole_output = text == ASSERTION and "exconly() ==" in site.module.lines[node.lineno]
                wording = NO_MESSAGE if is_whole_output else quoted_after(text[found.end() :])
                for test in _users(site):
                    yield Expectation(site.module.place(node), "exact", test, (test.node,), wording, _test_name(test))


def _users(site: Site[ast.AST]) -> list[Scope]:
    return _tests_around(_scope_of(site), list(filter(None, map(last_name, getattr(site.node, "targets", ())))))


def _scope_of(site: Site[ast.AST]) -> Scope:
    """A decorator counts for its function."""
    return site.scope.child_at(site) if isinstance(site.node, Function) else site.scope


def _outermost_function(scope: Scope) -> Scope | None:
    return next((outer for outer in reversed(list(scope.outwards())) if outer.kind == "function"), None)


def _test_name(scope: Scope) -> str:
    test = _outermost_function(scope)
    return test.qualname.replace(".", "::") if test else ""

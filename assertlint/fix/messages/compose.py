"""A whole message: a template where one is surely true, and else the condition as it stands."""

import ast
import re
from itertools import islice

from assertlint.classify.exception import suited_exception
from assertlint.findings import BuiltinError
from assertlint.fix.messages.requirement import NoTemplateError, listed
from assertlint.fix.messages.secrets import spells_a_secret
from assertlint.fix.messages.templates import got, requirement
from assertlint.fix.messages.terms import FIELD, Terms
from assertlint.fix.model import Field, Message
from assertlint.index.index import cached
from assertlint.index.module import Module
from assertlint.index.site import Site
from assertlint.index.syntax import always_fails, conjuncts, dotted, walk

_MOST_NODES = 60  # of a condition that is repeated, which also bounds the recursion
_MOST_CHECKS = 4  # from one `and`
_MOST_STATEMENTS = 10  # to look back over
_LONGEST = 140  # characters
_PYTHON_2 = r"\nfrom __future__ import (?!annotations\s)|\n(?:import|from) (?:six|future|past)\b"
_HOLDS_TEXT = r"(?i:msg|message|err|reason|hint|usage|help|explan|warn|fmt|template|\bexc?\b)|\b[A-Z_\d]{2,}\b"
_VALUES = (ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.Tuple, ast.List)
_VALUE = r"(?:\b(?:type|len|repr)\(|(?<![\w\]])\(|[\w.)\[\], -]|'\w+')+"


def message_for(site: Site[ast.AST], condition: ast.expr, *, lazy: bool, plain: bool = False) -> Message:
    """With `lazy` a field costs a lambda, so fewer are written. With `plain` there are none."""
    if always_fails(condition):
        return Message((_unsupported(site),))
    terms = Terms(site, condition, plain=plain or _lacks_f_strings(site.module))
    text = _sentence(terms, condition)
    shown = "" if text.startswith("invalid ") else got(terms, condition, lazy=lazy)
    return _message(f"{text}, got {shown}" if shown else text)


def introduced(site: Site[ast.Assert]) -> Message | None:
    """The message with a sentence in front, if it is only a value."""
    test, value = site.node.test, site.node.msg
    match value:
        case ast.JoinedStr([ast.FormattedValue(inner, format_spec=None)]) | ast.Call(ast.Name("str"), [inner], []):
            value = inner
    if not isinstance(value, _VALUES) or len(walk(value)) > _MOST_NODES:
        return None
    code, terms = ast.unparse(value), Terms(site, test, plain=False)
    if not re.fullmatch(_VALUE, code) or re.search(_HOLDS_TEXT, code) or _lacks_f_strings(site.module):
        return None
    made = [terms.constant(value), *(binding.value for binding in terms.bindings(code))]
    if any(isinstance(node, ast.Constant) and " " in str(node.value) for part in made if part for node in walk(part)):
        return None
    text = _unsupported(site) if always_fails(test) else _sentence(terms, test)
    if _variables(value).isdisjoint(_variables(test)):
        return _message(f"{text}: {FIELD}{code}{FIELD}")
    return _message(f"{text}, got {FIELD}{code}{'!r' if isinstance(value, ast.Name) else ''}{FIELD}")


def requirements(site: Site[ast.Assert], builtin: BuiltinError) -> list[tuple[ast.expr, BuiltinError]]:
    """The conditions to check one after another: the operands of an `and`, if they fail for different reasons."""
    node, operands = site.node, conjuncts(site.node.test)
    whole = [(node.test, builtin)]
    if node.msg or not 1 < len(operands) <= _MOST_CHECKS or len(walk(node.test)) > _MOST_NODES:
        return whole
    if "#" in site.module.text_between(node.lineno, (node.end_lineno or node.lineno) - 1):
        return whole
    terms = Terms(site, node.test, plain=True)
    parts = [(operand, builtin if builtin == "RuntimeError" else suited_exception([operand])) for operand in operands]
    is_one_reason = len({suited for _, suited in parts}) == 1 and _worded(terms, node.test)
    return parts if not is_one_reason and all(_worded(terms, operand) for operand in operands) else whole


def _sentence(terms: Terms, test: ast.expr) -> str:
    if len(walk(test)) <= _MOST_NODES and not spells_a_secret(test):
        code = re.sub(r"\b(all|any)\(\((.* for .*)\)\)", r"\1(\2)", ast.unparse(test))
        text = _worded(terms, test) or (f"expected {code} to be set" if dotted(test) else f"expected {code}")
        if len(text) <= _LONGEST:
            return text
    return f"invalid {_blamed(terms.site, test)}"


def _worded(terms: Terms, test: ast.expr) -> str:
    try:
        return "" if _depends_on_a_branch(terms.site, test) else str(requirement(terms, test))
    except NoTemplateError:
        return ""


def _depends_on_a_branch(site: Site[ast.AST], test: ast.expr) -> bool:
    """Whether "must" may say too much, since the check is reached for only some of the values that are allowed."""
    around, subjects = [branch for branch, _ in islice(site.branches(), _MOST_STATEMENTS)], _variables(test)
    before = site.block[max(site.position - _MOST_STATEMENTS, 0) : site.position]
    passed = [above.test for above in before if isinstance(above, ast.If) and not isinstance(above.body[-1], ast.Raise)]
    related = [branch for branch in (*around, *passed) if _variables(branch) & subjects]
    # A type is seldom asked for in one case only, and after `if x is not None:` all is said of a given x.
    if not isinstance(test, ast.Call) and not set(around) <= set(related):
        return True
    return not all(isinstance(getattr(branch, "ops", [None])[0], ast.Is | ast.IsNot) for branch in related)


def _unsupported(site: Site[ast.AST]) -> str:
    """For `assert False`, which the branch around it explains."""
    branch, was_true = next(site.branches(), (ast.Constant(None), False))
    return f"{'invalid' if was_true else 'unsupported'} {_blamed(site, branch)}"


def _blamed(site: Site[ast.AST], test: ast.expr) -> str:
    names = [name for name in site.scope.parameters if name in _variables(test)]
    return listed(names, "or") if 0 < len(names) <= 2 else "input"


def _variables(code: ast.expr) -> set[str]:
    """Its names and attributes, without `self` and what it calls."""
    nodes = walk(code)
    called = {dotted(node.func) for node in nodes if isinstance(node, ast.Call)}
    return set(map(dotted, nodes)) - called - {"", "self"}


def _message(text: str) -> Message:
    parts: list[str | Field] = []
    for number, piece in enumerate(text.split(FIELD)):
        if number % 2:
            parts.append(Field(piece.removesuffix("!r"), "!r" if piece.endswith("!r") else ""))
        elif piece:
            parts.append(piece)
    return Message(tuple(parts))


@cached
def _lacks_f_strings(module: Module) -> bool:
    """Whether it may still run on a Python without them."""
    return bool(re.search(_PYTHON_2, module.text)) and not re.search(r"""[\s(=,]f["']""", module.text)

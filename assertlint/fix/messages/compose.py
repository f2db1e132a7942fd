"""A whole message: the requirement, the case in which it applies, and what came instead."""

import ast
import re
from collections.abc import Iterator
from itertools import islice

from assertlint.classify.exception import suited_exception
from assertlint.findings import BuiltinError
from assertlint.fix.messages.origins import earlier_bindings, is_changed, parameters_behind
from assertlint.fix.messages.requirement import Requirement, listed
from assertlint.fix.messages.secrets import spells_a_secret
from assertlint.fix.messages.templates import requirement, when
from assertlint.fix.messages.terms import FIELD, Terms
from assertlint.fix.model import Field, Message
from assertlint.index.index import cached
from assertlint.index.module import Module
from assertlint.index.site import Site
from assertlint.index.syntax import always_fails, conjuncts, dotted, last_name, leaves, walk

_MOST_NODES = 100  # of a condition that gets words, which also bounds the recursion
_MOST_CHECKS = 4  # from one `and`
_MOST_BRANCHES = 30  # more choices than this have too many nodes for words
_LONGEST = 140  # characters
_PYTHON_2 = re.compile(r"\nfrom __future__ import (?!annotations\s)|\n(?:import|from) (?:six|future|past)\b")
_HOLDS_TEXT = re.compile(r"(?i:msg|message|err|reason|hint|usage|help|explan|warn|fmt|template|^exc?$)|^[A-Z_\d]{2,}$")
_VALUE = re.compile(r"(?:[\w.()\[\], :-]|'\w+')+")
_VALUES = (ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.Tuple, ast.List)


def message_for(site: Site[ast.AST], condition: ast.expr, *, lazy: bool, plain: bool = False) -> Message:
    """With `lazy` a field costs a lambda, so fewer are written. With `plain` there are none."""
    text, got = _sentence(site, condition, lazy=lazy, plain=plain or _lacks_f_strings(site.module))
    return _message(f"{text}, got {got}" if got else text)


def introduced(site: Site[ast.Assert]) -> Message | None:
    """The message with a sentence in front, if it is only a value."""
    test, value = site.node.test, site.node.msg
    match value:
        case ast.JoinedStr([ast.FormattedValue(inner, format_spec=None)]) | ast.Call(ast.Name("str"), [inner], []):
            value = inner
    if value is None or not _is_only_a_value(site, value) or _lacks_f_strings(site.module):
        return None
    code, (text, _) = ast.unparse(value), _sentence(site, test, lazy=False, plain=False)
    is_refused = not _variables(value).isdisjoint(_variables(test))
    suffix = "!r" if is_refused and isinstance(value, ast.Name) else ""
    return _message(f"{text}{', got' if is_refused else ':'} {FIELD}{code}{suffix}{FIELD}")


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
    is_one_reason = len({suited for _, suited in parts}) == 1 and requirement(terms, terms.condition)
    has_words = all(requirement(terms, operand) for operand in conjuncts(terms.condition))
    return parts if has_words and not is_one_reason else whole


def _sentence(site: Site[ast.AST], condition: ast.expr, *, lazy: bool, plain: bool) -> tuple[str, str]:
    """With the fields for what came instead."""
    test = _what_would_do(site, condition)
    if test is None:
        return "unsupported input", ""
    blamed = parameters_behind(site, test)
    invalid = f"invalid {listed(blamed, 'or') if 0 < len(blamed) <= 3 else 'input'}"
    if (
        len(walk(test)) > _MOST_NODES
        or spells_a_secret(test)
        or any(is_changed(site, name) for name in _variables(test))
    ):
        return invalid, ""
    terms = Terms(site, test, plain=plain, lazy=lazy)
    found = requirement(terms, terms.condition)
    code = re.sub(r"^(\w+\()\((.* for .*)\)\)$", r"\1\2)", ast.unparse(terms.condition))
    text, got = (str(_in_its_case(site, test, found)), found.got) if found else (f"expected {code}", "")
    if len(text) > _LONGEST or spells_a_secret(terms.condition):
        return invalid, ""
    named = _variables(terms.condition).intersection(re.findall(r"\w+", " ".join(text.split(FIELD)[::2])))
    if not (0 < len(blamed) <= 2 and any(map(terms.is_local, named))):
        return text, got
    # That a variable is missing or false tells the caller nothing more.
    is_bare = found and terms.is_local(found.subject) and found.options[0].startswith(("set", "None"))
    return (invalid, "") if is_bare else (f"{invalid}: {text}", got)


def _what_would_do(site: Site[ast.AST], condition: ast.expr) -> ast.expr | None:
    """The condition with the choices that earlier branches took, without which a message would deny them."""
    if not always_fails(condition):
        subject = _chosen(condition)
        passed = islice(_branches_passed(site, subject), _MOST_BRANCHES if subject else 0)
        earlier = [test for test in passed if _chosen(test) == subject]
        return ast.BoolOp(ast.Or(), [*earlier[::-1], condition]) if earlier else condition
    if site.parent and isinstance(branch := site.parent.node, ast.If) and site.block is branch.body:
        return ast.UnaryOp(ast.Not(), branch.test)
    earlier = list(islice(_branches_passed(site, ""), _MOST_BRANCHES))[::-1]
    return ast.BoolOp(ast.Or(), earlier) if len(earlier) > 1 else next(iter(earlier), None)


def _chosen(test: ast.expr) -> str:
    """The variable that a test sorts by value or by type."""
    match test.values[0] if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.Or) else test:
        case ast.Compare(subject, [ast.Eq() | ast.Is() | ast.In()]) | ast.Call(ast.Name("isinstance"), [subject, _]):
            return ast.unparse(subject) if len(walk(subject)) < _MOST_NODES else ""
    return ""


def _branches_passed(site: Site[ast.AST], subject: str) -> Iterator[ast.expr]:
    """The tests of the branches above that accept their case, nearest first."""
    while True:
        for above in reversed(site.block[max(site.position - _MOST_BRANCHES, 0) : site.position]):
            tests: list[ast.expr] = []
            while isinstance(above, ast.If) and len(tests) < _MOST_BRANCHES:
                converts = any(subject in map(dotted, getattr(inner, "targets", ())) for inner in above.body)
                if _accepts(above) and (leaves(above.body) or (subject and converts)):
                    tests.append(above.test)
                above = above.orelse[0] if above.orelse else None
            yield from reversed(tests)
        if not (site.parent and isinstance(branch := site.parent.node, ast.If) and site.block is branch.orelse):
            return
        if _accepts(branch):
            yield branch.test
        site = site.parent


def _accepts(branch: ast.If) -> bool:
    last = branch.body[-1]
    return not (isinstance(last, ast.Raise) or (isinstance(last, ast.Assert) and always_fails(last.test)))


def _in_its_case(site: Site[ast.AST], test: ast.expr, required: Requirement) -> Requirement:
    """Under `if a:`, it would be false to say that `b` must always be None."""
    if not (site.parent and isinstance(branch := site.parent.node, ast.If)) or " when " in required.demand:
        return required
    if len(walk(branch.test)) > _MOST_NODES or _variables(branch.test) & _variables(test):
        return required
    guard = Terms(site, branch.test, plain=True)
    case = requirement(guard, guard.condition, holds=site.block is branch.body)
    is_last_of_many = site.block is branch.orelse and isinstance(getattr(site.parent.parent, "node", None), ast.If)
    is_known = not (guard.has_locals(guard.condition) or spells_a_secret(branch.test) or is_last_of_many)
    if case and is_known and (found := when(required, case)):
        return found
    if required.options in (("None",), ("set",), ("given",), ("True",), ("empty",)):
        return required.followed_by("in this case")
    return required


def _variables(code: ast.expr) -> set[str]:
    """Its names and the fields of `self`, without classes and the commonest built-ins."""
    names = {name for node in walk(code) if re.fullmatch(r"(?:self\.)?[a-z_]\w*", name := dotted(node))}
    return names - {"self", "len", "type", "isinstance"}


def _is_only_a_value(site: Site[ast.Assert], value: ast.expr) -> bool:
    nodes = walk(value)
    if len(nodes) > _MOST_NODES or not _VALUE.fullmatch(ast.unparse(value)) or not isinstance(value, _VALUES):
        return False
    calls = {last_name(node.func) for node in nodes if isinstance(node, ast.Call)}
    if not calls <= {"type", "len", "repr", "str", "size", "dim", "keys"}:
        return False
    if any(_HOLDS_TEXT.search(last_name(node) or str(getattr(node, "value", ""))) for node in nodes):
        return False
    terms = Terms(site, value, plain=True)
    made = [terms.constant(value), *(binding.value for binding in earlier_bindings(site, dotted(value)))]
    texts = (node.value for code in made if code for node in walk(code) if isinstance(node, ast.Constant))
    return not any(isinstance(text, str) and " " in text.strip() for text in texts)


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
    return bool(_PYTHON_2.search(module.text)) and not re.search(r"""[\s(=,]f["']""", module.text)

"""The values that a message from a model or a person may show. Reading one must do nothing, and must not fail."""

import ast
import re
from contextlib import suppress

from assertlint.fix.habits.spelling import is_at_hand
from assertlint.fix.habits.web import is_from_client, is_in_view
from assertlint.fix.messages.secrets import names_a_secret, spells_a_secret
from assertlint.fix.model import Field, Message
from assertlint.fix.names import is_bound, is_rebound
from assertlint.index.index import cached
from assertlint.index.names import home_of
from assertlint.index.scope import CONSTRUCTORS, Scope
from assertlint.index.site import Site
from assertlint.index.syntax import dotted, last_name, own_nodes, walk, words
from assertlint.settings.template import CONDITION, MESSAGE

_LONGEST = 80  # characters of a field
_CHAIN = re.compile(r"\w+(?:\.\w+|\[(?:[\w.:, -]+|'[\w .:/@-]*')\])*")
_SUFFIX = re.compile(r"(?:![rsa])?(?::[<>^]?\+?#?\d{0,2}[,_]?(?:\.\d\d?)?[bdefgosxX%]?)?")
_TYPED = re.compile(r"(?<!\{)\{([^{}!]+?)((?:![rsa])?(?::[^{}\]]*)?)\}(?!\})")
_ABOUT = re.compile(r"(len|type)\((.+)\)(?:(?<=\))\.__(?:qual)?name__)?|(.+)\.__class__(?:\.__(?:qual)?name__)?")
_HOLD_SECRETS = words("environ headers cookies META __dict__ __globals__ __builtins__")
_ASK_FOR_A_TYPE = words("isinstance issubclass hasattr callable type")


class RefusedError(Exception):
    """Says why a proposed statement or field is not written."""


def typed_message(site: Site[ast.Assert], text: str) -> Message:
    """What stands in braces becomes a field where it can, and stays plain text otherwise."""
    parts: list[str | Field] = []
    done = 0
    for found in _TYPED.finditer(text):
        with suppress(RefusedError, SyntaxError, ValueError):
            node = ast.parse(found[1].strip()[: _LONGEST + 1], mode="eval").body
            field = checked_field(site, Field(ast.unparse(node), found[2]))
            if len(found[1]) <= _LONGEST and (not is_in_view(site.scope) or is_from_client(site.scope, node)):
                parts += text[done : found.start()], field
                done = found.end()
    return Message(tuple(filter(None, [*parts, text[done:]])))


def read_message(node: ast.expr) -> Message | None:
    """None unless it is a string, or an f-string with some text. Nothing in it is checked."""
    parts: list[str | Field] = []
    for part in node.values if isinstance(node, ast.JoinedStr) else [node]:
        if isinstance(part, ast.FormattedValue):
            conversion = f"!{chr(part.conversion)}" if part.conversion > 0 else ""
            spec = f":{ast.unparse(part.format_spec)[2:-1]}" if part.format_spec else ""
            parts.append(Field(ast.unparse(part.value), conversion + spec))
        elif isinstance(part, ast.Constant) and isinstance(part.value, str) and part.value:
            parts.append(part.value)
    return Message(tuple(parts)) if any(isinstance(part, str) and part.strip() for part in parts) else None


def checked_message(site: Site[ast.Assert], node: ast.expr) -> Message:
    if not (read := read_message(node)):
        raise RefusedError("its message is neither a string nor an f-string with some text")
    parts = (checked_field(site, part) if isinstance(part, Field) else checked_text(site, part) for part in read.parts)
    return Message(tuple(parts))


def checked_text(site: Site[ast.Assert], text: str) -> str:
    if not text.replace("\n", "").replace("\t", "").isprintable() or MESSAGE in text or CONDITION in text:
        raise RefusedError("it holds characters that are not plain text")
    keys = {node.slice for node in walk(site.node.test) if isinstance(node, ast.Subscript)}
    literals = (str(node.value) for node in walk(site.node.test) if isinstance(node, ast.Constant) and node not in keys)
    if any(len(literal) > 2 and literal in text for literal in literals) and spells_a_secret(site.node.test):
        raise RefusedError("it repeats a secret from the condition")
    return text


def checked_field(site: Site[ast.Assert], field: Field) -> Field:
    """Raises RefusedError unless it is a value that the function has at hand, or the length or type of one."""
    about = _ABOUT.fullmatch(field.code)
    function, code = (about[1] or "", about[2] or about[3]) if about else ("", field.code)
    if len(code) > _LONGEST or not _CHAIN.fullmatch(code) or (function and is_rebound(site, function)):
        raise RefusedError("a field may hold only a name, an attribute, a subscript, len() or type()")
    if not _SUFFIX.fullmatch(field.suffix) or (function == "len" and field.code.endswith("__")):
        raise RefusedError(f"the format of `{code}` is not a plain one")
    node = ast.parse(code, mode="eval").body
    if not about and _may_be_secret(site, node):
        raise RefusedError(f"`{code}` may be a secret")
    evaluated, doubtful = _evaluated(site), _of_doubtful_type(site.node.test)
    for part in walk(node):
        if (inner := _code_of(part)) and inner not in evaluated and not _is_readable(site, part, doubtful):
            raise RefusedError(f"`{inner}` may have no value when the check fails")
    needs_its_type = function == "len" or (not about and ":" in field.suffix and "!" not in field.suffix)
    if needs_its_type and field.code not in evaluated - {code} and code in doubtful:
        raise RefusedError(f"`{code}` may be of the wrong type there")
    return field


def _is_readable(site: Site[ast.Assert], part: ast.AST, doubtful: set[str]) -> bool:
    """For a name, or the last step of a chain, that the assert has not just read itself."""
    scope, code = site.scope, _code_of(part)
    if isinstance(part, ast.Name):
        return is_at_hand(site, code) and (code in _readers(scope) or is_bound(site, code))
    if isinstance(part, ast.Subscript):
        return any(reader.precedes(site) for reader in _readers(scope).get(code, ()))
    if scope.name in CONSTRUCTORS and code in scope.bindings:
        return is_bound(site, code)
    return code in _readers(scope) and code.rpartition(".")[0] not in doubtful


def _code_of(node: ast.AST) -> str:
    """Empty for what is too long to be a field, which also bounds the recursion of `unparse`."""
    if not isinstance(node, ast.Attribute | ast.Subscript | ast.Call) or node.lineno != node.end_lineno:
        return dotted(node)
    return dotted(node) or (ast.unparse(node) if (node.end_col_offset or 0) - node.col_offset <= _LONGEST else "")


@cached
def _readers(scope: Scope) -> dict[str, list[Site[ast.AST]]]:
    """The statements that name each value, the first of each block. A method that is called is no value."""
    found: dict[str, dict[int, Site[ast.AST]]] = {}
    for site in scope.sites:
        nodes = own_nodes(site.node)
        for node in set(nodes) - {node.func for node in nodes if isinstance(node, ast.Call)}:
            found.setdefault(_code_of(node), {}).setdefault(id(site.block), site)
    return {code: list(sites.values()) for code, sites in found.items()}


def _evaluated(site: Site[ast.Assert]) -> set[str]:
    """What the assert has surely worked out by the time it fails."""
    pending: list[ast.AST] = [site.node.test, *filter(None, [site.node.msg])]
    for node in pending:
        match node:
            case ast.BoolOp(op=ast.Or()) if node is site.node.test:
                pending += node.values
            case ast.BoolOp(values=[first, *_]) | ast.IfExp(test=first):
                pending.append(first)
            case ast.Compare(left=left, comparators=[right, *_]):
                pending += left, right
            case ast.Call():
                pending += getattr(node.func, "value", node.func), *node.args
            case _ if not isinstance(node, ast.Lambda) and not hasattr(node, "generators"):
                pending += ast.iter_child_nodes(node)
    return set(map(_code_of, pending))


def _of_doubtful_type(test: ast.expr) -> set[str]:
    """The values that may be None, or of another class, when the condition is false."""
    doubted = [test]
    for node in walk(test):
        if isinstance(node, ast.BoolOp):
            doubted += node.values
        elif isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.IsNot):
            doubted.append(node.left)
        elif isinstance(node, ast.Call) and last_name(node.func) in _ASK_FOR_A_TYPE:
            doubted += node.args[:1]
    return set(map(_code_of, doubted))


def _may_be_secret(site: Site[ast.Assert], node: ast.expr) -> bool:
    """By itself, by what it is made of, or by what it must equal."""
    values = [node]
    for test in walk(site.node.test):
        match test:
            case ast.Compare(left, [ast.Eq() | ast.In()], [right]) | ast.Call(ast.Attribute(), [left, right]):
                values += (left, right) if _code_of(node) in (_code_of(left), _code_of(right)) else ()
    seen = set()
    for value in values:
        if isinstance(value, ast.Call):  # what `connect(password)` gives is no password
            value = ast.Call(value.func, [key for key in value.args if isinstance(key, ast.Constant)], [])
        if names_a_secret(value) or last_name(value) in _HOLD_SECRETS:
            return True
        if (name := dotted(value)) not in seen and (home := home_of(site.scope, name.partition(".")[0])):
            seen.add(name)
            values += [binding.value for binding in home.bindings.get(name, ()) if binding.value]
    return False

"""Calls of predicates in words, by the name of what is called."""

import ast
import re

from assertlint.fix.plan.wording.clause import Clause
from assertlint.fix.plan.wording.secrets import holds_secret
from assertlint.fix.plan.wording.terms import Terms, type_name, with_article
from assertlint.program.calls import callees
from assertlint.summary.syntax import dotted, last_name

_PREDICATES = {
    "callable": "be callable",
    "exists": "exist",
    "isfile": "be an existing file",
    "is_file": "be an existing file",
    "isdir": "be an existing directory",
    "is_dir": "be an existing directory",
    "isabs": "be an absolute path",
    "isclass": "be a class",
    "isfunction": "be a function",
    "iscoroutinefunction": "be an async function",
    "is_dataclass": "be a dataclass",
    "is_tensor": "be a tensor",
    "isscalar": "be a scalar",
    "isnan": "be NaN",
    "isinf": "be infinite",
    "iscomplexobj": "be complex",
    "isrealobj": "be real",
    "isdigit": "consist of digits",
    "isalpha": "consist of letters",
    "isalnum": "consist of letters and digits",
    "isidentifier": "be an identifier",
    "is_integer": "be a whole number",
}
_RELATIONS = {
    "startswith": "start with",
    "endswith": "end with",
    "issubset": "be a subset of",
    "issuperset": "be a superset of",
    "isdisjoint": "have nothing in common with",
}
_ADJECTIVE = re.compile(r"[a-z]+(?:ed|ous|able|ive|ic|al|ite|lid|pty|are|en|ing|dy|ex|rse|like)|like")
_RELATING = re.compile(
    r"_*(?:(?:is_)?(?P<adjective>[a-z]+[ai]ble)|is_(?P<noun>[a-z]+)(?=_of))_(?P<preposition>by|of|to|with)"
)
_PREPOSITIONS = ("in", "on", "at", "not")


def predicate_call(terms: Terms, call: ast.Call) -> Clause | None:
    name = last_name(call.func)
    receiver = call.func.value if isinstance(call.func, ast.Attribute) else None
    match name, call.args:
        case "isinstance", [thing, classes]:
            return Clause(terms.name(thing), f"be {terms.instance_of(classes)}", measured=type_name(thing))
        case "issubdtype", [ast.Attribute(attr="dtype", value=thing) as dtype, kind]:
            shown = dtype if dotted(thing) else None
            return Clause(terms.name(thing), f"have a dtype of the kind {terms.name(kind)}", measured=shown)
        case "issubclass", [thing, classes]:
            return Clause(terms.name(thing), f"be a subclass of {terms.classes(classes)}")
        case "hasattr", [thing, attribute]:
            return Clause(terms.name(thing), f"have the attribute {terms.name(attribute)}")
        case "isclose" | "allclose", [thing, other, *_]:
            return Clause(terms.name(thing), f"be close to {terms.name(other)}")
        case "exists", [thing] if not receiver and _tests_for_none(terms, call):
            return Clause(terms.name(thing), "be given")
        case "len", [thing]:
            return Clause(terms.name(thing), "be empty", negative=True)
    if call.keywords or holds_secret(call):
        return None
    if len(call.args) > 1:
        return _relation(terms, call)
    if receiver and call.args and name in _RELATIONS:
        return Clause(terms.name(receiver), f"{_RELATIONS[name]} {terms.choices(call.args[0])}")
    if receiver and call.args and name == "contains":
        return Clause(terms.name(receiver), f"contain {terms.name(call.args[0])}")
    subject, predicate = call.args[0] if call.args else receiver, _PREDICATES.get(name) or quality(name)
    return Clause(terms.name(subject), predicate) if subject and predicate else None


def _tests_for_none(terms: Terms, call: ast.Call) -> bool:
    called = [each.function for each in callees(terms.site.scope, call).own]
    return any(each.module.segment(result).endswith(" is not None") for each in called for result in each.body.returned)


def _relation(terms: Terms, call: ast.Call) -> Clause | None:
    name = last_name(call.func)
    match call.args:
        case [pattern, text] if dotted(call.func) in ("re.match", "re.fullmatch"):
            return Clause(terms.name(text), f"match {terms.name(pattern)}")
        case [thing, other] if name in ("array_equal", "equal"):
            return Clause(terms.name(thing), f"equal {terms.name(other)}")
        case [thing, other] if found := _RELATING.fullmatch(name):
            kind = found["adjective"] or with_article(found["noun"])
            return Clause(terms.name(thing), f"be {kind} {found['preposition']} {terms.classes(other)}")
    return None


def quality(name: str) -> str:
    """`be sorted` for `is_sorted`, and `be a valid index` for `is_valid_index`. Empty where that takes a guess."""
    found = re.fullmatch(r"_*(?:is_?|(?=valid_))([a-z]+(?:_[a-z]+)*)", name)
    words = found[1].split("_") if found else []
    if not words:
        return ""
    if len(words) == 1:
        return f"be {words[0]}" if _ADJECTIVE.fullmatch(words[0]) else ""
    if words[-1] == "like":
        return f"be {'-'.join(words)}"
    is_noun = words[0] not in _PREPOSITIONS and (words[0] == "valid" or not _ADJECTIVE.fullmatch(words[-1]))
    return f"be {with_article(' '.join(words)) if is_noun else ' '.join(words)}"

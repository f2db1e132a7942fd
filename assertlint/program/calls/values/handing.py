"""A value that is given to a call or to a decorator."""

import ast

from assertlint.program.calls.callees import callees, callees_of
from assertlint.program.calls.values.reads import field_reads
from assertlint.program.calls.values.search import Holder, ValueSearch
from assertlint.program.calls.values.stores import into_field, into_variable, read_by, store
from assertlint.program.model import Mention, Scope
from assertlint.program.resolve import Foreign, foreign_bases, is_record, meaning, method, record_fields
from assertlint.summary.bindings import ADDING_METHODS, MERGING_METHODS
from assertlint.summary.syntax import last_name, words

_INERT = words("""
    isinstance issubclass print len repr str id type super hasattr callable bool dir vars format wraps signature
    update_wrapper TypeVar NewType getfullargspec getargspec getdoc isclass isfunction abstractmethod overload final
""")
_PASSING_ON = words("""
    partial partialmethod staticmethod classmethod property cached_property list tuple set frozenset dict cast copy
    deepcopy lru_cache cache getattr next iter reversed enumerate zip defaultdict OrderedDict MethodType
""")
_CONSUMING = words("list tuple set frozenset dict sorted sum min max any all next join extend update")
_STANDARD = words("builtins functools typing typing_extensions abc inspect copy collections types")


def decorate(search: ValueSearch, holder: Holder) -> None:
    """The mention is the decorator."""
    mention = holder.mention
    assert isinstance(mention.node, ast.expr)
    _give(search, holder, mention, mention.node, None, None)


def hand_over(search: ValueSearch, holder: Holder) -> None:
    levels = 1 if isinstance(holder.mention.parent, ast.Call) else 2
    handing = holder.mention.up(levels)
    call, argument = handing.node, holder.mention.node
    if not isinstance(call, ast.Call) or not isinstance(argument, ast.expr):
        return  # a keyword of a class statement
    name = last_name(call.func)
    if name == "format" and isinstance(getattr(call.func, "value", None), ast.Constant):
        return
    is_own = bool(callees(handing.scope, call).own)
    if is_own or name not in (*ADDING_METHODS, *MERGING_METHODS, "setattr", "get", "pop"):
        _give(search, holder, handing, call.func, call, argument)
    elif name == "setattr":
        key = getattr(call.args[1], "value", None) if len(call.args) == 3 else None
        if isinstance(key, str):
            into_field(search, holder, call.args[0], key)
        else:
            search.note("lost", holder)
    elif name in ("get", "pop") and not callees(handing.scope, call).foreign[:1] and not call.keywords:
        search.up(holder, levels)
    elif (
        isinstance(call.func, ast.Attribute)
        and not call.keywords
        and not _is_library_object(handing.scope, call.func.value)
    ):
        store(search, holder, call.func.value, filling=True)
        search.up(holder, levels)
    else:
        _give(search, holder, handing, call.func, call, argument)


def _give(
    search: ValueSearch,
    holder: Holder,
    handing: Mention,
    func: ast.expr,
    call: ast.Call | None,
    argument: ast.expr | None,
) -> None:
    """To the callee of a call or, without one, to a decorator."""
    scope = handing.scope
    meant = meaning(scope, func, ())
    own = callees_of(scope, func, meant).own
    inside = holder._replace(handing=(*holder.handing, handing))
    for callee in own:
        signature = callee.function.body.signature
        names = (
            signature.receiving(argument, call, callee.skipped)
            if call and argument
            else list(signature)[callee.skipped :][:1]
        )
        for name in names:
            into_variable(search, inside, callee.function, name)
    for cls in meant.classes:
        if not method(cls, "__init__"):
            _into_record(search, holder, cls, call, argument)
        bases = {base.last_name for base in foreign_bases(cls)}
        if call and bases & {"NamedTuple", "namedtuple"}:
            # It can be unpacked too. Where its fields are not known, any use of it may lead to the value.
            search.add(holder._replace(mention=handing, lazy=holder.lazy or "namedtuple" in bases))
    for library in meant.foreign:
        _to_library(search, holder, handing, library, func)
        if library.last_name.startswith("partial") and call and call.args and call.args[0] is not argument:
            _give(search, holder, handing, call.args[0], ast.Call(call.args[0], call.args[1:], call.keywords), argument)
    if own and call:
        search.given.append((holder, handing))
    if not meant.referents or (not meant.complete and not meant.foreign and not own):
        search.note("lost", holder)
        search.note("handed", holder._replace(certain=False))
        search.note("implicit", holder._replace(certain=False))


def _into_record(
    search: ValueSearch, holder: Holder, cls: Scope, call: ast.Call | None, argument: ast.expr | None
) -> None:
    names = [each.arg for each in call.keywords if each.value is argument and each.arg] if call else []
    if call and is_record(cls):
        names += [name for name, value in zip(record_fields(cls), call.args, strict=False) if value is argument]
    for name in names:
        read_by(search, holder._replace(handing=()), field_reads(cls.module, name, (cls,)))
    for library in foreign_bases(cls) if not is_record(cls) else ():
        search.note("handed", holder, library)


def _to_library(search: ValueSearch, holder: Holder, handing: Mention, library: Foreign, func: ast.expr) -> None:
    name, is_standard = library.last_name, library.library in _STANDARD
    is_decorator = handing.node is holder.mention.node
    if is_standard and name == "wraps" and library.name.endswith("()"):
        name = "partial"  # `wraps(original)(wrapper)` gives the wrapper back
    if is_standard and (name in _INERT or (holder.lazy and name in _CONSUMING)):
        return
    if is_standard and name in _PASSING_ON:
        if not is_decorator:
            search.add(holder._replace(mention=handing))
        return
    search.note("handed", holder, library)
    named = func.func if isinstance(func, ast.Call) else func
    if isinstance(named, ast.Attribute):
        _kept_by(search, holder, named.value)
    if not is_decorator:
        search.add(holder._replace(mention=handing, lazy=True))


def _kept_by(search: ValueSearch, holder: Holder, receiver: ast.expr) -> None:
    """The object whose method took the function may run it later."""
    scope = holder.mention.scope
    meant = meaning(scope, receiver, ())
    for host in meant.functions:  # as with `singledispatch`
        search.note("around", holder, host=host)
    if any("(" in each.name for each in meant.foreign):
        if scope.kind == "class":  # a field of the class, as with attrs
            search.note("around", holder, host=scope)
        else:
            store(search, holder._replace(lazy=True), receiver, filling=True)


def libraries_decorating(definition: Scope) -> list[Foreign]:
    scope = definition.parent
    libraries = (
        each for decorator in definition.decorator_list if scope for each in meaning(scope, decorator, ()).foreign
    )
    return [each for each in libraries if each.last_name not in _INERT | _PASSING_ON]


def _is_library_object(scope: Scope, receiver: ast.expr) -> bool:
    return any(
        each.library not in ("builtins", "collections", "queue", "weakref")
        for each in meaning(scope, receiver, ()).foreign
    )
